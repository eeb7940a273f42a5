//! Definitions of a query-based language: their names, owners and kinds.

use super::captures::{Match, Part};
use super::extract::{Extractor, Frame, MethodRun, Opened, PendingBinding, VariableDeclaration};
use super::parameters::{ParameterList, entries, types_in};
use super::spelling;
use foreword_graph::facts::{BindingFlags, DefId, Expr, ExprId, Role, Space};
use foreword_graph::{DefFlags, Kind};
use rustc_hash::FxHashSet;
use std::ops::Range;
use tree_sitter::Node;

impl<'s> Extractor<'s> {
    /// Records the namespace that a file declares, as `package shop.cart` does.
    pub fn package(&mut self, node: Node) {
        if let Some(path) = spelling::read(self.text(node)) {
            self.out.def_mut(DefId::FILE).qualifier = self.out.intern(&path.names.join("."));
        }
    }

    /// Adds a definition and enters it. The sweep leaves it at the end of its node.
    pub fn define(&mut self, kind: Kind, matched: &Match) {
        if kind == Kind::Object {
            self.define_anonymous_class(matched);
            return;
        }
        let (mut owner, name) = self.owner_and_name(matched);
        if name.is_empty() {
            return;
        }

        self.leave_sibling_variable(matched.node);
        if !self.out.in_function() {
            self.used = FxHashSet::default();
        }
        if kind.is_function() && !owner.is_empty() {
            self.enter_method_run(std::mem::take(&mut owner), matched.node);
        }
        self.define_in_scope(kind, &owner, name, matched);
    }

    /// `new Base() { ... }` has methods and a base, but no name and no row in an outline.
    fn define_anonymous_class(&mut self, matched: &Match) {
        let object = self.out.define_hidden(Kind::Object);
        self.enter_definition(object, matched.node.end_byte(), None);
        if let Some(base) = matched.part(Part::Of) {
            self.inherit(base);
        }
    }

    /// `(["Cart"], "add")` for `void Cart::add()`, and for Kotlin's `fun Cart.add()`.
    fn owner_and_name(&self, matched: &Match) -> (Vec<&'s str>, &'s str) {
        let (qualifier, name) = self.split_name(matched.name());
        let Some(owner) = matched.part(Part::Owner) else {
            return (qualifier, name);
        };
        (spelling::names_or_declared(self.text(owner)), name)
    }

    fn split_name(&self, node: Node) -> (Vec<&'s str>, &'s str) {
        let text = self.text(node);
        if node.child_count() == 0 {
            return (Vec::new(), text);
        }
        let (qualifier, name) = spelling::split_defined(text);
        // A setter such as `name=`, and an operator such as `+`, go by their whole text.
        let is_setter = qualifier.is_empty() && text.ends_with('=');
        if is_setter || name.is_empty() {
            return (qualifier, text);
        }
        (qualifier, name)
    }

    /// In `var a, b`, one node declares both, and the second is no part of the first.
    fn leave_sibling_variable(&mut self, node: Node) {
        let sibling = VariableDeclaration {
            node_id: node.id(),
            variable: self.out.scope,
        };
        if self.last_variable == Some(sibling)
            && let Some(frame) = self.frames.pop()
        {
            self.close(frame);
        }
    }

    fn define_in_scope(&mut self, kind: Kind, qualifier: &[&str], name: &str, matched: &Match) {
        let around = self.out.scope_kind();
        let is_member = around.is_class_like() || matches!(around, Kind::Impl | Kind::Object);
        let kind = match kind {
            Kind::Function if is_member => Kind::Method,
            other => other,
        };
        let node = matched.node;
        let name_node = matched.name();
        let body = matched
            .part(Part::Body)
            .or_else(|| node.child_by_field_name("body"));
        let signature_end = body.map_or(node.end_byte(), |body| body.start_byte());
        let signature = name_node.end_byte()..signature_end;

        let mut def =
            self.out
                .describe_symbol(kind, name, name_node.byte_range(), node.byte_range());
        if kind.is_function() || body.is_some() {
            def.signature_hash = self.out.hash(signature.clone());
        }
        self.apply_modifiers(&mut def, matched, name, is_member);
        let is_declaration = kind.is_function() && body.is_none();
        def.flags.set(DefFlags::ABSTRACT, is_declaration);
        let is_prototype = kind == Kind::Function && body.is_none();
        def.flags.set(
            DefFlags::CONDITIONAL,
            is_prototype && self.is_conditional(node),
        );
        if kind == Kind::Impl {
            def.ty = self.path_expr(&[qualifier, &[name]].concat());
        } else if !qualifier.is_empty() {
            def.qualifier = self.out.intern(&qualifier.join("."));
        }

        let id = self.out.define(def);
        // Java's resolver finds a name by its binding.
        if self.language.realm.is_some() && (kind.is_class_like() || kind == Kind::Method) {
            let space = if kind == Kind::Method {
                Space::METHOD
            } else {
                Space::TYPE
            };
            self.out.bind_as_member(id, space, BindingFlags::empty());
        }
        if kind == Kind::Function {
            self.note_lifetime(id, matched);
        }
        self.last_variable = match kind {
            Kind::Variable | Kind::Constant => Some(VariableDeclaration {
                node_id: node.id(),
                variable: id,
            }),
            _ => None,
        };
        let parameters = if kind.is_function() || kind == Kind::Macro {
            Some(self.parameter_list(id, matched, signature, is_member))
        } else {
            None
        };
        // What a `typedef` declares on the way belongs to the scope around it, so the sweep leaves
        // the alias again at its next step.
        let is_typedef = kind == Kind::Type && body.is_none();
        let end = if is_typedef { 0 } else { node.end_byte() };
        self.enter_definition(id, end, parameters);

        if kind == Kind::Impl {
            self.out.refer(def.ty, Role::Attaches, def.name_line);
        } else if let Some(ty) = matched.part(Part::Of) {
            self.out.def_mut(id).ty = self.type_of_definition(ty, around);
        }
    }

    /// Binds a function that does not hold in its whole scope, only to record when it does.
    fn note_lifetime(&mut self, function: DefId, matched: &Match) {
        if let Some(before) = matched.part(Part::Confined) {
            self.not_yet_in_scope.push(PendingBinding {
                value_end: before.end_byte(),
                binding: self.out.bindings().len(),
            });
            self.out
                .bind_def(function, Space::VALUE, BindingFlags::CONFINED);
        } else if matched.part(Part::Sequential).is_some() {
            self.out
                .bind_def(function, Space::VALUE, BindingFlags::empty());
        }
    }

    /// A result that has the class of the call's receiver, as PHP's `static` has, is stored as an
    /// [`Expr::TypeOf`]. In a trait, so is one that names its own class.
    fn type_of_definition(&mut self, node: Node, around: Kind) -> ExprId {
        let ty = self.used_type(node);
        let name = self.text(node).trim_matches('?');
        let follows_receiver = self.language.receiver_type == Some(name)
            || (around == Kind::Trait && self.language.this.contains(&name));
        if follows_receiver {
            return self.out.add(Expr::TypeOf(ty));
        }
        ty
    }

    /// Without a captured list, the parameters are those anywhere in `signature`.
    fn parameter_list(
        &self,
        function: DefId,
        matched: &Match,
        signature: Range<usize>,
        is_member: bool,
    ) -> ParameterList {
        let mut parameters = ParameterList {
            function,
            range: signature,
            slots: Vec::new(),
            types: Vec::new(),
            captured: Vec::new(),
        };
        let Some(list) = matched.part(Part::Parameters) else {
            return parameters;
        };
        parameters.range = list.byte_range();
        parameters.slots = entries(list);
        if is_member && self.language.has_overloads {
            parameters.types = types_in(list);
        }
        parameters
    }

    fn enter_definition(&mut self, def: DefId, end: usize, parameters: Option<ParameterList>) {
        let opened = Opened::Definition(self.out.enter(def), parameters);
        self.frames.push(Frame { end, opened });
    }

    /// Enters the block for a method that is defined outside its type. Methods of one type that
    /// follow each other share a block, as if Rust's `impl` were written around them.
    fn enter_method_run(&mut self, owner: Vec<&'s str>, method: Node) {
        let range = method.byte_range();
        let type_name = owner.last().copied().unwrap_or_default();
        let mut def = self.out.describe_symbol(
            Kind::Impl,
            type_name,
            range.start..range.start,
            range.clone(),
        );

        let block = if let Some(block) = self.take_run_to_continue(&owner) {
            self.out.def_mut(block).last_line = def.last_line;
            self.enter_definition(block, range.end, None);
            block
        } else {
            def.ty = self.path_expr(&owner);
            def.body_hash = 0;
            let block = self.out.define(def);
            self.enter_definition(block, range.end, None);
            self.out.refer(def.ty, Role::Attaches, def.first_line);
            block
        };
        self.last_method_run = Some(MethodRun {
            block,
            checked_up_to: self.out.defs().len(),
            owner,
        });
    }

    /// The block of the latest run, if it has this owner and nothing was defined outside it since.
    fn take_run_to_continue(&mut self, owner: &[&str]) -> Option<DefId> {
        let run = self.last_method_run.take()?;
        let scope = self.out.scope;
        let defs = self.out.defs();
        let is_unbroken = defs[run.checked_up_to..]
            .iter()
            .all(|def| def.parent >= run.block);
        let is_in_same_scope = defs[run.block.index()].parent == scope;
        (run.owner == owner && is_in_same_scope && is_unbroken).then_some(run.block)
    }
}
