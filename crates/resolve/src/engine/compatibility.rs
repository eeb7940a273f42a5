//! Tells when a value cannot have the type that is wanted, which rules out an overload.

use super::resolver::Resolver;
use super::ty::{Library, LibraryKind, Ty};
use foreword_graph::Kind;

impl<'s> Resolver<'s> {
    /// Whether a value of type `actual` certainly cannot stand where `declared` is wanted. In
    /// doubt, it can.
    pub fn conflicts(&mut self, declared: Ty<'s>, actual: Ty<'s>) -> bool {
        self.step(false, |this| match (declared, actual) {
            (Ty::Union(options), _) => options.iter().all(|&option| this.conflicts(option, actual)),
            (_, Ty::Union(options)) => options
                .iter()
                .all(|&option| this.conflicts(declared, option)),
            (Ty::Null, _) => actual.is_known(),
            (Ty::Instance(class, wanted), Ty::Instance(same, given)) if class == same => {
                this.semantics.type_arguments_conflict(this, wanted, given)
            }
            (
                Ty::Instance(class, _),
                Ty::Instance(..) | Ty::SelfOf(_) | Ty::Function { .. } | Ty::Meta(_),
            ) => {
                let def = this.def(class);
                matches!(def.kind, Kind::Class | Kind::Struct | Kind::Enum)
                    && this.semantics.is_nominal(def)
                    && this.upcast(actual, class).is_none()
            }
            (Ty::Function { .. }, Ty::Instance(class, _)) => {
                this.kind(class) != Kind::Trait && this.signature_of(this.file, actual).is_none()
            }
            (Ty::Tuple(wanted), Ty::Tuple(given)) => wanted.len() != given.len(),
            (Ty::Library(wanted), Ty::Library(given)) => {
                this.semantics.library_types_conflict(this, wanted, given)
            }
            // A struct or an enum neither derives from another type nor is derived from.
            (Ty::Library(_) | Ty::Tuple(_), Ty::Instance(class, _))
            | (
                Ty::Instance(class, _),
                Ty::Library(Library {
                    kind: LibraryKind::Instance,
                    ..
                })
                | Ty::Tuple(_),
            ) => {
                matches!(this.kind(class), Kind::Struct | Kind::Enum)
            }
            _ => false,
        })
    }
}
