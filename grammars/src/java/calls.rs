//! Calls of methods and constructors, and references to them.

use super::clients::URL_CALLS;
use super::extractor::Extractor;
use super::syntax::{Node, NodeKind, string_content};
use crate::family::CONSTRUCTOR;
use crate::lower::{Descend, Placeholders, UNKNOWN};
use crate::strings::StringSite;
use crate::syntax::Field;
use foreword_graph::Kind;
use foreword_graph::facts::{Expr, ExprId, Param, ParamFlags, Space};

impl Extractor<'_> {
    pub(super) fn invocation(&mut self, node: Node) -> ExprId {
        let Some(name) = node.field(Field::Name) else {
            return self.first_of_children(node);
        };
        let object = node.field(Field::Object);
        let mut callee = match object {
            Some(object) => {
                let mut receiver = self.lower(object);
                // `Interface.super.name()` runs that interface's own method.
                if object.kind() != NodeKind::Super && node.child(NodeKind::Super).is_some() {
                    receiver = self.out.instance(receiver);
                }
                self.out.silent_member(receiver, name.text(), Space::METHOD)
            }
            None => self.out.silent_name(name.text(), Space::METHOD),
        };
        callee = self.with_type_arguments(callee, node.field(Field::TypeArguments));
        let args = self.arguments(name.text(), node);
        let line = self.out.line(name);
        let call = self.out.call(callee, &args, Some(line));

        let (format, values) = match (name.text(), &args[..]) {
            ("collect", [_]) => return self.collected(node, callee).unwrap_or(call),
            ("formatted", values) => (object, values),
            ("format", [_, values @ ..]) if node.field_text(Field::Object) == "String" => {
                (node.children_in(Field::Arguments).next(), values)
            }
            _ => return call,
        };
        format
            .and_then(string_content)
            .and_then(|format| self.out.formatted(format, Placeholders::Percent, values))
            .unwrap_or(call)
    }

    /// What `stream.collect(toList())` and its kin give. No argument tells such a collector the type
    /// of the elements, so a method of the stream's stub stands for the whole.
    fn collected(&mut self, call: Node, callee: ExprId) -> Option<ExprId> {
        let Expr::Member { base: stream, .. } = self.out.expr(callee) else {
            return None;
        };
        let collector = call.children_in(Field::Arguments).next()?;
        let method = match collector.field_text(Field::Name) {
            "toList" | "toUnmodifiableList" | "toImmutableList" => "toList",
            "toSet" | "toUnmodifiableSet" | "toImmutableSet" => "$toSet",
            _ => return None,
        };
        let method = self.out.silent_member(stream, method, Space::METHOD);
        Some(self.out.call(method, &[], None))
    }

    /// The arguments of a call of what is named `callee`.
    pub(super) fn arguments(&mut self, callee: &str, call: Node) -> Vec<ExprId> {
        let outer_site = self.out.string_site;
        let mut args = Vec::new();
        for (position, arg) in call.children_in(Field::Arguments).enumerate() {
            self.out.string_site = StringSite::of_argument(callee, position, &URL_CALLS);
            args.push(self.lower(arg));
        }
        self.out.string_site = outer_site;
        args
    }

    /// `new Type(..)`, perhaps with a body, and perhaps after `outer.`.
    pub(super) fn creation(&mut self, node: Node) -> ExprId {
        let Some(written) = node.field(Field::Type) else {
            return self.first_of_children(node);
        };
        let outer = node
            .first_child()
            .filter(|_| !node.text().starts_with("new"));
        let ty = match outer {
            Some(outer) if written.kind() == NodeKind::TypeIdentifier => {
                let outer = self.lower(outer);
                self.out.member(outer, written, Space::TYPE)
            }
            _ => {
                self.optional(outer);
                self.lower(written)
            }
        };
        let line = self.out.retract_use(ty);
        let args = self.arguments("", node);
        let instance = self.out.construct(ty, &args, line);
        if let Some(body) = node.child(NodeKind::ClassBody) {
            self.anonymous_class(body, ty);
        }
        instance
    }

    /// `this(..)` or `super(..)`.
    pub(super) fn constructor_call(&mut self, node: Node) {
        self.lower_field(node, Field::Object);
        let receiver = self.lower_field(node, Field::Constructor);
        let callee = self
            .out
            .silent_member(receiver, CONSTRUCTOR.text, Space::METHOD);
        let args = self.arguments("", node);
        let line = self.out.line(node);
        self.out.call(callee, &args, Some(line));
    }

    /// `Type::name`, `value::name` or `Type::new`.
    pub(super) fn method_reference(&mut self, node: Node) -> ExprId {
        let base = self.optional(node.first_child());
        let last = node.children().skip(1).last();
        if let Some(name) = last.filter(|last| last.kind() == NodeKind::Identifier) {
            return self.out.member(base, name, Space::METHOD);
        }

        // It stands for a function that takes anything, and gives an instance.
        let function = self.out.define_hidden(Kind::Signature);
        let any = Param {
            ty: UNKNOWN,
            flags: ParamFlags::REST,
            ..Param::default()
        };
        self.out.set_params(function, &[any]);
        self.out.def_mut(function).ty = base;
        self.out.add(Expr::Def(function))
    }
}
