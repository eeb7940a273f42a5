//! Names, calls, operators and composite literals.

use super::extractor::{ANY, Extractor};
use super::frameworks::ROUTE_CALLS;
use super::syntax::{Node, NodeKind, string_content};
use crate::lower::{Descend, Placeholders, UNKNOWN};
use crate::strings::StringSite;
use crate::syntax::Field;
use foreword_graph::facts::{Expr, ExprId, Key, Role, Space};
use std::mem;

/// The commonest of the language's own types. No package declares these again, so naming one is no
/// reference.
const PREDECLARED_TYPES: [&str; 8] = [
    "string", "error", "bool", "int", "any", "byte", "int64", "float64",
];

impl Extractor<'_> {
    pub(super) fn name(&mut self, node: Node) -> ExprId {
        let text = node.text();
        if node.kind() == NodeKind::TypeIdentifier && PREDECLARED_TYPES.contains(&text) {
            return self.out.builtin(text);
        }
        self.out.variable_or_name(node, ANY)
    }

    /// `base.name`, from the children in these two fields.
    pub(super) fn selector(&mut self, node: Node, base: Field, name: Field) -> ExprId {
        let (Some(base_node), Some(name)) = (node.field(base), node.field(name)) else {
            return self.first_of_children(node);
        };
        let is_name = base == Field::Package || base_node.kind() == NodeKind::Identifier;
        let is_package = is_name && self.packages.contains(&Key::of(base_node.text()));
        let base = if base == Field::Package || is_package {
            self.out.silent_name(base_node.text(), ANY)
        } else {
            self.lower(base_node)
        };
        self.out.member(base, name, ANY)
    }

    pub(super) fn call(&mut self, node: Node) -> ExprId {
        let Some(function) = node.field(Field::Function) else {
            return self.first_of_children(node);
        };
        if let Some(value) = self.builtin_call(function.text(), node) {
            return value;
        }

        let mut callee = self.lower(function);
        let line = self.line_of_callee(callee, function);
        let type_args = self.lower_each(node, Field::TypeArguments);
        callee = self.out.apply(callee, &type_args);

        let name = function.field(Field::Field).unwrap_or(function).text();
        let outer_site = self.out.string_site;
        let mut args = Vec::new();
        for (position, arg) in node.children_in(Field::Arguments).enumerate() {
            self.out.string_site = StringSite::of_argument(name, position, &ROUTE_CALLS);
            args.push(self.lower(arg));
        }
        self.out.string_site = outer_site;
        let call = self.out.call(callee, &args, line);

        let first = node.children_in(Field::Arguments).next();
        let format = first.and_then(string_content).filter(|_| name == "Sprintf");
        format
            .and_then(|format| {
                self.out
                    .formatted(format, Placeholders::Percent, &args[1..])
            })
            .unwrap_or(call)
    }

    /// The line of a call's reference, which takes the place of the use of its callee. None if the
    /// callee has no name.
    fn line_of_callee(&mut self, callee: ExprId, node: Node) -> Option<u32> {
        let line = self.out.retract_use(callee);
        let is_variable = node.kind() == NodeKind::Identifier;
        line.or_else(|| is_variable.then(|| self.out.line(node)))
    }

    /// The value of `new`, `make` or `append`, which follows from the first argument.
    fn builtin_call(&mut self, name: &str, node: Node) -> Option<ExprId> {
        if !matches!(name, "new" | "make" | "append") || self.out.is_variable(name) {
            return None;
        }
        let first = self.first_of_children(node.field(Field::Arguments)?);
        Some(match name {
            "append" => first,
            _ => self.out.cast(first, first),
        })
    }

    /// `[]byte(text)`. The grammar also reads `wrap[int](1)` so.
    pub(super) fn conversion(&mut self, node: Node) -> ExprId {
        let ty = self.lower_field(node, Field::Type);
        let line = self.out.retract_use(ty);
        let value = self.lower_field(node, Field::Operand);
        match line {
            Some(_) => self.out.call(ty, &[value], line),
            None => self.out.cast(value, ty),
        }
    }

    pub(super) fn assertion(&mut self, node: Node) -> ExprId {
        self.lower_field(node, Field::Operand);
        let ty = self.lower_field(node, Field::Type);
        self.out.instance(ty)
    }

    pub(super) fn unary(&mut self, node: Node) -> ExprId {
        let operand = self.lower_field(node, Field::Operand);
        if node.text().starts_with("<-") {
            return self.out.wrap(operand, Expr::Element);
        }
        operand
    }

    pub(super) fn binary(&mut self, node: Node) -> ExprId {
        let left = self.lower_field(node, Field::Left);
        let right = self.lower_field(node, Field::Right);
        match node.first_tokens() {
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||" => UNKNOWN,
            "<<" | ">>" => left,
            _ => self.out.arithmetic(left, right),
        }
    }

    /// `items[key]`, or a generic function or type with its one argument.
    pub(super) fn index(&mut self, node: Node) -> ExprId {
        let base = self.lower_field(node, Field::Operand);
        let key = self.lower_field(node, Field::Index);
        let args = self.out.list(&[key]);
        self.out.wrap(base, |base| Expr::Index { base, args })
    }

    pub(super) fn composite_literal(&mut self, node: Node) -> ExprId {
        let ty = self.lower_field(node, Field::Type);
        let line = self.out.retract_use(ty);
        let Some(body) = node.field(Field::Body) else {
            return UNKNOWN;
        };
        self.literal_value(body, ty, node.field(Field::Type), line)
    }

    /// The braces of a literal of the type `ty`, which is spelt by `written` if that is known.
    /// With a line, it is a reference to its type.
    fn literal_value(
        &mut self,
        body: Node,
        ty: ExprId,
        written: Option<Node>,
        line: Option<u32>,
    ) -> ExprId {
        let written_element = written.and_then(element_of);
        let is_container = written_element.is_some();
        let outer_site = mem::replace(&mut self.out.string_site, StringSite::Elsewhere);

        let mut args = Vec::new();
        let mut fields = Vec::new();
        let mut element_type = None;
        for entry in body.children() {
            let mut element = entry;
            let mut field = None;
            if entry.kind() == NodeKind::KeyedElement {
                element = entry.field(Field::Value).unwrap_or(entry);
                field = self.field_or_key(entry, is_container);
            }

            let value = match element.first_child() {
                Some(inner) if inner.kind() == NodeKind::LiteralValue => {
                    let ty = *element_type.get_or_insert_with(|| self.out.element_type(ty));
                    let line = ty.get().map(|_| self.out.line(inner));
                    self.literal_value(inner, ty, written_element, line)
                }
                _ => self.first_of_children(element),
            };
            args.push(match field {
                Some(field) => self.out.keyword(field.text(), value),
                None => value,
            });
            fields.extend(field);
        }
        self.out.string_site = outer_site;

        if is_container {
            let items = self.out.list_literal(&args);
            return self.out.cast(items, ty);
        }
        let value = self.out.construct(ty, &args, line);
        for field in fields {
            self.out
                .access(value, field.text(), Space::VALUE, Role::Initializes, field);
        }
        value
    }

    /// The field that an entry's key names. Any other key is lowered.
    fn field_or_key<'t>(&mut self, entry: Node<'t>, is_container: bool) -> Option<Node<'t>> {
        let key = entry.field(Field::Key)?.first_child()?;
        if !is_container && key.kind() == NodeKind::Identifier {
            return Some(key);
        }
        self.lower(key);
        None
    }
}

/// The type of the elements, if `ty` spells out a slice, an array or a map.
fn element_of(ty: Node<'_>) -> Option<Node<'_>> {
    match ty.kind() {
        NodeKind::MapType => ty.field(Field::Value),
        NodeKind::SliceType | NodeKind::ArrayType | NodeKind::ImplicitLengthArrayType => {
            ty.field(Field::Element)
        }
        _ => None,
    }
}
