//! What the types of a call's arguments say of its target.
//!
//! Only names and literals have a known type here. That is too little to choose an overload, but
//! enough to notice that the call may mean one which the repository does not spell out.

use super::lookup::{Base, Lookup};
use super::meaning::{Meaning, Usage};
use super::signatures::CallShape;
use super::table::{Entry, Namespace};
use foreword_grammars::Language;
use foreword_graph::facts::{Expr, ExprId, Key, Name, Param, ParamFlags};
use foreword_graph::{FileId, Kind};

/// A group of types whose values never pass for those of another group.
#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Number,
    Text,
    Boolean,
    /// A class whose bases are all known, with those bases and its subclasses.
    Class(Namespace),
}

impl Sort {
    /// That of a type which comes with Kotlin or Swift.
    fn named(name: &str) -> Option<Self> {
        match name.trim_end_matches(|letter: char| letter.is_ascii_digit()) {
            "Byte" | "CGFloat" | "Double" | "Float" | "Int" | "Long" | "Short" | "UInt" => {
                Some(Self::Number)
            }
            "String" => Some(Self::Text),
            "Bool" | "Boolean" => Some(Self::Boolean),
            _ => None,
        }
    }
}

impl<'t> Lookup<'t> {
    /// Whether an argument is known not to have the type of its parameter.
    pub fn refuses_an_argument(&mut self, function: Entry, shape: &CallShape) -> bool {
        if !self.language.has_overloads {
            return false;
        }
        // Where arguments have labels, one with a default may be left out before others.
        let mut shifting = ParamFlags::REST;
        shifting.set(ParamFlags::OPTIONAL, !shape.labels.is_empty());
        let facts = self.facts(function.file);
        let params = facts.params(facts.def(function.def)).iter();

        params
            .take_while(|param| !param.flags.intersects(shifting))
            .zip(shape.arguments)
            .filter(|&(_, &argument)| argument != ExprId::NONE)
            .any(|(param, &argument)| {
                let refuses = self.if_certain(|this| {
                    let ty = this.type_of_param(function, param);
                    let wanted = this.sort_of_type(function.file, ty)?;
                    Some(match (wanted, this.sort_of_value(shape.file, argument)?) {
                        (Sort::Class(one), Sort::Class(other)) => {
                            !this.may_derive(one, other) && !this.may_derive(other, one)
                        }
                        (one, other) => one != other,
                    })
                });
                refuses == Some(true)
            })
    }

    /// The type that a parameter declares. There is none for a function of a typed language.
    pub fn type_of_param(&mut self, function: Entry, param: &Param) -> ExprId {
        let source = self.table.source(function.file);
        if !matches!(source.language, Language::QueryBased(_)) {
            return ExprId::NONE;
        }
        let facts = source.facts;
        let key = Key::of(facts.text(param.name));
        match facts.bindings_of(function.def, key).of(facts.bindings) {
            // Swift's `_` may stand for several.
            [first, ..] if facts.text(param.name) != "_" => first.ty,
            _ => ExprId::NONE,
        }
    }

    fn sort_of_value(&mut self, file: FileId, value: ExprId) -> Option<Sort> {
        if let Expr::Cast { ty, .. } = self.facts(file).expr(value) {
            return self.sort_of_type(file, ty);
        }
        if let Meaning::Declared(entries) = self.eval(file, value, Usage::Operand)
            && let [variable] = entries[..]
            && let Some(binding) = variable.binding.get()
        {
            let written = self.facts(variable.file).bindings[binding.index()].ty;
            if written != ExprId::NONE {
                return self.sort_of_type(variable.file, written);
            }
        }
        let class = self.class_of_value(file, value)?;
        self.sort_of_class(class)
    }

    fn sort_of_type(&mut self, file: FileId, ty: ExprId) -> Option<Sort> {
        if let Some(class) = self.eval_type(file, ty) {
            return self.sort_of_class(class);
        }
        let facts = self.facts(file);
        match facts.expr(ty) {
            Expr::Name { name, .. } | Expr::Builtin { name } => Sort::named(facts.text(name)),
            _ => None,
        }
    }

    /// Any type may implement an interface, and a library's base may let literals stand for a class.
    fn sort_of_class(&mut self, class: Namespace) -> Option<Sort> {
        let is_concrete = self.has_part(class, &[Kind::Class, Kind::Struct, Kind::Enum]);
        (is_concrete && !self.has_unknown_base(class)).then_some(Sort::Class(class))
    }

    fn has_part(&mut self, class: Namespace, kinds: &[Kind]) -> bool {
        let parts = self.table.parts(class);
        parts.iter().any(|&part| kinds.contains(&self.kind(part)))
    }

    fn may_derive(&mut self, class: Namespace, ancestor: Namespace) -> bool {
        class == ancestor
            || self.bases(class).iter().any(|&base| match base {
                Base::Known(base) => self
                    .step(|this| Some(this.may_derive(base, ancestor)))
                    .unwrap_or(true),
                Base::Unknown => true,
            })
    }

    /// Whether the namespace of an argument's class has another function of the name, which C++
    /// finds too.
    pub fn has_rival_near_argument(
        &mut self,
        name: Name,
        found: &[Entry],
        shape: &CallShape,
    ) -> bool {
        if !self.language.seeks_by_arguments || self.kind(found[0]) != Kind::Function {
            return false;
        }
        shape.arguments.iter().any(|&argument| {
            let class = self.if_certain(|this| this.class_of_value(shape.file, argument));
            let Some(namespace) = class.and_then(|class| self.table.outer(class)) else {
                return false;
            };
            let namesakes = self.visible_entries(namespace, name.key);
            namesakes.iter().any(|&rival| {
                !found.contains(&rival)
                    && self.kind(rival) == Kind::Function
                    && self.takes_argument_count(rival, shape.argument_count)
            })
        })
    }

    /// Whether a constructor that the compiler writes may fit as well as those that were found.
    pub fn has_implicit_constructor(&mut self, found: &[Entry], shape: &CallShape) -> bool {
        let Some(&first) = found.first() else {
            return false;
        };
        let facts = self.facts(first.file);
        let def = facts.def(first.def);
        let class = self.table.namespace_of(first.file, def.parent);

        // C++ gives each class one that copies.
        if self.language.seeks_by_arguments {
            let [argument] = *shape.arguments else {
                return false;
            };
            let given = self.if_certain(|this| this.class_of_value(shape.file, argument));
            return given == Some(class) && !found.iter().any(|&one| self.takes_first(one, class));
        }

        // Swift gives a struct one that takes its fields, unless it has one outside its extensions.
        let name = facts.name(def.name);
        if self.language.constructor != Some(name.text) || shape.labels.is_empty() {
            return false;
        }
        let written = self.visible_entries(class, name.key);
        let are_in_extensions = written.iter().all(|entry| {
            let facts = self.facts(entry.file);
            facts.def(facts.def(entry.def).parent).kind == Kind::Impl
        });
        let are_fields = shape.labels.iter().all(|label| {
            let members = self.visible_entries(class, Key::of(label));
            members.iter().any(|&member| self.def(member).is_none())
        });
        are_in_extensions && are_fields && self.has_part(class, &[Kind::Struct])
    }

    /// Whether a function's first parameter has this class.
    fn takes_first(&mut self, function: Entry, class: Namespace) -> bool {
        let facts = self.facts(function.file);
        let Some(param) = facts.params(facts.def(function.def)).first() else {
            return false;
        };
        let ty = self.type_of_param(function, param);
        self.eval_type(function.file, ty) == Some(class)
    }
}
