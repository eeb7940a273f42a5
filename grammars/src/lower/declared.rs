//! What Go, Java and C# share: each variable is declared and ends with its block, and each name
//! outside a function is a member of a package or a type.

use super::state::{Lower, UNKNOWN};
use crate::syntax::{Node, NodeKinds};
use foreword_graph::facts::{
    BindingFlags, Def, DefId, Expr, ExprId, Key, Param, ParamFlags, Role, Space,
};
use foreword_graph::{Kind, Visibility};

impl Lower<'_> {
    /// Describes the symbol that `node` declares. Its signature ends where `body` starts.
    pub fn describe<K: NodeKinds>(
        &mut self,
        kind: Kind,
        visibility: Visibility,
        name: Node<K>,
        node: Node<K>,
        body: Option<Node<K>>,
    ) -> Def {
        let mut def = self.describe_symbol(kind, name.text(), name.range(), node.range());
        def.visibility = visibility;
        if kind.is_function() || body.is_some() {
            def.signature_hash = self.hash(name.end()..body.map_or(node.end(), Node::start));
        }
        def
    }

    /// Binds a definition's name as a member of the scope around it.
    pub fn bind_as_member(&mut self, def: DefId, space: Space, flags: BindingFlags) {
        let Def { name, parent, .. } = *self.def(def);
        self.bind_in(parent, name, space, flags | BindingFlags::MEMBER)
            .def = def;
    }

    /// Defines a field or a member of an enum in the current scope, and binds it there.
    pub fn declare_field(&mut self, def: Def, ty: ExprId, value: ExprId) -> DefId {
        let holder = self.scope;
        let field = self.define_field(holder, def);
        let binding = self.bind_in(holder, def.name, Space::VALUE, BindingFlags::MEMBER);
        binding.field = field;
        binding.ty = ty;
        binding.value = value;
        field
    }

    /// Defines a method of the current scope that the compiler writes, and that is no symbol.
    /// `field` is the one that it reads or writes, if any.
    pub fn declare_generated(
        &mut self,
        name: &str,
        space: Space,
        params: &[Param],
        result: ExprId,
        field: DefId,
    ) -> DefId {
        let method = self.define_hidden(Kind::Signature);
        self.set_params(method, params);
        let def = self.def_mut(method);
        def.ty = result;
        def.visibility = Visibility::Public;

        let holder = self.scope;
        let binding = self.bind_member(holder, name, space);
        binding.def = method;
        binding.field = field;
        method
    }

    /// Binds a local variable, from here to the end of its block.
    pub fn declare_variable(&mut self, name: &str, ty: ExprId, value: ExprId) {
        if name == "_" {
            return;
        }
        self.expect_type(value, ty);
        let binding = self.bindings().len();
        self.variables.push(name, binding);
        self.bind_value(name, value, BindingFlags::LEXICAL).ty = ty;
    }

    /// Adds a parameter of the current function to `params`, and binds its name. `variable_type`
    /// differs from `ty` for one that takes the remaining arguments.
    pub fn declare_parameter(
        &mut self,
        params: &mut Vec<Param>,
        name: &str,
        ty: ExprId,
        variable_type: ExprId,
        flags: ParamFlags,
    ) {
        let value = Expr::Parameter {
            function: self.scope,
            index: params.len() as u32,
        };
        let value = self.add(value);
        // Where both are the same, the value alone tells the type.
        let written = if variable_type == ty {
            UNKNOWN
        } else {
            variable_type
        };
        self.declare_variable(name, written, value);
        params.push(Param {
            name: self.intern(name),
            ty,
            default: UNKNOWN,
            flags,
        });
    }

    pub fn is_variable(&self, name: &str) -> bool {
        self.variables.contains(name)
    }

    pub fn is_variable_of_block(&self, name: &str) -> bool {
        self.variables.contains_after(self.outer_variables, name)
    }

    /// A bare name, which is a reference unless it is that of a local variable.
    pub fn variable_or_name<K: NodeKinds>(&mut self, node: Node<K>, space: Space) -> ExprId {
        if self.is_variable(node.text()) {
            return self.silent_name(node.text(), Space::VALUE);
        }
        self.name(node, space)
    }

    /// A name among the bases of the type that is the current scope. It is sought from outside that
    /// type, whose members depend on its bases, unless it is one of the type's own parameters.
    pub fn name_in_header<K: NodeKinds>(&mut self, node: Node<K>, space: Space) -> ExprId {
        let class = self.scope;
        let mut params = self.type_params(class).iter();
        if !params.any(|&param| self.text(self.def(param).name) == node.text()) {
            self.scope = self.def(class).parent;
        }
        let name = self.name(node, space);
        self.scope = class;
        name
    }

    /// `this`: an instance of the innermost type.
    pub fn this(&mut self) -> ExprId {
        match self.find_scope(is_type_body) {
            Some(class) => self.add(Expr::Receiver(class)),
            None => UNKNOWN,
        }
    }

    /// `super` or `base`, inside a member of a type.
    pub fn base_of_this(&mut self) -> ExprId {
        let is_member = |def: &Def| {
            def.parent
                .get()
                .is_some_and(|id| is_type_body(self.def(id)))
        };
        match self.find_scope(is_member) {
            Some(member) => self.add(Expr::Super(member)),
            None => UNKNOWN,
        }
    }

    /// Lets a pattern take the field at `position` apart from its holder, the current scope.
    pub fn declare_component(&mut self, position: usize, ty: ExprId) {
        let holder = self.scope;
        self.bind_member(holder, &component_name(position), Space::VALUE)
            .ty = ty;
    }

    /// The part at `position` of a record or a tuple that a pattern takes apart.
    pub fn component(&mut self, whole: ExprId, position: usize) -> ExprId {
        if whole == UNKNOWN {
            return UNKNOWN;
        }
        self.silent_member(whole, &component_name(position), Space::VALUE)
    }

    /// Ends a lambda, the current function. `value` is that of its body if that is an expression,
    /// and `falls_through` tells that it is a block which can reach its end.
    pub fn finish_lambda(&mut self, value: Option<ExprId>, falls_through: bool) {
        if let Some(value) = value {
            self.record_return(value);
        }
        if self.returns.is_empty() && falls_through {
            let lambda = self.scope;
            self.def_mut(lambda).ty = self.add(Expr::Null);
        }
        self.finish_returns();
    }

    /// A number or another literal of the built-in type `name`.
    pub fn literal(&mut self, name: &str) -> ExprId {
        let key = Key::of(name);
        if let Some(&(_, known)) = self.literals.iter().find(|(other, _)| *other == key) {
            return known;
        }
        let literal = self.builtin_instance(name, &[]);
        self.literals.push((key, literal));
        literal
    }

    /// `value`, known to have the type `ty`.
    pub fn cast(&mut self, value: ExprId, ty: ExprId) -> ExprId {
        self.expect_type(value, ty);
        self.add(Expr::Cast { value, ty })
    }

    /// The type of what iterating over a value of the type `container` gives.
    pub fn element_type(&mut self, container: ExprId) -> ExprId {
        let container = self.instance(container);
        let element = self.wrap(container, Expr::Element);
        self.wrap(element, Expr::TypeOf)
    }

    /// Records `target = value`, where `target` has just been lowered, and gives its value.
    pub fn assign(&mut self, target: ExprId, value: ExprId) -> ExprId {
        self.mark_assigned(target);
        if target == UNKNOWN || value == UNKNOWN {
            return target;
        }
        if let Expr::Def(_) = self.expr(value) {
            let ty = self.add(Expr::TypeOf(target));
            self.expect_type(value, ty);
        }
        self.add(Expr::Assigned { target, value })
    }

    /// Makes the use of a name or a member, which has just been lowered, one that gives it a value.
    pub fn mark_assigned(&mut self, target: ExprId) {
        if let Expr::Name { .. } | Expr::Member { .. } = self.expr(target) {
            self.change_role(target, Role::Assigns);
        }
    }

    /// Ends the current function with the values that it has returned.
    pub fn finish_returns(&mut self) {
        let returns = std::mem::take(&mut self.returns);
        let function = self.scope;
        self.def_mut(function).returned = self.either(&returns);
    }
}

fn is_type_body(def: &Def) -> bool {
    def.kind.is_class_like() || def.kind == Kind::Object
}

/// The stubs declare such members too.
fn component_name(position: usize) -> String {
    format!("_{}", position + 1)
}
