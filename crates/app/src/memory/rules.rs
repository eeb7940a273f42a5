//! Lists the rules that have been learnt, and pins one.

use super::open::Memory;
use super::write::promote_or_warn;
use crate::NotFound;
use crate::notices::Notices;
use anyhow::Result;
use foreword_base::text::{counted, printable};
use foreword_memory::{Entry, Evidence, Filter, Freshness, Kind, Rule, RuleKind, one_line};
use serde::Serialize;
use std::fmt;

const EVIDENCE_SHOWN: usize = 2;
const EVIDENCE_BYTES: usize = 140;

#[derive(Serialize)]
pub struct Rules {
    rules: Vec<ListedRule>,
    /// The pinned notes whose rule has since been contradicted, or has lost its evidence.
    outdated_pins: Vec<Entry>,
}

#[derive(Serialize)]
struct ListedRule {
    id: String,
    kind: RuleKind,
    text: String,
    /// Whether a standing rule has been made of it.
    pinned: bool,
    evidence: Vec<Evidence>,
}

pub struct PinnedRule {
    note: Entry,
}

/// It promotes first, so that the running sessions count.
pub fn rules(memory: &Memory) -> Result<Rules> {
    let pinned = memory.view(Freshness::All)?.pinned(&Filter::default());
    let listed = learnt(memory)?.into_iter().map(|rule| ListedRule {
        pinned: pinned.iter().any(|note| note.entry.from.contains(&rule.id)),
        id: rule.id,
        kind: rule.kind,
        text: rule.text,
        evidence: rule.evidence,
    });
    let rules: Vec<_> = listed.collect();
    let mut outdated_pins: Vec<_> = pinned.into_iter().map(|hit| hit.entry).collect();
    outdated_pins.retain(|note| {
        !note.from.is_empty() && rules.iter().all(|rule| !note.from.contains(&rule.id))
    });
    Ok(Rules {
        rules,
        outdated_pins,
    })
}

/// Makes a pinned note of a rule. It is told to every session, and outlasts the rule's evidence.
pub fn pin_rule(memory: &Memory, id: &str, notices: &mut dyn Notices) -> Result<PinnedRule> {
    let mut rules = learnt(memory)?.into_iter();
    let rule = rules.find(|rule| rule.id == id).ok_or_else(|| {
        NotFound(format!(
            "no rule has the id {id:?}; `foreword memory rules` lists them"
        ))
    })?;
    let note = Entry {
        pinned: true,
        from: vec![rule.id],
        ..memory.entry(Kind::Note, rule.text)
    };

    let mut writer = memory.store.writer()?;
    let note = writer.remember(note)?;
    promote_or_warn(&mut writer, notices);
    drop(writer);
    memory.ship_or_warn(&[], notices);
    Ok(PinnedRule { note })
}

fn learnt(memory: &Memory) -> Result<Vec<Rule>> {
    let mut rules = Vec::<Rule>::new();
    for store in memory.visible().iter().filter(|store| store.exists()) {
        for rule in store.writer()?.rules()? {
            let is_of_project = rule.project.is_empty() || rule.project == memory.project;
            if is_of_project && rules.iter().all(|known| known.id != rule.id) {
                rules.push(rule);
            }
        }
    }
    Ok(rules)
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for note in &self.outdated_pins {
            writeln!(
                f,
                "{}  pinned, and no longer borne out: {}",
                note.id,
                printable(&note.text)
            )?;
        }
        if self.rules.is_empty() {
            return write!(
                f,
                "No rule has been learnt yet. They come from your corrections, and from commands that recur."
            );
        }
        for rule in &self.rules {
            let pin = if rule.pinned { ", pinned" } else { "" };
            writeln!(
                f,
                "{}  {}{pin}: {}",
                rule.id,
                rule.kind,
                printable(&rule.text)
            )?;
            for evidence in rule.evidence.iter().take(EVIDENCE_SHOWN) {
                let text = one_line(&evidence.text, EVIDENCE_BYTES);
                writeln!(f, "  {} {text}", evidence.time.day())?;
            }
            if rule.evidence.len() > EVIDENCE_SHOWN {
                let rest = counted(rule.evidence.len() - EVIDENCE_SHOWN, "earlier record");
                writeln!(f, "  and {rest}")?;
            }
        }
        write!(
            f,
            "`foreword memory rules --pin ID` keeps one for good, and `foreword forget ID` drops one."
        )
    }
}

impl fmt::Display for PinnedRule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Pinned as the note {}", self.note.id)
    }
}
