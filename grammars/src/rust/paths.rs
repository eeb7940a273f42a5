//! Paths. `shop::Cart::new` is `Member(Member(Name(shop), Cart), new)`.

use super::extractor::{Extractor, PathRoot};
use super::syntax::{Node, NodeKind, name_text};
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::Kind;
use foreword_graph::facts::{Ancestry, Def, Expr, ExprId, Space};

impl Extractor<'_> {
    /// A path whose last segment is looked up in `space`. Each segment that may be a symbol is
    /// recorded as a use.
    pub(super) fn path(&mut self, node: Node, space: Space) -> ExprId {
        let (prefix, name) = match node.kind() {
            NodeKind::ScopedIdentifier | NodeKind::ScopedTypeIdentifier => {
                (node.field(Field::Path), node.field(Field::Name))
            }
            _ => (None, Some(node)),
        };
        let base = prefix.map(|prefix| self.ty(prefix));
        let Some(name) = name else { return UNKNOWN };
        let text = name_text(name);
        let path = self.segment(base, text, space);

        let is_root = base.is_none() && node.field_in_parent() == Field::Path;
        if is_root && text.starts_with(char::is_lowercase) {
            let line = self.out.line(node);
            self.path_roots.push(PathRoot { name: path, line });
        }

        let is_symbol = if space == Space::TYPE {
            // A name in small letters is a module, which is used only through its items.
            let is_placeholder =
                || base.is_none() && (text == "Self" || self.type_param_named(text).is_some());
            text.starts_with(char::is_uppercase) && !is_placeholder()
        } else {
            text != "Self"
        };
        if is_symbol {
            self.out.record_use(path, name);
        }
        path
    }

    /// A path that has no node, as in an attribute or among a macro's tokens. It is no reference.
    pub(super) fn path_from_text(&mut self, text: &str, space: Space) -> ExprId {
        let mut names = text
            .split("::")
            .map(str::trim)
            .filter(|name| !name.is_empty())
            .peekable();
        let mut path = None;
        while let Some(name) = names.next() {
            let is_last = names.peek().is_none();
            let space = if is_last { space } else { Space::TYPE };
            path = Some(self.segment(path, name, space));
        }
        path.unwrap_or(UNKNOWN)
    }

    /// `base::name`, or `name` at the start of a path.
    fn segment(&mut self, base: Option<ExprId>, name: &str, space: Space) -> ExprId {
        let Some(base) = base else {
            return self.first_segment(name, space);
        };
        if name == "self" {
            return base;
        }
        if name == "super"
            && let Expr::Ancestor { scope, ancestry } = self.out.expr(base)
        {
            let ancestry = ancestry.parent();
            return self.out.add(Expr::Ancestor { scope, ancestry });
        }
        self.out.silent_member(base, name, space)
    }

    fn first_segment(&mut self, name: &str, space: Space) -> ExprId {
        let scope = self.out.scope;
        let expr = match name {
            "crate" | "$crate" => Expr::Ancestor {
                scope,
                ancestry: Ancestry::Root,
            },
            "self" => Expr::Ancestor {
                scope,
                ancestry: Ancestry::Up(0),
            },
            "super" => Expr::Ancestor {
                scope,
                ancestry: Ancestry::Up(1),
            },
            "Self" => {
                let has_self = |def: &Def| def.kind == Kind::Impl || def.kind.is_class_like();
                self.out
                    .find_scope(has_self)
                    .map_or(Expr::Unknown, Expr::SelfType)
            }
            "_" => return UNKNOWN,
            _ if space == Space::TYPE
                && let Some(param) = self.type_param_named(name) =>
            {
                Expr::Def(param)
            }
            _ => return self.out.silent_name(name, space),
        };
        self.out.add(expr)
    }
}
