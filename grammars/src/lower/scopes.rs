//! Entering and leaving definitions, and the branches of control flow inside them.

use super::state::Lower;
use crate::strings::StringSite;
use crate::syntax::{Node, NodeKinds};
use foreword_graph::Kind;
use foreword_graph::facts::{BindingId, Block, Def, DefId, ExprId};
use std::mem;

/// The state around a definition, which [`Lower::enter`] saves and [`Lower::leave`] restores.
pub struct Outside {
    scope: DefId,
    owner: DefId,
    block: Block,
    returns: Vec<ExprId>,
    yields: Vec<ExprId>,
    narrowings: usize,
    variables: usize,
    outer_variables: usize,
    string_site: StringSite,
}

/// An open block, such as the body of an `if`. The bindings and the narrowing that are made in it
/// can be ended with it.
#[derive(Clone, Copy)]
pub struct Branch {
    pub block: Block,
    narrowings: usize,
    variables: usize,
    outer_variables: usize,
}

impl Lower<'_> {
    /// Makes `def` the scope of what is lowered next. If it is a symbol, it also becomes the owner
    /// of the references.
    pub fn enter(&mut self, def: DefId) -> Outside {
        let outside = Outside {
            scope: self.scope,
            owner: self.owner,
            block: self.open_block(),
            returns: mem::take(&mut self.returns),
            yields: mem::take(&mut self.yields),
            narrowings: self.narrowings.len(),
            variables: self.variables.len(),
            outer_variables: mem::replace(&mut self.outer_variables, self.variables.len()),
            string_site: self.string_site,
        };

        let kind = self.def(def).kind;
        self.scope = def;
        if kind.is_symbol() {
            self.owner = def;
        }
        // An object among a route call's arguments holds its options. A handler's body does not.
        if kind != Kind::Object {
            self.string_site = StringSite::Elsewhere;
        }
        outside
    }

    pub fn leave(&mut self, outside: Outside) {
        self.leave_block_open(outside.block);
        self.narrowings.truncate(outside.narrowings);
        self.variables.truncate(outside.variables);
        self.outer_variables = outside.outer_variables;
        self.scope = outside.scope;
        self.owner = outside.owner;
        self.returns = outside.returns;
        self.yields = outside.yields;
        self.string_site = outside.string_site;
    }

    pub fn scope_kind(&self) -> Kind {
        self.def(self.scope).kind
    }

    /// The current scope and those around it, from the inside out.
    pub fn scopes(&self) -> impl Iterator<Item = (DefId, &Def)> {
        std::iter::successors(Some(self.scope), |&id| self.def(id).parent.get())
            .map(|id| (id, self.def(id)))
    }

    /// The innermost scope that `is_wanted`, starting with the current one.
    pub fn find_scope(&self, is_wanted: impl Fn(&Def) -> bool) -> Option<DefId> {
        self.scopes()
            .find(|(_, def)| is_wanted(def))
            .map(|(id, _)| id)
    }

    pub fn in_function(&self) -> bool {
        self.find_scope(|def| def.kind.is_function()).is_some()
    }

    pub fn open_branch(&mut self) -> Branch {
        Branch {
            block: self.open_block(),
            narrowings: self.narrowings.len(),
            variables: self.variables.len(),
            outer_variables: mem::replace(&mut self.outer_variables, self.variables.len()),
        }
    }

    /// Ends a branch's narrowing and its bindings. Returns the bindings, for a language in which
    /// they may reach the code after the branch: pass them to `resume` there.
    pub fn close_branch(&mut self, branch: Branch) -> Vec<BindingId> {
        self.end_narrowing(branch);
        self.variables.truncate(branch.variables);
        self.outer_variables = branch.outer_variables;
        self.close_block(branch.block)
    }

    /// Ends a branch's narrowing, and leaves its bindings in force.
    pub fn end_narrowing(&mut self, branch: Branch) {
        self.narrowings.truncate(branch.narrowings);
    }

    /// Makes the name or chain of members at `path` stand for `value`, until the branch ends.
    pub fn narrow<K: NodeKinds>(&mut self, path: Node<K>, value: ExprId) {
        let path = self.source_text(path.range());
        self.narrowings.push(path, value);
    }

    /// What `path` stands for here, if it has been narrowed.
    #[inline]
    pub fn narrowed(&self, path: &str) -> Option<ExprId> {
        self.narrowings.get(path)
    }

    /// Forgets what was known of `path` and its members. Call it when `path` is assigned.
    pub fn forget_narrowing(&mut self, path: &str) {
        self.narrowings.forget(path);
    }
}
