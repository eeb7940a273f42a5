//! Functions, methods, closures, and the variables and constants of a package.

use super::extractor::{ANY, Extractor};
use super::syntax::{Node, NodeKind, type_name};
use crate::lower::{Descend, UNKNOWN};
use crate::syntax::Field;
use foreword_graph::facts::{
    BindingFlags, Def, DefId, Expr, ExprId, Param, ParamFlags, Role, Space,
};
use foreword_graph::{DefFlags, Kind};

/// How the names of the functions start that `go test` runs, if their file is one of tests.
const TEST_PREFIXES: [&str; 3] = ["Test", "Fuzz", "Example"];

impl Extractor<'_> {
    pub(super) fn function(&mut self, node: Node) {
        self.method_run = None;
        let Some(id) = self.define_function(Kind::Function, node) else {
            return;
        };
        let name = node.field_text(Field::Name);
        if TEST_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            self.out.def_mut(id).flags |= DefFlags::TEST_CASE;
        }
    }

    /// Methods of one type that follow each other share a block, as if Rust's `impl` were written
    /// around them.
    pub(super) fn method(&mut self, node: Node) {
        let receiver = node.children_in(Field::Receiver).next();
        let receiver_type = receiver.and_then(|receiver| receiver.field(Field::Type));
        let Some(owner) = receiver_type.and_then(type_name) else {
            self.first_of_children(node);
            return;
        };

        let start = node.start();
        let described =
            self.out
                .describe_symbol(Kind::Impl, owner.text(), start..start, node.range());
        let run = self.method_run;
        let continued = run.filter(|&block| self.out.def(block).name == described.name);
        let block = continued.unwrap_or_else(|| {
            let ty = self.out.silent_name(owner.text(), ANY);
            self.out.define(Def {
                ty,
                body_hash: 0,
                ..described
            })
        });
        self.out.def_mut(block).last_line = described.last_line;

        let outside = self.out.enter(block);
        if continued.is_none() {
            let ty = self.out.def(block).ty;
            self.out.refer(ty, Role::Attaches, described.first_line);
        }
        self.define_function(Kind::Method, node);
        self.out.leave(outside);
        self.method_run = Some(block);
    }

    /// Defines a function, or a method of a type or of an interface.
    pub(super) fn define_function(&mut self, kind: Kind, node: Node) -> Option<DefId> {
        let name = node.field(Field::Name)?;
        let body = node.field(Field::Body);
        let mut def = self
            .out
            .describe(kind, self.visibility(name), name, node, body);
        def.flags.set(DefFlags::ABSTRACT, body.is_none());

        let id = self.out.define(def);
        self.out.bind_as_member(id, ANY, BindingFlags::empty());
        self.signature_and_body(node, id);
        Some(id)
    }

    pub(super) fn closure(&mut self, node: Node) -> ExprId {
        let id = self.out.define_hidden(Kind::Closure);
        self.signature_and_body(node, id);
        self.out.add(Expr::Def(id))
    }

    pub(super) fn signature_and_body(&mut self, node: Node, function: DefId) {
        let outside = self.out.enter(function);
        self.type_parameters(node, function);
        self.receiver_type_parameters(node, function);

        // A parameter's name hides no type in the signature, so all types are lowered first.
        let receiver = self.typed_names(node.field(Field::Receiver));
        let declared = self.typed_names(node.field(Field::Parameters));
        let results = self.typed_names(node.field(Field::Result));

        let mut params = Vec::new();
        for entry in &receiver {
            self.parameter(&mut params, entry, ParamFlags::RECEIVER);
        }
        for entry in &declared {
            self.parameter(&mut params, entry, ParamFlags::empty());
        }
        self.out.set_params(function, &params);

        for result in &results {
            self.out.declare_variable(result.name, result.ty, UNKNOWN);
        }
        let types: Vec<_> = results.iter().map(|result| result.ty).collect();
        self.out.def_mut(function).ty = match types[..] {
            [] => self.out.add(Expr::Null),
            [only] => only,
            _ => self.out.tuple(&types),
        };

        // The body is one block with the parameters, so `:=` there may assign one.
        self.lower_each(node, Field::Body);
        self.out.finish_returns();
        self.out.leave(outside);
    }

    fn parameter(&mut self, params: &mut Vec<Param>, entry: &TypedName, mut flags: ParamFlags) {
        let mut variable_type = entry.ty;
        if entry.is_variadic {
            flags |= ParamFlags::REST;
            variable_type = self.out.builtin_type("Slice", &[entry.ty]);
        }
        self.out
            .declare_parameter(params, entry.name, entry.ty, variable_type, flags);
    }

    /// The entries of a list of parameters or results, or the one type that stands for such a list.
    fn typed_names<'t>(&mut self, list: Option<Node<'t>>) -> Vec<TypedName<'t>> {
        let Some(list) = list else {
            return Vec::new();
        };
        let unnamed = |ty, is_variadic| TypedName {
            name: "_",
            ty,
            is_variadic,
        };
        if list.kind() != NodeKind::ParameterList {
            return vec![unnamed(self.lower(list), false)];
        }

        let mut entries = Vec::new();
        for declaration in list.children() {
            let ty = self.lower_field(declaration, Field::Type);
            let entry = unnamed(
                ty,
                declaration.kind() == NodeKind::VariadicParameterDeclaration,
            );
            let count = entries.len();
            let names = declaration.fields(Field::Name).map(Node::text);
            entries.extend(names.map(|name| TypedName { name, ..entry }));
            if entries.len() == count {
                entries.push(entry);
            }
        }
        entries
    }

    /// Declares those of `[K comparable, V any]`, with their constraints as bounds.
    pub(super) fn type_parameters(&mut self, node: Node, owner: DefId) {
        let mut declared = Vec::new();
        for declaration in node.children_in(Field::TypeParameters) {
            for name in declaration.fields(Field::Name) {
                declared.push((self.type_parameter(name), declaration));
            }
        }
        // A constraint may name a later parameter.
        for &(id, declaration) in &declared {
            let constraint = self.lower_field(declaration, Field::Type);
            self.out.add_bases(id, constraint.get().as_slice());
        }
        let ids: Vec<_> = declared.iter().map(|&(id, _)| id).collect();
        self.out.set_type_params(owner, &ids);
    }

    /// `func (c *Cart[T])` declares `T` anew, and a call infers it from its receiver.
    fn receiver_type_parameters(&mut self, node: Node, method: DefId) {
        let receiver = node.children_in(Field::Receiver).next();
        let Some(mut ty) = receiver.and_then(|receiver| receiver.field(Field::Type)) else {
            return;
        };
        if ty.kind() == NodeKind::PointerType {
            ty = ty.first_child().unwrap_or(ty);
        }
        let names = ty.children_in(Field::TypeArguments).filter_map(type_name);
        let ids: Vec<_> = names.map(|name| self.type_parameter(name)).collect();
        self.out.set_type_params(method, &ids);
    }

    fn type_parameter(&mut self, name: Node) -> DefId {
        self.out.declare_type_parameter(name.text())
    }

    /// A constant with no value has the type of the one before it.
    pub(super) fn constants(&mut self, node: Node) {
        let mut previous = Declared::UNKNOWN;
        for spec in node.children_of_kind(NodeKind::ConstSpec) {
            previous = self.declare(Kind::Constant, spec, previous);
        }
    }

    pub(super) fn variables(&mut self, spec: Node) {
        self.declare(Kind::Variable, spec, Declared::UNKNOWN);
    }

    /// Declares the names of `a, b T = x, y`, and gives what the last one has. `implied` stands in
    /// if neither a type nor a value is written.
    fn declare(&mut self, kind: Kind, spec: Node, implied: Declared) -> Declared {
        let names: Vec<_> = spec.fields(Field::Name).collect();
        let is_local = self.out.in_function();
        let mut symbols = Vec::new();
        if !is_local {
            self.method_run = None;
            symbols.extend(
                names
                    .iter()
                    .map(|&name| self.define_value(kind, name, spec)),
            );
        }

        // The first symbol owns the code.
        let owner = symbols.iter().flatten().next();
        let outside = owner.map(|&owner| self.out.enter(owner));
        let ty = self.lower_field(spec, Field::Type);
        let values = self.lower_each(spec, Field::Value);
        if let Some(outside) = outside {
            self.out.leave(outside);
        }

        let mut declared = implied;
        for (position, name) in names.iter().enumerate() {
            if ty != UNKNOWN || !values.is_empty() {
                let value = self.value_at(&values, position, names.len());
                declared = Declared { ty, value };
            }
            if is_local {
                self.out
                    .declare_variable(name.text(), declared.ty, declared.value);
            } else if let Some(symbol) = symbols[position] {
                let binding = self.out.bind_member(DefId::FILE, name.text(), Space::VALUE);
                binding.def = symbol;
                binding.ty = declared.ty;
                binding.value = declared.value;
            }
        }
        declared
    }

    fn define_value(&mut self, kind: Kind, name: Node, spec: Node) -> Option<DefId> {
        if name.text() == "_" {
            return None;
        }
        let def = self
            .out
            .describe(kind, self.visibility(name), name, spec, None);
        Some(self.out.define(def))
    }
}

/// A parameter or a result.
#[derive(Clone, Copy)]
struct TypedName<'t> {
    /// `_` if it has none.
    name: &'t str,
    ty: ExprId,
    is_variadic: bool,
}

/// What the declaration of a variable or a constant writes.
#[derive(Clone, Copy)]
struct Declared {
    ty: ExprId,
    value: ExprId,
}

impl Declared {
    const UNKNOWN: Self = Self {
        ty: UNKNOWN,
        value: UNKNOWN,
    };
}
