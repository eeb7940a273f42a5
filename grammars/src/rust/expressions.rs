//! Expressions and blocks.

use super::attributes::Attributes;
use super::{Extractor, K, Node, last_name, plain};
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::facts::*;

impl Extractor<'_> {
    pub(super) fn optional(&mut self, node: Option<Node>) -> ExprId {
        node.map_or(UNKNOWN, |node| self.expr(node))
    }

    fn wrapped(&mut self, node: Node, wrap: fn(ExprId) -> Expr) -> ExprId {
        let operand = self.optional(node.first());
        self.out.around(operand, wrap)
    }

    pub(super) fn values(&mut self, list: Node) -> Vec<ExprId> {
        list.children()
            .filter(|item| item.kind() != K::AttributeItem)
            .map(|item| self.expr(item))
            .collect()
    }

    pub(super) fn expr(&mut self, node: Node) -> ExprId {
        match node.kind() {
            K::SelfValue => self.receiver,
            K::Identifier => match plain(node) {
                "None" => self.out.add(Expr::Null),
                name if self.local(name).is_some() => self.out.silent_name(name, Space::VALUE),
                _ => self.path(node, Space::VALUE),
            },
            K::ScopedIdentifier => self.path(node, Space::VALUE),
            K::FieldExpression => match self.optional(node.field(Field::Value)) {
                UNKNOWN => UNKNOWN,
                base => self.out.silent_member(
                    base,
                    node.field(Field::Field).map_or("", plain),
                    Space::FIELD,
                ),
            },
            K::CallExpression => self.call(node),
            K::GenericFunction => {
                let function = self.optional(node.field(Field::Function));
                self.with_type_arguments(function, node)
            }
            K::MacroInvocation => self.macro_invocation(node, &Attributes::default()),
            K::StructExpression => self.struct_literal(node),
            K::ClosureExpression => self.closure(node),
            K::StringLiteral | K::RawStringLiteral => self.out.string(string_content(node)),
            K::ReferenceExpression => self.optional(node.field(Field::Value)),
            K::ParenthesizedExpression | K::ElseClause | K::UnsafeBlock | K::ConstBlock => {
                self.optional(node.first())
            }
            K::TryExpression => self.wrapped(node, Expr::Try),
            K::AwaitExpression => self.wrapped(node, Expr::Await),
            K::UnaryExpression => self.unary(node),
            K::BinaryExpression => self.binary(node),
            K::TypeCastExpression => {
                let (value, ty) = (
                    self.optional(node.field(Field::Value)),
                    self.optional_type(node.field(Field::Type)),
                );
                self.out.add(Expr::Cast { value, ty })
            }
            K::TupleExpression => {
                let items = self.values(node);
                self.out.listed(&items, Expr::Tuple)
            }
            K::ArrayExpression => {
                let mut items = self.values(node);
                items.truncate(
                    if node.operator() == "[" && node.gaps().any(|(_, gap)| gap.contains(';')) {
                        1
                    } else {
                        usize::MAX
                    },
                );
                self.out.listed(&items, Expr::List)
            }
            K::IndexExpression => {
                let is_slice = node
                    .children()
                    .last()
                    .is_some_and(|index| index.kind() == K::RangeExpression);
                let base = self.values(node).first().copied().unwrap_or(UNKNOWN);
                if is_slice {
                    base
                } else {
                    self.out.around(base, |base| Expr::Index {
                        base,
                        args: Exprs::default(),
                    })
                }
            }
            K::RangeExpression => {
                let ends = self.values(node);
                self.out.container("Range", &ends[..ends.len().min(1)])
            }
            K::AssignmentExpression => self.assignment(node),
            K::Block => self.scoped(|this| this.statements(node)),
            K::AsyncBlock => {
                let outer = std::mem::take(&mut self.out.returns);
                let value = self.result(node.first());
                self.out.returns = outer;
                let output = self.out.around(value, Expr::TypeOf);
                let future = self.future(output);
                self.out.instance(future)
            }
            _ => self.control_flow(node),
        }
    }

    /// Runs `lower` in a block, whose variables and items end with it.
    pub(super) fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let (branch, locals) = (self.out.open(), self.locals.len());
        let outer = self.block_start.replace(branch.block.start);
        let result = lower(self);
        self.block_start = outer;
        self.locals.truncate(locals);
        self.out.close(branch);
        result
    }

    fn control_flow(&mut self, node: Node) -> ExprId {
        match node.kind() {
            K::IfExpression | K::WhileExpression => {
                let then = self.scoped(|this| {
                    this.optional(node.field(Field::Condition));
                    this.optional(node.field(Field::Consequence).or(node.field(Field::Body)))
                });
                let otherwise = self.optional(node.field(Field::Alternative));
                return self.out.either(&[then, otherwise]);
            }
            K::MatchExpression => {
                let value = self.optional(node.field(Field::Value));
                let arms: Vec<_> = node
                    .inside(Field::Body)
                    .map(|arm| self.scoped(|this| this.arm(arm, value)))
                    .collect();
                return self.out.either(&arms);
            }
            K::LoopExpression => {
                let outer = std::mem::take(&mut self.breaks);
                self.optional(node.field(Field::Body));
                let values = std::mem::replace(&mut self.breaks, outer);
                return self.out.either(&values);
            }
            K::LetCondition => {
                let value = self.optional(node.field(Field::Value));
                node.fields(Field::Pattern)
                    .for_each(|pattern| self.pattern(pattern, value));
            }
            K::ForExpression => self.scoped(|this| {
                let items = this.optional(node.field(Field::Value));
                let element = this.out.around(items, Expr::Element);
                node.fields(Field::Pattern)
                    .for_each(|pattern| this.pattern(pattern, element));
                this.optional(node.field(Field::Body));
            }),
            K::ReturnExpression => {
                let value = self.optional(node.first());
                self.out.returning(value);
            }
            K::BreakExpression => {
                let value = self.optional(node.children().last());
                self.breaks.push(value);
            }
            K::AttributeItem | K::TokenTree => {}
            // What the parser could not place may hold whole items.
            _ => _ = self.statements(node),
        }
        UNKNOWN
    }

    fn arm(&mut self, node: Node, value: ExprId) -> ExprId {
        for part in node.inside(Field::Pattern) {
            match part.role() {
                Field::Condition => _ = self.expr(part),
                _ => self.pattern(part, value),
            }
        }
        self.optional(node.field(Field::Value))
    }

    fn call(&mut self, node: Node) -> ExprId {
        let Some(function) = node.field(Field::Function) else {
            return UNKNOWN;
        };
        let inner = function
            .field(Field::Function)
            .filter(|_| function.kind() == K::GenericFunction)
            .unwrap_or(function);
        let name = last_name(inner).filter(|_| {
            matches!(
                inner.kind(),
                K::FieldExpression | K::Identifier | K::ScopedIdentifier
            )
        });
        let mut callee = match (inner.kind(), name) {
            (K::FieldExpression, Some(name)) if name.kind() == K::FieldIdentifier => {
                let receiver = self.optional(inner.field(Field::Value));
                self.out.silent_member(receiver, plain(name), Space::METHOD)
            }
            _ => self.expr(inner),
        };
        self.out.retract(callee);
        if function.kind() == K::GenericFunction {
            callee = self.with_type_arguments(callee, function);
        }
        let word = name.map_or("", Node::text);
        let outer = std::mem::replace(
            &mut self.out.in_route,
            matches!(word, "scope" | "resource" | "route"),
        );
        let args = node
            .field(Field::Arguments)
            .map_or(Vec::new(), |list| self.values(list));
        self.out.in_route = outer;
        self.learn_elements(inner, word, &args);
        // The constructors of the prelude are frequent, and never lead into the repository.
        let line = name
            .filter(|_| !matches!(word, "Some" | "Ok" | "Err"))
            .map(|name| self.out.line(name));
        let call = self.out.call(callee, &args, line);
        // By convention, `extensions.get::<T>()` and `error.downcast_ref::<T>()` look for a `T`.
        if let Expr::Apply { args: types, .. } = self.out.expr(callee)
            && let [sought] = *self.out.items(types)
            && args.is_empty()
            && matches!(
                word,
                "get" | "get_mut" | "remove" | "downcast_ref" | "downcast_mut"
            )
        {
            let ty = self.out.builtin_type("Option", &[sought]);
            let found = self.out.instance(ty);
            return self.out.either(&[call, found]);
        }
        call
    }

    /// A value of the type `ty`, which tells whose `Default::default()` it is.
    pub(super) fn expected(
        &mut self,
        node: Option<Node>,
        ty: impl FnOnce(&mut Self) -> ExprId,
    ) -> ExprId {
        let Some(call) = node.filter(|node| node.text() == "Default::default()") else {
            return self.optional(node);
        };
        let (ty, line) = (ty(self), self.out.line(call));
        let default = self.out.silent_member(ty, "default", Space::VALUE);
        self.out.call(default, &[], Some(line))
    }

    /// A collection that starts empty takes its type from the first thing put in.
    fn learn_elements(&mut self, callee: Node, method: &str, args: &[ExprId]) {
        if !matches!(method, "push" | "push_back" | "insert") {
            return;
        }
        let Some(index) = callee
            .field(Field::Value)
            .and_then(|variable| self.local(variable.text()))
        else {
            return;
        };
        let value = self.out.bindings()[index].value;
        let made_by = match self.out.expr(value) {
            Expr::Call { callee, .. } => self.out.expr(callee),
            _ => return,
        };
        if let Expr::Member { base, name, .. } = made_by
            && matches!(self.out.text(name), "new" | "with_capacity" | "default")
            && let Expr::Name { name, .. } | Expr::Builtin { name } = self.out.expr(base)
            && matches!(
                (self.out.text(name), args.len()),
                (
                    "Vec" | "VecDeque" | "HashSet" | "BTreeSet" | "BinaryHeap",
                    1
                ) | ("HashMap" | "BTreeMap", 2)
            )
        {
            let types: Vec<_> = args
                .iter()
                .map(|&arg| self.out.around(arg, Expr::TypeOf))
                .collect();
            let ty = self.out.apply(base, &types);
            self.out.bindings_mut()[index].value = self.out.add(Expr::Cast { value, ty });
        }
    }

    /// A variable that starts with no value, or with `None`, takes the type of what it is given.
    fn assignment(&mut self, node: Node) -> ExprId {
        let value = self.optional(node.field(Field::Right));
        let Some(left) = node.field(Field::Left) else {
            return UNKNOWN;
        };
        match self.local(left.text()) {
            Some(index)
                if matches!(
                    self.out.expr(self.out.bindings()[index].value),
                    Expr::Unknown | Expr::Null
                ) =>
            {
                self.out.bindings_mut()[index].value = value;
            }
            _ => _ = self.expr(left),
        }
        UNKNOWN
    }

    fn struct_literal(&mut self, node: Node) -> ExprId {
        let Some(name) = node.field(Field::Name) else {
            return UNKNOWN;
        };
        let shape = self.ty(name);
        let line = self
            .out
            .retract_use(shape)
            .unwrap_or_else(|| self.out.line(name));
        let mut args = Vec::new();
        for field in node.inside(Field::Body) {
            let name = match field.kind() {
                K::FieldInitializer => field.field(Field::Field),
                K::ShorthandFieldInitializer => field.children().last(),
                _ => None,
            };
            let value = self.expected(field.children().last(), |this| {
                let Some(name) = name else { return shape };
                let whole = this.out.instance(shape);
                let field = this.out.silent_member(whole, plain(name), Space::FIELD);
                this.out.add(Expr::TypeOf(field))
            });
            args.extend(name.map(|name| self.out.keyword(plain(name), value)));
        }
        self.out.construct(shape, &args, Some(line))
    }

    fn unary(&mut self, node: Node) -> ExprId {
        let value = self.optional(node.first());
        match node.text().as_bytes() {
            _ if value == UNKNOWN => UNKNOWN,
            // The first `*` undoes a reference, so the second goes through `Deref`.
            [b'*', b'*', ..] => {
                let inner = if let Expr::Deref(inner) = self.out.expr(value) {
                    inner
                } else {
                    value
                };
                let class = self.out.add(Expr::TypeOf(inner));
                let ty = self.out.silent_member(class, "Target", Space::TYPE);
                self.out.add(Expr::Cast { value, ty })
            }
            [b'*', ..] => self.out.add(Expr::Deref(value)),
            _ => value,
        }
    }

    fn binary(&mut self, node: Node) -> ExprId {
        let (left, right) = (
            self.optional(node.field(Field::Left)),
            self.optional(node.field(Field::Right)),
        );
        let method = match node.operator() {
            "+" => "add",
            "-" => "sub",
            "*" => "mul",
            "/" => "div",
            "|" => "bitor",
            "&" => "bitand",
            "^" => "bitxor",
            _ => return UNKNOWN,
        };
        self.out.implied_call(left, method, &[right])
    }
}

pub fn string_content(node: Node<'_>) -> &str {
    let after_quote = node.text().split_once('"').map_or("", |(_, rest)| rest);
    after_quote
        .rsplit_once('"')
        .map_or("", |(content, _)| content)
}
