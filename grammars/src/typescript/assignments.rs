//! Assignments. They declare exports in CommonJS, and members wherever types are not written.

use super::functions::is_function;
use super::{Extractor, K, Node};
use crate::family::MODULE_VALUE;
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::facts::*;
use foreword_graph::{DefFlags, Kind, Visibility};

impl Extractor<'_> {
    pub(super) fn assignment(&mut self, node: Node) -> ExprId {
        let (Some(left), Some(right)) = (node.field(Field::Left), node.field(Field::Right)) else {
            return UNKNOWN;
        };
        if left.text() == "module.exports" {
            self.common_js.has_value = true;
            return self.export_value(right, node, &[MODULE_VALUE.text, "default"]);
        }
        let member = left.field(Field::Object).zip(left.field(Field::Property));
        if let Some((base, name)) = member {
            if name.text() == "prototype" && base.kind() == K::Identifier && !self.is_typed {
                let (prototype, value) = (self.prototype(base.text()), self.expr(right));
                self.out.bind_member(prototype, "*", Space::VALUE).value = value;
                return value;
            }
            if let Some(holder) = self.holder(base) {
                let is_grouped =
                    is_function(right) && holder != DefId::FILE && base.text() != "this";
                let owner = match is_grouped && self.out.owner == DefId::FILE {
                    true => self.block_for(base.text().trim_end_matches(".prototype"), node),
                    false => self.out.owner,
                };
                return self.owned_by(owner, |this| this.assign_member(holder, name, right, node));
            }
        }
        let value = self.expr(right);
        self.out.reassign(left.text());
        match self.local(left.text()) {
            // A variable that starts with no type and no value takes those of what it is given.
            // In JavaScript any does.
            Some(index)
                if self.out.bindings()[index].ty == UNKNOWN
                    && (!self.is_typed
                        || matches!(
                            self.out.expr(self.out.bindings()[index].value),
                            Expr::Unknown | Expr::Null | Expr::Either(_)
                        )) =>
            {
                let known = [self.out.bindings()[index].value, value];
                self.out.bindings_mut()[index].value = self.out.either(&known);
            }
            _ if matches!(left.kind(), K::ObjectPattern | K::ArrayPattern) => {}
            _ => {
                let target = self.expr(left);
                self.out.expect(
                    value,
                    Expr::Cast {
                        value: target,
                        ty: UNKNOWN,
                    },
                );
            }
        }
        value
    }

    /// What an assignment to a member of `base` gives that member to.
    fn holder(&mut self, base: Node) -> Option<DefId> {
        match base.text() {
            "exports" | "module.exports" if self.local("exports").is_none() => {
                self.common_js.has_members = true;
                Some(DefId::FILE)
            }
            "this" if !self.is_typed => match self.out.expr(self.this) {
                Expr::Def(object) => Some(object),
                Expr::Receiver(method) => {
                    let owner = self.out.def(method).parent.get()?;
                    matches!(self.out.def(owner).kind, Kind::Class | Kind::Object).then_some(owner)
                }
                _ => None,
            },
            _ if self.out.in_function() => None,
            path => match path
                .strip_suffix(".prototype")
                .filter(|class| !self.is_typed && !class.contains('.'))
            {
                Some(class) => Some(self.prototype(class)),
                None => self.holders.get(&Key::of(path)).copied(),
            },
        }
    }

    /// Functions that are assigned to members of one thing in a row share a block, which gives them
    /// that thing's name: `Queue.push` for `Queue.prototype.push`.
    fn block_for(&mut self, name: &str, assignment: Node) -> DefId {
        let (start, end) = (assignment.start(), assignment.end());
        let mut def = self.out.symbol(Kind::Impl, name, start..start, start..end);
        let is_top = |it: &Def| it.kind.is_symbol() && it.owner == DefId::FILE;
        let (last, seen) = self.last_block;
        let count = self.out.defs_mut().len();
        if last
            .get()
            .is_some_and(|last| self.out.def(last).name == def.name)
            && !self.out.defs_mut()[seen..].iter().any(is_top)
        {
            self.out.def_mut(last).last_line = def.last_line;
            self.last_block = (last, count);
            return last;
        }
        (def.visibility, def.body_hash) = (Visibility::Public, 0);
        let (block, named) = (
            self.out.define(def),
            self.out.silent_name(name, Space::VALUE),
        );
        self.owned_by(block, |this| {
            this.out.refer(named, Role::Attaches, def.first_line);
            named
        });
        self.last_block = (block, count + 1);
        block
    }

    /// The members that instances of the function `class` share.
    pub(super) fn prototype(&mut self, class: &str) -> DefId {
        let key = Key::of(class).then(".prototype");
        if let Some(&known) = self.holders.get(&key) {
            return known;
        }
        let outer = std::mem::replace(&mut self.out.scope, DefId::FILE);
        let prototype = self.out.hidden(Kind::Object);
        self.out.scope = outer;
        if let Some(&function) = self
            .holders
            .get(&Key::of(class))
            .filter(|&&function| self.out.def(function).returned == UNKNOWN)
        {
            self.out.def_mut(function).returned = self.out.add(Expr::Def(prototype));
        }
        *self.holders.entry(key).or_insert(prototype)
    }

    fn assign_member(&mut self, holder: DefId, name: Node, value: Node, whole: Node) -> ExprId {
        let is_export = holder == DefId::FILE;
        if !is_function(value) && value.kind() != K::Class {
            self.exported.extend(
                (is_export && value.kind() == K::Identifier).then(|| Key::of(value.text())),
            );
            self.property(holder, name.text(), value);
            let is_static = matches!(self.out.expr(self.this), Expr::Receiver(method) if self.out.def(method).flags.contains(DefFlags::STATIC));
            let Some(binding) = self.out.bindings_mut().last_mut() else {
                return UNKNOWN;
            };
            binding.flags.set(BindingFlags::STATIC, is_static);
            return binding.value;
        }
        // The scope decides `this`, and inside a function it must stay the one with the variables.
        let scope = if self.out.in_function()
            || self.block_start.is_some()
            || self.out.def(holder).kind != Kind::Object
        {
            self.out.scope
        } else {
            holder
        };
        let outer = std::mem::replace(&mut self.out.scope, scope);
        let kind = match value.kind() {
            K::Class => Kind::Class,
            _ if is_export => Kind::Function,
            _ => Kind::Method,
        };
        let id = self.member_symbol(kind, name.text(), name, whole.start(), whole);
        if is_export {
            self.out.def_mut(id).visibility = Visibility::Public;
        }
        self.out
            .bind_member(holder, name.text(), Space::VALUE | Space::TYPE)
            .def = id;
        if kind == Kind::Class {
            self.class(value, id, value)
        } else {
            self.function(value, id)
        }
        self.out.scope = outer;
        self.out.add(Expr::Def(id))
    }
}
