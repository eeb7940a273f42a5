//! Expressions, and the tests that narrow a name's type.

use super::frameworks::ROUTE_CALLS;
use super::{Extractor, K, Node, last_name};
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::Kind;
use foreword_graph::facts::*;

impl Extractor<'_> {
    pub(super) fn optional(&mut self, node: Option<Node>) -> ExprId {
        node.map_or(UNKNOWN, |node| self.expr(node))
    }

    fn all(&mut self, node: Node) -> Vec<ExprId> {
        node.children().map(|child| self.expr(child)).collect()
    }

    pub(super) fn expr(&mut self, node: Node) -> ExprId {
        match node.kind() {
            K::Identifier | K::Attribute => {
                let plain = self.path(node);
                self.out
                    .narrowed(node.text())
                    .filter(|_| !self.in_type)
                    .unwrap_or(plain)
            }
            K::DottedName | K::MemberType => self.path(node),
            K::Call => self.call(node),
            K::String if self.in_type => self.quoted(node),
            K::String | K::ConcatenatedString => self.string(node),
            K::True | K::False if self.out.in_route => self.out.string(node.text()),
            K::Integer | K::Ellipsis | K::True | K::False => UNKNOWN,
            K::None => self.out.add(Expr::Null),
            K::Assignment => self.assignment(node),
            K::KeywordArgument => {
                let value = self.optional(node.field(Field::Value));
                self.out
                    .keyword(node.field(Field::Name).map_or("", Node::text), value)
            }
            K::Subscript | K::GenericType => self.subscript(node),
            K::Type | K::ParenthesizedExpression => self.optional(node.first()),
            K::UnionType => {
                let options = self.all(node);
                self.out.either(&options)
            }
            K::Tuple | K::ExpressionList => {
                let items = self.all(node);
                self.out.listed(&items, Expr::Tuple)
            }
            K::List | K::Set => {
                let items = self.all(node);
                self.out.listed(&items, Expr::List)
            }
            K::Dictionary => self.dictionary(node),
            K::ListComprehension
            | K::SetComprehension
            | K::DictionaryComprehension
            | K::GeneratorExpression => self.comprehension(node),
            K::ListSplat | K::DictionarySplat => {
                let value = self.optional(node.first());
                self.out.add(Expr::Spread(value))
            }
            K::Await => {
                let value = self.optional(node.first());
                self.out.around(value, Expr::Await)
            }
            K::Yield => {
                let mut value = self.optional(node.first());
                if node.has("from") {
                    value = self.out.around(value, Expr::Element);
                }
                self.out.yields.push(value);
                UNKNOWN
            }
            K::Lambda => self.lambda(node),
            K::NamedExpression => {
                let value = self.optional(node.field(Field::Value));
                node.field(Field::Name)
                    .into_iter()
                    .for_each(|name| self.assign(name, value, UNKNOWN));
                value
            }
            K::BinaryOperator => self.binary(node),
            K::BooleanOperator => self.boolean(node),
            K::ConditionalExpression => self.ternary(node),
            _ => {
                self.statements(node);
                UNKNOWN
            }
        }
    }

    /// A name or a chain of attributes, as it is before any narrowing.
    fn path(&mut self, node: Node) -> ExprId {
        if self.in_type && last_name(node) == "Self" {
            let class = self.out.scopes().find(|(_, def)| def.kind == Kind::Class);
            return class
                .map(|(id, _)| id)
                .map_or(UNKNOWN, |id| self.out.add(Expr::SelfType(id)));
        }
        let space = if self.in_type {
            Space::TYPE
        } else {
            Space::VALUE
        };
        match node.kind() {
            K::Identifier if self.in_type => self.forward_name(node),
            K::Identifier if node.text() == "self" => self.out.silent_name("self", space),
            K::Identifier => self.out.name(node, space),
            K::Attribute | K::DottedName | K::MemberType => {
                let mut children = node.children();
                let base = self.optional(children.next());
                children.fold(base, |base, name| self.out.member(base, name, space))
            }
            _ => self.expr(node),
        }
    }

    /// A name in an annotation, which may be defined further down.
    fn forward_name(&mut self, node: Node) -> ExprId {
        let (name, scope) = (self.out.intern(node.text()), self.out.scope);
        let name = self.out.add(Expr::Name {
            name,
            space: Space::TYPE,
            scope,
            at: NEVER - 1,
        });
        self.out.used(name, node)
    }

    fn call(&mut self, node: Node) -> ExprId {
        let (Some(function), Some(arguments)) =
            (node.field(Field::Function), node.field(Field::Arguments))
        else {
            return UNKNOWN;
        };
        let in_type = std::mem::replace(&mut self.in_type, false);
        let value = self.special_call(function, arguments).unwrap_or_else(|| {
            let callee = self.path(function);
            let is_named = matches!(function.kind(), K::Identifier | K::Attribute)
                || matches!(self.out.expr(callee), Expr::Index { .. })
                    && function
                        .first()
                        .is_some_and(|base| last_name(base).starts_with(char::is_uppercase));
            let line = if is_named {
                self.out.retract_use(callee)
            } else {
                None
            };
            let name = if self.uses_django {
                last_name(function)
            } else {
                ""
            };
            let outer = std::mem::replace(&mut self.out.in_route, ROUTE_CALLS.contains(&name));
            let args = match arguments.kind() {
                K::ArgumentList if name == "include" => {
                    arguments.children().map(|arg| self.included(arg)).collect()
                }
                K::ArgumentList => self.all(arguments),
                _ => vec![self.expr(arguments)],
            };
            self.out.in_route = outer;
            self.out.call(callee, &args, line)
        });
        self.in_type = in_type;
        value
    }

    /// Django's `include` imports the module that a string names.
    fn included(&mut self, node: Node) -> ExprId {
        let is_dotted = |text: &&str| {
            text.contains('.')
                && text
                    .chars()
                    .all(|c| c.is_alphanumeric() || c == '_' || c == '.')
        };
        match (
            node.kind(),
            node.child(K::StringContent)
                .map(Node::text)
                .filter(is_dotted),
        ) {
            (K::String, Some(module)) => {
                let (package, line) = (
                    module.split('.').next().unwrap_or(module),
                    self.out.line(node),
                );
                self.out
                    .import_module(module, package, line, foreword_graph::ImportFlags::LAZY)
                    .1
            }
            (K::Tuple, _) => {
                let items: Vec<_> = node.children().map(|item| self.included(item)).collect();
                self.out.listed(&items, Expr::Tuple)
            }
            _ => self.expr(node),
        }
    }

    fn special_call(&mut self, function: Node, arguments: Node) -> Option<ExprId> {
        let name = function.text();
        if name == "super" {
            self.statements(arguments);
            let in_class = |def: &Def| {
                def.parent
                    .get()
                    .is_some_and(|id| self.out.def(id).kind == Kind::Class)
            };
            let method = self
                .out
                .scopes()
                .find(|(_, def)| def.kind.is_function() && in_class(def));
            return Some(
                method
                    .map(|(id, _)| id)
                    .map_or(UNKNOWN, |id| self.out.add(Expr::Super(id))),
            );
        }
        let mut children = arguments.children();
        let (first, second) = (children.next()?, children.next());
        if name == "type" && second.is_none() && arguments.kind() == K::ArgumentList {
            let value = self.expr(first);
            return Some(self.out.around(value, Expr::TypeOf));
        }
        if self.casts.iter().any(|cast| cast == name) {
            let (ty, value) = (self.annotation(Some(first)), self.optional(second));
            return Some(self.out.add(Expr::Cast { value, ty }));
        }
        None
    }

    fn string(&mut self, node: Node) -> ExprId {
        let mut parts = Vec::new();
        let is_format = node.text().starts_with('f') && node.text().contains("{{");
        for child in node.children() {
            match child.kind() {
                K::StringContent => {
                    let text = if is_format {
                        child.text().replace("{{", "{").replace("}}", "}").into()
                    } else {
                        std::borrow::Cow::from(child.text())
                    };
                    parts.push(self.out.string(&text));
                }
                K::String => parts.push(self.string(child)),
                K::Interpolation => {
                    parts.push(self.all(child).first().copied().unwrap_or_default())
                }
                _ => {}
            }
        }
        match parts[..] {
            [] => self.out.string(""),
            [only] if node.child(K::Interpolation).is_none() => only,
            _ => self.out.listed(&parts, Expr::Concat),
        }
    }

    fn dictionary(&mut self, node: Node) -> ExprId {
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        for child in node.children() {
            if child.kind() == K::Pair {
                // Keys are mostly strings, which tell nothing.
                let key = child
                    .field(Field::Key)
                    .filter(|key| key.kind() != K::String || key.child(K::Interpolation).is_some());
                keys.push(self.optional(key));
                values.push(self.optional(child.field(Field::Value)));
            } else {
                self.expr(child);
            }
        }
        let entry = [self.out.either(&keys), self.out.either(&values)];
        self.out.container("dict", &entry)
    }

    fn comprehension(&mut self, node: Node) -> ExprId {
        let branch = self.out.open();
        let mut confined = Vec::new();
        for clause in node.children() {
            if let (K::ForInClause, Some(target)) = (clause.kind(), clause.field(Field::Left)) {
                let items = self.optional(clause.field(Field::Right));
                let item = self.element(clause, items);
                let first = self.out.bindings().len();
                self.assign(target, item, UNKNOWN);
                confined.extend(first..self.out.bindings().len());
            } else if let (K::IfClause, Some(test)) = (clause.kind(), clause.first()) {
                self.expr(test);
                self.assume(test, true);
            }
        }
        let value = match node.field(Field::Body) {
            Some(pair) if pair.kind() == K::Pair => {
                let entry = self.all(pair);
                self.out.container("dict", &entry)
            }
            body => {
                let item = self.optional(body);
                self.out.container(
                    if node.kind() == K::GeneratorExpression {
                        "Iterator"
                    } else {
                        "list"
                    },
                    &[item],
                )
            }
        };
        // The loop's variables end here, and those of `:=` live on.
        let mut closed = self.out.close(branch);
        closed.retain(|id| confined.binary_search(&id.index()).is_err());
        self.out.resume(&closed);
        for index in confined {
            self.out.bindings_mut()[index].flags = BindingFlags::LEXICAL | BindingFlags::CONFINED;
        }
        value
    }

    fn binary(&mut self, node: Node) -> ExprId {
        let (left, right) = (
            self.optional(node.field(Field::Left)),
            self.optional(node.field(Field::Right)),
        );
        let is_text = |id| matches!(self.out.expr(id), Expr::Text(_) | Expr::Concat(_));
        let method = match node.operator() {
            "|" => return self.out.either(&[left, right]),
            "+" if is_text(left) || is_text(right) => {
                return self.out.listed(&[left, right], Expr::Concat);
            }
            "%" if is_text(left) => return self.out.listed(&[UNKNOWN], Expr::Concat),
            "+" => "__add__",
            "-" => "__sub__",
            "*" => "__mul__",
            "/" => "__truediv__",
            "&" => "__and__",
            _ => return UNKNOWN,
        };
        self.out.implied_call(left, method, &[right])
    }

    fn boolean(&mut self, node: Node) -> ExprId {
        let (Some(left), right) = (node.field(Field::Left), node.field(Field::Right)) else {
            return UNKNOWN;
        };
        let is_and = node.has("and");
        let first = self.expr(left);
        let second = self.assuming(left, is_and, right);
        if is_and {
            second
        } else {
            self.out.either(&[first, second])
        }
    }

    fn ternary(&mut self, node: Node) -> ExprId {
        let mut children = node.children();
        let (then, Some(test), otherwise) = (children.next(), children.next(), children.next())
        else {
            return UNKNOWN;
        };
        self.expr(test);
        let options = [
            self.assuming(test, true, then),
            self.assuming(test, false, otherwise),
        ];
        self.out.either(&options)
    }

    fn assuming(&mut self, test: Node, holds: bool, node: Option<Node>) -> ExprId {
        let branch = self.out.open();
        self.assume(test, holds);
        let value = self.optional(node);
        self.out.widen(branch);
        value
    }

    /// Narrows what `test`, which is already lowered, tells of names when it `holds` or not.
    pub(super) fn assume(&mut self, test: Node, holds: bool) {
        match test.kind() {
            K::ParenthesizedExpression => {
                test.children().for_each(|inner| self.assume(inner, holds))
            }
            K::NotOperator => test.children().for_each(|inner| self.assume(inner, !holds)),
            K::BooleanOperator if test.has("and") == holds => {
                test.children().for_each(|inner| self.assume(inner, holds));
            }
            K::Call if matches!(last_name(test), "isinstance" | "issubclass") => {
                let mut arguments = test.inside(Field::Arguments);
                let (Some(mut subject), Some(classes)) = (arguments.next(), arguments.next())
                else {
                    return;
                };
                if subject.kind() == K::NamedExpression {
                    subject = subject.first().unwrap_or(subject);
                }
                if !is_path(subject) || !is_class_list(classes) {
                    return;
                }
                let (value, mut pattern) = (self.expr(subject), self.expr(classes));
                if last_name(test) == "issubclass" {
                    pattern = self.out.around(pattern, Expr::TypeOf);
                }
                let known = if holds {
                    Expr::Matched { value, pattern }
                } else {
                    Expr::Unmatched { value, pattern }
                };
                let known = self.out.add(known);
                self.out.narrow(subject, known);
            }
            _ => {}
        }
    }
}

/// Whether it is a name or chain of attributes, which can be lowered twice without harm.
fn is_path(node: Node) -> bool {
    node.kind() == K::Identifier || node.kind() == K::Attribute && node.first().is_some_and(is_path)
}

fn is_class_list(node: Node) -> bool {
    is_path(node)
        || matches!(node.kind(), K::Tuple | K::BinaryOperator) && node.children().all(is_class_list)
}
