//! Removes entries so that their bytes are in no file of ours.
//!
//! The graph and the view are deleted and built again, because sled keeps what is removed from it.

use crate::promote::with_fixes;
use crate::{Entry, Kind, Needle, Result, Store, Writer, disk, journal};
use foreword_base::hash::hash;
use rustc_hash::FxHashSet;

/// An answer that shares this many words in a row with a note quotes it.
const NOTE_WORDS: usize = 6;
/// The same for a turn. Turns are full of stock phrases, which unrelated ones share.
const QUOTE_WORDS: usize = 12;
/// Text shorter than this, such as "run the tests", is said again without being quoted.
const MIN_WORDS: usize = 5;
/// Shorter entries, such as "yes", turn up in other text by chance.
const MIN_QUOTE_BYTES: usize = 12;

/// What to forget. An entry must meet every condition that is set.
#[derive(Default)]
pub struct Selection {
    pub ids: Vec<String>,
    pub matching: Option<Needle>,
    pub session: Option<String>,
    pub tag: Option<String>,
    /// Keeps the entries, and replaces only the matching text.
    pub mask: bool,
}

/// What forgetting would do in one store.
#[derive(Default)]
pub struct Plan {
    pub chosen: Vec<Entry>,
    /// Their repeats, the fixes derived from them, and what quotes them.
    pub related: Vec<Entry>,
    /// The journals that must be rewritten.
    journals: Vec<String>,
    /// Those of them that hold related entries.
    quoting: Vec<String>,
}

impl Selection {
    pub fn is_everything(&self) -> bool {
        self.ids.is_empty()
            && self.matching.is_none()
            && self.session.is_none()
            && self.tag.is_none()
    }

    pub fn chooses(&self, entry: &Entry) -> bool {
        (self.ids.is_empty() || self.ids.contains(&entry.id))
            && self
                .session
                .as_ref()
                .is_none_or(|session| *session == entry.session)
            && self.tag.as_ref().is_none_or(|tag| entry.tags.contains(tag))
            && self
                .matching
                .as_ref()
                .is_none_or(|needle| needle.mask(entry).is_some())
    }
}

/// Knows again what some entries say.
#[derive(Default)]
pub struct Quotes {
    ids: FxHashSet<String>,
    fingerprints: FxHashSet<u64>,
    /// Runs of words, by their length.
    runs: [FxHashSet<u64>; QUOTE_WORDS + 1],
    /// The first run of each entry, with the entry's words.
    whole: rustc_hash::FxHashMap<u64, Vec<Vec<u64>>>,
}

impl Quotes {
    pub fn add(&mut self, entry: &Entry) {
        self.ids.insert(entry.id.clone());
        // Tool output is mostly the project's own code, which any answer may show.
        if entry.kind == Kind::Tool || entry.text.len() < MIN_QUOTE_BYTES {
            return;
        }
        let words = words(&entry.text);
        let is_turn = matches!(entry.kind, Kind::Prompt | Kind::Answer);
        let length = words
            .len()
            .min(if is_turn { QUOTE_WORDS } else { NOTE_WORDS });
        if length >= MIN_WORDS {
            self.runs[length].extend(words.windows(length).map(run));
            self.whole.entry(words[0]).or_default().push(words);
        }
    }

    /// Also knows again the entries that repeat this one.
    pub fn add_repeats(&mut self, entry: &Entry) {
        self.fingerprints.insert(entry.fingerprint());
    }

    /// Whether an entry quotes, repeats or was derived from one that was added.
    pub fn are_in(&self, entry: &Entry) -> bool {
        if entry.from.iter().any(|id| self.ids.contains(id))
            || !self.fingerprints.is_empty() && self.fingerprints.contains(&entry.fingerprint())
        {
            return true;
        }
        if matches!(entry.kind, Kind::Note | Kind::Passage | Kind::Term) {
            return false;
        }
        let words = words(&entry.text);
        if entry.kind != Kind::Answer {
            let starts_at = |at: usize| {
                self.whole
                    .get(&words[at])
                    .is_some_and(|all| all.iter().any(|it| words[at..].starts_with(it)))
            };
            return (0..words.len()).any(starts_at);
        }
        let mut ids = entry
            .text
            .split(|it: char| !it.is_alphanumeric())
            .filter(|it| it.len() >= 12);
        let has_run = |length: usize| {
            !self.runs[length].is_empty()
                && words
                    .windows(length)
                    .any(|it| self.runs[length].contains(&run(it)))
        };
        ids.any(|id| self.ids.contains(id)) || (1..=QUOTE_WORDS).any(has_run)
    }
}

/// In scripts without spaces, each character counts as a word.
fn words(text: &str) -> Vec<u64> {
    let lower = text.to_lowercase();
    let pieces = lower
        .split(|it: char| !it.is_alphanumeric())
        .flat_map(|it| it.split_inclusive(foreword_text::is_unspaced));
    pieces.map(hash).collect()
}

fn run(words: &[u64]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytemuck::cast_slice(words))
}

impl Store {
    /// Adds what `selection` chooses here to `quotes`, and says whether there is any. A note of
    /// one dataset may be quoted in another, so do this for all of them before planning for any.
    pub fn choose(&self, selection: &Selection, quotes: &mut Quotes) -> Result<bool> {
        let mut has_any = false;
        for listed in self.journals()?.iter().filter(|_| !selection.mask) {
            let entries = with_fixes(&listed.name, self.read(&listed.name)?.entries);
            for entry in entries.iter().filter(|it| selection.chooses(it)) {
                has_any = true;
                quotes.add(entry);
                if !selection.ids.is_empty() && !journal::is_import(&listed.name) {
                    quotes.add_repeats(entry);
                }
                // A fix would be derived again from the failure and the pass, which come last.
                quotes.ids.extend(entry.from.iter().rev().take(2).cloned());
            }
        }
        Ok(has_any)
    }

    /// Without a selection, it finds only what quotes the entries chosen elsewhere.
    pub fn plan(&self, selection: Option<&Selection>, quotes: &Quotes) -> Result<Plan> {
        let mut plan = Plan::default();
        for listed in self.journals()? {
            let content = self.read(&listed.name)?;
            let before = plan.chosen.len() + plan.related.len();
            let related_before = plan.related.len();
            let is_chosen = |entry: &Entry| selection.is_some_and(|it| it.chooses(entry));
            let has_remains = content.outdated.iter().any(is_chosen)
                || content
                    .damaged
                    .iter()
                    .any(|it| is_remain(it, selection, quotes));
            for entry in with_fixes(&listed.name, content.entries) {
                if is_chosen(&entry) {
                    plan.chosen.push(entry);
                } else if is_related(&entry, &listed.name, selection, quotes) {
                    plan.related.push(entry);
                }
            }
            plan.quoting
                .extend((plan.related.len() > related_before).then(|| listed.name.clone()));
            if has_remains
                || plan.chosen.len() + plan.related.len() > before
                || selection.is_some_and(Selection::is_everything)
            {
                plan.journals.push(listed.name);
            }
        }
        Ok(plan)
    }
}

fn is_related(
    entry: &Entry,
    journal: &str,
    selection: Option<&Selection>,
    quotes: &Quotes,
) -> bool {
    let is_source =
        selection.is_some() && entry.kind == Kind::Tool && quotes.ids.contains(&entry.id);
    let is_kept_apart = journal::is_import(journal) && entry.kind == Kind::Note;
    !entry.kind.is_marker() && !is_kept_apart && (is_source || quotes.are_in(entry))
}

/// Whether a line that cannot be read may hold part of what goes.
fn is_remain(line: &[u8], selection: Option<&Selection>, quotes: &Quotes) -> bool {
    let text = String::from_utf8_lossy(line).replace("\\n", " ");
    // A line without its end was never acknowledged, and may end in the middle of a match.
    selection.is_some_and(|it| {
        !line.ends_with(b"}") || it.matching.as_ref().is_some_and(|it| it.is_in(&text))
    }) || quotes.are_in(&Entry {
        kind: Kind::Answer,
        text,
        ..Entry::default()
    })
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        self.journals.is_empty()
    }

    pub(crate) fn rewrites(&self, journal: &str) -> bool {
        self.journals.iter().any(|it| it == journal)
    }
}

impl Writer<'_> {
    /// The first half of forgetting. Related entries are found only through the chosen ones, so do
    /// this in all stores before [`Self::forget`] in any.
    pub fn forget_related(&mut self, plan: &Plan) -> Result<()> {
        // A chosen fix lasts only as long as the calls that it is derived from.
        let sources: FxHashSet<_> = plan.chosen.iter().flat_map(|it| &it.from).collect();
        let doomed: FxHashSet<_> = plan
            .related
            .iter()
            .map(|it| &it.id)
            .filter(|id| !sources.contains(id))
            .collect();
        self.discard_derived()?;
        plan.quoting.iter().try_for_each(|name| {
            self.rewrite(name, |content| {
                content.entries.retain(|it| !doomed.contains(&it.id))
            })
        })
    }

    /// Plans afresh, so that it also takes what was captured meanwhile, and returns what went.
    /// Promote afterwards.
    pub fn forget(&mut self, selection: Option<&Selection>, quotes: &Quotes) -> Result<Plan> {
        if selection.is_some_and(Selection::is_everything) {
            let plan = self.store.plan(selection, quotes)?;
            self.discard_derived()?;
            let _lock = self.store.lock_appending()?;
            disk::remove(&self.store.vectors_path())?;
            disk::remove(&self.store.journal_folder())?;
            foreword_base::files::sync_folder(self.store.folder());
            return Ok(plan);
        }
        let plan = self.store.plan(selection, quotes)?;
        if !plan.is_empty() {
            self.discard_derived()?;
        }
        let needle = selection
            .filter(|it| it.mask)
            .and_then(|it| it.matching.as_ref());
        let doomed: FxHashSet<_> = plan
            .chosen
            .iter()
            .chain(&plan.related)
            .map(|it| &it.id)
            .collect();
        for name in &plan.journals {
            self.rewrite(name, |content| {
                content
                    .damaged
                    .retain(|line| !is_remain(line, selection, quotes));
                let is_chosen = |entry: &Entry| {
                    doomed.contains(&entry.id) || selection.is_some_and(|it| it.chooses(entry))
                };
                match needle {
                    Some(needle) => {
                        for entry in content.entries.iter_mut().filter(|it| is_chosen(it)) {
                            *entry = needle.mask(entry).unwrap_or_else(|| entry.clone());
                        }
                    }
                    None => content
                        .entries
                        .retain(|it| !is_chosen(it) && !is_related(it, name, selection, quotes)),
                }
            })?;
        }
        Ok(plan)
    }
}
