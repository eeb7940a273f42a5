//! What one journal's sessions show that bears on other sessions.

use super::rule::Evidence;
use crate::derive::agent_call::AgentCall;
use crate::derive::fixes::{Findings, shown_command};
use crate::entry::{Entry, Kind};
use crate::failure::{is_for_want_of_set_up, verdict};
use crate::journal;
use crate::run::{Invocation, Outcome, Purpose, rivals_of};
use crate::speech::{Correction, words_of};
use crate::text::one_line;
use crate::time::Time;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The command that works in place of a failed one is sought among this many later calls.
const MAX_CALLS_BETWEEN: usize = 40;
const REASON_BYTES: usize = 240;

/// What observations of different sessions are joined on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Subject {
    /// See [`Entry::project`].
    pub project: String,
    pub topic: Topic,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Topic {
    /// By its [form](Invocation::form).
    Command(String),
    /// By its signature.
    Error(u64),
    /// By its [key](Correction::key).
    Correction(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Observation {
    Passed {
        evidence: Evidence,
        purpose: Option<Purpose>,
        folder: String,
        arguments: Vec<String>,
    },
    /// The command failed before it could check anything.
    Broke {
        evidence: Evidence,
        lacks_set_up: bool,
        /// The form that did the same job later in the session, and its pass.
        instead: Option<(String, Evidence)>,
    },
    Said {
        evidence: Evidence,
        words: String,
        is_lasting: bool,
        /// The programs that it turns away from.
        programs: Vec<String>,
    },
    /// A fix that stands: of the error, or one that recommends the command.
    Fixed {
        journal: String,
        id: String,
        time: Time,
        remedies: Vec<u64>,
    },
    Refuted {
        time: Time,
        remedies: Vec<u64>,
    },
}

pub type Observations = BTreeMap<Subject, Vec<Observation>>;

/// `actions` and `findings` are those of the journal's `entries`.
pub fn observe(
    journal: &str,
    entries: &[Entry],
    actions: &[AgentCall],
    findings: &Findings,
) -> Observations {
    let mut observations = Observations::new();
    // A file may say anything of who typed what, and of what worked.
    if journal::is_import(journal) {
        return observations;
    }
    let mut add = |project: &str, topic, observation| {
        let subject = Subject {
            project: project.to_owned(),
            topic,
        };
        observations.entry(subject).or_default().push(observation);
    };

    for (index, action) in actions.iter().enumerate() {
        if let Some(form) = action.run.as_ref().and_then(Invocation::form)
            && let Some(observation) = of_run(action, &actions[index + 1..])
        {
            add(&action.entry.project, Topic::Command(form), observation);
        }
    }

    let mut last_call: Option<&Entry> = None;
    for entry in entries.iter().filter(|entry| entry.user.is_empty()) {
        last_call.take_if(|call| call.session != entry.session);
        match entry.kind {
            Kind::Tool if entry.call.as_ref().is_some_and(|call| call.changed) => {
                last_call = Some(entry)
            }
            Kind::Answer => _ = last_call.get_or_insert(entry),
            Kind::Prompt => {
                for (key, observation) in of_prompt(entry, last_call.take()) {
                    add(&entry.project, Topic::Correction(key), observation);
                }
            }
            _ => {}
        }
    }

    // An error is the same in every project.
    for fix in findings
        .fixes
        .iter()
        .filter(|fix| fix.entry.superseded.is_none())
    {
        let is_withdrawn =
            |stored: &Entry| stored.id == fix.entry.id && stored.superseded.is_some();
        if entries.iter().any(is_withdrawn) {
            continue;
        }
        let fixed = Observation::Fixed {
            journal: journal.to_owned(),
            id: fix.entry.id.clone(),
            time: fix.entry.time,
            remedies: fix.remedies.clone(),
        };
        if let Some(form) = &fix.recommended {
            add(
                &fix.entry.project,
                Topic::Command(form.clone()),
                fixed.clone(),
            );
        }
        add("", Topic::Error(fix.error), fixed);
    }
    for refutation in &findings.refutations {
        let refuted = Observation::Refuted {
            time: refutation.time,
            remedies: refutation.remedies.clone(),
        };
        add("", Topic::Error(refutation.error), refuted);
    }
    observations
}

/// A run whose tests failed shows neither that the command works nor that it does not.
fn of_run(action: &AgentCall, later: &[AgentCall]) -> Option<Observation> {
    let run = action.run.as_ref()?;
    let lacks_set_up = is_for_want_of_set_up(&action.call.error);
    match action.outcome {
        Outcome::Passed => Some(Observation::Passed {
            evidence: evidence_of_run(action),
            purpose: run.purpose(),
            folder: action.call.folder.clone(),
            arguments: run.arguments().into_iter().map(str::to_owned).collect(),
        }),
        Outcome::Failed if lacks_set_up || verdict(&action.entry.text).is_none() => {
            Some(Observation::Broke {
                evidence: evidence_of_run(action),
                lacks_set_up,
                instead: replacement(action, later),
            })
        }
        Outcome::Failed | Outcome::Unknown => None,
    }
}

/// The next pass of the same job, if that was started in another way.
fn replacement(failed: &AgentCall, later: &[AgentCall]) -> Option<(String, Evidence)> {
    let run = failed.run.as_ref()?;
    let is_same_job = |other: &Invocation| match run.purpose() {
        // Linters and builds differ in what they do, but a project's tests are one thing.
        Some(Purpose::Test) if is_for_want_of_set_up(&failed.call.error) => {
            other.purpose() == run.purpose()
        }
        _ => other.has_operands_of(run),
    };
    let passed = later.iter().take(MAX_CALLS_BETWEEN).find(|action| {
        action.entry.session == failed.entry.session
            && action.outcome == Outcome::Passed
            && action.run.as_ref().is_some_and(is_same_job)
    })?;
    let form = passed.run.as_ref()?.form()?;
    (Some(&form) != run.form().as_ref()).then(|| (form, evidence_of_run(passed)))
}

/// `before` is the agent's last call that changed something, or else its answer.
fn of_prompt(prompt: &Entry, before: Option<&Entry>) -> Vec<(String, Observation)> {
    let rejected = prompt.call.as_ref();
    let call = rejected.or(before.and_then(|entry| entry.call.as_ref()));
    let run = call.and_then(|call| Invocation::of(&call.command));

    let mut corrections = Correction::find(&prompt.text, rejected.is_some(), before.is_some());
    let rejected_form = rejected.and(run.as_ref()).and_then(Invocation::form);
    if corrections.is_empty() && rejected_form.is_some() {
        corrections.extend(Correction::of_reason(&prompt.text));
    }

    let mut observations = Vec::new();
    for correction in corrections {
        let mut words = one_line(correction.words, REASON_BYTES);
        if let Some(form) = &rejected_form {
            words = format!("On rejecting `{form}`: {words}");
        }
        let said = Observation::Said {
            evidence: evidence(prompt, words.clone()),
            words,
            is_lasting: correction.is_lasting,
            programs: unwanted_programs(&correction, run.as_ref(), rejected.is_some()),
        };
        observations.push((correction.key(), said));
    }
    observations
}

/// The programs before which a correction applies. `run` is the command that it answers.
fn unwanted_programs(
    correction: &Correction,
    run: Option<&Invocation>,
    was_rejected: bool,
) -> Vec<String> {
    let unwanted = correction.unwanted();
    let mut wanted = words_of(correction.words);
    wanted.retain(|word| !unwanted.contains(word));

    let has_rivals = |word: &&String| rivals_of(word).next().is_some();
    let mut programs: Vec<_> = unwanted.iter().filter(has_rivals).cloned().collect();
    programs.extend(
        wanted
            .iter()
            .flat_map(|word| rivals_of(word))
            .map(str::to_owned),
    );
    if let Some(run) = run {
        let program = run.program().to_owned();
        // "Use uv" after `pytest` names a program, and "use tabs" does not.
        let names_only_another = unwanted.is_empty() && !programs.is_empty();
        if was_rejected || names_only_another || unwanted.contains(&program) {
            programs.push(program);
        }
    }
    programs.retain(|program| {
        was_rejected && run.is_some_and(|run| run.program() == program) || !wanted.contains(program)
    });
    programs
}

fn evidence_of_run(action: &AgentCall) -> Evidence {
    let ending = if action.outcome == Outcome::Passed {
        "passed"
    } else {
        "failed"
    };
    evidence(
        action.entry,
        format!("{} {ending}", shown_command(action.call)),
    )
}

fn evidence(entry: &Entry, text: String) -> Evidence {
    Evidence {
        id: entry.id.clone(),
        session: entry.session.clone(),
        time: entry.time,
        text,
    }
}
