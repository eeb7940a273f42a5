//! Records where `this` may be another object than that of the method around it, as in a Kotlin
//! lambda, in a block for Ruby's `instance_eval`, or after Lua's `local self`.

use super::captures::{Match, Part};
use super::extract::{Extractor, Opened};
use crate::lower::UNKNOWN;
use foreword_graph::Kind;
use foreword_graph::facts::{BindingFlags, Expr, Space};

/// The name under which such an object is bound. Its value is the object, or else the
/// [`Expr::ExpectedArgument`] of the call that decides on it.
pub const RECEIVER: &str = "<this>";

impl Extractor<'_> {
    pub fn rebind_receiver(&mut self, matched: &Match) {
        // The `self` among a method's own parameters is its usual receiver.
        if matches!(self.innermost(), Some(Opened::Definition(..)))
            && self.out.scope_kind() == Kind::Method
        {
            return;
        }
        let value = match (matched.part(Part::Value), matched.part(Part::Taker)) {
            (Some(value), _) => self.operand(value),
            (None, Some(taker)) => {
                let call = self.operand(taker);
                self.out.add(Expr::ExpectedArgument { call, index: 0 })
            }
            (None, None) => UNKNOWN,
        };
        let name = self.out.intern(RECEIVER);
        let binding = self.out.bind(name, Space::VALUE, BindingFlags::empty());
        binding.value = value;
        self.has_rebound_receiver = true;
    }

    /// Notes the type that a function or a constructor runs a block on, as its `context`. That is
    /// [`Expr::Null`] if its blocks keep their receiver, and unknown if they may differ.
    pub fn note_block_receiver(&mut self, matched: &Match) {
        let scope = self.out.scope;
        let kind = self.out.scope_kind();
        if !kind.is_function() && !kind.is_class_like() {
            return;
        }
        let earlier = self.out.def(scope).context;
        let context = match matched.part(Part::Of).map(|ty| self.operand(ty)) {
            None if earlier == UNKNOWN || self.out.expr(earlier) == Expr::Null => {
                self.out.add(Expr::Null)
            }
            Some(ty) if earlier == UNKNOWN && ty != UNKNOWN => ty,
            _ => self.out.add(Expr::Unknown),
        };
        self.out.def_mut(scope).context = context;
    }
}
