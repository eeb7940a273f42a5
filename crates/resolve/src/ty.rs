//! The types of values, and what a lookup finds.

use foreword_graph::FileId;
use foreword_graph::facts::{Binding, DefId, Key, Name};

/// A definition in some file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DefRef {
    pub file: FileId,
    pub def: DefId,
}

impl DefRef {
    /// Another definition of the same file.
    pub fn with(self, def: DefId) -> Self {
        Self { def, ..self }
    }
}

/// The type of a value. A class or a module is a value too.
#[derive(Clone, Copy, Debug)]
pub enum Ty<'s> {
    Unknown,
    Null,
    Library(&'s Library<'s>),
    Module(DefRef),
    Folder(&'s str),
    /// The class, or type, whose instances have the inner type.
    Meta(&'s Ty<'s>),
    Instance(DefRef, Env<'s>),
    /// The flag says whether its receiver is already given.
    Function(DefRef, Env<'s>, bool),
    Tuple(&'s [Ty<'s>]),
    /// Never nested, and with two options or more.
    Union(&'s [Ty<'s>]),
    Intersection(&'s [Ty<'s>]),
    Param(DefRef),
    /// This class or trait, or whatever derives from it.
    SelfOf(DefRef),
    /// An associated type of a type that is still generic.
    Projection(&'s (Ty<'s>, Name<'s>)),
    /// An instance of this class, seen through its bases.
    Super(DefRef),
}

/// Something outside the repository that no stub describes.
#[derive(Clone, Copy, Debug)]
pub struct Library<'s> {
    /// The module and the names that lead to it, joined by dots.
    pub path: &'s str,
    pub is_standard: bool,
    pub sort: Sort,
    pub args: Env<'s>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    /// A module, class or function.
    Item,
    Instance,
    /// A member of an instance. It may hold a value of the repository, so its own are unknown.
    Member,
}

impl<'s> Library<'s> {
    /// Whether both may name one thing, which a library can export under several paths.
    pub fn may_be(&self, other: &Library) -> bool {
        let module = |path: &'s str| path.split('.').nth(1);
        let both_standard = self.is_standard
            && other.is_standard
            && self.path.contains('.')
            && other.path.contains('.');
        self.last_name() == other.last_name()
            && (!both_standard || module(self.path) == other.path.split('.').nth(1))
    }

    pub fn last_name(&self) -> &'s str {
        self.path.rsplit('.').next().unwrap_or_default()
    }
}

/// What a type argument stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slot {
    Param(DefRef),
    /// The receiver's type.
    This,
    /// An associated type, as in `Iterator<Item = T>`.
    Named(Key),
    /// An argument of a library type, whose parameters are not known.
    Position(usize),
}

/// Type arguments. The first entry for a slot counts.
pub type Env<'s> = &'s [(Slot, Ty<'s>)];

pub fn get<'s>(env: &[(Slot, Ty<'s>)], slot: Slot) -> Option<Ty<'s>> {
    env.iter()
        .find(|entry| entry.0 == slot)
        .map(|entry| entry.1)
}

/// One meaning of a name. Its type is worked out only if someone asks.
#[derive(Clone, Copy, Debug)]
pub enum Hit<'s> {
    Bound {
        file: FileId,
        binding: &'s Binding,
        env: Env<'s>,
        on_instance: bool,
    },
    /// Something that no binding in the repository names, such as a module.
    Plain(Ty<'s>),
}

pub type Hits<'s> = &'s [Hit<'s>];

impl<'s> Hit<'s> {
    pub fn new(file: FileId, binding: &'s Binding) -> Self {
        Self::Bound {
            file,
            binding,
            env: &[],
            on_instance: false,
        }
    }

    pub fn place(&self) -> Option<DefRef> {
        match *self {
            Self::Bound { file, binding, .. } => binding.def.get().map(|def| DefRef { file, def }),
            Self::Plain(_) => None,
        }
    }
}

impl<'s> Ty<'s> {
    /// Whether it says anything about a value's members.
    pub fn is_known(self) -> bool {
        !matches!(self, Self::Unknown | Self::Null)
    }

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

    /// Compares a few levels and entries deep, since types may be very large.
    pub fn same(self, other: Self) -> bool {
        self.same_within(other, 3)
    }

    fn same_within(self, other: Self, depth: u32) -> bool {
        let same = |a: &Self, b: &Self| depth == 0 || a.same_within(*b, depth - 1);
        let same_env = |a: Env<'s>, b: Env<'s>| {
            a.len() == b.len() && a.iter().zip(b).take(6).all(|(a, b)| same(&a.1, &b.1))
        };
        match (self, other) {
            (Self::Unknown, Self::Unknown) | (Self::Null, Self::Null) => true,
            (Self::Library(a), Self::Library(b)) => {
                (a.path, a.sort) == (b.path, b.sort) && same_env(a.args, b.args)
            }
            (Self::Folder(a), Self::Folder(b)) => a == b,
            (Self::Meta(a), Self::Meta(b)) => same(a, b),
            (Self::Instance(a, x), Self::Instance(b, y))
            | (Self::Function(a, x, _), Self::Function(b, y, _)) => a == b && same_env(x, y),
            (Self::Tuple(a), Self::Tuple(b))
            | (Self::Union(a), Self::Union(b))
            | (Self::Intersection(a), Self::Intersection(b)) => {
                a.len() == b.len() && a.iter().zip(b).take(6).all(|(a, b)| same(a, b))
            }
            (Self::Module(a), Self::Module(b))
            | (Self::Param(a), Self::Param(b))
            | (Self::SelfOf(a), Self::SelfOf(b))
            | (Self::Super(a), Self::Super(b)) => a == b,
            (Self::Projection(a), Self::Projection(b)) => a.1 == b.1 && same(&a.0, &b.0),
            _ => false,
        }
    }
}
