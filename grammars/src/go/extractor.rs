//! The entry point of the Go extractor, and the state of its walk.

use super::platforms;
use super::syntax::{Node, NodeKind, parse, string_content};
use crate::lower::{Descend, Lower, UNKNOWN};
use crate::strings::Strings;
use crate::syntax::Field;
use foreword_graph::facts::{BindingFlags, DefId, Expr, ExprId, FileFacts, Key, Space};
use foreword_graph::{ImportFlags, Visibility};

/// Go has one namespace for values and types.
pub(super) const ANY: Space = Space::VALUE.union(Space::TYPE);

/// The facts of a Go file, or nothing if the parser gives up.
pub fn extract(text: &str, strings: Strings) -> Option<FileFacts> {
    let syntax = parse(text)?;
    let mut extractor = Extractor {
        out: Lower::new(text, &syntax, strings),
        packages: Vec::new(),
        method_run: None,
    };
    extractor.lower(syntax.root());
    Some(extractor.out.finish())
}

pub(super) struct Extractor<'s> {
    pub out: Lower<'s>,
    /// The names that imports have bound.
    pub packages: Vec<Key>,
    /// The block of the latest methods, unless something else has been declared since.
    pub method_run: Option<DefId>,
}

impl Descend<NodeKind> for Extractor<'_> {
    /// Lowers a declaration, a statement, an expression or a type. Only the last two give a value.
    fn lower(&mut self, node: Node) -> ExprId {
        use NodeKind::*;
        match node.kind() {
            Identifier | TypeIdentifier => return self.name(node),
            Nil => return self.out.add(Expr::Null),
            InterpretedStringLiteral | RawStringLiteral => {
                return self.out.string(string_content(node).unwrap_or_default());
            }
            SelectorExpression => return self.selector(node, Field::Operand, Field::Field),
            QualifiedType => return self.selector(node, Field::Package, Field::Name),
            CallExpression => return self.call(node),
            TypeConversionExpression => return self.conversion(node),
            CompositeLiteral => return self.composite_literal(node),
            FuncLiteral => return self.closure(node),
            UnaryExpression => return self.unary(node),
            BinaryExpression => return self.binary(node),
            IndexExpression => return self.index(node),
            SliceExpression | ParenthesizedExpression => return self.first_of_children(node),
            TypeAssertionExpression => return self.assertion(node),
            VariadicArgument => {
                let values = self.first_of_children(node);
                return self.out.add(Expr::Spread(values));
            }
            ArrayType
            | ChannelType
            | FunctionType
            | GenericType
            | ImplicitLengthArrayType
            | InterfaceType
            | MapType
            | NegatedType
            | ParenthesizedType
            | PointerType
            | SliceType
            | StructType
            | TypeConstraint
            | TypeElem
            | TypeInstantiationExpression => {
                return self.type_literal(node);
            }

            PackageClause => self.package(node),
            ImportSpec => self.import(node),
            FunctionDeclaration => self.function(node),
            MethodDeclaration => self.method(node),
            TypeSpec | TypeAlias => self.type_declaration(node),
            ConstDeclaration => self.constants(node),
            VarSpec => self.variables(node),

            ShortVarDeclaration | ReceiveStatement | AssignmentStatement => self.assignment(node),
            IncStatement | DecStatement => {
                let target = self.first_of_children(node);
                self.out.mark_assigned(target);
            }
            RangeClause => self.range(node),
            ReturnStatement => self.return_values(node),
            TypeSwitchStatement => self.type_switch(node),
            Block
            | CommunicationCase
            | DefaultCase
            | ExpressionCase
            | ExpressionSwitchStatement
            | ForStatement
            | IfStatement => {
                let branch = self.out.open_branch();
                self.first_of_children(node);
                self.out.close_branch(branch);
            }
            _ => {
                self.first_of_children(node);
            }
        }
        UNKNOWN
    }
}

impl Extractor<'_> {
    /// Lowers each child of the list in `field`.
    pub(super) fn lower_each(&mut self, node: Node, field: Field) -> Vec<ExprId> {
        let items = node.children_in(field);
        items.map(|item| self.lower(item)).collect()
    }

    /// Notes the package's name, and the systems that the lines before it restrict the file to.
    fn package(&mut self, node: Node) {
        let name = node.first_child().map_or("", Node::text);
        self.out.def_mut(DefId::FILE).qualifier = self.out.intern(name);

        let head = self.out.source_text(0..node.start());
        if let Some(systems) = platforms::allowed_by_constraint(head) {
            self.out.def_mut(DefId::FILE).context = self.out.builtin(&systems);
        }
    }

    fn import(&mut self, node: Node) {
        let Some(path) = node.field(Field::Path).and_then(string_content) else {
            return;
        };
        let line = self.out.line(node);
        let (_, package) =
            self.out
                .import_module(path, project_of(path), line, ImportFlags::empty());

        let name = match node.field(Field::Name).map(Node::text) {
            Some(".") => "*",
            Some(alias) => alias,
            None => likely_name(path),
        };
        self.packages.push(Key::of(name));
        let name = self.out.intern(name);
        let flags = BindingFlags::LEXICAL | BindingFlags::ALIAS;
        self.out.bind_in(DefId::FILE, name, ANY, flags).value = package;
    }

    /// The visibility of what is declared here under `name`.
    pub(super) fn visibility(&self, name: Node) -> Visibility {
        if self.out.in_function() {
            Visibility::Private
        } else if name.text().starts_with(char::is_uppercase) {
            Visibility::Public
        } else {
            Visibility::Restricted
        }
    }
}

/// The project that an import path is in. One that starts with a host names it in three segments.
fn project_of(path: &str) -> &str {
    if !has_host(path) {
        return path;
    }
    let end = path.match_indices('/').nth(2);
    end.map_or(path, |(end, _)| &path[..end])
}

/// The name that a package has by custom: `cart` for `example.com/go-cart/v2` and `cart.v2`.
fn likely_name(path: &str) -> &str {
    let is_version = |segment: &str| {
        let number = segment.strip_prefix('v').map(str::parse::<u8>);
        number.is_some_and(|number| number.is_ok_and(|number| number > 1))
    };
    let mut segments = path.rsplit('/').skip_while(|segment| is_version(segment));
    let last = segments.next().unwrap_or(path);
    let last = last.strip_prefix("go-").unwrap_or(last);
    last.split(['.', '-']).next().unwrap_or(last)
}

/// Whether an import path starts with a host, as none of the standard library does.
pub(super) fn has_host(path: &str) -> bool {
    let first = path.split('/').next().unwrap_or_default();
    first.contains('.')
}
