//! Tells how a value of one type converts to another, in Java and C#.

use super::dialect::Dialect;
use super::members::builtin_class;
use super::rules::Rules;
use super::signatures::{is_named, is_of_function};
use crate::engine::members::MemberQuery;
use crate::engine::resolver::Resolver;
use crate::engine::ty::{DefRef, Env, Library, LibraryKind, Ty};
use foreword_grammars::family::CONVERSION;
use foreword_graph::facts::{Expr, Name, Space};
use foreword_graph::{DefFlags, Kind};

/// From the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Conversion {
    Identity,
    /// To a supertype, or to a wider number.
    Implicit,
    /// Between one of Java's primitive types and a class.
    Boxing,
    /// One of the types is unknown, or a library's whose bases are.
    Possible,
    Impossible,
}

use Conversion::*;

impl Rules {
    /// How an argument is passed, with the type that counts as wanted when overloads are compared.
    pub(super) fn pass<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        actual: Ty<'s>,
        wanted: Ty<'s>,
    ) -> (Ty<'s>, Conversion) {
        let is_inferred = matches!(wanted, Ty::Param(param) if is_of_function(resolver, param));
        if !is_inferred || actual.same(wanted) {
            return (wanted, self.convert(resolver, actual, wanted));
        }
        // Java ranks a type parameter as its bound, and C# as the type that is inferred for it.
        let bound = resolver.bounds(wanted).first().copied();
        let bound = bound.unwrap_or_else(|| root_type(resolver));
        match self.convert(resolver, actual, bound) {
            Identity | Implicit if self.dialect == Dialect::CSharp && is_instance(actual) => {
                (actual, Identity)
            }
            conversion => (bound, conversion),
        }
    }

    pub(super) fn convert<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        actual: Ty<'s>,
        wanted: Ty<'s>,
    ) -> Conversion {
        resolver.step(Possible, |resolver| {
            if let Ty::Union(options) = actual {
                let conversions = resolver.map(options, |resolver, option| {
                    self.convert(resolver, option, wanted)
                });
                let is_group = matches!(options[0], Ty::Function { .. });
                let each = conversions.iter().copied();
                // Of a method's overloads one must fit, and of a conditional's branches all.
                let overall = if is_group { each.min() } else { each.max() };
                return overall.unwrap_or(Possible);
            }
            match wanted {
                Ty::Instance(class, args) => self.to_class(resolver, actual, class, args),
                Ty::Library(library) => self.to_library(resolver, actual, library),
                Ty::Param(_) if actual.same(wanted) => Identity,
                Ty::Param(param) if is_of_function(resolver, param) => Implicit,
                Ty::Param(_) => match actual {
                    Ty::Null => Implicit,
                    Ty::Instance(..) | Ty::Library(_) if is_instance(actual) => Impossible,
                    Ty::Param(_) => self.through_bounds(resolver, actual, wanted),
                    _ => Possible,
                },
                _ => Possible,
            }
        })
    }

    fn through_bounds<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        actual: Ty<'s>,
        wanted: Ty<'s>,
    ) -> Conversion {
        let bounds = resolver.bounds(actual).iter();
        let best = bounds
            .map(|&bound| self.convert(resolver, bound, wanted))
            .min();
        best.map_or(Impossible, |best| best.max(Implicit))
    }

    fn to_class<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        actual: Ty<'s>,
        class: DefRef,
        args: Env<'s>,
    ) -> Conversion {
        let wanted = Ty::Instance(class, args);
        if is_named(resolver, class, "Object") {
            return match actual {
                Ty::Instance(own, _) if own == class => Identity,
                Ty::Instance(own, _) if is_primitive(resolver, own) => Boxing,
                Ty::Function { .. } if self.dialect == Dialect::Java => Impossible,
                _ => Implicit,
            };
        }
        if let Some(inner) = nullable_value(resolver, wanted)
            && !actual.is_instance_of(class)
        {
            return match actual {
                Ty::Null => Implicit,
                _ => self.convert(resolver, actual, inner).max(Implicit),
            };
        }

        let conversion = match actual {
            Ty::Null if is_value_type(resolver, class, self.dialect) => Impossible,
            Ty::Null => Implicit,
            Ty::Instance(own, _) if is_shapeless(resolver, own) => Possible,
            Ty::Instance(own, _) => self.between_classes(resolver, actual, own, class, args),
            Ty::Function { function, .. } => self.to_function_type(resolver, function, wanted),
            Ty::Param(_) | Ty::Intersection(_) => self.through_bounds(resolver, actual, wanted),
            // A library's type derives from none of the repository.
            Ty::Library(library) if library.kind == LibraryKind::Instance => {
                if resolver.is_in_stub(class) && !is_sealed(resolver, class) {
                    Possible
                } else {
                    Impossible
                }
            }
            _ => Possible,
        };
        let declares_conversion = |resolver: &mut Resolver, ty| matches!(ty, Ty::Instance(class, _) if !resolver.bindings(class, CONVERSION.key).is_empty());
        if conversion == Impossible
            && (declares_conversion(resolver, wanted) || declares_conversion(resolver, actual))
        {
            return Possible;
        }
        conversion
    }

    fn between_classes<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        actual: Ty<'s>,
        own: DefRef,
        class: DefRef,
        args: Env<'s>,
    ) -> Conversion {
        if let Some(given) = resolver.upcast(actual, class) {
            let mut conversion = if own == class { Identity } else { Implicit };
            for (&(_, given), &(_, wanted)) in given.iter().zip(args) {
                conversion = conversion.max(self.as_type_argument(resolver, given, wanted, class));
            }
            return conversion;
        }

        let wanted = Ty::Instance(class, args);
        let is_primitive_wanted = is_primitive(resolver, class);
        if is_primitive(resolver, own) != is_primitive_wanted {
            let member = if is_primitive_wanted {
                "$unboxed"
            } else {
                "$boxed"
            };
            return match stub_member(resolver, own, member) {
                Ty::Unknown => Impossible,
                paired => self.convert(resolver, paired, wanted).max(Boxing),
            };
        }
        let may_inherit = resolver.is_in_stub(class) && !is_sealed(resolver, class);
        // In C#, a name such as `IRequest` is an interface's, which derives from no class.
        let is_class_wanted =
            self.dialect == Dialect::CSharp && resolver.kind(class) == Kind::Class;
        let may_lead_there = |ancestor: &Ty| match ancestor {
            Ty::Instance(..) => false,
            Ty::Library(library) => !(is_class_wanted && is_interface_name(library.last_name())),
            _ => true,
        };
        if may_inherit && resolver.ancestors(own).iter().any(may_lead_there) {
            return Possible;
        }
        Impossible
    }

    /// How one type argument of `class` converts to another.
    fn as_type_argument<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        given: Ty<'s>,
        wanted: Ty<'s>,
        class: DefRef,
    ) -> Conversion {
        if matches!(wanted, Ty::Param(param) if is_of_function(resolver, param)) {
            // An array of a primitive type is no array of any class.
            let is_primitive = matches!(given, Ty::Instance(own, _) if is_primitive(resolver, own));
            return if is_primitive && is_named(resolver, class, "$Array") {
                Impossible
            } else {
                Identity
            };
        }
        if !given.is_known() || !wanted.is_known() {
            return match self.dialect {
                Dialect::CSharp if wanted.is_known() => Possible,
                _ => Identity,
            };
        }
        let is_array = is_named(resolver, class, "$Array");
        // Java's overloads differ in more than type arguments, and a wildcard stands as its bound.
        if self.dialect == Dialect::Java && !is_array {
            return Identity;
        }
        let is_value =
            matches!(given, Ty::Instance(own, _) if is_value_type(resolver, own, self.dialect));
        match self.convert(resolver, given, wanted) {
            Identity => Identity,
            _ if is_value && !is_named(resolver, class, "Nullable") => Impossible,
            // A delegate's parameters vary the other way.
            Impossible if resolver.kind(class) == Kind::Type => {
                self.convert(resolver, wanted, given).max(Implicit)
            }
            conversion => conversion,
        }
    }

    fn to_library<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        actual: Ty<'s>,
        wanted: &'s Library<'s>,
    ) -> Conversion {
        let is_wanted =
            |ty: &Ty| matches!(ty, Ty::Library(other) if self.may_be_one_type(other, wanted));
        match actual {
            Ty::Null => Implicit,
            Ty::Library(_) if is_instance(actual) && is_wanted(&actual) => Identity,
            Ty::Param(_) => self.through_bounds(resolver, actual, Ty::Library(wanted)),
            Ty::Instance(own, _) if is_shapeless(resolver, own) => Possible,
            Ty::Instance(own, _) if resolver.ancestors(own).iter().any(is_wanted) => Implicit,
            Ty::Instance(own, _) => {
                let is_closed = if resolver.is_in_stub(own) {
                    is_value_type(resolver, own, self.dialect)
                        || is_named(resolver, own, "Object")
                        || (self.dialect == Dialect::Java && !wanted.is_standard)
                } else {
                    !has_unknown_ancestor(resolver, own)
                        && resolver.bindings(own, CONVERSION.key).is_empty()
                };
                // A generic type of C# often converts from its argument.
                let may_wrap = self.dialect == Dialect::CSharp && !wanted.args.is_empty();
                if is_closed && !may_wrap {
                    Impossible
                } else {
                    Possible
                }
            }
            _ => Possible,
        }
    }

    /// How a lambda or a method converts to a functional interface or a delegate.
    fn to_function_type<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        function: DefRef,
        wanted: Ty<'s>,
    ) -> Conversion {
        let Some((signature, _)) = resolver.signature_of(function.file, wanted) else {
            return match wanted {
                Ty::Instance(class, _) if is_named(resolver, class, "Delegate") => Boxing,
                Ty::Instance(class, _) if resolver.kind(class) == Kind::Interface => {
                    let is_open =
                        self.dialect == Dialect::Java && has_unknown_ancestor(resolver, class);
                    if is_open { Possible } else { Impossible }
                }
                _ => Impossible,
            };
        };
        let def = resolver.def(function);
        let is_lambda = def.kind == Kind::Closure;
        // A reference such as `Cart::total` may take its receiver as the first argument.
        if !is_lambda && self.dialect == Dialect::Java {
            return Possible;
        }
        if def.params.len as usize != resolver.params_of(signature).len() {
            return Impossible;
        }

        let wants_value = !matches!(resolver.result_of(signature), Ty::Null);
        let facts = resolver.facts(function.file);
        // The body of a lambda with parameters can be judged only once its overload is known.
        let result = if !is_lambda || def.ty.get().is_some() || def.params.len == 0 {
            resolver.result_of(function)
        } else {
            Ty::Unknown
        };
        let may_be_statement = matches!(
            facts.expr(def.returned),
            Expr::Call { .. } | Expr::Await(_) | Expr::Unknown
        );
        let gives_value = match result {
            _ if def.flags.contains(DefFlags::ASYNC) => true,
            Ty::Null => matches!(facts.expr(def.returned), Expr::Null),
            Ty::Unknown if may_be_statement => return Implicit,
            _ => true,
        };
        match (wants_value, gives_value) {
            (true, false) => Impossible,
            (false, true) => Implicit,
            _ => Identity,
        }
    }

    /// The type of `left + right` and the like.
    pub(super) fn promoted<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        left: Ty<'s>,
        right: Ty<'s>,
    ) -> Ty<'s> {
        let mut numbers = resolver.list();
        for operand in [left, right] {
            let Ty::Instance(class, _) = operand else {
                continue;
            };
            if is_named(resolver, class, "String") {
                return operand;
            }
            // The repository's own operator may give any type.
            if !resolver.is_in_stub(class) && resolver.kind(class) != Kind::Enum {
                continue;
            }
            numbers.push(stub_member(resolver, class, "$unboxed").or_else(|| operand));
        }
        let [left, right] = numbers[..] else {
            return Ty::Unknown;
        };
        let wider = if self.convert(resolver, left, right) <= Implicit {
            right
        } else if self.convert(resolver, right, left) <= Implicit {
            left
        } else {
            return Ty::Unknown;
        };

        // No arithmetic is done on less than an `int`.
        let name = if self.dialect == Dialect::Java {
            "$int"
        } else {
            "Int32"
        };
        let int = resolver.builtin_instance(Name::new(name), Ty::Unknown);
        match wider {
            _ if self.convert(resolver, wider, int) <= Implicit => int,
            Ty::Instance(class, _) if is_named(resolver, class, "DateTime") => Ty::Unknown,
            _ => wider,
        }
    }
}

/// `Cart?` is `Cart`, unless that is a value type.
pub fn without_nullable_reference<'s>(resolver: &mut Resolver<'s>, ty: Ty<'s>) -> Ty<'s> {
    match nullable_value(resolver, ty) {
        Some(Ty::Instance(class, _)) if is_value_type(resolver, class, Dialect::CSharp) => ty,
        Some(inner) => inner,
        None => ty,
    }
}

/// The `T` of a `Nullable<T>`.
fn nullable_value<'s>(resolver: &mut Resolver<'s>, ty: Ty<'s>) -> Option<Ty<'s>> {
    match ty {
        Ty::Instance(class, &[(_, inner)]) if is_named(resolver, class, "Nullable") => Some(inner),
        _ => None,
    }
}

fn root_type<'s>(resolver: &mut Resolver<'s>) -> Ty<'s> {
    builtin_class(resolver, "Object").map_or(Ty::Unknown, |root| Ty::Instance(root, &[]))
}

/// Whether it is the known type of a value, and no class, function or mere guess.
fn is_instance(ty: Ty) -> bool {
    match ty {
        Ty::Instance(..) | Ty::Param(_) => true,
        Ty::Library(library) => library.kind == LibraryKind::Instance,
        _ => false,
    }
}

/// The type of a field by which a stub's class tells something of itself.
fn stub_member<'s>(resolver: &mut Resolver<'s>, class: DefRef, name: &'static str) -> Ty<'s> {
    let query = MemberQuery::on_instance(class.file, Ty::Unknown, Name::new(name), Space::VALUE);
    let hits = resolver.own_member(class, &[], query);
    resolver.type_of(hits)
}

/// Whether it is one of Java's primitive types.
fn is_primitive(resolver: &mut Resolver, class: DefRef) -> bool {
    resolver.is_in_stub(class) && !resolver.bindings(class, Name::new("$boxed").key).is_empty()
}

fn is_value_type(resolver: &mut Resolver, class: DefRef, dialect: Dialect) -> bool {
    match dialect {
        Dialect::CSharp => matches!(resolver.kind(class), Kind::Struct | Kind::Enum),
        Dialect::Java | Dialect::Go => is_primitive(resolver, class),
    }
}

/// Whether no type of a library derives from this one of the stubs.
fn is_sealed(resolver: &mut Resolver, class: DefRef) -> bool {
    const FINAL_CLASSES: [&str; 8] = [
        "$Array",
        "ArrayOf",
        "Class",
        "List",
        "Optional",
        "String",
        "StringBuilder",
        "Type",
    ];
    let facts = resolver.facts(class.file);
    let def = facts.def(class.def);
    let is_final = def.kind == Kind::Class && FINAL_CLASSES.contains(&facts.text(def.name));
    is_final
        || matches!(def.kind, Kind::Struct | Kind::Type)
        || is_primitive(resolver, class)
        || stub_member(resolver, class, "$unboxed").is_known()
}

fn has_unknown_ancestor(resolver: &mut Resolver, class: DefRef) -> bool {
    let mut ancestors = resolver.ancestors(class).iter();
    ancestors.any(|ancestor| !matches!(ancestor, Ty::Instance(..)))
}

/// Whether it is an object of which only the members are known. An anonymous class has a base.
fn is_shapeless(resolver: &mut Resolver, class: DefRef) -> bool {
    resolver.kind(class) == Kind::Object && resolver.bases(class).is_empty()
}

fn is_interface_name(name: &str) -> bool {
    let rest = name.strip_prefix('I');
    rest.is_some_and(|rest| rest.starts_with(char::is_uppercase))
}
