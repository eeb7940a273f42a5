//! What Rust's naming conventions tell about library types that no stub declares.

use crate::engine::ty::{Library, Slot, Ty, names_class, type_argument};
use foreword_graph::facts::Name;

/// The associated type under which the stubs declare what the operator `?` gives.
const TRIED: Name = Name::new("Tried");

/// The functions that return the type which they belong to.
const CONSTRUCTORS: [&str; 3] = ["new", "default", "from"];

/// The traits that have such a function. It returns some type that implements them.
const CONSTRUCTOR_TRAITS: [&str; 2] = ["Default", "From"];

/// `Client` for `Client.new`.
pub fn type_made_by(function_path: &str) -> Option<&str> {
    let (owner, function) = function_path.rsplit_once('.')?;
    let is_constructor = CONSTRUCTORS.contains(&function)
        && names_class(owner)
        && !CONSTRUCTOR_TRAITS.iter().any(|name| owner.ends_with(name));
    is_constructor.then_some(owner)
}

/// Only one is known: `?` on a type such as `Result<T>` or `QueryResult<T>` gives the `T`.
pub fn associated_type<'s>(library: &Library<'s>, name: Name) -> Ty<'s> {
    if name != TRIED || !library.last_name().ends_with("Result") {
        return Ty::Unknown;
    }
    type_argument(library.args, Slot::Position(0)).unwrap_or(Ty::Unknown)
}

/// Whether both may name one type, which a library can export under several paths.
pub fn may_be_same(one: &Library, other: &Library) -> bool {
    if one.last_name() != other.last_name() {
        return false;
    }
    // The standard library has namesakes, such as `io::Error` and `fmt::Error`.
    match (standard_module(one), standard_module(other)) {
        (Some(module), Some(other_module)) => module == other_module,
        _ => true,
    }
}

/// `io` for `std.io.Error`.
fn standard_module<'s>(library: &Library<'s>) -> Option<&'s str> {
    if !library.is_standard {
        return None;
    }
    library.path.split('.').nth(1)
}
