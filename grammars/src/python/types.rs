//! Annotations, and the special forms of `typing`.

use super::{Extractor, GRAMMAR, K, Node, last_name};
use crate::lower::UNKNOWN;
use foreword_graph::facts::*;

impl Extractor<'_> {
    pub(super) fn annotation(&mut self, node: Option<Node>) -> ExprId {
        self.with_types(true, |this| this.optional(node))
    }

    fn with_types<T>(&mut self, in_type: bool, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.in_type, in_type);
        let result = lower(self);
        self.in_type = outer;
        result
    }

    /// An annotation in quotes.
    pub(super) fn quoted(&mut self, node: Node) -> ExprId {
        let Some(content) = node.child(K::StringContent) else {
            return UNKNOWN;
        };
        let part = content.start()..content.end();
        let syntax = GRAMMAR.parse_part(self.out.source, "(", part, ")");
        let Some(syntax) = syntax.filter(|syntax| syntax.error.is_none()) else {
            return UNKNOWN;
        };
        self.optional(syntax.root().first().and_then(Node::first))
    }

    /// `Base[T]` among a class's bases, where the base is a value and its arguments are types.
    pub(super) fn generic_base(&mut self, node: Node) -> ExprId {
        let mut children = node.children();
        let base = self.optional(children.next());
        let args: Vec<_> = children.map(|child| self.annotation(Some(child))).collect();
        self.out.apply(base, &args)
    }

    pub(super) fn subscript(&mut self, node: Node) -> ExprId {
        let Some(base) = node.first() else {
            return UNKNOWN;
        };
        let args: Vec<_> = match node.child(K::TypeParameter) {
            Some(list) => list
                .children()
                .map(|arg| arg.first().unwrap_or(arg))
                .collect(),
            None => node.children().skip(1).collect(),
        };
        if let Some(ty) = self.with_types(true, |this| this.special_form(last_name(base), &args)) {
            return ty;
        }
        let base = self.expr(base);
        let values: Vec<_> = args.iter().map(|&arg| self.expr(arg)).collect();
        match args[..] {
            [only] if only.kind() == K::Slice => base,
            [only] if only.kind() == K::Integer && !self.in_type => {
                let index = only.text().parse().unwrap_or(u32::MAX);
                self.out.around(base, |base| Expr::Item { base, index })
            }
            _ => {
                let args = self.out.list(&values);
                self.out.around(base, |base| Expr::Index { base, args })
            }
        }
    }

    fn special_form(&mut self, name: &str, args: &[Node]) -> Option<ExprId> {
        let (&first, rest) = args.split_first()?;
        Some(match name {
            "Literal" => UNKNOWN,
            "Optional" | "ClassVar" | "Final" | "Required" | "NotRequired" | "ReadOnly"
            | "InitVar" => self.expr(first),
            "Annotated" => {
                self.with_types(false, |this| {
                    rest.iter().for_each(|&note| _ = this.expr(note))
                });
                self.expr(first)
            }
            "Union" => {
                let options: Vec<_> = args.iter().map(|&arg| self.expr(arg)).collect();
                self.out.either(&options)
            }
            "Type" | "type" if !matches!(first.kind(), K::Slice | K::Integer) => {
                let class = self.expr(first);
                self.out.around(class, Expr::TypeOf)
            }
            "Tuple" | "tuple" if !matches!(first.kind(), K::Slice | K::Integer) => {
                let items: Vec<_> = args.iter().map(|&arg| self.expr(arg)).collect();
                match rest {
                    [last] if last.kind() == K::Ellipsis => {
                        self.out.builtin_type("list", &items[..1])
                    }
                    _ => self.out.listed(&items, Expr::Tuple),
                }
            }
            "Callable" => {
                let listed = first.children().filter(|_| first.kind() == K::List);
                let params: Vec<_> = listed.map(|param| self.expr(param)).collect();
                let result = self.optional(rest.first().copied());
                self.out.signature(&params, result)
            }
            _ => return None,
        })
    }
}
