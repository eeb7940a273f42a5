//! Finds the fields that get their value where an object is built: from a keyword, from an
//! argument's position, or from a key of a literal.

use super::fields::Fields;
use super::links::without_type_arguments;
use super::resolver::{List, Resolver};
use super::ty::{DefRef, Hits, Ty, is_library_guess};
use foreword_graph::facts::{DefId, Expr, ExprId, Key, Name, ParamFlags, Space};
use foreword_graph::{DefFlags, Kind};

impl<'s> Resolver<'s> {
    /// The fields that a keyword of a call, or a key of an object literal, gives a value.
    pub(super) fn initialized(&mut self, expr: ExprId) -> Fields<'s> {
        let facts = self.facts(self.file);
        match facts.expr(expr) {
            Expr::Member { base, name, .. } => self.given_by_keyword(base, facts.name(name)),
            Expr::ExpectedField { object, name } => self.given_by_key(object, facts.name(name)),
            _ => self.list(),
        }
    }

    /// The field `name` of the class that `call` instantiates, if the keyword ends up there.
    fn given_by_keyword(&mut self, call: ExprId, name: Name<'s>) -> Fields<'s> {
        let hits = self.hits_of_callee(call);
        let mut fields = self.list();
        for instance in self.instances_made_by(hits) {
            let members = self.member(self.file, instance, name, Space::VALUE);
            if !members.is_empty() && self.stores_keyword(instance, name) {
                fields.extend(self.fields_among(members));
            }
        }
        fields
    }

    /// The instances that a callee with these meanings gives, as far as it is a class.
    fn instances_made_by(&mut self, callee: Hits<'s>) -> List<'s, Ty<'s>> {
        let mut instances = self.list();
        for &hit in callee {
            if hit
                .definition()
                .is_some_and(|def| self.kind(def).is_function())
            {
                continue;
            }
            for &option in self.type_of_hit(hit).options() {
                if let Ty::Meta(&instance @ (Ty::Instance(..) | Ty::SelfOf(_))) = option {
                    instances.push(instance);
                }
            }
        }
        instances
    }

    /// Whether the constructor puts the keyword `name` into the field of that name. One that is
    /// generated or in a library is taken to, and so is one that passes its keywords on.
    fn stores_keyword(&mut self, instance: Ty<'s>, name: Name<'s>) -> bool {
        let Some(constructor) = self.written_constructor(instance) else {
            return true;
        };
        let facts = self.facts(constructor.file);
        let params = self.params_of(constructor);
        if !params.iter().any(|param| facts.name(param.name) == name) {
            return params
                .iter()
                .any(|param| param.flags.contains(ParamFlags::KEYWORDS));
        }

        let is_parameter = |value| {
            matches!(facts.expr(value), Expr::Name { name: own, scope, .. }
                if scope == constructor.def && facts.name(own) == name)
        };
        let class = constructor.with(facts.def(constructor.def).parent);
        let assignments = self.namesakes(class, name.key);
        assignments
            .iter()
            .any(|assignment| match facts.expr(assignment.value) {
                // As in `self.items = items or []`.
                Expr::Either(options) => {
                    facts.list(options).iter().any(|&value| is_parameter(value))
                }
                _ => is_parameter(assignment.value),
            })
    }

    fn written_constructor(&mut self, instance: Ty<'s>) -> Option<DefRef> {
        let constructor = self.constructor(self.file, instance).last()?.definition()?;
        let is_written = !self.is_in_stub(constructor) && self.kind(constructor) != Kind::Signature;
        is_written.then_some(constructor)
    }

    /// The fields that a generated constructor takes the first arguments of `call` for.
    pub(super) fn positional_fields(&mut self, call: ExprId, callee: Hits<'s>) -> Fields<'s> {
        let facts = self.facts(self.file);
        let mut fields = self.list();
        let Some((_, args)) = self.call_parts(self.file, call) else {
            return fields;
        };
        let is_positional =
            |arg: &&ExprId| !matches!(facts.expr(**arg), Expr::Keyword { .. } | Expr::Spread(_));
        let count = args.list.iter().take_while(is_positional).count();
        if count == 0 {
            return fields;
        }

        for instance in self.instances_made_by(callee) {
            let (Ty::Instance(class, _) | Ty::SelfOf(class)) = instance else {
                continue;
            };
            let in_order = self.constructor_fields(class);
            if !in_order.is_empty() && self.written_constructor(instance).is_none() {
                fields.extend(in_order.iter().take(count));
            }
        }
        fields
    }

    /// The positional fields of a class, after those of its bases. One that is declared again keeps
    /// its place. None if a base in a dependency may have some.
    fn constructor_fields(&mut self, class: DefRef) -> Fields<'s> {
        let mut classes = self.list();
        classes.push(class);
        for &ancestor in self.ancestors(class) {
            match ancestor {
                Ty::Instance(base, _) => classes.push(base),
                Ty::Library(library) if library.is_standard => {}
                _ => return self.list(),
            }
        }

        let mut fields = self.list();
        let mut names = self.list();
        for &holder in classes.iter().rev() {
            let facts = self.facts(holder.file);
            let bindings = facts.def(holder.def).bindings.of(facts.bindings);
            let mut own = self.list();
            own.extend(bindings.iter().filter_map(|binding| binding.field.get()));
            own.retain(|&field| facts.def(field).flags.contains(DefFlags::POSITIONAL));
            own.sort_unstable();
            own.dedup();
            for field in own {
                if !self.spend_step() {
                    return self.list();
                }
                let name = facts.name(facts.def(field).name);
                if let Some(place) = names.iter().position(|&known| known == name) {
                    fields[place] = holder.with(field);
                } else {
                    names.push(name);
                    fields.push(holder.with(field));
                }
            }
        }
        fields.retain(|&field| !self.is_in_stub(field));
        fields
    }

    /// The field `name` of the type that is expected of an object literal.
    fn given_by_key(&mut self, object: DefId, name: Name<'s>) -> Fields<'s> {
        let context = self.facts(self.file).def(object).context;
        let expected = self
            .expected_by_library(context)
            .or_else(|| self.eval_memoized(self.file, context));

        let mut fields = self.list();
        for &option in expected.options() {
            let hits = self.member(self.file, option, name, Space::VALUE);
            let found = self.fields_among(hits);
            let is_only_option = expected.options().len() == 1;
            if !found.is_empty() && (is_only_option || self.has_keys_of(option, object)) {
                fields.extend(found);
            }
        }
        fields
    }

    /// If `context` is the first argument of code that a class inherits from a library, the type
    /// whose fields that argument sets.
    fn expected_by_library(&mut self, context: ExprId) -> Ty<'s> {
        let facts = self.facts(self.file);
        let Expr::ExpectedArgument { call, index: 0 } = facts.expr(context) else {
            return Ty::Unknown;
        };
        let Expr::Call { callee, .. } = facts.expr(call) else {
            return Ty::Unknown;
        };
        let hits = self.hits_of_callee(call);

        // Only a tag calls a class without `new`.
        if let Some(&component) = self.instances_made_by(hits).first() {
            return self.type_of_member(component, self.semantics.props_member());
        }
        let Expr::Member { base, name, .. } = facts.expr(without_type_arguments(facts, callee))
        else {
            return Ty::Unknown;
        };
        if !is_library_guess(hits) || !self.semantics.sets_fields_from_literal(facts.name(name)) {
            return Ty::Unknown;
        }
        match self.eval(self.file, base) {
            Ty::Meta(&instance) => instance,
            instance => instance,
        }
    }

    fn type_of_member(&mut self, ty: Ty<'s>, name: Option<Name<'s>>) -> Ty<'s> {
        let Some(name) = name else {
            return Ty::Unknown;
        };
        let hits = self.member(self.file, ty, name, Space::VALUE);
        self.type_of(hits)
    }

    /// Whether `ty` has a member for each key of the literal, which tells the options of a union
    /// apart.
    fn has_keys_of(&mut self, ty: Ty<'s>, object: DefId) -> bool {
        let facts = self.facts(self.file);
        let keys = facts.def(object).bindings.of(facts.bindings);
        keys.iter().filter(|key| key.key != Key::GLOB).all(|key| {
            let hits = self.member(self.file, ty, facts.name(key.name), Space::VALUE);
            !hits.is_empty()
        })
    }
}
