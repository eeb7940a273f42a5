//! The entry point of the Java extractor, and the state of its walk.

use super::syntax::{Node, NodeKind, parse, string_content};
use crate::lower::{Descend, Lower, UNKNOWN};
use crate::strings::Strings;
use foreword_graph::ImportFlags;
use foreword_graph::facts::{BindingFlags, DefId, Expr, ExprId, FileFacts, Role, Space};

/// What a name may mean where a value stands: a variable, or else a type or a package.
pub(super) const OPERAND: Space = Space::VALUE.union(Space::TYPE);

/// The facts of a Java file, or nothing if the parser gives up.
pub fn extract(text: &str, strings: Strings) -> Option<FileFacts> {
    let syntax = parse(text)?;
    let mut extractor = Extractor {
        out: Lower::new(text, &syntax, strings),
        is_in_header: false,
        uses_lombok: false,
        yields: Vec::new(),
    };
    extractor.lower(syntax.root());
    Some(extractor.out.finish())
}

pub(super) struct Extractor<'s> {
    pub out: Lower<'s>,
    /// Whether the bases of a type are being lowered.
    pub is_in_header: bool,
    pub uses_lombok: bool,
    /// The values that the innermost `switch` has given so far.
    pub yields: Vec<ExprId>,
}

impl Descend<NodeKind> for Extractor<'_> {
    /// Lowers a declaration, a statement, an expression or a type. Only the last two give a value.
    fn lower(&mut self, node: Node) -> ExprId {
        use NodeKind::*;
        match node.kind() {
            Identifier => return self.out.variable_or_name(node, OPERAND),
            This => return self.out.this(),
            Super => return self.out.base_of_this(),
            NullLiteral | VoidType => return self.out.add(Expr::Null),
            StringLiteral => return self.out.string(string_content(node).unwrap_or_default()),
            True
            | False
            | CharacterLiteral
            | DecimalIntegerLiteral
            | HexIntegerLiteral
            | OctalIntegerLiteral
            | BinaryIntegerLiteral
            | DecimalFloatingPointLiteral
            | HexFloatingPointLiteral => return self.literal(node),
            FieldAccess | ScopedIdentifier => return self.field_access(node),
            MethodInvocation => return self.invocation(node),
            ObjectCreationExpression => return self.creation(node),
            MethodReference => return self.method_reference(node),
            LambdaExpression => return self.lambda(node),
            SwitchExpression => return self.switch(node),
            Annotation | MarkerAnnotation => return self.annotation(node),
            ParenthesizedExpression => return self.first_of_children(node),
            ExpressionStatement => return self.confined(node.first_child()),
            ArrayAccess
            | ArrayCreationExpression
            | ArrayInitializer
            | AssignmentExpression
            | BinaryExpression
            | CastExpression
            | ClassLiteral
            | ElementValueArrayInitializer
            | InstanceofExpression
            | TernaryExpression
            | UnaryExpression
            | UpdateExpression => {
                return self.operation(node);
            }
            AnnotatedType | ArrayType | BooleanType | FloatingPointType | GenericType
            | IntegralType | ScopedTypeIdentifier | TypeIdentifier | Wildcard => {
                return self.ty(node);
            }

            PackageDeclaration => self.package(node),
            ImportDeclaration => self.import(node),
            AnnotationTypeDeclaration
            | ClassDeclaration
            | EnumDeclaration
            | InterfaceDeclaration
            | RecordDeclaration => self.class(node),
            AnnotationTypeElementDeclaration | ConstructorDeclaration | MethodDeclaration => {
                self.method(node, node);
            }
            FieldDeclaration | ConstantDeclaration => {
                self.fields(node);
            }
            EnumConstant => self.enum_constant(node),

            ExplicitConstructorInvocation => self.constructor_call(node),
            LocalVariableDeclaration => self.local_variables(node),
            Resource | CatchFormalParameter => self.single_variable(node),
            EnhancedForStatement => self.for_each(node),
            IfStatement => self.conditional(node),
            ReturnStatement | YieldStatement => self.give_back(node),
            Block | CatchClause | ForStatement | TryWithResourcesStatement => {
                let branch = self.out.open_branch();
                self.first_of_children(node);
                self.out.close_branch(branch);
            }
            // The names in these are labels.
            BreakStatement | ContinueStatement => {}
            LabeledStatement => {
                self.optional(node.second_child());
            }
            _ => {
                self.first_of_children(node);
            }
        }
        UNKNOWN
    }
}

impl Extractor<'_> {
    fn package(&mut self, node: Node) {
        let name = dotted_name(node);
        self.out.def_mut(DefId::FILE).qualifier = self.out.intern(&name);
    }

    /// The import of a type, of a static member, or of all that a package or a type has.
    fn import(&mut self, node: Node) {
        let path = dotted_name(node);
        let package = library_of(&path);
        self.uses_lombok |= path.starts_with("lombok");

        let line = self.out.line(node);
        let (import, imported) = self
            .out
            .import_module(&path, package, line, ImportFlags::empty());
        self.out.import_mut(import).path = self.out.intern(&path);

        let mut name = "*";
        if node.child(NodeKind::Asterisk).is_none() {
            name = path.rsplit('.').next().unwrap_or_default();
            self.out.refer(imported, Role::Import, line);
        }
        let space = if node.has_keyword("static") {
            OPERAND | Space::METHOD
        } else {
            Space::TYPE
        };
        let name = self.out.intern(name);
        let flags = BindingFlags::LEXICAL | BindingFlags::ALIAS;
        self.out.bind_in(DefId::FILE, name, space, flags).value = imported;
    }
}

/// The name in a `package` or an `import`, without any spaces in it.
fn dotted_name(declaration: Node) -> String {
    let name = declaration.child(NodeKind::ScopedIdentifier);
    let name = name.or_else(|| declaration.child(NodeKind::Identifier));
    name.map_or("", Node::text).split_whitespace().collect()
}

/// The start of an import that tells its library: up to three parts, and no class.
fn library_of(path: &str) -> &str {
    let mut dots = path.match_indices('.').map(|(at, _)| at).enumerate();
    let end =
        dots.find(|&(count, at)| count == 2 || path[at + 1..].starts_with(char::is_uppercase));
    end.map_or(path, |(_, at)| &path[..at])
}
