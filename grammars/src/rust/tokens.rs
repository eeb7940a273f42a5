//! What can be told from a macro's tokens without parsing them.

use super::extractor::Extractor;
use super::syntax::{Node, NodeKind, name_text};
use crate::lower::UNKNOWN;
use foreword_graph::facts::{Role, Space};
use foreword_graph::{Kind, Visibility};

/// Where tokens stand, which decides what their names can be taken to mean.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TokenSite {
    /// In a macro call, where a name means what it means in the code around.
    Invocation,
    /// In `macro_rules!`, where only a path from `$crate` means the same in every expansion.
    Definition,
}

/// Whether the tokens of `tree` look like items, or like further macro calls that hold some.
pub fn holds_items(tree: Node) -> bool {
    // An item ends in `;` or `}`, but for the last `static` of a `thread_local!`. Without these,
    // a keyword belongs to a type such as `*const T` or `fn(T)`.
    if !tree.text().contains([';', '{']) && !tree.has_keyword("static") {
        return false;
    }
    if tree.gaps().any(|gap| has_item_keyword(gap.text)) {
        return true;
    }

    // The blocks after a `=>` are arms, which hold statements.
    if !tree.text().starts_with('{') || tree.gaps().any(|gap| gap.text.contains("=>")) {
        return false;
    }
    tree.children_of_kind(NodeKind::TokenTree)
        .any(|inner| inner.text().starts_with('{') && holds_items(inner))
}

fn has_item_keyword(tokens: &str) -> bool {
    const KEYWORDS: [&str; 10] = [
        "fn", "struct", "enum", "impl", "trait", "mod", "use", "static", "const", "type",
    ];

    // The `'` stays in its word, so that `'static` is no keyword.
    let mut words = tokens.split(|letter: char| !letter.is_alphabetic() && letter != '\'');
    tokens.len() > 2 && words.any(|word| KEYWORDS.contains(&word))
}

impl Extractor<'_> {
    /// Defines each `struct Name` and `enum Name` that a macro declares in a syntax of its own, as
    /// `bitflags!` does.
    pub(super) fn define_types_in_tokens(&mut self, tree: Node) {
        /// How many tokens after a name are searched for the type's body.
        const MAX_HEADER_TOKENS: usize = 32;

        let tokens: Vec<_> = tree.children().collect();
        for (index, &name) in tokens.iter().enumerate() {
            if name.kind() != NodeKind::Identifier {
                continue;
            }
            let before = &self.out.source[..name.start()];
            let kind = if before.ends_with("struct ") {
                Kind::Struct
            } else if before.ends_with("enum ") {
                Kind::Enum
            } else {
                continue;
            };

            let mut header = tokens[index..].iter().take(MAX_HEADER_TOKENS);
            let body = header.find(|token| token.kind() == NodeKind::TokenTree);
            let range = name.start()..body.unwrap_or(&name).end();
            let mut def = self
                .out
                .describe_symbol(kind, name_text(name), name.range(), range);

            let before_keyword = before.trim_end().trim_end_matches(char::is_alphabetic);
            def.visibility = if before_keyword.ends_with("pub ") {
                Visibility::Public
            } else {
                Visibility::Restricted
            };
            let id = self.out.define(def);
            self.bind_symbol(id, Space::TYPE | Space::VALUE);
        }
    }

    /// Records the calls and the capitalised names among `tokens`, at any depth of brackets.
    pub(super) fn scan_tokens<'t>(
        &mut self,
        tokens: impl Iterator<Item = Node<'t>>,
        site: TokenSite,
    ) {
        let source = self.out.source;
        let mut previous_path_start = None;
        for token in tokens {
            let before = &source[..token.start()];
            if matches!(
                token.kind(),
                NodeKind::TokenTree | NodeKind::TokenRepetition
            ) {
                // An attribute holds no code.
                if !before.ends_with('#') {
                    self.scan_tokens(token.children(), site);
                }
                continue;
            }

            let path_start = match previous_path_start {
                Some(start) if before.ends_with("::") => start,
                _ => token.start(),
            };
            previous_path_start = Some(path_start);
            if token.kind() == NodeKind::Identifier && token.text() != "Self" {
                self.scan_identifier(token, path_start, site);
            }
        }
    }

    /// Records the identifier `token`, which ends a path that starts at `path_start`.
    fn scan_identifier(&mut self, token: Node, path_start: usize, site: TokenSite) {
        let source = self.out.source;
        let after = &source[token.end()..];
        let is_call = after.starts_with('(') && !source[..token.start()].ends_with("fn ");
        // Before a `:`, it is a label or the prefix of a longer path.
        let is_type_or_constant =
            token.text().starts_with(char::is_uppercase) && !after.starts_with(':');
        if !is_call && !is_type_or_constant {
            return;
        }

        let path = self.out.source_text(path_start..token.end());
        let is_whole_path = path
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_:$".contains(&byte))
            && !source[..path_start].ends_with(['.', ':']);
        let can_resolve =
            is_whole_path && (site == TokenSite::Invocation || path.starts_with("$crate::"));

        let line = self.out.line(token);
        if can_resolve && is_call {
            let callee = self.path_from_text(path, Space::VALUE);
            self.out.call(callee, &[], Some(line));
        } else if can_resolve {
            let name = self.path_from_text(path, Space::VALUE | Space::TYPE);
            self.out.refer(name, Role::Use, line);
        } else if !is_type_or_constant {
            // The call is kept by its name alone, and so is listed as unresolved.
            let callee = self
                .out
                .silent_member(UNKNOWN, name_text(token), Space::VALUE);
            self.out.call(callee, &[], Some(line));
        }
    }
}
