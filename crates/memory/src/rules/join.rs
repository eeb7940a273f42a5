//! Draws the conclusions from all that sessions have observed of one subject.

use super::observe::{Observation, Subject, Topic};
use super::rule::{Evidence, Rule, RuleKind, Trigger};
use crate::ids;
use crate::run::{Ecosystem, Purpose, is_plain};
use crate::speech::words_of;
use crate::time::Time;
use foreword_base::text::{counted, shown_path};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// A command's habit is a rule once this many sessions show it.
const MIN_SESSIONS: usize = 2;
/// The evidence for a command is its latest run in each of this many sessions.
const MAX_SESSIONS_CITED: usize = 10;
const MAX_ARGUMENTS: usize = 8;
const FOLDER_BYTES: usize = 80;

#[derive(Default)]
pub struct Joined {
    pub rule: Option<Rule>,
    pub withdrawals: Vec<Withdrawal>,
}

/// A fix that a later session has seen fail.
pub struct Withdrawal {
    pub journal: String,
    pub fix: String,
    pub time: Time,
}

pub fn join(subject: &Subject, observations: &[Observation]) -> Joined {
    let rule = match &subject.topic {
        Topic::Command(form) => {
            warning(subject, form, observations).or_else(|| habit(subject, form, observations))
        }
        Topic::Correction(_) => correction(subject, observations),
        Topic::Error(_) => None,
    };
    Joined {
        rule,
        withdrawals: withdrawals(observations),
    }
}

/// The rules that hold together, by kind, and then the best proven or the newest first. A warning goes once the command
/// that it recommends keeps failing too, and a correction once a later one contradicts it.
pub fn reconciled(mut rules: Vec<Rule>) -> Vec<Rule> {
    rules.sort_by_cached_key(|rule| {
        let weight = if rule.kind == RuleKind::Correction {
            0
        } else {
            rule.evidence.len()
        };
        (rule.kind, Reverse((weight, rule.time())), rule.id.clone())
    });

    let mut warned = BTreeSet::new();
    for rule in rules.iter().filter(|rule| rule.kind == RuleKind::Warning) {
        warned.extend(
            rule.triggers
                .iter()
                .map(|form| (rule.project.clone(), form.clone())),
        );
    }
    // The programs that the corrections so far, which are the later ones, have asked for.
    let mut asked_for = BTreeSet::new();
    rules.retain(|rule| {
        let in_project = |trigger: &Trigger| (rule.project.clone(), trigger.clone());
        if rule.kind != RuleKind::Correction {
            let recommended = rule.recommended.clone().map(Trigger::Form);
            return !recommended.is_some_and(|form| warned.contains(&in_project(&form)));
        }
        let holds = rule
            .triggers
            .iter()
            .all(|trigger| !asked_for.contains(&in_project(trigger)));
        let named = words_of(&rule.text).into_iter().map(Trigger::Program);
        let wanted = named.filter(|program| !rule.triggers.contains(program));
        if holds {
            asked_for.extend(wanted.map(|program| in_project(&program)));
        }
        holds
    });
    rules
}

/// For a command that has broken in several sessions since it last passed, where another worked.
fn warning(subject: &Subject, form: &str, observations: &[Observation]) -> Option<Rule> {
    let last_pass = passes(observations).map(|pass| pass.evidence.time).max();
    let mut failures = Vec::new();
    let mut replacements = BTreeMap::<&str, Vec<&Evidence>>::new();
    for observation in observations {
        if let Observation::Broke {
            evidence, instead, ..
        } = observation
            && Some(evidence.time) > last_pass
        {
            failures.push(evidence);
            if let Some((other, passed)) = instead {
                replacements.entry(other).or_default().push(passed);
            }
        }
    }
    let failures = latest_of_each_session(failures);
    let (other, passes) = most_used(replacements)?;
    if failures.len() < MIN_SESSIONS {
        return None;
    }

    let sessions = counted(failures.len(), "session");
    let history = match last_pass {
        None if failures.len() == 2 => "has failed here in both sessions that ran it".to_owned(),
        None => format!("has failed here in all {sessions} that ran it"),
        Some(_) => format!("has failed here in the last {sessions} that ran it"),
    };
    let mut evidence = cited(failures);
    evidence.extend(passes.first().map(|&passed| passed.clone()));
    evidence.sort_by_key(|evidence| Reverse(evidence.time));
    Some(Rule {
        text: format!("`{form}` {history}. `{other}` worked in its place."),
        evidence,
        triggers: vec![Trigger::Form(form.to_owned())],
        recommended: Some(other.to_owned()),
        ..blank(subject, RuleKind::Warning)
    })
}

/// For a check that has passed in several sessions, in the folder where it did so most.
fn habit(subject: &Subject, form: &str, observations: &[Observation]) -> Option<Rule> {
    let purpose = passes(observations).find_map(|pass| pass.purpose)?;
    let mut by_folder = BTreeMap::<&str, Vec<&Evidence>>::new();
    for pass in passes(observations) {
        by_folder
            .entry(pass.folder)
            .or_default()
            .push(pass.evidence);
    }
    let (folder, passes) = most_used(by_folder)?;
    let last_pass = passes.first()?.time;
    let later_failures = set_up_failures(observations).filter(|failure| failure.time > last_pass);
    let has_stopped = latest_of_each_session(later_failures.collect()).len() >= MIN_SESSIONS;
    if passes.len() < MIN_SESSIONS || has_stopped {
        return None;
    }

    let job = match purpose {
        Purpose::Test => "Tests are run",
        Purpose::Lint => "The code is checked",
        Purpose::Build => "The build is run",
    };
    let place = match folder {
        "" => String::new(),
        _ => format!(" in {}/", shown_path(folder, FOLDER_BYTES)),
    };
    let sessions = counted(passes.len(), "session");
    let command = usual_command(form, &passes, observations);
    let mut triggers = vec![Trigger::Check(purpose)];
    if purpose != Purpose::Build {
        triggers.push(Trigger::Edit(Ecosystem::of_form(form)));
    }
    Some(Rule {
        text: format!("{job} with `{command}`{place}, which passed in {sessions}."),
        evidence: cited(passes),
        triggers,
        recommended: Some(form.to_owned()),
        ..blank(subject, RuleKind::Command)
    })
}

/// The form with the arguments that all of the latest `runs` had, since `--check` or `--noEmit`
/// changes what a command does. `…` stands for those that differed.
fn usual_command(form: &str, runs: &[&Evidence], observations: &[Observation]) -> String {
    let arguments_of = |run: &&Evidence| {
        Some(
            passes(observations)
                .find(|pass| pass.evidence.id == run.id)?
                .arguments,
        )
    };
    let lists: Vec<_> = runs
        .iter()
        .take(MAX_SESSIONS_CITED)
        .filter_map(arguments_of)
        .collect();
    let is_shared = |word: &&String| is_plain(word) && lists.iter().all(|list| list.contains(word));
    let latest = lists.first().copied().unwrap_or_default();
    let mut words = vec![form];
    words.extend(
        latest
            .iter()
            .filter(is_shared)
            .take(MAX_ARGUMENTS)
            .map(String::as_str),
    );
    if lists.iter().any(|list| list.len() >= words.len()) {
        words.push("…");
    }
    words.join(" ")
}

/// One that is meant to last, or that was repeated, is told from the start. Any other comes only with
/// its program, or with a prompt that shares its words.
fn correction(subject: &Subject, observations: &[Observation]) -> Option<Rule> {
    let mut rule = blank(subject, RuleKind::Correction);
    let mut triggers = BTreeSet::new();
    for observation in observations {
        let Observation::Said {
            evidence,
            words,
            is_lasting,
            programs,
        } = observation
        else {
            continue;
        };
        if rule
            .evidence
            .iter()
            .all(|known| known.time <= evidence.time)
        {
            rule.text.clone_from(words);
        }
        rule.evidence.push(evidence.clone());
        triggers.extend(programs.iter().cloned().map(Trigger::Program));
        if *is_lasting {
            triggers.insert(Trigger::Start);
        }
    }
    if latest_of_each_session(rule.evidence.iter().collect()).len() >= MIN_SESSIONS {
        triggers.insert(Trigger::Start);
    }
    rule.evidence.sort_by_key(|evidence| Reverse(evidence.time));
    rule.triggers = triggers.into_iter().collect();
    (!rule.evidence.is_empty()).then_some(rule)
}

/// A fix goes if all of its remedies were tried again in vain, or if the command that it recommends
/// has since lacked set-up and not passed again.
fn withdrawals(observations: &[Observation]) -> Vec<Withdrawal> {
    let last_pass = passes(observations).map(|pass| pass.evidence.time).max();
    let broken_since = set_up_failures(observations)
        .map(|failure| failure.time)
        .filter(|&time| Some(time) > last_pass)
        .min();

    let mut withdrawals = Vec::new();
    for observation in observations {
        let Observation::Fixed {
            journal,
            id,
            time,
            remedies,
        } = observation
        else {
            continue;
        };
        let refutations = observations.iter().filter_map(|other| match other {
            Observation::Refuted {
                time,
                remedies: tried,
            } if remedies.iter().all(|remedy| tried.contains(remedy)) => Some(*time),
            _ => None,
        });
        if let Some(failed) = refutations
            .chain(broken_since)
            .filter(|failed| failed > time)
            .min()
        {
            withdrawals.push(Withdrawal {
                journal: journal.clone(),
                fix: id.clone(),
                time: failed,
            });
        }
    }
    withdrawals
}

struct Pass<'a> {
    evidence: &'a Evidence,
    purpose: Option<Purpose>,
    folder: &'a str,
    arguments: &'a [String],
}

fn passes(observations: &[Observation]) -> impl Iterator<Item = Pass<'_>> {
    observations
        .iter()
        .filter_map(|observation| match observation {
            Observation::Passed {
                evidence,
                purpose,
                folder,
                arguments,
            } => Some(Pass {
                evidence,
                purpose: *purpose,
                folder,
                arguments,
            }),
            _ => None,
        })
}

fn set_up_failures(observations: &[Observation]) -> impl Iterator<Item = &Evidence> {
    observations
        .iter()
        .filter_map(|observation| match observation {
            Observation::Broke {
                evidence,
                lacks_set_up: true,
                ..
            } => Some(evidence),
            _ => None,
        })
}

/// The name with runs in the most sessions, and of equals the latest, with those runs.
fn most_used<'a>(
    runs: BTreeMap<&'a str, Vec<&'a Evidence>>,
) -> Option<(&'a str, Vec<&'a Evidence>)> {
    runs.into_iter()
        .map(|(name, runs)| (name, latest_of_each_session(runs)))
        .max_by_key(|(_, runs)| (runs.len(), runs.first().map(|latest| latest.time)))
}

/// Newest first.
fn latest_of_each_session(mut evidence: Vec<&Evidence>) -> Vec<&Evidence> {
    evidence.sort_by_key(|evidence| Reverse(evidence.time));
    let mut sessions = BTreeSet::new();
    evidence.retain(|evidence| sessions.insert(&evidence.session));
    evidence
}

fn cited(evidence: Vec<&Evidence>) -> Vec<Evidence> {
    evidence
        .into_iter()
        .take(MAX_SESSIONS_CITED)
        .cloned()
        .collect()
}

/// It stays the same as the evidence grows.
pub fn rule_id(subject: &Subject, kind: RuleKind) -> String {
    let name = match &subject.topic {
        Topic::Command(name) | Topic::Correction(name) => name.as_str(),
        Topic::Error(_) => "",
    };
    ids::entry_id_for(&format!("rule {kind} {} {name}", subject.project))
}

fn blank(subject: &Subject, kind: RuleKind) -> Rule {
    Rule {
        id: rule_id(subject, kind),
        kind,
        text: String::new(),
        evidence: Vec::new(),
        triggers: Vec::new(),
        project: subject.project.clone(),
        recommended: None,
    }
}
