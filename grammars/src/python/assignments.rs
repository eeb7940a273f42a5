//! Assignments, which declare variables, and through `self` members.

use super::{Extractor, K, Node, last_name};
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::facts::*;
use foreword_graph::{DefFlags, Kind};

impl Extractor<'_> {
    pub(super) fn assignment(&mut self, node: Node) -> ExprId {
        let Some(target) = node.field(Field::Left) else {
            return UNKNOWN;
        };
        let (annotation, right) = (node.field(Field::Type), node.field(Field::Right));
        let is_name = target.kind() == K::Identifier;
        if let Some(call) = right.filter(|right| is_name && right.kind() == K::Call)
            && matches!(last_name(call), "TypeVar" | "ParamSpec" | "TypeVarTuple")
        {
            self.type_variable(target, call);
            return UNKNOWN;
        }
        let is_symbol = is_name && self.out.scope == DefId::FILE;
        let def = if is_symbol {
            self.variable(target, node)
        } else {
            DefId::NONE
        };
        let outer_owner = self.out.owner;
        if is_symbol && self.out.def(def).last_line >= self.out.line(node) {
            self.out.owner = def;
        }
        let is_alias = annotation.is_some_and(|ty| last_name(ty) == "TypeAlias");
        let ty = if is_alias {
            UNKNOWN
        } else {
            self.annotation(annotation)
        };
        let value = if is_alias {
            self.annotation(right)
        } else {
            self.optional(right)
        };
        self.out.expect_type(value, ty);
        self.out.owner = outer_owner;
        if let Some(right) = right.filter(|_| is_symbol && target.text() == "__all__") {
            self.note_exports(right);
        }
        match is_name {
            true => self.assign_name(target, value, ty, def),
            false => self.assign(target, value, ty),
        }
        value
    }

    /// The symbol of a module variable, which its first assignment defines.
    pub(super) fn variable(&mut self, name: Node, statement: Node) -> DefId {
        let key = Key::of(name.text());
        if let Some(&def) = self.variables.get(&key) {
            return def;
        }
        let is_constant = !name.text().contains(char::is_lowercase) && name.text() != "_";
        let kind = if is_constant {
            Kind::Constant
        } else {
            Kind::Variable
        };
        let def = self.symbol(kind, name, statement.start()..statement.end());
        *self.variables.entry(key).or_insert(self.out.define(def))
    }

    pub(super) fn assign(&mut self, target: Node, value: ExprId, ty: ExprId) {
        match target.kind() {
            K::Identifier => self.assign_name(target, value, ty, DefId::NONE),
            K::Attribute => self.assign_member(target, value, ty),
            K::PatternList | K::TuplePattern | K::ListPattern | K::Tuple | K::List => {
                let mut counted = true;
                for (index, child) in target.children().enumerate() {
                    counted &= !matches!(child.kind(), K::ListSplatPattern | K::ListSplat);
                    let item = if counted {
                        self.item(value, index)
                    } else {
                        UNKNOWN
                    };
                    self.assign(child, item, UNKNOWN);
                }
            }
            K::ListSplatPattern | K::ListSplat | K::ParenthesizedExpression => {
                target
                    .children()
                    .for_each(|child| self.assign(child, value, ty));
            }
            _ => _ = self.expr(target),
        }
    }

    pub(super) fn assign_name(&mut self, name: Node, value: ExprId, ty: ExprId, def: DefId) {
        let (scope, key) = (self.out.scope, Key::of(name.text()));
        let mut declared = self
            .outer_names
            .iter()
            .rev()
            .take_while(|outer| outer.0 >= scope);
        let outer = declared
            .find(|outer| (outer.0, outer.1) == (scope, key))
            .map(|outer| outer.2);
        let flags = self.binding_flags(name.text());
        if let Some(is_global) = outer {
            let around = if is_global {
                DefId::FILE
            } else {
                self.out.def(scope).parent
            };
            let (text, now) = (self.out.intern(name.text()), self.out.tick());
            let def = self
                .variables
                .get(&key)
                .copied()
                .filter(|_| is_global)
                .unwrap_or_default();
            let flags = if is_global {
                flags | BindingFlags::MEMBER
            } else {
                flags
            };
            // The function may run at any time, so its assignment is possible but never certain.
            let binding =
                self.out
                    .bind_in(around.get().unwrap_or(scope), text, Space::VALUE, flags);
            *binding = Binding {
                from: now,
                until: now,
                resumes: now,
                value,
                def,
                ..*binding
            };
            return;
        }
        let binding = self.out.bind_value(name.text(), value, flags);
        (binding.ty, binding.def) = (ty, def);
        if ty == UNKNOWN {
            binding.space |= Space::TYPE;
        }
    }

    pub(super) fn assign_member(&mut self, target: Node, value: ExprId, ty: ExprId) {
        self.out.reassign(target.text());
        let member = self.expr(target);
        let (Some(object), Some(name)) =
            (target.field(Field::Object), target.field(Field::Attribute))
        else {
            return;
        };
        let method = self.out.scopes().find(|(id, _)| {
            let first = self.out.params(*id).first();
            first.is_some_and(|param| {
                param.flags.contains(ParamFlags::RECEIVER)
                    && self.out.text(param.name) == object.text()
            })
        });
        if let Some((class, is_static)) =
            method.map(|(_, def)| (def.parent, def.flags.contains(DefFlags::STATIC)))
        {
            let binding = self.out.bind_member(class, name.text(), Space::VALUE);
            (binding.value, binding.ty) = (value, ty);
            binding.flags.set(BindingFlags::STATIC, is_static);
        }
        if value != UNKNOWN && ty == UNKNOWN {
            let assigned = self.out.add(Expr::Assigned {
                target: member,
                value,
            });
            self.out.narrow(target, assigned);
        }
    }

    pub(super) fn binding_flags(&self, name: &str) -> BindingFlags {
        let mut flags = match self.out.scope_kind() {
            Kind::File => BindingFlags::LEXICAL | BindingFlags::MEMBER,
            Kind::Class => BindingFlags::LEXICAL | BindingFlags::MEMBER | BindingFlags::SHALLOW,
            _ => BindingFlags::LEXICAL,
        };
        flags.set(BindingFlags::PRIVATE, name.starts_with('_'));
        flags
    }
}
