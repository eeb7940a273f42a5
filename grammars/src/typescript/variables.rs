//! Variables and destructuring. A variable that holds a function or class is that definition.

use super::functions::is_function;
use super::{Declared, Export, Extractor, K, Node, key_name};
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::Kind;
use foreword_graph::facts::*;

/// How the names in a pattern become symbols, at the top of a file or namespace.
#[derive(Clone, Copy)]
pub struct Top<'t> {
    kind: Kind,
    declared: Declared<'t>,
}

impl Extractor<'_> {
    pub(super) fn variables(&mut self, node: Node, declared: Declared) {
        let block_start = self.block_start;
        // `var` belongs to the function.
        if node.kind() == K::VariableDeclaration {
            self.block_start = None;
        }
        let is_top =
            block_start.is_none() && matches!(self.out.scope_kind(), Kind::File | Kind::Module);
        let kind = if node.text().starts_with("const") {
            Kind::Constant
        } else {
            Kind::Variable
        };
        let is_alone = node.children().nth(1).is_none();
        for declarator in node
            .children()
            .filter(|child| child.kind() == K::VariableDeclarator)
        {
            let declared = Declared {
                whole: if is_alone { declared.whole } else { declarator },
                ..declared
            };
            self.declarator(
                declarator,
                declared,
                is_top.then_some(Top { kind, declared }),
            );
        }
        self.block_start = block_start;
    }

    fn declarator(&mut self, node: Node, declared: Declared, top: Option<Top>) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        let (annotation, mut value) = (node.field(Field::Type), node.field(Field::Value));
        while let Some(outer) = value.filter(|value| value.kind() == K::ParenthesizedExpression) {
            value = outer.first();
        }
        if value.is_some_and(|value| self.bind_required(name, value)) {
            return;
        }
        if name.kind() != K::Identifier {
            let (ty, mut value) = self.typed_value(annotation, value);
            if ty != UNKNOWN {
                value = self.out.add(Expr::Cast { value, ty });
            }
            return self.pattern(name, value, top);
        }
        self.out.reassign(name.text());
        match (value, top) {
            (Some(function), _) if is_function(function) => {
                let id = self.symbol(Kind::Function, name.text(), name, declared);
                let ty = self.owned_by(id, |this| this.optional_type(annotation));
                self.out.def_mut(id).context = self.out.instance(ty);
                self.bind_symbol(id, Space::VALUE, declared.export).ty = ty;
                self.top_function(function, id);
            }
            (Some(class), _) if class.kind() == K::Class => {
                let id = self.symbol(Kind::Class, name.text(), name, declared);
                self.bind_symbol(id, Space::VALUE | Space::TYPE, declared.export);
                self.class(class, id, class);
            }
            (_, Some(top)) => {
                let id = self.symbol(top.kind, name.text(), name, declared);
                let (ty, lowered) = self.owned_by(id, |this| this.typed_value(annotation, value));
                self.out.def_mut(id).signature_hash =
                    self.out.hash(name.end()..annotation.unwrap_or(name).end());
                if let Expr::Def(holder) = self.out.expr(lowered) {
                    self.holders.insert(Key::of(name.text()), holder);
                }
                let binding = self.bind_symbol(id, Space::VALUE, declared.export);
                (binding.ty, binding.value) = (ty, lowered);
            }
            (_, None) => {
                let (ty, value) = self.typed_value(annotation, value);
                self.bind_local(name.text(), value).ty = ty;
            }
        }
    }

    pub(super) fn owned_by<T>(&mut self, owner: DefId, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.out.owner, owner);
        let result = lower(self);
        self.out.owner = outer;
        result
    }

    pub(super) fn typed_value(
        &mut self,
        annotation: Option<Node>,
        value: Option<Node>,
    ) -> (ExprId, ExprId) {
        let (ty, value) = (self.optional_type(annotation), self.optional(value));
        self.out.expect_type(value, ty);
        (ty, value)
    }

    pub(super) fn bind_local(&mut self, name: &str, value: ExprId) -> &mut Binding {
        self.out.reassign(name);
        self.locals.push((Key::of(name), self.out.bindings().len()));
        let name = self.out.intern(name);
        let binding = self.bind_hoisted(name, Space::VALUE, Export::No);
        binding.value = value;
        binding
    }

    /// The binding of a variable, if it is among the latest.
    pub(super) fn local(&self, name: &str) -> Option<usize> {
        let key = Key::of(name);
        self.locals
            .iter()
            .rev()
            .take(64)
            .find(|(known, _)| *known == key)
            .map(|&(_, index)| index)
    }

    pub(super) fn pattern(&mut self, node: Node, value: ExprId, top: Option<Top>) {
        match (node.kind(), top) {
            (K::Identifier | K::ShorthandPropertyIdentifierPattern, None) => {
                _ = self.bind_local(node.text(), value)
            }
            (K::Identifier | K::ShorthandPropertyIdentifierPattern, Some(top)) => {
                let id = self.symbol(
                    top.kind,
                    node.text(),
                    node,
                    Declared {
                        whole: node,
                        ..top.declared
                    },
                );
                self.bind_symbol(id, Space::VALUE, top.declared.export)
                    .value = value;
            }
            (K::AssignmentPattern | K::ObjectAssignmentPattern, _) => {
                let default = self.optional(node.field(Field::Right));
                let value = value.get().unwrap_or(default);
                node.fields(Field::Left)
                    .for_each(|left| self.pattern(left, value, top));
            }
            (K::RestPattern, _) => node
                .children()
                .for_each(|rest| self.pattern(rest, value, top)),
            (K::ObjectPattern, _) => {
                for entry in node.children() {
                    let key = entry
                        .field(Field::Key)
                        .or(entry.field(Field::Left))
                        .unwrap_or(entry);
                    let member = match key_name(key) {
                        _ if entry.kind() == K::RestPattern || value == UNKNOWN => value,
                        Some(name) => self.out.silent_member(value, &name, Space::VALUE),
                        None => UNKNOWN,
                    };
                    self.pattern(
                        entry
                            .field(Field::Value)
                            .filter(|_| entry.kind() == K::PairPattern)
                            .unwrap_or(entry),
                        member,
                        top,
                    );
                }
            }
            (K::ArrayPattern, _) => {
                let (mut index, mut gaps) = (0, node.gaps().peekable());
                for entry in node.children() {
                    // Counting commas also counts the holes.
                    while let Some((_, gap)) = gaps.next_if(|(start, _)| *start <= entry.start()) {
                        index += gap.matches(',').count() as u32;
                    }
                    let item = if entry.kind() == K::RestPattern {
                        value
                    } else {
                        self.out.around(value, |base| Expr::Item { base, index })
                    };
                    self.pattern(entry, item, top);
                }
            }
            _ => {}
        }
    }
}
