//! Calls that no longer fit their function: by their arguments, or by a missing `await`.

use super::arguments::{Misfit, Signature, misfit_of_all};
use super::finding::{Certainty, certain_if, shown, with_parameters};
use super::reviewer::{Kept, Place, Reviewer, overloads, rules_of};
use super::rules::Arity;
use super::written::Usage;
use crate::diff::Pair;
use crate::snapshot::Symbol;
use crate::symbols::{Identity, is_constructor, with_members};
use crate::{DefFlags, EdgeKind};

/// A function whose signature has changed, with the overloads of each version.
struct Reshaped<'a> {
    function: Pair<Symbol<'a>>,
    /// None if the old facts cannot be had.
    before: Option<Vec<Signature>>,
    now: Vec<Signature>,
}

/// A call in some symbol that does not fit its target.
struct BadCall<'a> {
    line: u32,
    target: Symbol<'a>,
    misfit: Misfit,
}

impl<'a> Reviewer<'_, 'a> {
    /// Judges the calls that led to a function before its signature changed.
    pub fn check_changed_signatures(&mut self) {
        for &function in &self.changes.symbols.signatures {
            let Pair { old, new } = function;
            if !old.kind().shows_params() || !new.kind().shows_params() || old.name() != new.name()
            {
                continue;
            }
            let Some(now) = self.signatures(new) else {
                continue;
            };
            let reshaped = Reshaped {
                function,
                before: self.signatures(old),
                now,
            };
            // An overload that is still being typed is missing from its file.
            let may_lack_overload = self.changes.is_obscured(new.file().path())
                && overloads(new).count() < overloads(old).count();
            if reshaped.has_other_decorators() || may_lack_overload {
                continue;
            }

            let edges = overloads(old).flat_map(Symbol::incoming);
            for edge in edges.filter(|edge| edge.kind == EdgeKind::Calls) {
                for call in self.kept(edge) {
                    if may_lead_to(&call, new) {
                        self.check_arguments(&call, &reshaped);
                        self.check_awaiting(&call, &reshaped);
                    }
                }
            }
            self.note_unresolved_calls(&reshaped);
        }
    }

    fn check_arguments(&mut self, call: &Kept<'a>, reshaped: &Reshaped<'a>) {
        let function = reshaped.function.new;
        let rules = rules_of(function);
        let Some((written, arguments)) = call
            .now
            .as_ref()
            .and_then(|now| Some((now, now.arguments.as_ref()?)))
        else {
            return;
        };

        // Only a call that fitted before shows that its arguments are read rightly.
        let mut receivers = written.receivers(rules).to_vec();
        let old_arguments = call.before.as_ref().and_then(|old| old.arguments.as_ref());
        if let Some((before, old_arguments)) = reshaped.before.as_ref().zip(old_arguments) {
            receivers.retain(|&one| misfit_of_all(before, old_arguments, &[one]).is_none());
        }
        // A function that had no receiver fitted either way, and may have one now.
        let owner = function.parent().map_or("", Symbol::name);
        if receivers.len() > 1 && written.spelling.rsplit('.').nth(1) == Some(owner) {
            receivers.truncate(1);
        }
        let Some(misfit) = misfit_of_all(&reshaped.now, arguments, &receivers) else {
            return;
        };

        let arities = [rules.arity, rules_of(call.user).arity];
        let may_spread = rules.spreads_results && written.passes_one_call;
        let certainty = if arities.contains(&Arity::NotJudged) || may_spread {
            Certainty::Possible
        } else if arities.contains(&Arity::Tolerated) {
            // A last argument is often left out on purpose.
            let is_spoilt = matches!(misfit, Misfit::TooMany { .. })
                || reshaped.has_shifted(arguments.positional);
            certain_if(is_spoilt)
        } else {
            Certainty::Broken
        };
        self.report(
            call.place(),
            function,
            describe(function, &misfit),
            certainty,
        );
    }

    fn check_awaiting(&mut self, call: &Kept<'a>, reshaped: &Reshaped<'a>) {
        let Pair { old, new } = reshaped.function;
        let is_decorated = reshaped.now.iter().any(|now| !now.decorators.is_empty());
        if is_async(old) == is_async(new) || new.flags().contains(DefFlags::GENERATOR) {
            return;
        }
        let Some((written, facts)) = call.now.as_ref().zip(self.facts_of(call.user.file())) else {
            return;
        };
        let usage = written.usage(&facts.view());
        let is_lazy = rules_of(new).has_lazy_futures;
        let name = shown(new);

        if !is_async(new) {
            // It may still return something to await.
            if usage == Usage::Awaited && is_lazy {
                let reason = format!("{name} is awaited, and is no longer async");
                let certainty = certain_if(!call.is_in_edited_symbol && !is_decorated);
                self.report(call.place(), new, reason, certainty);
            }
            return;
        }

        let had_result = reshaped.before.iter().flatten().any(|old| old.has_result);
        let is_broken = match usage {
            Usage::Awaited => return,
            // Whoever edited the caller may have meant that, and a promise may be returned as it is.
            Usage::PassedOn if call.is_in_edited_symbol || !is_lazy => return,
            Usage::PassedOn | Usage::Taken => true,
            Usage::Stored => !call.is_in_edited_symbol,
            // A promise runs by itself, so only its result can be missed.
            Usage::Unknown => !call.is_in_edited_symbol && (is_lazy || had_result),
        };
        let reason = format!("{name} is async now, and this call is not awaited");
        self.report(
            call.place(),
            new,
            reason,
            certain_if(is_broken && !is_decorated),
        );
    }

    /// Notes the calls with the function's name and no known target, if they would not fit it.
    fn note_unresolved_calls(&mut self, reshaped: &Reshaped<'a>) {
        let Pair { old, new } = reshaped.function;
        if is_constructor(new) {
            return;
        }
        let is_sure = rules_of(new).arity == Arity::Refused
            && reshaped.before.is_some()
            && self.is_told_by_name(old);
        for (place, written) in self.unresolved_calls_like(new) {
            let Some(arguments) = &written.arguments else {
                continue;
            };
            let receivers = written.receivers(rules_of(new));
            let fits = |all: &[Signature]| misfit_of_all(all, arguments, receivers).is_none();
            if !reshaped.before.as_deref().is_none_or(fits) {
                continue;
            }
            match misfit_of_all(&reshaped.now, arguments, receivers) {
                Some(misfit) if is_sure && !written.is_bare => {
                    self.report(place, new, describe(new, &misfit), Certainty::Broken);
                }
                None if is_async(old) || !is_async(new) => {}
                _ => {
                    let reason = format!("an unresolved call may mean {}", with_parameters(new));
                    self.report(place, new, reason, Certainty::Possible);
                }
            }
        }
    }

    /// Judges the calls in the code that was added or edited. Tests make wrong calls on purpose.
    pub fn check_new_calls(&mut self) {
        let symbols = &self.changes.symbols;
        let reshaped = symbols.signatures.iter().map(|pair| &pair.new);
        for &changed in symbols.added.iter().chain(&symbols.edited).chain(reshaped) {
            if !changed.kind().is_function()
                || changed.is_test()
                || !rules_of(changed).judges_new_calls
            {
                continue;
            }
            for user in with_members(&[changed]) {
                self.check_calls_in(user);
            }
        }
    }

    fn check_calls_in(&mut self, user: Symbol<'a>) {
        let bad_calls = self.bad_calls_in(user);
        if bad_calls.is_empty() {
            return;
        }
        let old_file = self.changes.old.file_at(user.file().path());
        let mut old_symbols = old_file.into_iter().flat_map(|file| file.symbols());
        let before = match old_symbols.find(|old| old.qualified_name() == user.qualified_name()) {
            Some(old) => self.bad_calls_in(old),
            None => Vec::new(),
        };

        for call in bad_calls {
            let is_same = |old: &BadCall| {
                old.target.name() == call.target.name() && old.misfit == call.misfit
            };
            if !before.iter().any(is_same) {
                let place = Place {
                    symbol: user,
                    line: call.line,
                };
                let reason = describe(call.target, &call.misfit);
                self.report(place, call.target, reason, Certainty::Broken);
            }
        }
    }

    /// The calls that fit none of the functions which they may lead to.
    fn bad_calls_in(&mut self, user: Symbol<'a>) -> Vec<BadCall<'a>> {
        let mut bad_calls = Vec::new();
        for edge in user.outgoing_of(EdgeKind::Calls) {
            let target = edge.target;
            let mut on_line = user.outgoing_at(edge.line);
            let has_alternative = on_line
                .any(|other| other.target.name() == target.name() && other.target.id != target.id);
            let is_decorator = edge.line < user.name_line();
            if !target.kind().shows_params()
                || edge.is_in_macro_body
                || has_alternative
                || is_decorator
            {
                continue;
            }
            let Some(signatures) = self.signatures(target) else {
                continue;
            };
            if signatures.iter().any(|one| !one.decorators.is_empty()) {
                continue;
            }

            let rules = rules_of(target);
            let calls = self.references_behind(edge);
            let misfits: Option<Vec<_>> = calls
                .iter()
                .map(|call| {
                    misfit_of_all(&signatures, call.arguments.as_ref()?, call.receivers(rules))
                })
                .collect();
            if let Some(misfit) = misfits.and_then(|all| all.into_iter().next()) {
                bad_calls.push(BadCall {
                    line: edge.line,
                    target,
                    misfit,
                });
            }
        }
        bad_calls
    }
}

impl Reshaped<'_> {
    /// A decorator that came or went may make up for the change.
    fn has_other_decorators(&self) -> bool {
        let old = self.before.as_ref().and_then(|before| before.last());
        old.zip(self.now.last())
            .is_some_and(|(old, new)| old.decorators != new.decorators)
    }

    fn has_shifted(&self, given: usize) -> bool {
        let old = self.before.as_ref().and_then(|before| before.last());
        old.zip(self.now.last())
            .is_some_and(|(old, new)| new.has_shifted(old, given))
    }
}

/// False if the call now leads to another function of the name, such as an inherited overload. One
/// that leads nowhere may have lost its edge by not fitting.
fn may_lead_to(call: &Kept, function: Symbol) -> bool {
    let edges = call.user.outgoing_at(call.line);
    let mut namesakes = edges
        .filter(|edge| edge.kind == EdgeKind::Calls && edge.target.name() == function.name())
        .peekable();
    if namesakes.peek().is_none() {
        return call.is_same_reference();
    }
    let identity = Identity::of(function);
    namesakes.any(|edge| Identity::of(edge.target) == identity)
}

fn is_async(function: Symbol) -> bool {
    function.flags().contains(DefFlags::ASYNC) && rules_of(function).wraps_async_results
}

fn describe(function: Symbol, misfit: &Misfit) -> String {
    format!("the call of {} {misfit}", with_parameters(function))
}
