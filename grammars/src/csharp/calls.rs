//! Calls and their arguments.

use super::extractor::Extractor;
use super::frameworks::{ROUTE_CALLS, SHARED_CALLS};
use super::syntax::{Node, NodeKind, last_identifier, string_content};
use crate::family::CONSTRUCTOR;
use crate::lower::{Descend, Placeholders, UNKNOWN};
use crate::strings::StringSite;
use crate::syntax::Field;
use foreword_graph::facts::{Expr, ExprId, Space, TextId};

impl Extractor<'_> {
    pub(super) fn invocation(&mut self, node: Node) -> ExprId {
        let Some(function) = node.field(Field::Function) else {
            return self.first_of_children(node);
        };
        let list = node.field(Field::Arguments);
        if function.text() == "nameof" {
            self.arguments("", list);
            return self.out.add(Expr::Text(TextId::NONE));
        }

        let name = last_identifier(function);
        let callee = match function.kind() {
            // What is called is never a type, though one may have its name.
            NodeKind::Identifier => self.out.silent_name(function.text(), Space::VALUE),
            _ => self.lower(function),
        };
        if name.is_some() {
            self.out.retract_use(callee);
        }
        let args = self.arguments(name.map_or("", Node::text), list);
        let line = name.map(|name| self.out.line(name));
        let call = self.out.call(callee, &args, line);
        self.declare_outputs(call, list);

        if !matches!(function.text(), "string.Format" | "String.Format") {
            return call;
        }
        let first = list.and_then(Node::first_child).and_then(Node::last_child);
        first
            .and_then(string_content)
            .and_then(|format| self.out.formatted(format, Placeholders::Braces, &args[1..]))
            .unwrap_or(call)
    }

    /// `this(..)` or `base(..)`, after a constructor's parameters.
    pub(super) fn constructor_call(&mut self, receiver: ExprId, list: Node) {
        let callee = self
            .out
            .silent_member(receiver, CONSTRUCTOR.text, Space::VALUE);
        let args = self.arguments("", Some(list));
        let line = self.out.line(list);
        self.out.call(callee, &args, Some(line));
    }

    /// The arguments in a call of what is named `callee`.
    pub(super) fn arguments(&mut self, callee: &str, list: Option<Node>) -> Vec<ExprId> {
        let outer_site = self.out.string_site;
        let mut args = Vec::new();
        for (position, arg) in list.into_iter().flat_map(Node::children).enumerate() {
            self.out.string_site = StringSite::of_argument(callee, position, &ROUTE_CALLS);
            if position == 0 && SHARED_CALLS.contains(&callee) && arg.text().contains('/') {
                self.out.string_site = StringSite::RouteCall;
            }
            let mut value = match arg.last_child() {
                Some(output) if is_inferred_output(output) => UNKNOWN,
                Some(output) if output.kind() == NodeKind::DeclarationExpression => {
                    let ty = self.type_in(output, Field::Type);
                    self.out
                        .declare_variable(output.field_text(Field::Name), ty, UNKNOWN);
                    self.out.instance(ty)
                }
                value => self.optional(value),
            };
            if arg.has_keyword("out") || arg.has_keyword("ref") {
                self.out.mark_assigned(value);
                value = self.out.add(Expr::ByReference(value));
            }
            args.push(match arg.field(Field::Name) {
                Some(name) => self.out.keyword(name.text(), value),
                None => value,
            });
        }
        self.out.string_site = outer_site;
        args
    }

    /// The variable of `out var item` has the type that the callee declares for it.
    pub(super) fn declare_outputs(&mut self, call: ExprId, list: Option<Node>) {
        for (index, arg) in list.into_iter().flat_map(Node::children).enumerate() {
            if let Some(output) = arg.last_child().filter(|&last| is_inferred_output(last)) {
                let index = index as u32;
                let value = self.out.add(Expr::ExpectedArgument { call, index });
                self.out
                    .declare_variable(output.field_text(Field::Name), UNKNOWN, value);
            }
        }
    }
}

fn is_inferred_output(node: Node) -> bool {
    node.kind() == NodeKind::DeclarationExpression && node.field_text(Field::Type) == "var"
}
