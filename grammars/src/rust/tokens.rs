//! What can be told from the bare tokens of a macro.

use super::{Extractor, K, Node, plain};
use crate::lower::UNKNOWN;
use foreword_graph::facts::Space;
use foreword_graph::{Kind, Visibility};
use std::ops::Range;

/// The tokens between a tree's brackets.
pub fn inside(tree: Node) -> Range<usize> {
    tree.start() + 1..tree.end().saturating_sub(1).max(tree.start() + 1)
}

/// Whether its tokens look like items, or like further macro calls that hold some.
pub fn holds_items(tree: Node) -> bool {
    const KEYWORDS: [&str; 10] = [
        "fn", "struct", "enum", "impl", "trait", "mod", "use", "static", "const", "type",
    ];
    let is_keyword = |(_, gap): (usize, &str)| {
        gap.len() > 2
            && gap
                .split(|c: char| !c.is_alphabetic() && c != '\'')
                .any(|word| KEYWORDS.contains(&word))
    };
    let is_block = |inner: Node| {
        inner.kind() == K::TokenTree && inner.text().starts_with('{') && holds_items(inner)
    };
    // `*const T` and `fn(T)` are types, and an item ends in `;` or `}`.
    let may_end =
        tree.text().starts_with('{') || tree.text().contains([';', '{']) || tree.has("static");
    may_end
        && (tree.gaps().any(is_keyword)
            || tree.text().starts_with('{')
                && !tree.gaps().any(|(_, gap)| gap.contains("=>"))
                && tree.children().any(is_block))
}

/// What stands between the commas, semicolons and arrows of a tree.
pub struct Piece {
    pub whole: Range<usize>,
    /// After a leading `name =` or `name:`, and a sign such as `%`.
    pub value: Range<usize>,
    /// Whether it has brackets, without which it holds no call.
    pub has_group: bool,
}

pub fn pieces(tree: Node, source: &str) -> Vec<Piece> {
    let all = inside(tree);
    let groups: Vec<_> = tree
        .children()
        .filter(|child| child.kind() == K::TokenTree)
        .map(Node::end)
        .collect();
    let mut pieces = Vec::new();
    let (mut start, mut value, mut after_arrow) = (all.start, None, false);
    let mut cut = |whole: Range<usize>, value: Option<usize>| {
        let text = source
            .get(value.unwrap_or(whole.start)..whole.end)
            .unwrap_or_default();
        let bare = text.trim_start().trim_start_matches(['%', '?']);
        let bare = bare
            .strip_prefix("if ")
            .filter(|_| !bare.contains('{'))
            .unwrap_or(bare);
        let skipped = if value.is_some() || bare.len() < text.trim_start().len() {
            whole.end - bare.len()
        } else {
            whole.start
        };
        let has_group = groups
            .get(groups.partition_point(|&end| end <= whole.start))
            .is_some_and(|&end| end <= whole.end);
        pieces.extend((!bare.is_empty()).then_some(Piece {
            value: skipped..whole.end,
            whole,
            has_group,
        }));
    };
    for (offset, gap) in tree.gaps() {
        // An arm whose body is a block needs no comma.
        let body = source
            .get(start..offset)
            .filter(|_| after_arrow)
            .unwrap_or_default();
        if body.trim_start().starts_with('{') && body.ends_with('}') {
            cut(start..offset, None);
            (start, value, after_arrow) = (offset, None, false);
        }
        let bytes = gap.as_bytes();
        for (index, &byte) in bytes.iter().enumerate() {
            let (at, next) = (offset + index, bytes.get(index + 1).copied());
            let before = index.checked_sub(1).map_or(b' ', |index| bytes[index]);
            match (byte, next) {
                (b',' | b';', _) | (b'=', Some(b'>')) if at >= start => {
                    cut(start..at, value);
                    after_arrow = byte == b'=';
                    (start, value) = (at + 1 + usize::from(after_arrow), None);
                }
                (b'=' | b':', _)
                    if next != Some(byte) && !b"=:<>!+-*/|&".contains(&before) && !after_arrow =>
                {
                    _ = value.get_or_insert(at + 1)
                }
                _ => {}
            }
        }
    }
    cut(start.min(all.end)..all.end, value);
    pieces
}

impl Extractor<'_> {
    /// Defines the types that a macro declares in a syntax of its own, as `bitflags!` does.
    pub(super) fn bare_types(&mut self, tree: Node) {
        let tokens: Vec<_> = tree.children().collect();
        for (index, &name) in tokens
            .iter()
            .enumerate()
            .filter(|(_, token)| token.kind() == K::Identifier)
        {
            let before = &self.out.source[..name.start()];
            let kind = match before.strip_suffix(' ') {
                Some(before) if before.ends_with("struct") => Kind::Struct,
                Some(before) if before.ends_with("enum") => Kind::Enum,
                _ => continue,
            };
            let is_public = before
                .trim_end()
                .trim_end_matches(char::is_alphabetic)
                .ends_with("pub ");
            let mut after = tokens[index..].iter().copied().take(32);
            let end = after
                .find(|token| token.kind() == K::TokenTree)
                .unwrap_or(name)
                .end();
            let mut def = self.out.symbol(
                kind,
                plain(name),
                name.start()..name.end(),
                name.start()..end,
            );
            def.visibility = if is_public {
                Visibility::Public
            } else {
                Visibility::Restricted
            };
            let id = self.out.define(def);
            self.bind_symbol(id, Space::TYPE | Space::VALUE);
        }
    }

    /// Finds calls and capitalised names among tokens. Unless names mean what they mean here,
    /// only a path from `$crate` is resolved, and other calls are kept by their name alone.
    pub(super) fn scan(&mut self, tree: Node, is_in_place: bool) {
        self.scan_tokens(tree.children(), is_in_place);
    }

    pub(super) fn scan_tokens<'t>(
        &mut self,
        tokens: impl Iterator<Item = Node<'t>>,
        is_in_place: bool,
    ) {
        let source = self.out.source;
        let mut path_start = None;
        for token in tokens {
            if matches!(token.kind(), K::TokenTree | K::TokenRepetition) {
                // An attribute holds no code.
                if !source[..token.start()].ends_with('#') {
                    self.scan(token, is_in_place);
                }
                continue;
            }
            let (before, after) = (&source[..token.start()], &source[token.end()..]);
            path_start = path_start
                .filter(|_| before.ends_with("::"))
                .or(Some(token.start()));
            let path_start = path_start.unwrap_or_default();
            let is_call = after.starts_with('(') && !before.ends_with("fn ");
            let is_name = token.text().starts_with(char::is_uppercase) && !after.starts_with(':');
            if token.kind() != K::Identifier || !is_call && !is_name || token.text() == "Self" {
                continue;
            }
            let path = source.get(path_start..token.end()).unwrap_or_default();
            let is_plain = path
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"_:$".contains(&byte))
                && !source[..path_start].ends_with(['.', ':']);
            let is_known = is_plain && (path.starts_with("$crate::") || is_in_place);
            let space = if is_call {
                Space::VALUE
            } else {
                Space::VALUE | Space::TYPE
            };
            match (is_known, is_call) {
                (true, false) => {
                    let name = self.spelt_path(path, space);
                    self.out.used(name, token);
                }
                (false, _) if is_name => {}
                _ => {
                    let callee = if is_known {
                        self.spelt_path(path, space)
                    } else {
                        self.out.silent_member(UNKNOWN, plain(token), space)
                    };
                    let line = self.out.line(token);
                    self.out.call(callee, &[], Some(line));
                }
            }
        }
    }
}
