//! The entry point of the C# extractor, and the state of its walk.

use super::syntax::{Node, NodeKind, parse, string_content};
use crate::lower::{Descend, Lower, UNKNOWN};
use crate::strings::Strings;
use foreword_graph::facts::{DefId, Expr, ExprId, FileFacts, Space, Tick};

/// The facts of a C# file, or nothing if the parser gives up.
pub fn extract(text: &str, strings: Strings) -> Option<FileFacts> {
    let syntax = parse(text)?;
    let mut extractor = Extractor {
        out: Lower::new(text, &syntax, strings),
        is_in_header: false,
        block_start: 0,
        conditional_base: UNKNOWN,
        implied_creations: Vec::new(),
    };
    extractor.lower(syntax.root());
    extractor.finish_implied_creations();
    Some(extractor.out.finish())
}

pub(super) struct Extractor<'s> {
    pub out: Lower<'s>,
    /// Whether the bases of a type are being lowered.
    pub is_in_header: bool,
    /// When the innermost block opened, since its local functions are visible from there.
    pub block_start: Tick,
    /// The `a` of `a?.b`, while `.b` is lowered.
    pub conditional_base: ExprId,
    pub implied_creations: Vec<ImpliedCreation>,
}

/// A `new(..)`, whose class is the type that its surroundings expect.
pub(super) struct ImpliedCreation {
    /// Stands for the value, and is told what is expected of it.
    pub object: DefId,
    pub args: Vec<ExprId>,
    pub owner: DefId,
    pub line: u32,
}

impl Descend<NodeKind> for Extractor<'_> {
    /// Lowers a declaration, a statement or an expression. Only the last gives a value.
    fn lower(&mut self, node: Node) -> ExprId {
        use NodeKind::*;
        match node.kind() {
            Identifier | GenericName | MemberAccessExpression | MemberBindingExpression => {
                return self.named(node, Space::VALUE);
            }
            This => return self.out.this(),
            Base => return self.out.base_of_this(),
            NullLiteral => return self.out.add(Expr::Null),
            StringLiteral | VerbatimStringLiteral | RawStringLiteral => {
                return self.out.string(string_content(node).unwrap_or_default());
            }
            BooleanLiteral | CharacterLiteral | IntegerLiteral | RealLiteral => {
                return self.literal(node);
            }
            InterpolatedStringExpression => return self.interpolated(node),
            InvocationExpression => return self.invocation(node),
            ObjectCreationExpression => return self.creation(node),
            ImplicitObjectCreationExpression => return self.implied_creation(node),
            AnonymousObjectCreationExpression | TupleExpression => {
                return self.unnamed_object(node);
            }
            WithExpression => return self.copy_with(node),
            LambdaExpression | AnonymousMethodExpression => return self.lambda(node),
            QueryExpression => return self.query(node),
            SwitchExpression => return self.switch_expression(node),
            ArrowExpressionClause
            | CheckedExpression
            | CollectionElement
            | ExpressionElement
            | ParenthesizedExpression
            | RefExpression => return self.first_of_children(node),
            ArrayCreationExpression
            | AsExpression
            | AssignmentExpression
            | AwaitExpression
            | BinaryExpression
            | CastExpression
            | CollectionExpression
            | ConditionalAccessExpression
            | ConditionalExpression
            | DefaultExpression
            | ElementAccessExpression
            | ElementBindingExpression
            | ImplicitArrayCreationExpression
            | InitializerExpression
            | IsExpression
            | IsPatternExpression
            | PostfixUnaryExpression
            | PrefixUnaryExpression
            | SizeofExpression
            | StackallocExpression
            | TypeofExpression => {
                return self.operation(node);
            }
            AliasQualifiedName | ArrayType | NullableType | PredefinedType | QualifiedName
            | TupleType => return self.ty(node),

            UsingDirective => self.using(node),
            NamespaceDeclaration | FileScopedNamespaceDeclaration => self.namespace(node),
            ClassDeclaration | EnumDeclaration | InterfaceDeclaration | RecordDeclaration
            | StructDeclaration | UnionDeclaration => self.class(node),
            DelegateDeclaration => self.delegate(node),
            ExtensionDeclaration => self.extension_block(node),
            ConstructorDeclaration
            | ConversionOperatorDeclaration
            | DestructorDeclaration
            | LocalFunctionStatement
            | MethodDeclaration
            | OperatorDeclaration => {
                self.method(node, None);
            }
            EventDeclaration | IndexerDeclaration | PropertyDeclaration => self.property(node),
            EventFieldDeclaration | FieldDeclaration => self.fields(node),
            EnumMemberDeclaration => self.enum_member(node),
            Attribute => {
                self.attribute(node);
            }

            VariableDeclaration => self.local_variables(node),
            CatchDeclaration | DeclarationExpression => self.pattern(node, UNKNOWN),
            ForeachStatement => self.for_each(node),
            SwitchStatement => self.switch_statement(node),
            ReturnStatement => self.return_value(node),
            Block | CatchClause | FixedStatement | ForStatement | UsingStatement => {
                self.in_block(|this| this.first_of_children(node));
            }
            // The names in these are labels.
            BreakStatement | ContinueStatement | GotoStatement => {}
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
    /// Runs `lower` in a block, whose variables and functions end with it.
    pub(super) fn in_block<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let branch = self.out.open_branch();
        let outer_start = std::mem::replace(&mut self.block_start, branch.block.start);
        let result = lower(self);
        self.block_start = outer_start;
        self.out.close_branch(branch);
        result
    }
}
