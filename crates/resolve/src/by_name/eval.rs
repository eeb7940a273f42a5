//! What an expression means, and the declared types of variables and functions.

use super::lookup::Lookup;
use super::meaning::{Access, Meaning, Usage};
use super::signatures::CallShape;
use super::table::{Entry, Namespace, has_members, is_type};
use foreword_graph::facts::{DefId, Expr, ExprId};
use foreword_graph::{DefFlags, FileId, Kind};

impl<'t> Lookup<'t> {
    /// What an expression of this file means. It gets a full allowance of steps.
    pub fn eval_reference(&mut self, expr: ExprId, usage: Usage) -> Meaning {
        self.start_reference();
        self.eval(self.file, expr, usage)
    }

    /// The same for what an import names, which is a type or else a function.
    pub fn eval_imported_item(&mut self, expr: ExprId) -> Meaning {
        match self.eval_reference(expr, Usage::Type) {
            Meaning::Unknown => self.eval_reference(expr, Usage::Callee(None)),
            meaning => meaning,
        }
    }

    pub fn eval(&mut self, file: FileId, id: ExprId, usage: Usage) -> Meaning {
        self.step(|this| this.compute(file, id, usage))
            .unwrap_or(Meaning::Unknown)
    }

    /// The namespace of the type that an expression names.
    pub fn eval_type(&mut self, file: FileId, id: ExprId) -> Option<Namespace> {
        let meaning = self.eval(file, id, Usage::Type);
        self.namespace_of_type(meaning)
    }

    fn compute(&mut self, file: FileId, id: ExprId, usage: Usage) -> Option<Meaning> {
        let facts = self.facts(file);
        match facts.expr(id) {
            Expr::Name {
                name, scope, at, ..
            } => self.name(file, scope, facts.name(name), at, usage),
            Expr::Member { base, name, .. } => {
                let base_usage = if usage == Usage::Type {
                    Usage::Type
                } else {
                    Usage::Operand
                };
                let base = self.eval(file, base, base_usage);
                self.member(base, facts.name(name), usage)
            }
            Expr::Call { callee, args } => {
                self.result_of_call(file, callee, &CallShape::of(file, facts, args))
            }
            Expr::New { callee, .. } => self.eval_type(file, callee).map(Meaning::Instance),
            Expr::Receiver(scope) => self.this_in(file, scope, usage),
            Expr::Super(scope) => {
                let (class, access) = self.class_around(file, scope)?;
                Some(Meaning::Bases(class, access))
            }
            Expr::Ancestor { .. } => Some(Meaning::Namespace(Namespace::top(self.language))),
            // These two come from Java's facts.
            Expr::Apply { base, .. } => Some(self.eval(file, base, usage)),
            Expr::SelfType(class) => Some(Meaning::Namespace(self.table.namespace_of(file, class))),
            Expr::Import(import) => self.eval_import(file, import, usage),
            _ => None,
        }
    }

    /// What `this` means in a scope, outside any block that changes it.
    pub fn this_in(&mut self, file: FileId, scope: DefId, usage: Usage) -> Option<Meaning> {
        let (class, access) = self.class_around(file, scope)?;
        if access == Access::Instance && usage != Usage::Type {
            Some(Meaning::Instance(class))
        } else {
            Some(Meaning::Namespace(class))
        }
    }

    /// The class of which an expression is an instance.
    pub fn class_of_value(&mut self, file: FileId, value: ExprId) -> Option<Namespace> {
        match self.eval(file, value, Usage::Operand) {
            Meaning::Instance(class) => Some(class),
            Meaning::Declared(entries) => match entries[..] {
                [variable] if !is_type(self.kind(variable)) => self.class_of_variable(variable),
                _ => None,
            },
            _ => None,
        }
    }

    /// The class that a method is called on, or on one of whose instances.
    fn class_called_on(&mut self, receiver: Meaning) -> Option<Namespace> {
        match receiver {
            Meaning::Instance(class) | Meaning::Bases(class, _) => Some(class),
            Meaning::Declared(entries) if !is_type(self.kind(entries[0])) => {
                self.class_of_variable(entries[0])
            }
            meaning => self.namespace_of_type(meaning),
        }
    }

    fn result_of_call(
        &mut self,
        file: FileId,
        callee: ExprId,
        shape: &CallShape,
    ) -> Option<Meaning> {
        let facts = self.facts(file);
        let usage = Usage::Callee(shape.argument_count);
        let (receiver, meaning) = match facts.expr(callee) {
            Expr::Member { base, name, .. } => {
                let receiver = self.eval(file, base, Usage::Operand);
                let meaning = self.member(receiver.clone(), facts.name(name), usage)?;
                (receiver, meaning)
            }
            _ => (Meaning::Unknown, self.eval(file, callee, usage)),
        };
        let mut entries = match meaning {
            Meaning::Declared(entries) => entries,
            // A bare name that was taken for a call has turned out to be a variable.
            variable @ Meaning::Reassigned(_) => return Some(variable),
            _ => return None,
        };
        self.keep_fitting(&mut entries, shape);

        let first = *entries.first()?;
        let Some(def) = self.def(first) else {
            // The same, for a variable that is bound once.
            return self.language.rebinds.then_some(Meaning::Declared(entries));
        };
        if def.kind == Kind::Type {
            return self
                .namespace_of_type(Meaning::Declared(entries))
                .map(Meaning::Instance);
        }

        if entries.len() == 1 && matches!(self.facts(first.file).expr(def.ty), Expr::TypeOf(_)) {
            return self.class_called_on(receiver).map(Meaning::Instance);
        }

        let results: Vec<_> = entries
            .iter()
            .map(|&entry| self.declared_type(entry))
            .collect();
        if def.kind.is_class_like() {
            return Some(Meaning::Instance(
                self.table.namespace_of(first.file, first.def),
            ));
        }
        // Of several overloads, the result is known only if they all agree.
        let all_agree = results.iter().all(|result| *result == results[0]);
        if !def.kind.is_function() || !all_agree {
            return None;
        }
        results[0].map(Meaning::Instance)
    }

    /// The nearest type around a scope, and whether the code in that scope runs on an instance.
    pub fn class_around(&mut self, file: FileId, mut scope: DefId) -> Option<(Namespace, Access)> {
        let facts = self.facts(file);
        let mut access = Access::Static;
        loop {
            let def = facts.def(scope);
            if has_members(def.kind) {
                return Some((self.table.namespace_of(file, scope), access));
            }
            if def.kind == Kind::Module && self.language.isolates_modules {
                return Some((self.table.namespace_of(file, scope), Access::Static));
            }

            let is_instance_method =
                def.kind.is_function() && !def.flags.contains(DefFlags::STATIC);
            access = if is_instance_method {
                Access::Instance
            } else {
                Access::Static
            };
            scope = def.parent.get()?;
        }
    }

    /// The type of a variable, or of what a function returns. A variable that declares none has
    /// that of its first value.
    pub fn declared_type(&mut self, entry: Entry) -> Option<Namespace> {
        let facts = self.facts(entry.file);
        let (written, value) = match entry.binding.get() {
            Some(binding) => {
                let binding = &facts.bindings[binding.index()];
                (binding.ty, binding.value)
            }
            None => match facts.def(entry.def) {
                variable if variable.kind == Kind::Variable => (variable.ty, variable.returned),
                other => (other.ty, ExprId::NONE),
            },
        };
        if written != ExprId::NONE {
            return self.eval_type(entry.file, written);
        }

        match self.eval(entry.file, value, Usage::Operand) {
            Meaning::Instance(class) => Some(class),
            // A copy of another variable.
            Meaning::Declared(entries) if entries.len() == 1 && !is_type(self.kind(entries[0])) => {
                self.step(|this| this.declared_type(entries[0]))
            }
            _ => None,
        }
    }

    /// The namespace that a type or a namespace opens, through any alias.
    pub fn namespace_of_type(&mut self, meaning: Meaning) -> Option<Namespace> {
        let entries = match meaning {
            Meaning::Namespace(namespace) => return Some(namespace),
            Meaning::Declared(entries) => entries,
            _ => return None,
        };
        // A class beats an alias of the same name.
        let class = entries
            .iter()
            .copied()
            .find(|&entry| self.kind(entry).is_class_like());
        let entry = class.unwrap_or(entries[0]);
        let def = self.def(entry)?;

        match def.kind {
            kind if kind.is_class_like() => Some(self.table.namespace_of(entry.file, entry.def)),
            // A type that is no alias of a named one has the methods that are declared for it.
            Kind::Type if def.ty == ExprId::NONE => Some(self.namespace_named_after(entry)),
            Kind::Type => {
                let target = self.eval(entry.file, def.ty, Usage::Type);
                self.step(|this| this.namespace_of_type(target))
            }
            _ => None,
        }
    }

    /// The namespace whose path ends in the name of a definition that opens none of that name.
    pub fn namespace_named_after(&mut self, definition: Entry) -> Namespace {
        let facts = self.facts(definition.file);
        let def = facts.def(definition.def);
        self.table
            .namespace_of(definition.file, def.parent)
            .child(facts.text(def.name))
    }
}
