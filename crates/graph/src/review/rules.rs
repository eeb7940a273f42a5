//! What each language demands of a call and of an override.

use crate::LanguageId::{self, *};

#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub arity: Arity,
    pub overriding: Overriding,
    /// Whether a method can be called through its type, with the receiver as the first argument.
    pub has_unbound_calls: bool,
    /// Whether the resolver is sure enough of targets and arguments to judge a call that is new.
    pub judges_new_calls: bool,
    /// Whether an async function does nothing until it is awaited.
    pub has_lazy_futures: bool,
    /// Whether assigning to a member that does not exist makes it.
    pub has_open_objects: bool,
    /// Whether a method that says it overrides must have something to override.
    pub declares_overrides: bool,
    /// Whether `async` changes what a function returns. In C#, the written result says it all.
    pub wraps_async_results: bool,
    /// Whether one call with several results may give all arguments of another.
    pub spreads_results: bool,
    /// Whether a type implements each interface whose methods it has, even by accident.
    pub implements_implicitly: bool,
    /// Whether a call of a method that is resolved and has no edge is known to go to a library.
    pub knows_library_methods: bool,
    /// The methods that each object has.
    pub root_methods: &'static [&'static str],
}

/// What happens to a call with the wrong number of arguments.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arity {
    Refused,
    /// Missing ones are undefined, and further ones are ignored.
    Tolerated,
    /// The facts do not tell enough, as with labels, defaults in a prototype or keywords in a hash.
    NotJudged,
}

/// Which parameters an override may have.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Overriding {
    /// Just those of the method that it overrides.
    Same,
    /// Any that accept the same calls.
    AcceptsSameCalls,
    /// Any that demand no more arguments than it is given.
    DemandsNoMore,
}

impl Rules {
    const STATIC: Self = Self {
        arity: Arity::Refused,
        overriding: Overriding::Same,
        has_unbound_calls: false,
        judges_new_calls: false,
        has_lazy_futures: false,
        has_open_objects: false,
        declares_overrides: false,
        wraps_async_results: true,
        spreads_results: false,
        implements_implicitly: false,
        knows_library_methods: false,
        root_methods: &[],
    };

    const DYNAMIC: Self = Self {
        arity: Arity::NotJudged,
        overriding: Overriding::DemandsNoMore,
        has_open_objects: true,
        ..Self::STATIC
    };

    pub fn of(language: LanguageId) -> Self {
        match language {
            Python => Self {
                arity: Arity::Refused,
                overriding: Overriding::AcceptsSameCalls,
                has_unbound_calls: true,
                judges_new_calls: true,
                has_lazy_futures: true,
                ..Self::DYNAMIC
            },
            Rust => Self {
                has_unbound_calls: true,
                judges_new_calls: true,
                has_lazy_futures: true,
                declares_overrides: true,
                ..Self::STATIC
            },
            TypeScript => Self {
                overriding: Overriding::DemandsNoMore,
                ..Self::STATIC
            },
            Astro | JavaScript | Svelte | Vue => Self {
                arity: Arity::Tolerated,
                ..Self::DYNAMIC
            },
            CSharp => Self {
                has_unbound_calls: true,
                declares_overrides: true,
                wraps_async_results: false,
                knows_library_methods: true,
                root_methods: &["Equals", "GetHashCode", "ToString"],
                ..Self::STATIC
            },
            Java | Kotlin => Self {
                declares_overrides: true,
                knows_library_methods: language == Java,
                root_methods: &["equals", "hashCode", "toString"],
                ..Self::STATIC
            },
            Go => Self {
                has_unbound_calls: true,
                spreads_results: true,
                implements_implicitly: true,
                knows_library_methods: true,
                ..Self::STATIC
            },
            C => Self::STATIC,
            Cpp | Swift => Self {
                arity: Arity::NotJudged,
                ..Self::STATIC
            },
            Elixir | Lua | Markdown | Php | Proto | Ruby | Shell | Unknown => Self::DYNAMIC,
        }
    }
}
