//! Paths and types. References and lifetimes change no member, so they are left out.

use super::{Extractor, K, Node, plain};
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::Kind;
use foreword_graph::facts::*;

impl Extractor<'_> {
    /// A path whose last segment is sought in `space`, as a use of what it names.
    pub(super) fn path(&mut self, node: Node, space: Space) -> ExprId {
        let (base, name) = match node.kind() {
            K::ScopedIdentifier | K::ScopedTypeIdentifier => (
                node.field(Field::Path).map(|base| self.ty(base)),
                node.field(Field::Name),
            ),
            _ => (None, Some(node)),
        };
        let Some(name) = name else { return UNKNOWN };
        let text = plain(name);
        let path = self.segment(base, text, space);
        if base.is_none() && node.role() == Field::Path && text.starts_with(char::is_lowercase) {
            self.roots.push((path, self.out.line(node)));
        }
        // Modules are used through their items, and `Self` and type parameters are no symbols.
        let is_symbol = match space {
            Space::TYPE => {
                text.starts_with(char::is_uppercase)
                    && (base.is_some() || text != "Self" && self.generic_named(text).is_none())
            }
            _ => text != "Self",
        };
        if is_symbol {
            self.out.used(path, name)
        } else {
            path
        }
    }

    /// One more segment of a path, which makes no reference.
    pub(super) fn segment(&mut self, base: Option<ExprId>, name: &str, space: Space) -> ExprId {
        let scope = self.out.scope;
        let expr = match (base.map(|base| (base, self.out.expr(base))), name) {
            (Some((base, _)), "self") => return base,
            (Some((_, Expr::Ancestor { scope, steps })), "super") => Expr::Ancestor {
                scope,
                steps: steps.saturating_add(1),
            },
            (Some((base, _)), _) => return self.out.silent_member(base, name, space),
            (None, "crate" | "$crate") => Expr::Ancestor {
                scope,
                steps: u32::MAX,
            },
            (None, "self") => Expr::Ancestor { scope, steps: 0 },
            (None, "super") => Expr::Ancestor { scope, steps: 1 },
            (None, "Self") => {
                let owner = self
                    .out
                    .scopes()
                    .find(|(_, def)| def.kind == Kind::Impl || def.kind.is_class_like());
                owner.map_or(Expr::Unknown, |(owner, _)| Expr::SelfType(owner))
            }
            (None, "_") => return UNKNOWN,
            (None, _) => match self.generic_named(name).filter(|_| space == Space::TYPE) {
                Some(param) => Expr::Def(param),
                None => return self.out.silent_name(name, space),
            },
        };
        self.out.add(expr)
    }

    /// A path that is given as text.
    pub(super) fn spelt_path(&mut self, path: &str, space: Space) -> ExprId {
        let mut segments = path
            .split("::")
            .map(str::trim)
            .filter(|segment| !segment.is_empty())
            .peekable();
        let mut base = None;
        while let Some(name) = segments.next() {
            base = Some(self.segment(
                base,
                name,
                if segments.peek().is_some() {
                    Space::TYPE
                } else {
                    space
                },
            ));
        }
        base.unwrap_or(UNKNOWN)
    }

    pub(super) fn optional_type(&mut self, node: Option<Node>) -> ExprId {
        node.map_or(UNKNOWN, |node| self.ty(node))
    }

    pub(super) fn ty(&mut self, node: Node) -> ExprId {
        match node.kind() {
            K::TypeIdentifier
            | K::Identifier
            | K::ScopedTypeIdentifier
            | K::ScopedIdentifier
            | K::Crate
            | K::SelfValue
            | K::Super
            | K::Metavariable => self.path(node, Space::TYPE),
            K::PrimitiveType => self.out.builtin(node.text()),
            K::ReferenceType | K::HigherRankedTraitBound => {
                self.optional_type(node.field(Field::Type))
            }
            K::PointerType => {
                let target = self.optional_type(node.field(Field::Type));
                self.out.builtin_type("Pointer", &[target])
            }
            K::ArrayType => {
                let element = self.optional_type(node.first());
                self.optional(node.children().nth(1));
                self.out.builtin_type("Slice", &[element])
            }
            K::GenericType | K::GenericTypeWithTurbofish => {
                let base = self.optional_type(node.field(Field::Type));
                self.with_type_arguments(base, node)
            }
            // `(dyn Trait + Send)` is no tuple.
            K::TupleType if node.children().count() == 1 && !node.text().ends_with(",)") => {
                self.optional_type(node.first())
            }
            K::TupleType => {
                let items: Vec<_> = node.children().map(|item| self.ty(item)).collect();
                self.out.listed(&items, Expr::Tuple)
            }
            K::UnitType | K::NeverType => self.out.add(Expr::Null),
            K::DynamicType | K::AbstractType => self.optional_type(node.field(Field::Trait)),
            K::BracketedType => self.optional_type(node.first()),
            K::BoundedType | K::TraitBounds | K::QualifiedType => {
                let parts: Vec<_> = node.children().map(|part| self.ty(part)).collect();
                self.out.both(&parts)
            }
            K::FunctionType => self.function_type(node),
            _ => UNKNOWN,
        }
    }

    fn function_type(&mut self, node: Node) -> ExprId {
        let param = |node: Node<'_>| {
            node.field(Field::Type)
                .filter(|_| node.kind() == K::Parameter)
                .is_some()
        };
        let params: Vec<_> = (node.inside(Field::Parameters))
            .map(|node| {
                if param(node) {
                    self.optional_type(node.field(Field::Type))
                } else {
                    self.ty(node)
                }
            })
            .collect();
        let mut result = self.optional_type(node.field(Field::ReturnType));
        if node
            .field(Field::Trait)
            .is_some_and(|name| name.text().contains("AsyncFn"))
        {
            result = self.future(result);
        }
        self.out.signature(&params, result)
    }

    pub(super) fn with_type_arguments(&mut self, base: ExprId, node: Node) -> ExprId {
        let (mut args, mut bounded) = (Vec::new(), None);
        for arg in node.inside(Field::TypeArguments) {
            match arg.kind() {
                K::Lifetime => {}
                K::TypeBinding => {
                    let ty = self.optional_type(arg.field(Field::Type));
                    args.push(
                        self.out
                            .keyword(arg.field(Field::Name).map_or("", Node::text), ty),
                    );
                }
                // `Item: Bound`, whose name was just read as an argument.
                K::TraitBounds => {
                    let bounds = self.ty(arg);
                    args.pop();
                    args.push(self.out.keyword(bounded.map_or("", Node::text), bounds));
                }
                _ => args.push(self.ty(arg)),
            }
            bounded = Some(arg);
        }
        self.out.apply(base, &args)
    }
}
