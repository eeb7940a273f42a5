//! Hands the agent a file's line map before it reads the file.

use super::autoindex;
use crate::home::Home;
use crate::outline::{MappedFile, Presence, budget, with_outline};
use crate::settings::Settings;
use anyhow::{Context, Result};
use foreword_agent::{Page, Reader, Reply, Served, ServedMaps, StatusFile};
use foreword_base::is_sensitive;
use foreword_grammars::{Language, content_hash};
use foreword_graph::map::{BUDGETS, View};
use foreword_graph::snapshot::Snapshot;
use foreword_index::{Unusable, WorkTree};
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

/// A document with fewer lines is read whole, so that its headings tell nothing new.
const LONG_DOCUMENT: usize = 200;
/// Ends a reader's first map.
const HINT: &str = "\nmore: `foreword show SYMBOL`, `foreword callers SYMBOL`";
const GUARDED: &str = "foreword: this file is long. Read only the lines that you need, or repeat the call to read all of it.";

pub struct Read<'a> {
    pub path: &'a Path,
    pub lines: Option<RangeInclusive<u32>>,
    /// Whether all of the file would reach the agent, and nothing else is asked for.
    pub is_whole: bool,
}

/// Tells `reader` what it does not yet know about the file.
pub fn map(home: &Home, reader: Option<Reader>, read: Read, reply: &mut Reply) -> Result<()> {
    // One command may read several files. A map with no room stays new to the reader.
    let room = reply.room().saturating_sub(HINT.len());
    let Some((tree, name)) = locate(read.path).filter(|_| room >= *BUDGETS.start()) else {
        return Ok(());
    };
    let real = tree.root().join(&name);
    let Some(language) = Language::of_mapped(&name) else {
        return Ok(());
    };
    let settings = Settings::of(home, &tree)?;
    if !settings.file_context || settings.filter()?.excludes(&name) {
        return Ok(());
    }
    let mapped = match tree.snapshot(&home.state) {
        Ok(mapped) => Some(mapped),
        Err(_) if settings.autoindexes() => None,
        Err(Unusable::Missing) => return Ok(()),
        Err(error) => {
            return Err(error)
                .context(format!("run `foreword index` in {}", tree.root().display()));
        }
    };
    let snapshot = mapped
        .as_ref()
        .map(|it| Snapshot::read(it.bytes()))
        .transpose()?;
    let indexed = snapshot.as_ref().and_then(|it| it.file_at(&name));
    if indexed.is_none() && tree.ignores(&name) {
        return Ok(());
    }
    let Some(bytes) = tree.read(&name)? else {
        return Ok(());
    };
    let is_longer_than = |lines: usize| bytes.split(|&it| it == b'\n').nth(lines).is_some();
    if language == Language::Markdown && !is_longer_than(LONG_DOCUMENT) {
        return Ok(());
    }
    let content = content_hash(&bytes);
    if snapshot.is_none()
        || Language::of(&name).is_some() && indexed.is_none_or(|it| it.hash() != content)
    {
        autoindex::catch_up(home, &tree, &settings, reply);
    }

    let ledger = ledger(home, &settings);
    let page = reader
        .map(|reader| ledger.page(reader, &real))
        .transpose()
        .context(LEDGER)?;
    if page.as_ref().is_some_and(|page| page.knows(content)) {
        return Ok(());
    }
    let is_new = page.as_ref().is_none_or(Page::is_blank);
    let hints = is_new && reader.is_some_and(|reader| !ledger.has_told(reader, HINT));
    let presence = Presence::new(&tree);
    let text = with_outline(
        &name,
        language,
        &bytes,
        indexed,
        Some(&presence),
        |outline| {
            let file = MappedFile {
                name: &name,
                content,
                outline,
                snapshot: snapshot.as_ref(),
            };
            let notes = if is_new {
                file.notes(home, &tree, &settings, reader)
            } else {
                Vec::new()
            };
            let budget = budget(&settings, outline).min(room);
            // A small map has nothing to spare for the hint.
            let budget = if hints && budget > 16 * HINT.len() {
                budget - HINT.len()
            } else {
                budget
            };
            let view = View {
                lines: read.lines,
                budget: Some(budget),
                notes,
            };
            match page {
                Some(page) => page.serve(outline, content, &view).context(LEDGER),
                None => Ok((!outline.is_empty()).then(|| outline.render(&view))),
            }
        },
    );
    ledger.prune();
    if presence.missed_any() {
        autoindex::catch_up(home, &tree, &settings, reply);
    }
    // A file that is not parsed has no map, and `status` gives the reason.
    let Some(mut text) = text.unwrap_or(Ok(None))? else {
        return Ok(());
    };
    if let Some(reader) = reader {
        if hints && ledger.claim(reader, HINT) {
            text += HINT;
        }
        let is_guarded = settings.read_guard
            && read.is_whole
            && is_new
            && is_longer_than(settings.read_guard_lines);
        if is_guarded && ledger.claim(reader, &format!("guard {}", real.display())) {
            reply.denies = true;
            reply.context.push(GUARDED.to_owned());
        }
        let served = Served {
            maps: 1,
            map_bytes: text.len() as u64,
            ..Served::default()
        };
        let _ = StatusFile::of(&home.state, tree.root()).count(None, served);
    }
    reply.context.push(text);
    Ok(())
}

/// The work tree of a file that may be spoken of, and its name there. That is the indexed tree
/// around it, or else its git repository.
pub fn locate(path: &Path) -> Option<(WorkTree, String)> {
    let in_repository = || {
        let tree = WorkTree::at(path)
            .ok()
            .filter(|tree| tree.git_common_dir().is_some())?;
        tree.relative(path)
            .filter(|name| !name.starts_with(".git/"))
            .map(|name| (tree, name))
    };
    let (tree, name) = WorkTree::of_file(path).or_else(in_repository)?;
    let real = tree.root().join(&name);
    (!is_sensitive(path) && !is_sensitive(&real) && real.is_file()).then_some((tree, name))
}

/// Makes every map new to a reader whose context was compacted or cleared.
pub fn forget(home: &Home, reader: Reader) -> Result<()> {
    ServedMaps::new(home.state.join("ledger"), Duration::ZERO)
        .forget(reader)
        .context(LEDGER)
}

const LEDGER: &str = "cannot update the ledger of maps served";

pub fn ledger(home: &Home, settings: &Settings) -> ServedMaps {
    ServedMaps::new(
        home.state.join("ledger"),
        Duration::from_secs(settings.file_context_ttl),
    )
}
