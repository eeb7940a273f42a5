//! What a test of a value's class tells about its type.

use super::resolver::Resolver;
use super::ty::Ty;

impl<'s> Resolver<'s> {
    /// The type of a value that is an instance of `classes`, which is one class or a tuple of them.
    pub fn narrow_to_classes(&mut self, value: Ty<'s>, classes: Ty<'s>) -> Ty<'s> {
        let tested = self.instances_of_any(classes);
        if !tested.is_known() {
            return value;
        }
        self.union_of(tested.options(), |this, tested| {
            this.narrow_to(value, tested)
        })
    }

    fn narrow_to(&mut self, value: Ty<'s>, tested: Ty<'s>) -> Ty<'s> {
        let passing = self.union_of(value.options(), |this, option| {
            if this.is_subtype(option, tested) {
                option
            } else {
                Ty::Unknown
            }
        });
        if passing.is_known() {
            return passing;
        }
        match value {
            // The class may be a mixin or a protocol, which adds to what was known.
            Ty::Instance(..) | Ty::SelfOf(_) | Ty::Param(_) => self.intersection(&[tested, value]),
            _ => tested,
        }
    }

    /// The type of a value that is no instance of `classes`.
    pub fn exclude_classes(&mut self, value: Ty<'s>, classes: Ty<'s>) -> Ty<'s> {
        let Ty::Union(options) = value else {
            return value;
        };
        let tested = self.instances_of_any(classes);
        self.union_of(options, |this, option| {
            let is_excluded = tested
                .options()
                .iter()
                .any(|&tested| this.is_subtype(option, tested));
            if is_excluded { Ty::Unknown } else { option }
        })
    }

    /// The instances of one class or of a tuple of them.
    fn instances_of_any(&mut self, classes: Ty<'s>) -> Ty<'s> {
        match classes {
            Ty::Tuple(classes) => self.union_of(classes, Self::instance_of),
            class => self.instance_of(class),
        }
    }

    fn is_subtype(&mut self, ty: Ty<'s>, base: Ty<'s>) -> bool {
        match (ty, base) {
            (Ty::Meta(&ty), Ty::Meta(&base)) => self.is_subtype(ty, base),
            (Ty::Library(ty), Ty::Library(base)) => ty.path == base.path,
            (_, Ty::Instance(class, _)) => self.upcast(ty, class).is_some(),
            _ => false,
        }
    }
}
