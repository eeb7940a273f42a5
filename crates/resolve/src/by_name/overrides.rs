//! Links a method to the methods that it overrides or implements.

use super::lookup::Lookup;
use super::meaning::NameQuery;
use super::table::Entry;
use foreword_graph::{DefFlags, Kind};

impl Lookup<'_> {
    /// The one method of a base that has the same name and parameters.
    pub fn overridden(&mut self, method: Entry) -> Option<Entry> {
        let facts = self.table.facts(method.file);
        let def = facts.def(method.def);
        let name = facts.name(def.name);
        let class = self.table.namespace_of(method.file, def.parent);

        let namesakes = self.visible_entries(class, name.key);
        let is_overloaded = namesakes
            .iter()
            .filter(|entry| entry.file == method.file)
            .count()
            > 1;
        let is_constructor = self.language.constructor == Some(name.text);
        if is_overloaded || is_constructor || def.flags.contains(DefFlags::STATIC) {
            return None;
        }

        self.start_reference();
        // In a dynamic language, a method overrides its namesake whatever their parameters.
        let param_count = (!self.language.rebinds).then_some(def.params.len as usize);
        let mut inherited = self
            .inherited(class, NameQuery::method(name, param_count))?
            .into_entries()?;
        inherited.retain(|&base_method| self.reaches(method.file, base_method));
        if self.language.has_overloads {
            inherited.retain(|&base_method| !self.params_differ(method, base_method));
        }
        match inherited[..] {
            [only] if self.kind(only) == Kind::Method => Some(only),
            _ => None,
        }
    }
}
