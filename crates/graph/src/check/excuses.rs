//! Matches violations to the excuses of one rule, and keeps track of which were needed.

use super::error::RulesError;
use super::patterns::PathSet;
use super::rules::{Excuse, Rule};
use foreword_base::paths::is_under;

pub(super) struct Excuses<'a>(Vec<CompiledExcuse<'a>>);

struct CompiledExcuse<'a> {
    excuse: &'a Excuse,
    paths: PathSet,
    is_used: bool,
}

impl<'a> Excuses<'a> {
    /// Those of `all` that name the rule.
    pub fn for_rule(rule: &Rule, all: &'a [Excuse]) -> Result<Self, RulesError> {
        let mut compiled = Vec::new();
        for excuse in all.iter().filter(|excuse| excuse.rule == rule.name) {
            if excuse.reason.trim().is_empty() || excuse.path.is_empty() {
                return Err(RulesError::NoReason(excuse.rule.clone()));
            }
            compiled.push(CompiledExcuse {
                excuse,
                paths: PathSet::new(&excuse.path.0)?,
                is_used: false,
            });
        }
        Ok(Self(compiled))
    }

    /// Whether a violation in the file `path` that concerns `target` is excused. Each excuse that
    /// covers it counts as used.
    pub fn claim(&mut self, path: &str, target: &str) -> bool {
        let mut is_excused = false;
        for compiled in &mut self.0 {
            if compiled.covers(path, target) {
                compiled.is_used = true;
                is_excused = true;
            }
        }
        is_excused
    }

    pub fn unused(&self) -> impl Iterator<Item = &'a Excuse> {
        self.0
            .iter()
            .filter(|compiled| !compiled.is_used)
            .map(|compiled| compiled.excuse)
    }
}

impl CompiledExcuse<'_> {
    fn covers(&self, path: &str, target: &str) -> bool {
        let covers_target = match &self.excuse.target {
            Some(excused) => is_under(target, excused.trim_end_matches('/')),
            None => true,
        };
        covers_target && self.paths.contains(path)
    }
}
