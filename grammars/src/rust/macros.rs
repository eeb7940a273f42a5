//! Macro calls. The parser leaves their arguments as tokens, so these are parsed a second time:
//! as items, as expressions, or piece by piece. What still does not parse is scanned for calls.

use super::attributes::Attributes;
use super::expressions::string_content;
use super::{Extractor, GRAMMAR, K, Node, last_name, tokens};
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::facts::*;
use std::ops::Range;

/// How deeply macro calls may nest and still be parsed, since each level is parsed once more.
const MAX_NESTING: u32 = 8;

/// Macros whose arguments are not code that runs where it stands.
pub const QUOTING: [&str; 10] = [
    "quote",
    "quote_spanned",
    "parse_quote",
    "parse_quote_spanned",
    "stringify",
    "concat",
    "cfg",
    "env",
    "include_str",
    "compile_error",
];

/// The usual names of a macro that does what `?` does.
const TRYING: [&str; 4] = ["try", "tri", "ok", "some"];

/// What the macro calls around the current code say about its items.
#[derive(Clone, Copy, Default)]
pub struct Around<'s> {
    pub depth: u32,
    /// The macro's name, which tells namesakes apart as a `cfg` does.
    pub qualifier: Option<&'s str>,
    /// The type that the macro puts around that of a `static`.
    pub wrapper: Option<&'static str>,
    /// Inside `pin_project!`.
    pub projects: bool,
    pub is_test: bool,
}

impl<'s> Extractor<'s> {
    pub(super) fn macro_invocation(&mut self, node: Node, attributes: &Attributes) -> ExprId {
        let (Some(path), Some(tree)) = (node.field(Field::Macro), node.child(K::TokenTree)) else {
            return UNKNOWN;
        };
        let callee = self.path(path, Space::MACRO);
        let line = self.out.retract(callee);
        self.out.call(callee, &[], line);
        let source = self.out.source;
        let name = last_name(path)
            .and_then(|name| source.get(name.start()..name.end()))
            .unwrap_or_default();
        if QUOTING.contains(&name) {
            return UNKNOWN;
        }
        if self.around.depth >= MAX_NESTING {
            self.scan(tree, true);
            return UNKNOWN;
        }
        self.in_macro(name, attributes, |this| {
            if tokens::holds_items(tree) {
                this.macro_items(tree)
            } else {
                this.macro_value(name, tree)
            }
        })
    }

    /// An `extern` block, or a macro call that was made to parse as one.
    pub(super) fn item_block(&mut self, node: Node, attributes: &Attributes) {
        let Some(body) = node.field(Field::Body) else {
            return;
        };
        let head = self
            .out
            .source
            .get(node.start()..body.start())
            .unwrap_or_default();
        let Some(name) = head.strip_suffix("! ") else {
            self.statements(body);
            return;
        };
        let (callee, line) = (
            self.out.silent_name(name, Space::MACRO),
            self.out.line(node),
        );
        self.out.call(callee, &[], Some(line));
        self.in_macro(name, attributes, |this| this.statements(body));
    }

    fn in_macro(
        &mut self,
        name: &'s str,
        attributes: &Attributes,
        lower: impl FnOnce(&mut Self) -> ExprId,
    ) -> ExprId {
        let outer = self.around;
        self.around = Around {
            depth: outer.depth + 1,
            qualifier: Some(name),
            wrapper: name.ends_with("thread_local").then_some("LocalKey"),
            projects: name == "pin_project",
            is_test: outer.is_test || attributes.is_test(),
        };
        let value = lower(self);
        self.around = outer;
        value
    }

    /// Parses `part` between two strings, and lowers it if it has no error.
    fn reparse<T>(
        &mut self,
        before: &str,
        part: Range<usize>,
        after: &str,
        lower: impl FnOnce(&mut Self, Node) -> T,
    ) -> Option<T> {
        let syntax = GRAMMAR.parse_part(self.out.source, before, part, after)?;
        // The depth of the whole is only known for each parse alone.
        let is_shallow = syntax.depth <= crate::syntax::MAX_DEPTH / MAX_NESTING as usize;
        is_shallow.then(|| lower(self, syntax.root()))
    }

    fn reparse_list(&mut self, part: Range<usize>) -> Option<Vec<ExprId>> {
        self.reparse("[", part, "\n];", |this, root| {
            root.first()
                .and_then(Node::first)
                .map_or(Vec::new(), |list| this.values(list))
        })
    }

    fn macro_items(&mut self, tree: Node) -> ExprId {
        let is_chain = tree
            .operator()
            .trim_start_matches(['{', '(', '['])
            .trim_start()
            .starts_with("if");
        if !is_chain
            && let Some(value) = self.reparse("", tokens::inside(tree), "\n;", Self::statements)
        {
            return value;
        }
        // Tokens of the macro's own may follow an item.
        let body = tree
            .children()
            .filter(|inner| inner.text().starts_with('{'))
            .last();
        if let Some(body) = body.filter(|body| {
            !is_chain
                && self
                    .out
                    .source
                    .get(body.end()..tokens::inside(tree).end)
                    .is_some_and(|rest| !rest.trim().is_empty())
        }) && let Some(value) =
            self.reparse("", tree.start() + 1..body.end(), "", Self::statements)
        {
            return value;
        }
        self.bare_types(tree);
        // As in `cfg_if!`, the items may stand in braces between other tokens.
        for inner in tree.children().filter(|inner| inner.kind() == K::TokenTree) {
            if inner.text().starts_with('{') && self.around.depth < MAX_NESTING {
                self.around.depth += 1;
                self.macro_items(inner);
                self.around.depth -= 1;
            } else {
                self.scan(inner, true);
            }
        }
        UNKNOWN
    }

    fn macro_value(&mut self, name: &str, tree: Node) -> ExprId {
        let is_url = name == "format"
            && tree
                .first()
                .is_some_and(|template| template.text().contains('/'));
        let has_value = is_url
            || matches!(
                name,
                "vec"
                    | "routes"
                    | "services"
                    | "ready"
                    | "pin"
                    | "pin_mut"
                    | "dbg"
                    | "addr_of"
                    | "addr_of_mut"
            )
            || TRYING.contains(&name);
        let args = match name {
            _ if tree.first().is_none() => Vec::new(),
            _ if !has_value && tree.child(K::TokenTree).is_none() => {
                self.scan(tree, true);
                Vec::new()
            }
            "select" | "select_biased" | "matches" => return self.macro_pieces(name, tree),
            _ if tree.text().starts_with('{') && name != "vec" => {
                let value = self.reparse("{", tokens::inside(tree), "\n}", Self::statements);
                return value.map_or_else(|| self.macro_pieces(name, tree), |_| UNKNOWN);
            }
            _ => match self.reparse_list(tokens::inside(tree)) {
                Some(args) => args,
                None => return self.macro_pieces(name, tree),
            },
        };
        let first = args.first().copied().unwrap_or(UNKNOWN);
        match name {
            "vec" if args.is_empty() => {
                let class = self.out.builtin("Vec");
                let new = self.out.silent_member(class, "new", Space::VALUE);
                self.out.call(new, &[], None)
            }
            "vec" => self.out.container("Vec", &[first]),
            "ready" => self.out.implied_call(first, "when_ready", &[]),
            _ if TRYING.contains(&name) => self.out.around(first, Expr::Try),
            "addr_of" | "addr_of_mut" => self.out.container("Pointer", &[first]),
            "routes" | "services" => self.out.listed(&args, Expr::List),
            "dbg" => first,
            "pin" | "pin_mut" => {
                let pinned = self.out.container("Pin", &[first]);
                if let Some(variable) = tree
                    .first()
                    .filter(|only| only.text().len() + 2 == tree.text().len())
                {
                    self.bind_local(variable.text(), pinned);
                }
                pinned
            }
            "format" if is_url => self.formatted(
                tree.first().map_or("", string_content),
                args.get(1..).unwrap_or_default(),
            ),
            "format" => self.out.container("String", &[]),
            _ => UNKNOWN,
        }
    }

    /// The parts of a format string, since it may be a route or the URL of a request.
    fn formatted(&mut self, template: &str, args: &[ExprId]) -> ExprId {
        let (mut parts, mut args) = (Vec::new(), args.iter());
        let outer = std::mem::replace(&mut self.out.in_route, true);
        let template = self
            .out
            .strings
            .keep(
                &template
                    .replace("{{", "\x01")
                    .replace("}}", "\x02")
                    .replace('\x01', "<")
                    .replace('\x02', ">"),
                false,
            )
            .unwrap_or_default()
            .into_owned();
        for (index, piece) in template.split(['{', '}']).enumerate() {
            parts.push(match piece.split(':').next().unwrap_or_default() {
                _ if index % 2 == 0 => self.out.string(&piece.replace('<', "{").replace('>', "}")),
                "" => args.next().copied().unwrap_or(UNKNOWN),
                name => self.out.silent_name(name, Space::VALUE),
            });
        }
        self.out.in_route = outer;
        if template.is_empty() {
            parts.push(UNKNOWN);
        }
        self.out.listed(&parts, Expr::Concat)
    }

    /// Reads arguments such as `name = %value` or `pattern = future => body` one by one.
    fn macro_pieces(&mut self, name: &str, tree: Node) -> ExprId {
        let all: Vec<_> = tree.children().collect();
        self.scoped(|this| {
            for (index, piece) in tokens::pieces(tree, this.out.source)
                .into_iter()
                .enumerate()
            {
                let is_parsed =
                    match piece.value.start > piece.whole.start && name.starts_with("select") {
                        true => this
                            .reparse("let ", piece.whole.clone(), "\n.await;", Self::statements)
                            .is_some(),
                        false if name == "matches" && index > 0 => this
                            .reparse("match 0{", piece.whole.clone(), "\n=>0}", Self::statements)
                            .is_some(),
                        false => piece.has_group && this.reparse_list(piece.value).is_some(),
                    };
                if !is_parsed {
                    let rest =
                        &all[all.partition_point(|token| token.start() < piece.whole.start)..];
                    this.scan_tokens(
                        rest.iter()
                            .copied()
                            .take_while(|token| token.end() <= piece.whole.end),
                        true,
                    );
                }
            }
        });
        UNKNOWN
    }
}
