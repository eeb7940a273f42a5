//! Binds names. Each method returns the binding, so that the caller can fill in the rest.

use super::state::Lower;
use foreword_graph::facts::{Binding, BindingFlags, DefId, ExprId, Space, TextId, Tick};

impl Lower<'_> {
    /// Binds a definition's name, from here to the end of the current block.
    pub fn bind_def(&mut self, def: DefId, space: Space, flags: BindingFlags) -> &mut Binding {
        let name = self.def(def).name;
        let binding = self.bind(name, space, flags);
        binding.def = def;
        binding
    }

    /// Binds a variable, from here to the end of the current block.
    pub fn bind_value(&mut self, name: &str, value: ExprId, flags: BindingFlags) -> &mut Binding {
        self.forget_narrowing(name);
        let name = self.intern(name);
        let binding = self.bind(name, Space::VALUE, flags);
        binding.value = value;
        binding
    }

    /// Binds a name in the whole of the current block, which opened at `block_start`, so that the
    /// code before its declaration finds it too.
    pub fn bind_in_block(
        &mut self,
        block_start: Tick,
        name: TextId,
        space: Space,
        flags: BindingFlags,
    ) -> &mut Binding {
        let binding = self.bind(name, space, flags);
        binding.from = block_start;
        binding
    }

    /// Binds a member of `scope`, which its bare name does not find.
    pub fn bind_member(&mut self, scope: DefId, name: &str, space: Space) -> &mut Binding {
        let name = self.intern(name);
        self.bind_in(scope, name, space, BindingFlags::MEMBER)
    }
}
