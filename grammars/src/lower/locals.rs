//! The local variables in scope, for a language whose variables end with their block.
//!
//! A use of a local variable can never be an edge, so an extractor that knows them records no
//! reference for it. It can also amend a variable's binding when later code tells its type.

use foreword_graph::facts::Key;

/// How many of the latest variables are searched. An older one is treated as any other name, and
/// the resolver still finds its binding.
const MAX_SEARCHED: usize = 64;

/// A stack, which is cut back when a block ends.
#[derive(Default)]
pub struct Locals(Vec<Local>);

struct Local {
    name: Key,
    /// Its index among the builder's bindings.
    binding: usize,
}

impl Locals {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    pub fn push(&mut self, name: &str, binding: usize) {
        let name = Key::of(name);
        self.0.push(Local { name, binding });
    }

    /// The index of the variable's binding among the builder's bindings.
    pub fn binding(&self, name: &str) -> Option<usize> {
        let name = Key::of(name);
        let mut latest = self.0.iter().rev().take(MAX_SEARCHED);
        latest
            .find(|local| local.name == name)
            .map(|local| local.binding)
    }

    /// Whether any but the first `skipped` has this name.
    pub fn contains_after(&self, skipped: usize, name: &str) -> bool {
        let name = Key::of(name);
        self.0
            .iter()
            .skip(skipped)
            .rev()
            .take(MAX_SEARCHED)
            .any(|local| local.name == name)
    }

    pub fn contains(&self, name: &str) -> bool {
        self.binding(name).is_some()
    }
}
