//! Annotations, type aliases, type variables, and the special forms of `typing`.

use super::extractor::{Context, Extractor};
use super::syntax::{GRAMMAR, Node, NodeKind};
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::Kind;
use foreword_graph::facts::{Expr, ExprId, Space};

impl Extractor<'_> {
    /// Lowers an expression that stands for a type.
    pub(super) fn annotation(&mut self, node: Option<Node>) -> ExprId {
        self.in_context(Context::Type, |this| this.optional_expr(node))
    }

    /// An annotation in quotes, as in `owner: "list[User]"`, whose content is parsed as code.
    pub(super) fn quoted_annotation(&mut self, string: Node) -> ExprId {
        let Some(content) = string.child(NodeKind::StringContent) else {
            return UNKNOWN;
        };
        // The brackets let it run over several lines.
        let Some(syntax) = GRAMMAR.parse_part(self.out.source, "(", content.range(), ")") else {
            return UNKNOWN;
        };
        let statement = syntax.root().first_child();
        self.optional_expr(statement.and_then(Node::first_child))
    }

    /// `Base[T]` among a class's bases, where the base is a value and its arguments are types.
    pub(super) fn generic_base(&mut self, node: Node) -> ExprId {
        let mut children = node.children();
        let base = self.optional_expr(children.next());
        let args: Vec<_> = children.map(|arg| self.annotation(Some(arg))).collect();
        self.out.apply(base, &args)
    }

    /// Lowers `name[args]` if it is a special form of `typing`, which is known by its name alone.
    pub(super) fn special_form(&mut self, name: &str, args: &[Node]) -> Option<ExprId> {
        let (&first, rest) = args.split_first()?;
        // `type[0]` and `tuple[1:]` index a variable that has such a name.
        let is_indexing = matches!(first.kind(), NodeKind::Slice | NodeKind::Integer);

        let ty = match name {
            "Literal" => UNKNOWN,
            // These change no member of the type inside.
            "Optional" | "ClassVar" | "Final" | "Required" | "NotRequired" | "ReadOnly"
            | "InitVar" => self.expr(first),
            // In `Annotated[Db, Depends(connect)]`, all but the first argument are values.
            "Annotated" => {
                self.in_context(Context::Value, |this| this.exprs(rest));
                self.expr(first)
            }
            "Union" => {
                let options = self.exprs(args);
                self.out.either(&options)
            }
            "Type" | "type" if !is_indexing => {
                let class = self.expr(first);
                self.out.wrap(class, Expr::TypeOf)
            }
            "Tuple" | "tuple" if !is_indexing => {
                let items = self.exprs(args);
                match rest {
                    // `tuple[T, ...]` has any length.
                    [last] if last.kind() == NodeKind::Ellipsis => {
                        self.out.builtin_type("list", &items[..1])
                    }
                    _ => self.out.tuple(&items),
                }
            }
            "Callable" => {
                let params = match first.kind() {
                    NodeKind::List => self.child_exprs(first),
                    _ => Vec::new(),
                };
                let result = self.optional_expr(rest.first().copied());
                self.out.function_type(&params, result)
            }
            _ => return None,
        };
        Some(ty)
    }

    /// `type Name[T] = target`.
    pub(super) fn type_alias(&mut self, node: Node) {
        let Some(left) = node.field(Field::Left).and_then(Node::first_child) else {
            return;
        };
        let name = match left.kind() {
            NodeKind::GenericType => left.first_child().unwrap_or(left),
            _ => left,
        };
        let def = self.symbol(Kind::Type, name, node.range());
        let id = self.out.define(def);

        let target = node.field(Field::Right);
        self.out.def_mut(id).ty = self.owned_by(id, |this| {
            this.in_header(left, id, |this| this.annotation(target))
        });

        let flags = self.binding_flags(name.text());
        self.out.bind_def(id, Space::VALUE | Space::TYPE, flags);
    }

    /// `T = TypeVar("T", bound=Base, default=Cart)` defines a type parameter, and no variable.
    pub(super) fn type_variable(&mut self, name: Node, call: Node) {
        let id = self
            .out
            .define_hidden_named(Kind::TypeParameter, name.text());
        for argument in call.children_in(Field::Arguments) {
            let value = argument.field(Field::Value);
            match argument.field_text(Field::Name) {
                "bound" => {
                    let bound = self.annotation(value);
                    self.out.add_bases(id, &[bound]);
                }
                "default" => self.out.def_mut(id).ty = self.annotation(value),
                _ => {}
            }
        }

        let flags = self.binding_flags(name.text());
        self.out.bind_def(id, Space::VALUE | Space::TYPE, flags);
    }
}
