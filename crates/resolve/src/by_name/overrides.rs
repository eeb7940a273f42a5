//! Links a method to the methods that it overrides or implements.

use super::lookup::{Lookup, Meaning, Sought, Want};
use super::table::{Entry, Space};
use foreword_graph::facts::{
    BindingFlags, BindingId, DefId, Expr, ExprId, Key, Param, ParamFlags, Space as Names,
};
use foreword_graph::{DefFlags, EdgeKind, Kind, Visibility};

/// A name that more interfaces have is not followed, and a method gets no more edges than this.
const MAX_INTERFACES: usize = 1024;
const MAX_EDGES: usize = 64;

impl<'t> Lookup<'t> {
    /// Each edge with its source, which is the method or the block around it.
    pub fn overrides(&mut self, method: DefId) -> Vec<(DefId, (EdgeKind, Entry))> {
        if !self.language.is_structural {
            return Vec::from_iter(
                self.overridden(method)
                    .map(|it| (method, (EdgeKind::Overrides, it))),
            );
        }
        let facts = self.table.facts(self.file);
        let (def, mut edges) = (facts.def(method), Vec::new());
        let declared = self.table.interface_methods.get(&facts.name(def.name).key);
        let declared = declared
            .filter(|it| it.len() <= MAX_INTERFACES && !def.flags.contains(DefFlags::ABSTRACT));
        let (own, class) = (self.entry(method), self.space(self.file, def.parent));
        for &other in declared.into_iter().flatten() {
            if edges.len() >= MAX_EDGES {
                break;
            }
            self.refuel();
            let interface = Entry {
                def: self.facts(other.file).def(other.def).parent,
                ..other
            };
            if self.matches(own, other)
                && self.implements(class, self.space(other.file, interface.def))
            {
                edges.push((method, (EdgeKind::Overrides, other)));
                // One edge for the type, from where it has the interface's first method.
                let is_first = self.methods_of(interface).next() == Some(other);
                edges.extend(is_first.then_some((def.parent, (EdgeKind::Implements, interface))));
            }
        }
        edges
    }

    fn entry(&self, def: DefId) -> Entry {
        Entry {
            file: self.file,
            def,
            binding: BindingId::NONE,
        }
    }

    /// The one method of a base that has the same name and as many parameters.
    fn overridden(&mut self, method: DefId) -> Option<Entry> {
        let facts = self.table.facts(self.file);
        let def = facts.def(method);
        let (name, class) = (facts.name(def.name), self.space(self.file, def.parent));
        let is_overloaded = self
            .visible(class, name.key)
            .iter()
            .filter(|it| it.file == self.file)
            .nth(1)
            .is_some();
        if def.flags.contains(DefFlags::STATIC)
            || self.language.constructor == Some(name.text)
            || is_overloaded
        {
            return None;
        }
        self.refuel();
        let count = (!self.language.rebinds).then_some(def.params.len as usize);
        let sought = Sought {
            name,
            want: Want::Callee(count),
            on_instance: true,
        };
        let Meaning::Declared(mut entries) = self.in_bases(class, sought)? else {
            return None;
        };
        entries.retain(|&it| !self.language.has_overloads || !self.differ(self.entry(method), it));
        let [only] = entries[..] else { return None };
        (self.kind(only) == Kind::Method).then_some(only)
    }

    /// Whether the type has all methods of the interface, and those are all known.
    fn implements(&mut self, class: Space, interface: Space) -> bool {
        if let Some(&known) = self.implemented.get(&(class, interface)) {
            return known;
        }
        self.implemented.insert((class, interface), false);
        let parts = self
            .table
            .parts
            .get(&interface)
            .map_or(&[][..], Vec::as_slice);
        let wanted: Vec<_> = parts
            .iter()
            .flat_map(|&part| self.methods_of(part))
            .collect();
        let has_own = wanted.into_iter().all(|method| {
            let facts = self.facts(method.file);
            let name = facts.name(facts.def(method.def).name);
            let sought = Sought { name, want: Want::Callee(None), on_instance: true };
            matches!(self.inherited(class, sought), Some(Meaning::Declared(own)) if self.matches(own[0], method))
        });
        let has_all = has_own
            && self
                .bases(interface)
                .iter()
                .all(|base| self.step(|this| Some(this.implements(class, (*base)?))) == Some(true));
        self.implemented.insert((class, interface), has_all);
        has_all
    }

    fn methods_of(&mut self, interface: Entry) -> impl Iterator<Item = Entry> + use<'t> {
        let defs = self
            .facts(interface.file)
            .defs
            .iter()
            .enumerate()
            .skip(interface.def.index() + 1);
        let inside = defs.take_while(move |(_, def)| def.parent >= interface.def);
        let methods =
            inside.filter(move |(_, def)| def.parent == interface.def && def.kind == Kind::Method);
        methods.map(move |(at, _)| Entry {
            def: DefId::at(at),
            ..interface
        })
    }

    /// Whether `own` can stand for an interface's method of its name.
    fn matches(&mut self, own: Entry, declared: Entry) -> bool {
        let Some((one, other)) = self.def(own).zip(self.def(declared)) else {
            return false;
        };
        let results = self
            .spelling(own, one.returned)
            .zip(self.spelling(declared, other.returned));
        let is_near = self.space(own.file, DefId::FILE) == self.space(declared.file, DefId::FILE);
        one.kind == Kind::Method
            && (is_near || other.visibility == Visibility::Public)
            && (one.returned == ExprId::NONE) == (other.returned == ExprId::NONE)
            && results.is_none_or(|(a, b)| a == b)
            && !self.differ(own, declared)
    }

    /// Whether two functions are known to take other parameters.
    pub fn differ(&mut self, one: Entry, other: Entry) -> bool {
        let Some(defs) = self.def(one).zip(self.def(other)) else {
            return false;
        };
        let (ours, theirs) = (
            self.facts(one.file).params(defs.0),
            self.facts(other.file).params(defs.1),
        );
        let mut differs = |(our, their): (&Param, &Param)| {
            let types = self
                .spelling(one, our.ty)
                .zip(self.spelling(other, their.ty));
            let is_rest = |it: &Param| it.flags.contains(ParamFlags::REST);
            types.is_some_and(|(a, b)| a != b)
                || self.language.is_structural && is_rest(our) != is_rest(their)
        };
        ours.len() != theirs.len() || ours.iter().zip(theirs).any(&mut differs)
    }

    /// None for a type parameter, which may stand for any type.
    fn spelling(&mut self, function: Entry, ty: ExprId) -> Option<&'t str> {
        let facts = self.facts(function.file);
        let Expr::Builtin { name } = facts.expr(ty) else {
            return None;
        };
        Some(facts.text(name)).filter(|name| !self.is_generic(function, name))
    }

    fn is_generic(&mut self, function: Entry, ty: &str) -> bool {
        let facts = self.facts(function.file);
        let scopes = std::iter::successors(Some(function.def), |&it| facts.def(it).parent.get());
        let keys = ty
            .split(|it: char| !it.is_alphanumeric() && it != '_')
            .filter(|it| !it.is_empty())
            .map(Key::of);
        let places = keys.flat_map(|key| scopes.clone().map(move |scope| (scope, key)));
        let mut bindings =
            places.flat_map(|(scope, key)| facts.bindings_of(scope, key).of(facts.bindings));
        bindings.any(|it| it.space == Names::TYPE && !it.flags.contains(BindingFlags::ALIAS))
    }
}
