//! Expressions and calls.

use super::frameworks::{REGISTERING, ROUTE_CALLS};
use super::functions::is_function;
use super::{Export, Extractor, K, Node, last_name, string_content};
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::facts::*;
use foreword_graph::{ImportFlags, Kind};

impl Extractor<'_> {
    pub(super) fn optional(&mut self, node: Option<Node>) -> ExprId {
        node.map_or(UNKNOWN, |node| self.expr(node))
    }

    fn wrapped(&mut self, node: Node, wrap: fn(ExprId) -> Expr) -> ExprId {
        let operand = self.optional(node.first());
        self.out.around(operand, wrap)
    }

    pub(super) fn expr(&mut self, node: Node) -> ExprId {
        match node.kind() {
            K::Identifier | K::ShorthandPropertyIdentifier => self.identifier(node),
            K::This => self.out.narrowed("this").unwrap_or(self.this),
            K::Super => match self.out.expr(self.this) {
                Expr::Receiver(method) => self.out.add(Expr::Super(method)),
                _ => UNKNOWN,
            },
            K::MemberExpression | K::NestedIdentifier => {
                let base = self.optional(node.field(Field::Object));
                let member = node
                    .field(Field::Property)
                    .map_or(UNKNOWN, |name| self.out.member(base, name, Space::VALUE));
                self.out.narrowed(node.text()).unwrap_or(member)
            }
            K::SubscriptExpression => self.subscript(node),
            K::CallExpression | K::NewExpression => self.call(node),
            K::ArrowFunction | K::FunctionExpression | K::GeneratorFunction => {
                self.closure(node, Kind::Closure)
            }
            K::Class => self.class_expression(node),
            K::Object => self.object(node),
            K::Array => {
                let items: Vec<_> = node.children().map(|item| self.expr(item)).collect();
                self.out.listed(&items, Expr::List)
            }
            K::String => self.out.string(string_content(node)),
            K::TemplateString => self.template(node),
            K::Null | K::Undefined => self.out.add(Expr::Null),
            K::Regex => self.out.container("RegExp", &[]),
            K::ParenthesizedExpression => self.optional(node.first()),
            K::NonNullExpression => self.asserted(node.first()),
            K::SequenceExpression => node.children().fold(UNKNOWN, |_, part| self.expr(part)),
            K::AwaitExpression => self.wrapped(node, Expr::Await),
            K::SpreadElement => {
                let items = self.optional(node.first());
                self.out.add(Expr::Spread(items))
            }
            K::YieldExpression => {
                let value = if node.has("*") {
                    self.wrapped(node, Expr::Element)
                } else {
                    self.optional(node.first())
                };
                self.out.yields.push(value);
                UNKNOWN
            }
            K::AsExpression | K::SatisfiesExpression | K::TypeAssertion => self.cast(node),
            K::InstantiationExpression => {
                let function = self.optional(node.first());
                self.with_type_arguments(function, node)
            }
            K::BinaryExpression => self.binary(node).value,
            K::TernaryExpression => self.ternary(node),
            K::AssignmentExpression => self.assignment(node),
            K::AugmentedAssignmentExpression if matches!(node.operator(), "??=" | "||=") => {
                self.assignment(node)
            }
            K::JsxOpeningElement | K::JsxSelfClosingElement => self.element(node),
            K::Decorator => UNKNOWN,
            _ => {
                self.statements(node);
                UNKNOWN
            }
        }
    }

    /// The grammar reads `a - b!.c` as `(a - b)!.c`, so the value is that of the last operand.
    fn asserted(&mut self, operand: Option<Node>) -> ExprId {
        match operand {
            Some(node) if matches!(node.kind(), K::BinaryExpression | K::UnaryExpression) => {
                self.optional(node.field(Field::Left));
                self.asserted(node.children().last())
            }
            _ => self.optional(operand),
        }
    }

    fn identifier(&mut self, node: Node) -> ExprId {
        let name = node.text();
        match self.out.narrowed(name) {
            Some(narrowed) => narrowed,
            None if self.local(name).is_some() => self.out.silent_name(name, Space::VALUE),
            None if name == "exports" => self.out.add(Expr::Ancestor {
                scope: DefId::FILE,
                steps: 0,
            }),
            None if name.starts_with("import(") => self.inline_import(node),
            None => self.out.name(node, Space::VALUE),
        }
    }

    fn subscript(&mut self, node: Node) -> ExprId {
        let (base, index) = (
            self.optional(node.field(Field::Object)),
            node.field(Field::Index),
        );
        self.optional(index);
        match index.map(|index| (index, index.kind(), index.text().parse())) {
            _ if base == UNKNOWN => UNKNOWN,
            Some((_, K::Number, Ok(index))) => self.out.add(Expr::Item { base, index }),
            Some((key, K::String, _)) => super::key_name(key).map_or(UNKNOWN, |name| {
                self.out.silent_member(base, &name, Space::VALUE)
            }),
            // A constant, such as a symbol, may be the key of a declared member.
            Some((key, K::Identifier, _)) if self.local(key.text()).is_none() => {
                let member =
                    self.out
                        .silent_member(base, &format!("[{}]", key.text()), Space::VALUE);
                let entry = self.out.add(Expr::Index {
                    base,
                    args: Exprs::default(),
                });
                self.out.either(&[member, entry])
            }
            _ => self.out.add(Expr::Index {
                base,
                args: Exprs::default(),
            }),
        }
    }

    fn cast(&mut self, node: Node) -> ExprId {
        let (first, second) = (node.first(), node.children().nth(1));
        let (annotation, value) = if node.kind() == K::TypeAssertion {
            (first, second)
        } else {
            (second, first)
        };
        let (ty, value) = self.typed_value(annotation, value);
        if ty == UNKNOWN || node.kind() == K::SatisfiesExpression {
            value
        } else {
            self.out.add(Expr::Cast { value, ty })
        }
    }

    fn call(&mut self, node: Node) -> ExprId {
        let Some(mut function) = node
            .field(Field::Function)
            .or(node.field(Field::Constructor))
        else {
            return UNKNOWN;
        };
        if let Some(module) = self.required(node) {
            return module;
        }
        // With type arguments, the grammar takes the `await` or `!` before a call for its callee's.
        let is_awaited = function.kind() == K::AwaitExpression;
        if matches!(function.kind(), K::AwaitExpression | K::UnaryExpression) {
            function = function.first().unwrap_or(function);
        }
        let mut callee = self.expr(function);
        if function.kind() == K::Super {
            callee = self.out.silent_member(callee, "constructor", Space::VALUE);
        }
        let name = last_name(function).filter(|_| {
            matches!(
                self.out.expr(callee),
                Expr::Name { .. } | Expr::Member { .. }
            )
        });
        if name.is_some() {
            self.out.retract(callee);
        }
        callee = self.with_type_arguments(callee, node);
        let in_route = name.is_some_and(|name| ROUTE_CALLS.contains(&name.text()));
        let outer = std::mem::replace(&mut self.out.in_route, in_route);
        let args: Vec<_> = match node.field(Field::Arguments) {
            Some(list) if list.kind() == K::Arguments => {
                self.arguments(list, name.map_or("", Node::text))
            }
            template => template
                .map(|template| self.expr(template))
                .into_iter()
                .collect(),
        };
        self.out.in_route = outer;
        let is_module = matches!(self.out.expr(callee), Expr::Import(_));
        let line = name
            .or(is_module.then_some(function))
            .map(|name| self.out.line(name));
        let call = match node.kind() {
            K::NewExpression => self.out.construct(callee, &args, line),
            _ => self.out.call(callee, &args, line),
        };
        if is_awaited {
            self.out.add(Expr::Await(call))
        } else {
            call
        }
    }

    /// The function in `app.get("/carts", () => ...)` becomes a symbol, so that a route has one.
    fn arguments(&mut self, list: Node, callee: &str) -> Vec<ExprId> {
        let path = list
            .first()
            .filter(|first| first.kind() == K::String && first.text()[1..].starts_with('/'));
        let path = path.filter(|_| REGISTERING.split(' ').any(|name| name == callee));
        let Some(path) = path.and_then(|path| crate::strings::keep(string_content(path), false))
        else {
            return list.children().map(|arg| self.expr(arg)).collect();
        };
        let last = list.children().last().filter(|last| is_function(*last));
        let lower = |this: &mut Self, arg: Node| match last
            .filter(|last| last.start() == arg.start())
        {
            Some(handler) => {
                let name = format!("{} {}", callee.to_ascii_uppercase(), path.replace('.', "_"));
                let name = handler.field(Field::Name).map_or(&*name, Node::text);
                let id = this.symbol_over(
                    Kind::Function,
                    name,
                    handler.first().unwrap_or(handler),
                    handler.start()..handler.end(),
                    Export::No,
                );
                this.function(handler, id);
                this.out.add(Expr::Def(id))
            }
            None => this.expr(arg),
        };
        list.children().map(|arg| lower(self, arg)).collect()
    }

    /// `require("m")` or `import("m")`.
    pub(super) fn required(&mut self, call: Node) -> Option<ExprId> {
        let (function, specifier) =
            super::modules::loaded_by(call).filter(|_| self.local("require").is_none())?;
        let is_dynamic = function.kind() == K::Import;
        let module = self.load(
            specifier,
            if is_dynamic {
                ImportFlags::LAZY
            } else {
                ImportFlags::empty()
            },
        );
        Some(if is_dynamic {
            self.out.container("Promise", &[module])
        } else {
            module
        })
    }

    /// A JSX tag. One that names a component is a call of it.
    fn element(&mut self, node: Node) -> ExprId {
        let name = node.field(Field::Name).filter(|name| {
            name.kind() == K::MemberExpression || !name.text().starts_with(char::is_lowercase)
        });
        let Some(name) = name else {
            node.fields(Field::Attribute)
                .for_each(|attribute| self.statements(attribute));
            return UNKNOWN;
        };
        let component = self.expr(name);
        let line = self.out.retract_use(component);
        let props = self.out.hidden(Kind::Object);
        self.within(props, |this| {
            for attribute in node.fields(Field::Attribute) {
                match (
                    attribute.first(),
                    attribute.children().nth(1).and_then(Node::first),
                ) {
                    (Some(key), Some(value)) if attribute.text().ends_with('}') => {
                        this.property(props, key.text(), value)
                    }
                    _ => this.statements(attribute),
                }
            }
        });
        let props = self.out.add(Expr::Def(props));
        self.out.call(component, &[props], line);
        UNKNOWN
    }
}
