//! The references of a query-based language: calls, other uses of names, and base types.

use super::captures::{Construct, Match, Part};
use super::extract::Extractor;
use super::parameters::entries;
use super::spelling::{self, QualifiedName};
use crate::lower::UNKNOWN;
use foreword_graph::Kind;
use foreword_graph::facts::{Ancestry, Expr, ExprId, Role, Space};
use std::ops::Range;
use tree_sitter::Node;

/// A type takes no more mixins in front of it, since each addition copies the list.
const MAX_PREPENDED: usize = 64;

impl<'s> Extractor<'s> {
    pub fn call(&mut self, matched: &Match) {
        let Some(callee) = self.callee(matched) else {
            return;
        };
        let arguments = self.arguments(matched);
        let line = Some(self.out.line_at(matched.name().start_byte()));
        let call = match matched.construct {
            Construct::New => self.out.construct(callee, &arguments, line),
            _ => self.out.call(callee, &arguments, line),
        };
        self.calls.insert(matched.node.byte_range(), call);
    }

    /// What is called, unless that is no name, as in `handlers[0]()`.
    fn callee(&mut self, matched: &Match) -> Option<ExprId> {
        let name_node = matched.name();
        let receiver = matched.part(Part::Base).map(|node| self.operand(node));
        let setter;
        let mut name = self.text(name_node);
        if matched.part(Part::Assigned).is_some() {
            setter = format!("{name}=");
            name = &setter;
        }

        // A single token is a name however it is spelt, as Ruby's `empty?` is.
        if name_node.child_count() == 0 {
            return Some(match receiver {
                Some(receiver) => self.members(receiver, &[name]),
                None => self.path_expr(&[name]),
            });
        }
        let qualified = spelling::read(name)?;
        Some(match receiver {
            Some(receiver) => self.members(receiver, &qualified.names),
            None => self.qualified_expr(&qualified),
        })
    }

    /// An expression for each argument, or one spread if their number is not known, and then the
    /// labels.
    fn arguments(&mut self, matched: &Match) -> Vec<ExprId> {
        let mut arguments = match self.argument_count(matched) {
            Some(count) => vec![UNKNOWN; count],
            None => vec![self.out.add(Expr::Spread(UNKNOWN))],
        };
        if self.language.keeps_arguments
            && let Some(list) = matched.part(Part::Arguments)
        {
            let has_labels = matched.part(Part::Labelled).is_some();
            for (argument, range) in arguments.iter_mut().zip(entries(list)) {
                if *argument == UNKNOWN {
                    *argument = self.argument(range, has_labels);
                }
            }
        }
        if let Some(list) = matched.part(Part::Labelled) {
            for label in self.labels_in(list) {
                arguments.push(self.out.builtin(label));
            }
        }
        arguments
    }

    /// A name, or a literal as a cast to its type. Anything else is unknown.
    fn argument(&mut self, range: Range<usize>, has_labels: bool) -> ExprId {
        let mut text = self.out.source.get(range).unwrap_or_default();
        if has_labels
            && spelling::label(text).is_some()
            && let Some((_, value)) = text.split_once(':')
        {
            text = value.trim_start();
        }
        if let Some(name) = spelling::type_of_literal(text) {
            let ty = self.out.builtin(name);
            return self.out.add(Expr::Cast { value: UNKNOWN, ty });
        }
        match spelling::read(text) {
            Some(qualified) => self.qualified_expr(&qualified),
            None => UNKNOWN,
        }
    }

    fn argument_count(&self, matched: &Match) -> Option<usize> {
        let listed = entries(matched.part(Part::Arguments)?);
        let is_spread = |range: &Range<usize>| {
            let argument = self.out.source.get(range.clone());
            argument.is_some_and(|argument| argument.ends_with("..."))
        };
        if listed.iter().any(is_spread) {
            return None;
        }
        // Swift's grammar parts the closure from its call in `try run(a) { ... }`.
        let after = self.out.source.get(matched.node.end_byte()..);
        let may_have_closure = matched.part(Part::Labelled).is_some()
            && after.is_some_and(|after| after.trim_start().starts_with('{'));
        (!may_have_closure).then_some(listed.len() + matched.count(Part::Extra))
    }

    /// The labels of Swift's arguments, with `_` for a first argument that has none. A later one
    /// without a label says nothing, since it may belong to a variadic parameter.
    fn labels_in(&self, list: Node) -> Vec<&'s str> {
        let mut labels = Vec::new();
        for (index, range) in entries(list).into_iter().enumerate() {
            let Some(argument) = self.out.source.get(range) else {
                continue;
            };
            match spelling::label(argument) {
                Some(label) => labels.push(label),
                None if index == 0 => labels.push("_"),
                None => {}
            }
        }
        labels
    }

    /// A function or a variable that is named, and not called. Each function records it once.
    pub fn value_use(&mut self, matched: &Match) {
        let whole = self.text(matched.node);
        if whole.len() > spelling::MAX_BYTES {
            return;
        }
        let is_first_use = self.used.insert(whole);
        if !is_first_use {
            return;
        }

        let name = matched.name();
        let expr = match matched.part(Part::Base) {
            Some(receiver) => {
                let receiver = self.operand(receiver);
                self.members(receiver, &[self.text(name)])
            }
            None => self.operand(name),
        };
        let line = self.out.line_at(name.start_byte());
        self.out.refer(expr, Role::Reads, line);
    }

    /// Adds a base to the type that the sweep is in.
    pub fn inherit(&mut self, node: Node) {
        let base = self.operand(node);
        let scope = self.out.scope;
        let kind = self.out.scope_kind();
        if kind.is_function() || kind == Kind::File {
            return;
        }
        self.out.add_bases(scope, &[base]);

        // An anonymous class is no symbol, so no edge can start from it.
        if kind != Kind::Object {
            let line = self.out.line_at(node.start_byte());
            self.out.refer(base, Role::Extends, line);
        }
    }

    /// Adds a mixin that wraps the type's own methods, and so counts among its decorators.
    pub fn prepend(&mut self, node: Node) {
        let scope = self.out.scope;
        if !self.out.scope_kind().is_class_like() {
            return;
        }
        let mixin = self.operand(node);
        let line = self.out.line_at(node.start_byte());
        self.out.refer(mixin, Role::Extends, line);

        let earlier = self.out.items(self.out.def(scope).decorators);
        if earlier.len() < MAX_PREPENDED {
            let all = [earlier, &[mixin]].concat();
            self.out.def_mut(scope).decorators = self.out.list(&all);
        }
    }

    /// A declared type, which also counts as a use of it.
    pub fn used_type(&mut self, node: Node) -> ExprId {
        let ty = self.operand(node);
        if ty != UNKNOWN {
            let line = self.out.line_at(node.start_byte());
            self.out.refer(ty, Role::Use, line);
        }
        ty
    }

    /// A receiver, a value or a type: a call that the sweep has passed, a qualified name, or else
    /// unknown.
    pub fn operand(&mut self, node: Node) -> ExprId {
        if let Some(&call) = self.calls.get(&node.byte_range()) {
            return call;
        }
        match spelling::read(self.text(node)) {
            Some(qualified) => self.qualified_expr(&qualified),
            None => UNKNOWN,
        }
    }

    fn qualified_expr(&mut self, qualified: &QualifiedName) -> ExprId {
        if !qualified.is_rooted {
            return self.path_expr(&qualified.names);
        }
        let ancestor = Expr::Ancestor {
            scope: self.out.scope,
            ancestry: Ancestry::Root,
        };
        let top = self.out.add(ancestor);
        self.members(top, &qualified.names)
    }

    /// The expression for `a.b.c`, whose first name is sought from the current scope.
    pub fn path_expr(&mut self, names: &[&str]) -> ExprId {
        let Some((first, rest)) = names.split_first() else {
            return UNKNOWN;
        };
        let scope = self.out.scope;
        let base = if self.language.this.contains(first) && !self.has_rebound_receiver {
            self.out.add(Expr::Receiver(scope))
        } else if self.language.bases.contains(first) {
            self.out.add(Expr::Super(scope))
        } else {
            self.out.silent_name(first, Space::VALUE | Space::TYPE)
        };
        self.members(base, rest)
    }

    fn members(&mut self, base: ExprId, names: &[&str]) -> ExprId {
        let mut expr = base;
        for name in names {
            expr = self
                .out
                .silent_member(expr, name, Space::VALUE | Space::TYPE);
        }
        expr
    }
}
