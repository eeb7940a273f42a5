//! Hands the agent the line map of a file that it reads.

use super::autoindex;
use super::locate::locate;
use crate::home::Home;
use crate::outline::{MappedFile, Presence, budget, with_outline};
use crate::settings::Settings;
use anyhow::{Context, Result};
use foreword_agent::{
    ContextWindow, FileRead, Reply, ServedCounts, ServedMap, ServedMaps, StatusFile, Tally,
};
use foreword_grammars::{Language, content_hash};
use foreword_graph::map::{BUDGETS, MapOptions, Outline};
use foreword_graph::snapshot::{File, Snapshot};
use foreword_index::{Unusable, WorkTree};
use std::time::Duration;

/// A document with no more lines than this is read whole, so its headings tell nothing new.
const SHORT_DOCUMENT_LINES: usize = 200;
/// Ends the first map that a context window gets.
const HINT: &str = "\nmore: `foreword show SYMBOL`, `foreword callers SYMBOL`";
/// A map with a larger budget makes room for the hint. A smaller one has nothing to spare.
const HINT_FITS_ABOVE: usize = 16 * HINT.len();
const READ_GUARD: &str = "foreword: this file is long. Read only the lines that you need, \
                          or repeat the call to read all of it.";
const CANNOT_RECORD: &str = "cannot update the ledger of maps served";

/// Adds to `reply` what `window` does not yet know about the file. Without a window, the whole map
/// is served and nothing is recorded.
pub fn serve(
    home: &Home,
    window: Option<ContextWindow>,
    read: &FileRead,
    reply: &mut Reply,
) -> Result<()> {
    // One command may read several files, and fill the reply. A map that is left out is not
    // recorded as served, so the next read gets it.
    let room = reply.room().saturating_sub(HINT.len());
    if room < *BUDGETS.start() {
        return Ok(());
    }

    let Some((tree, name)) = locate(&read.path) else {
        return Ok(());
    };
    let Some(language) = Language::of_mapped(&name) else {
        return Ok(());
    };
    let settings = Settings::of(home, &tree)?;
    if !settings.file_context || settings.filter()?.excludes(&name) {
        return Ok(());
    }

    let mapped = match tree.snapshot(&home.state) {
        Ok(mapped) => Some(mapped),
        // The file is parsed on its own, until the index is ready.
        Err(_) if settings.autoindexes() => None,
        Err(Unusable::Missing) => return Ok(()),
        Err(error) => {
            let advice = format!("run `foreword index` in {}", tree.root().display());
            return Err(error).context(advice);
        }
    };
    let snapshot = match &mapped {
        Some(mapped) => Some(Snapshot::read(mapped.bytes())?),
        None => None,
    };
    let snapshot = snapshot.as_ref();
    let indexed = snapshot.and_then(|snapshot| snapshot.file_at(&name));
    if indexed.is_none() && tree.ignores(&name) {
        return Ok(());
    }

    let Some(bytes) = tree.read(&name)? else {
        return Ok(());
    };
    if language == Language::Markdown && !has_more_lines(&bytes, SHORT_DOCUMENT_LINES) {
        return Ok(());
    }

    let request = MapRequest {
        home,
        tree: &tree,
        settings: &settings,
        served: served_maps(home, &settings),
        window,
        read,
        room,
        name: &name,
        language,
        bytes: &bytes,
        content_hash: content_hash(&bytes),
        snapshot,
        indexed,
    };
    request.answer(reply)
}

/// Makes every map new to a window whose context was compacted or cleared.
pub fn forget(home: &Home, window: ContextWindow) -> Result<()> {
    ServedMaps::forget(&home.state, window).context(CANNOT_RECORD)
}

pub fn served_maps(home: &Home, settings: &Settings) -> ServedMaps {
    ServedMaps::new(&home.state, Duration::from_secs(settings.file_context_ttl))
}

/// A read of a file that gets maps, with all that its map is made from.
struct MapRequest<'a> {
    home: &'a Home,
    tree: &'a WorkTree,
    settings: &'a Settings,
    served: ServedMaps,
    window: Option<ContextWindow<'a>>,
    read: &'a FileRead,
    /// The bytes that the reply has left for the map.
    room: usize,
    /// The file's repository path.
    name: &'a str,
    language: Language,
    bytes: &'a [u8],
    content_hash: [u8; 16],
    snapshot: Option<&'a Snapshot<'a>>,
    /// The file as the snapshot has it, which may be outdated.
    indexed: Option<File<'a>>,
}

/// How much a window knows before it gets a map.
#[derive(Clone, Copy, PartialEq)]
enum Known {
    /// It has had no map at all, so this one ends with the hint.
    Nothing,
    /// It has no map of this file.
    NotThisFile,
    /// It has the map of an earlier content, and gets only the changes.
    EarlierContent,
}

impl MapRequest<'_> {
    fn answer(&self, reply: &mut Reply) -> Result<()> {
        if self.snapshot_lags() {
            autoindex::catch_up(self.home, self.tree, self.settings, reply);
        }

        let record = self.lock_record()?;
        if let Some(record) = &record
            && record.is_current(self.content_hash)
        {
            return Ok(());
        }
        let known = self.known(record.as_ref());

        let presence = Presence::new(self.tree);
        let rendered = with_outline(
            self.name,
            self.language,
            self.bytes,
            self.indexed,
            Some(&presence),
            |outline| self.render(outline, record, known),
        );
        self.served.prune();
        if presence.missed_any() {
            autoindex::catch_up(self.home, self.tree, self.settings, reply);
        }

        // A file that is not parsed has no map, and `status` gives the reason.
        let Ok(rendered) = rendered else {
            return Ok(());
        };
        if let Some(map) = rendered? {
            self.deliver(map, known, reply);
        }
        Ok(())
    }

    fn snapshot_lags(&self) -> bool {
        if self.snapshot.is_none() {
            return true;
        }
        // Documents get maps, but the snapshot does not hold them.
        let belongs_in_snapshot = Language::of(self.name).is_some();
        belongs_in_snapshot
            && self
                .indexed
                .is_none_or(|file| file.hash() != self.content_hash)
    }

    fn lock_record(&self) -> Result<Option<ServedMap>> {
        let Some(window) = self.window else {
            return Ok(None);
        };
        let path = self.tree.root().join(self.name);
        let record = self.served.lock(window, &path).context(CANNOT_RECORD)?;
        Ok(Some(record))
    }

    fn known(&self, record: Option<&ServedMap>) -> Known {
        if record.is_some_and(|record| !record.is_new()) {
            return Known::EarlierContent;
        }
        match self.window {
            Some(window) if !self.served.has_told(window, HINT) => Known::Nothing,
            _ => Known::NotThisFile,
        }
    }

    /// The text that is new to the window, which is recorded as served.
    fn render(
        &self,
        outline: &Outline,
        record: Option<ServedMap>,
        known: Known,
    ) -> Result<Option<String>> {
        let mut notes = Vec::new();
        if known != Known::EarlierContent {
            let file = MappedFile {
                name: self.name,
                content: self.content_hash,
                outline,
                snapshot: self.snapshot,
            };
            notes = file.notes(self.home, self.tree, self.settings, self.window);
        }

        let mut budget = budget(self.settings, outline).min(self.room);
        if known == Known::Nothing && budget > HINT_FITS_ABOVE {
            budget -= HINT.len();
        }
        let view = MapOptions {
            lines: self.read.lines.clone(),
            budget: Some(budget),
            notes,
        };

        match record {
            Some(record) => record
                .serve(outline, self.content_hash, &view)
                .context(CANNOT_RECORD),
            None if outline.is_empty() => Ok(None),
            None => Ok(Some(outline.render(&view))),
        }
    }

    fn deliver(&self, mut map: String, known: Known, reply: &mut Reply) {
        let Some(window) = self.window else {
            reply.context.push(map);
            return;
        };

        if known == Known::Nothing && self.served.claim(window, HINT) {
            map += HINT;
        }
        if known != Known::EarlierContent && self.claim_read_guard(window) {
            reply.denies = true;
            reply.context.push(READ_GUARD.to_owned());
        }

        let counts = ServedCounts {
            maps: 1,
            map_bytes: map.len() as u64,
            ..ServedCounts::default()
        };
        // The map is worth more than its count, so a failure here is ignored.
        let _ = StatusFile::of(&self.home.state, self.tree.root()).add_served(Tally::Total, counts);
        reply.context.push(map);
    }

    /// Whether the setting `read_guard` refuses this read. It does so once for each window and
    /// file, so that the same call passes when it is repeated.
    fn claim_read_guard(&self, window: ContextWindow) -> bool {
        let is_guarded = self.settings.read_guard
            && self.read.is_whole
            && has_more_lines(self.bytes, self.settings.read_guard_lines);
        if !is_guarded {
            return false;
        }
        let path = self.tree.root().join(self.name);
        self.served
            .claim(window, &format!("guard {}", path.display()))
    }
}

fn has_more_lines(bytes: &[u8], count: usize) -> bool {
    bytes.split(|&byte| byte == b'\n').nth(count).is_some()
}
