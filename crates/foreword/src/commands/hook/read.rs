//! Hands the agent a file's line map before it reads the file.

use crate::commands::map::{budget, with_outline};
use crate::home::Home;
use crate::memory::MappedFile;
use crate::settings::Settings;
use anyhow::{Context, Result};
use foreword_agent::{Ledger, Page, Reader, is_sensitive};
use foreword_grammars::{Language, content_hash};
use foreword_graph::map::View;
use foreword_graph::snapshot::Snapshot;
use foreword_index::{Unusable, WorkTree};
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

/// A document with fewer lines is read whole, so that its headings tell nothing new.
const LONG_DOCUMENT: usize = 200;

/// What `reader` does not yet know about the file at `path`.
pub fn map(
    home: &Home,
    reader: Option<Reader>,
    path: &Path,
    lines: Option<RangeInclusive<u32>>,
) -> Result<Option<String>> {
    let Some((tree, name)) = WorkTree::of_file(path) else { return Ok(None) };
    let real = tree.root().join(&name);
    let Some(language) = Language::of_mapped(&name) else { return Ok(None) };
    if is_sensitive(path) || is_sensitive(&real) || !real.is_file() {
        return Ok(None);
    }
    let settings = Settings::of(home, &tree)?;
    if !settings.file_context || settings.filter()?.excludes(&name) {
        return Ok(None);
    }
    let mapped = match tree.snapshot(&home.state) {
        Err(Unusable::Missing) => return Ok(None),
        opened => {
            opened.with_context(|| format!("run `foreword index` in {}", tree.root().display()))?
        }
    };
    let snapshot = Snapshot::read(mapped.bytes())?;
    let indexed = snapshot.file_at(&name);
    if indexed.is_none() && tree.ignores(&name) {
        return Ok(None);
    }
    let Some(bytes) = tree.read(&name)? else { return Ok(None) };
    if language == Language::Markdown && bytes.split(|&it| it == b'\n').nth(LONG_DOCUMENT).is_none()
    {
        return Ok(None);
    }
    let content = content_hash(&bytes);

    let ledger = ledger(home, Duration::from_secs(settings.file_context_ttl));
    let page = reader.map(|reader| ledger.page(reader, &real)).transpose().context(LEDGER)?;
    if page.as_ref().is_some_and(|page| page.knows(content)) {
        return Ok(None);
    }
    let text = with_outline(&name, language, &bytes, indexed, |outline| {
        let file = MappedFile { name: &name, content, outline, snapshot: Some(&snapshot) };
        let notes = page
            .as_ref()
            .is_none_or(Page::is_blank)
            .then(|| file.notes(home, &tree, &settings, reader));
        let notes = notes.unwrap_or_default().into_iter().map(|(_, line)| line).collect();
        let view = View { lines, budget: Some(budget(&settings, outline)), notes };
        match page {
            Some(page) => page.serve(outline, content, &view).context(LEDGER),
            None => Ok((!outline.is_empty()).then(|| outline.render(&view))),
        }
    });
    ledger.prune();
    // A file that is not parsed has no map, and `status` gives the reason.
    text.unwrap_or(Ok(None))
}

/// Makes every map new to a reader whose context was compacted or cleared.
pub fn forget(home: &Home, reader: Option<Reader>) -> Result<()> {
    reader.map_or(Ok(()), |reader| ledger(home, Duration::ZERO).forget(reader)).context(LEDGER)
}

const LEDGER: &str = "cannot update the ledger of maps served";

fn ledger(home: &Home, lifetime: Duration) -> Ledger {
    Ledger::new(home.state.join("ledger"), lifetime)
}
