//! What a pattern or a test of a value's class tells about its type.

use super::session::Session;
use super::ty::Ty;
use foreword_graph::Kind;

impl<'s> Session<'s> {
    pub fn matched(&mut self, value: Ty<'s>, pattern: Ty<'s>) -> Ty<'s> {
        if self
            .family
            .id
            .eq(&foreword_grammars::family::FamilyId::Rust)
        {
            return self.union_of(pattern.options(), |this, pattern| {
                this.destructured(value, pattern)
            });
        }
        let classes = self.classes(pattern);
        if !classes.is_known() {
            return value;
        }
        self.union_of(classes.options(), |this, class| {
            let fitting = this.union_of(value.options(), |this, option| {
                if this.is_a(option, class) {
                    option
                } else {
                    Ty::Unknown
                }
            });
            fitting.or_else(|| match value {
                // A mixin or protocol adds to what was known.
                Ty::Instance(..) | Ty::SelfOf(_) | Ty::Param(_) => this.both(&[class, value]),
                _ => class,
            })
        })
    }

    pub fn unmatched(&mut self, value: Ty<'s>, pattern: Ty<'s>) -> Ty<'s> {
        let Ty::Union(options) = value else {
            return value;
        };
        let classes = self.classes(pattern);
        self.union_of(options, |this, option| {
            if classes
                .options()
                .iter()
                .any(|&class| this.is_a(option, class))
            {
                Ty::Unknown
            } else {
                option
            }
        })
    }

    /// The instances of one class or of a tuple of them.
    fn classes(&mut self, pattern: Ty<'s>) -> Ty<'s> {
        match pattern {
            Ty::Tuple(classes) => self.union_of(classes, Self::instance_of),
            _ => self.instance_of(pattern),
        }
    }

    fn is_a(&mut self, value: Ty<'s>, class: Ty<'s>) -> bool {
        match (value, class) {
            (Ty::Meta(&value), Ty::Meta(&class)) => self.is_a(value, class),
            (Ty::Library(value), Ty::Library(class)) => value.path == class.path,
            (_, Ty::Instance(class, _)) => self.seen_as(value, class).is_some(),
            _ => false,
        }
    }

    /// A struct or variant with the type arguments of the value that matched it.
    fn destructured(&mut self, value: Ty<'s>, pattern: Ty<'s>) -> Ty<'s> {
        let Ty::Meta(&Ty::Instance(shape, _)) = pattern else {
            return value;
        };
        let class = self
            .parent(shape)
            .filter(|_| self.kind(shape) == Kind::Variant)
            .unwrap_or(shape);
        self.union_of(value.options(), |this, value| match value {
            Ty::Instance(actual, env) if actual == class => Ty::Instance(shape, env),
            // A library's alias of a generic enum, such as its own `Result`, keeps the order.
            Ty::Library(library) => Ty::Instance(shape, this.arguments(class, library.args)),
            _ => Ty::Instance(shape, this.arguments(class, &[])),
        })
    }
}
