//! What a lookup asks for, and what it finds.

use super::table::{Entry, Namespace};
use foreword_graph::facts::Name;

/// What an expression means.
#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    Unknown,
    /// A namespace, or a type that is used as one.
    Namespace(Namespace),
    /// A value of this type.
    Instance(Namespace),
    /// `super`: the bases of a type.
    Bases(Namespace, Access),
    /// At least one declaration.
    Declared(Vec<Entry>),
    /// A variable that is bound more than once, in a language where each assignment binds it anew.
    /// It hides the names further out, but its type is unknown.
    Reassigned(Entry),
}

impl Meaning {
    /// The declarations that it names, if it names any.
    pub fn into_entries(self) -> Option<Vec<Entry>> {
        match self {
            Self::Declared(entries) => Some(entries),
            Self::Reassigned(variable) => Some(vec![variable]),
            Self::Unknown | Self::Namespace(_) | Self::Instance(_) | Self::Bases(..) => None,
        }
    }
}

/// The name that a lookup is for.
#[derive(Clone, Copy)]
pub struct NameQuery<'t> {
    pub name: Name<'t>,
    pub usage: Usage,
    /// It matters only in a language that separates statics.
    pub access: Access,
}

impl<'t> NameQuery<'t> {
    /// For a method that is called on an instance, with this many arguments if that is known.
    pub fn method(name: Name<'t>, argument_count: Option<usize>) -> Self {
        Self {
            name,
            usage: Usage::Callee(argument_count),
            access: Access::Instance,
        }
    }
}

/// How a name is used, which decides among its declarations.
#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    Type,
    /// As a variable, a type or a namespace, such as before a dot.
    Operand,
    /// With the number of arguments, if it is known.
    Callee(Option<usize>),
}

/// Whether code runs on, or reaches a member through, an instance or its class.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Instance,
    Static,
}

/// What a block runs on.
#[derive(Clone, Copy, PartialEq)]
pub enum Receiver {
    /// The same as the code around it.
    Unchanged,
    Instance(Namespace),
    /// A library's object, which has these names.
    Library(&'static [&'static str]),
    Unknown,
}
