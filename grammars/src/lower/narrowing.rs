//! Remembers the names whose type a test or an assignment has made more exact.
//!
//! Under `if isinstance(a.b, Cart):`, the text `a.b` stands for `Matched(a.b, Cart)`. Narrowing is
//! done while lowering and by spelling, so the resolver needs no notion of control flow.

use foreword_graph::facts::ExprId;

/// How many narrowed paths are remembered at once. Each name that is lowered searches them all.
const MAX_NARROWINGS: usize = 64;

/// A stack, which is cut back when a branch or a definition ends.
#[derive(Default)]
pub(super) struct Narrowings<'s>(Vec<Narrowing<'s>>);

enum Narrowing<'s> {
    /// `path` is a name or a chain of members, as the source spells it.
    Known { path: &'s str, value: ExprId },
    /// The path has been assigned since. The entry stays, so that saved lengths remain right.
    Forgotten,
}

impl<'s> Narrowings<'s> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    pub fn push(&mut self, path: &'s str, value: ExprId) {
        if self.0.len() < MAX_NARROWINGS {
            self.0.push(Narrowing::Known { path, value });
        }
    }

    #[inline]
    pub fn get(&self, wanted: &str) -> Option<ExprId> {
        self.0.iter().rev().find_map(|narrowing| match *narrowing {
            Narrowing::Known { path, value } if path == wanted => Some(value),
            _ => None,
        })
    }

    /// Forgets `assigned` and its members: `a` covers `a.b`, but not `ab`.
    pub fn forget(&mut self, assigned: &str) {
        for narrowing in &mut self.0 {
            if let Narrowing::Known { path, .. } = narrowing
                && let Some(rest) = path.strip_prefix(assigned)
                && (rest.is_empty() || rest.starts_with('.'))
            {
                *narrowing = Narrowing::Forgotten;
            }
        }
    }
}
