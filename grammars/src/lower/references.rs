//! Names, members and calls: the expressions that can be references, and so become edges.
//!
//! A name is recorded as a plain use when it is lowered. If it then turns out to be a callee or a
//! base class, the use is retracted and a reference with the right role takes its place. The
//! `silent_` methods make the same expressions and record no reference.

use super::state::{Lower, UNKNOWN};
use crate::syntax::{Node, NodeKinds};
use foreword_graph::facts::{Expr, ExprId, Role, Space};

impl Lower<'_> {
    /// A use of a bare name.
    pub fn name<K: NodeKinds>(&mut self, node: Node<K>, space: Space) -> ExprId {
        let name = self.silent_name(node.text(), space);
        self.record_use(name, node);
        name
    }

    /// A bare name, as it is bound in the current scope at this point of the code.
    pub fn silent_name(&mut self, text: &str, space: Space) -> ExprId {
        let name = Expr::Name {
            name: self.intern(text),
            space,
            scope: self.scope,
            at: self.now(),
        };
        self.add(name)
    }

    /// A use of `base.name`.
    pub fn member<K: NodeKinds>(&mut self, base: ExprId, name: Node<K>, space: Space) -> ExprId {
        let member = self.silent_member(base, name.text(), space);
        self.record_use(member, name);
        member
    }

    pub fn silent_member(&mut self, base: ExprId, text: &str, space: Space) -> ExprId {
        let name = self.intern(text);
        self.add(Expr::Member { base, name, space })
    }

    /// Records a use of `expr` on the line where `node` starts.
    pub fn record_use<K: NodeKinds>(&mut self, expr: ExprId, node: Node<K>) {
        let line = self.line(node);
        self.refer(expr, Role::Use, line);
    }

    /// Retracts the use that lowering `expr` has just recorded, and returns its line. For
    /// `Base<T>` or `Base[T]`, that is the use of `Base`.
    pub fn retract_use(&mut self, mut expr: ExprId) -> Option<u32> {
        while let Expr::Apply { base, .. } | Expr::Index { base, .. } = self.expr(expr) {
            expr = base;
        }
        match self.expr(expr) {
            Expr::Name { .. } | Expr::Member { .. } => self.retract(expr),
            _ => None,
        }
    }

    /// Replaces the use that lowering `expr` has just recorded by a reference with `role`.
    pub fn change_role(&mut self, expr: ExprId, role: Role) {
        if let Some(line) = self.retract_use(expr) {
            self.refer(expr, role, line);
        }
    }

    /// Replaces the use that lowering a bare `@decorator` has just recorded by a call. One that is
    /// spelt with arguments is a call already.
    pub fn call_decorator(&mut self, decorator: ExprId) {
        if let Some(line) = self.retract_use(decorator) {
            self.call(decorator, &[], Some(line));
        }
    }

    /// `callee(args)`. `line` is that of the callee's name. Without one, the call has a value but
    /// is no reference.
    pub fn call(&mut self, callee: ExprId, args: &[ExprId], line: Option<u32>) -> ExprId {
        let list = self.list(args);
        self.add_call(Expr::Call { callee, args: list }, args, line)
    }

    /// `new callee(args)` or a struct literal, with `line` as in [`Self::call`].
    pub fn construct(&mut self, callee: ExprId, args: &[ExprId], line: Option<u32>) -> ExprId {
        let list = self.list(args);
        self.add_call(Expr::New { callee, args: list }, args, line)
    }

    fn add_call(&mut self, call: Expr, args: &[ExprId], line: Option<u32>) -> ExprId {
        let call = self.add(call);
        for (index, &arg) in args.iter().enumerate() {
            let index = index as u32;
            self.expect(arg, Expr::ExpectedArgument { call, index });
        }
        if let Some(line) = line {
            self.refer(call, Role::Call, line);
        }
        call
    }

    /// A call that the language makes by itself, as `a + b` calls `a.__add__(b)`. It has a value
    /// but is no reference.
    pub fn implied_call(&mut self, receiver: ExprId, method: &str, args: &[ExprId]) -> ExprId {
        if receiver == UNKNOWN {
            return UNKNOWN;
        }
        let callee = self.silent_member(receiver, method, Space::VALUE | Space::METHOD);
        self.call(callee, args, None)
    }
}
