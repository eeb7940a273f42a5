//! The memory commands, and what they share.

pub mod forget;
pub mod manage;
pub mod recall;
pub mod remember;
pub mod sync;
mod team;

use foreword_app::NotFound;
use foreword_app::memory::Memory;
use foreword_app::open::{Opened, Target};
use foreword_app::output;
use foreword_memory::{Entry, Error, Kind, Writer, one_line};

const LINE_BYTES: usize = 160;

fn parse_kind(text: &str) -> Result<Kind, &'static str> {
    text.parse()
        .ok()
        .filter(|kind: &Kind| !kind.is_marker())
        .ok_or("the kinds are note, passage, prompt, answer, tool, fix and term")
}

/// What was written is safe in its journal and can be recalled, so this is only worth a warning.
fn promote(writer: &mut Writer) {
    if let Err(error) = writer.promote() {
        output::warning(format_args!("{:#}", anyhow::anyhow!(error)));
    }
}

/// The up-to-date snapshot, if the project has one. Memory does not need it.
fn code(memory: &Memory) -> Option<Opened> {
    let opened = memory
        .tree
        .was_indexed()
        .then(|| Target::default().open())?;
    opened
        .inspect_err(|error| output::warning(format_args!("{error:#}")))
        .ok()
}

fn not_found(error: Error) -> anyhow::Error {
    match error {
        Error::NoSuchId(_) => NotFound(error.to_string()).into(),
        other => other.into(),
    }
}

/// `k3j2…  2026-03-14 note, pinned, on Cart.add #tag`.
fn heading(entry: &Entry) -> String {
    let pinned = if entry.pinned { ", pinned" } else { "" };
    let mut heading = format!(
        "{} {}{pinned}{}",
        entry.time.day(),
        entry.kind,
        entry.origin()
    );
    heading.extend(entry.tags.iter().flat_map(|tag| [" #", tag]));
    format!(
        "{}  {}",
        foreword_base::text::printable(&entry.id),
        one_line(&heading, LINE_BYTES)
    )
}
