//! The types of values, and what a lookup finds.

use crate::tracking::{Digest, Lasting};
use foreword_graph::FileId;
use foreword_graph::facts::{Binding, DefId, Key, Name};

/// How many levels deep [`Ty::same`] compares, and how many entries of each level.
const COMPARED_LEVELS: u32 = 3;
const COMPARED_ENTRIES: usize = 6;

/// The type of a value. A class or a module is a value too.
#[derive(Clone, Copy, Debug)]
pub enum Ty<'s> {
    Unknown,
    Null,
    Library(&'s Library<'s>),
    Module(DefRef),
    /// A folder that holds modules but is none.
    Folder(&'s str),
    /// A package or a namespace that any number of files declare into.
    Package(&'s str),
    /// The class, or type, whose instances have the inner type.
    Meta(&'s Ty<'s>),
    Instance(DefRef, Env<'s>),
    Function {
        function: DefRef,
        env: Env<'s>,
        /// Whether its receiver is already given.
        is_bound: bool,
    },
    Tuple(&'s [Ty<'s>]),
    /// Never nested, and with two options or more.
    Union(&'s [Ty<'s>]),
    Intersection(&'s [Ty<'s>]),
    /// A type parameter.
    Param(DefRef),
    /// This class or trait, or whatever derives from it.
    SelfOf(DefRef),
    Projection(&'s Projection<'s>),
    /// An instance of this class, seen through its bases.
    Super(DefRef),
}

impl<'s> Ty<'s> {
    /// Whether it says anything about a value's members.
    pub fn is_known(self) -> bool {
        !matches!(self, Self::Unknown | Self::Null)
    }

    /// This type if it is known, and otherwise the other.
    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_known() { self } else { other() }
    }

    /// The options of a union, or else the type alone.
    pub fn options(&self) -> &[Self] {
        match self {
            Self::Union(options) => options,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn is_instance_of(self, class: DefRef) -> bool {
        matches!(self, Self::Instance(own, _) if own == class)
    }

    /// Compares only the first levels and entries, since types may be very large.
    pub fn same(self, other: Self) -> bool {
        self.same_within(other, COMPARED_LEVELS)
    }

    fn same_within(self, other: Self, levels: u32) -> bool {
        let same = |a: Self, b: Self| levels == 0 || a.same_within(b, levels - 1);
        let same_env = |a: Env<'s>, b: Env<'s>| {
            let mut pairs = a.iter().zip(b).take(COMPARED_ENTRIES);
            a.len() == b.len() && pairs.all(|(&(_, a), &(_, b))| same(a, b))
        };

        match (self, other) {
            (Self::Unknown, Self::Unknown) | (Self::Null, Self::Null) => true,
            (Self::Library(a), Self::Library(b)) => {
                a.path == b.path && a.kind == b.kind && same_env(a.args, b.args)
            }
            (Self::Folder(a), Self::Folder(b)) | (Self::Package(a), Self::Package(b)) => a == b,
            (Self::Meta(&a), Self::Meta(&b)) => same(a, b),
            (Self::Instance(a, a_env), Self::Instance(b, b_env))
            | (
                Self::Function {
                    function: a,
                    env: a_env,
                    ..
                },
                Self::Function {
                    function: b,
                    env: b_env,
                    ..
                },
            ) => a == b && same_env(a_env, b_env),
            (Self::Tuple(a), Self::Tuple(b))
            | (Self::Union(a), Self::Union(b))
            | (Self::Intersection(a), Self::Intersection(b)) => {
                let mut pairs = a.iter().zip(b).take(COMPARED_ENTRIES);
                a.len() == b.len() && pairs.all(|(&a, &b)| same(a, b))
            }
            (Self::Module(a), Self::Module(b))
            | (Self::Param(a), Self::Param(b))
            | (Self::SelfOf(a), Self::SelfOf(b))
            | (Self::Super(a), Self::Super(b)) => a == b,
            (Self::Projection(a), Self::Projection(b)) => a.name == b.name && same(a.base, b.base),
            _ => false,
        }
    }
}

/// A definition in some file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DefRef {
    pub file: FileId,
    pub def: DefId,
}

impl Lasting for DefRef {
    #[inline]
    fn add_to<'k>(&self, digest: Digest<'k>) -> Digest<'k> {
        digest.and(self.file).and(self.def)
    }
}

impl DefRef {
    pub fn new(file: FileId, def: DefId) -> Self {
        Self { file, def }
    }

    /// The module that a whole file is.
    pub fn top_of(file: FileId) -> Self {
        Self::new(file, DefId::FILE)
    }

    /// Another definition of the same file.
    pub fn with(self, def: DefId) -> Self {
        Self { def, ..self }
    }
}

/// The associated type `base::name`, where `base` is still generic.
#[derive(Clone, Copy, Debug)]
pub struct Projection<'s> {
    pub base: Ty<'s>,
    pub name: Name<'s>,
}

/// Something outside the repository that no stub declares.
#[derive(Clone, Copy, Debug)]
pub struct Library<'s> {
    /// The module and the names that lead to it, joined by dots.
    pub path: &'s str,
    /// Whether it belongs to the language's standard library.
    pub is_standard: bool,
    pub kind: LibraryKind,
    pub args: Env<'s>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LibraryKind {
    /// A module, class or function.
    Item,
    Instance,
    /// A member of an instance. It may hold a value of the repository, so its own members are
    /// unknown.
    Member,
}

impl<'s> Library<'s> {
    /// Stands for an instance of a stub's class, in a lookup of a member that the stub leaves out.
    pub const UNLISTED: &'static Library<'static> = &Library {
        path: "",
        is_standard: true,
        kind: LibraryKind::Instance,
        args: &[],
    };

    /// Stands for such a member.
    pub const UNLISTED_MEMBER: &'static Library<'static> = &Library {
        kind: LibraryKind::Member,
        ..*Self::UNLISTED
    };

    /// A module, class or function of a dependency.
    pub fn external(path: &'s str) -> Self {
        Self {
            path,
            is_standard: false,
            kind: LibraryKind::Item,
            args: &[],
        }
    }

    /// A module, class or function of the standard library.
    pub fn standard(path: &'s str) -> Self {
        Self {
            is_standard: true,
            ..Self::external(path)
        }
    }

    pub fn last_name(&self) -> &'s str {
        last_name(self.path)
    }
}

fn last_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or_default()
}

/// Whether a dotted path in a library names a class, judging by the capital of its last name.
pub fn names_class(path: &str) -> bool {
    last_name(path).starts_with(char::is_uppercase)
}

/// Type arguments. The first entry for a slot counts.
pub type Env<'s> = &'s [(Slot, Ty<'s>)];

/// What a type argument is given for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slot {
    Param(DefRef),
    /// The receiver's type.
    This,
    /// An associated type, as in `Iterator<Item = T>`.
    Named(Key),
    /// A parameter by its position, where the parameters are not known, as those of a library
    /// type are not.
    Position(usize),
}

pub fn type_argument<'s>(env: &[(Slot, Ty<'s>)], wanted: Slot) -> Option<Ty<'s>> {
    let &(_, ty) = env.iter().find(|(slot, _)| *slot == wanted)?;
    Some(ty)
}

/// Whether a member is reached through an instance or through its class.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Instance,
    /// Also for a name that is no member.
    Static,
}

/// One meaning of a name. Its type is worked out only when it is needed.
#[derive(Clone, Copy, Debug)]
pub enum Hit<'s> {
    Bound {
        file: FileId,
        binding: &'s Binding,
        /// For a member, the receiver and the type arguments of its owner. Otherwise empty.
        env: Env<'s>,
        access: Access,
    },
    /// Something that no binding in the repository names, such as a module.
    Plain(Ty<'s>),
}

/// All that a name may mean. It is empty if the name is not found.
pub type Hits<'s> = &'s [Hit<'s>];

impl<'s> Hit<'s> {
    /// A binding that is found by its bare name, or as an export.
    pub fn new(file: FileId, binding: &'s Binding) -> Self {
        Self::Bound {
            file,
            binding,
            env: &[],
            access: Access::Static,
        }
    }

    /// The definition that it names. A local variable or a field has none.
    pub fn definition(&self) -> Option<DefRef> {
        match *self {
            Self::Bound { file, binding, .. } => Some(DefRef::new(file, binding.def.get()?)),
            Self::Plain(_) => None,
        }
    }
}

/// Whether the hits are just the guess that a library has the member. A library may have any
/// member, so a declaration elsewhere beats that.
pub fn is_library_guess(hits: Hits) -> bool {
    matches!(hits, [Hit::Plain(Ty::Library(_))])
}
