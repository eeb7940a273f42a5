//! Tells where the code is that a prompt is about: the likeliest places for the work that it
//! describes, and the files and symbols that it names. All lines are those on disk.

mod on_disk;
mod places;

use super::autoindex;
use super::line_map::served_maps;
use super::window::SessionWindow;
use crate::memory::anchor_by_name;
use crate::named;
use crate::outline::{Presence, with_outline};
use anyhow::Result;
use foreword_agent::{Reply, Told};
use foreword_grammars::{Language, content_hash};
use foreword_graph::map::{BUDGETS, Fact, MapOptions, Outline, Reader};
use foreword_graph::snapshot::Snapshot;
use foreword_memory::Anchor;
use foreword_search::{Corpus, Query, Role, named_symbols, rank};
use on_disk::OnDisk;
use places::PlaceList;

/// For all that a prompt is told about code.
const BUDGET: usize = 700;
/// The likely places leave the rest to the named symbols.
const LIKELY_BUDGET: usize = 400;

const MAX_MAPS: usize = 2;
const MAX_NAMED_SYMBOLS: usize = 12;
const RANKED_HITS: usize = 12;

/// A window is told each place once. Returns the symbols that the prompt is about, told or not.
pub fn tell(window: &SessionWindow, prompt: &str, reply: &mut Reply) -> Result<Vec<Anchor>> {
    let memory = window.memory;
    let settings = &memory.settings;
    if !(settings.file_context || settings.prompt_context) || is_one_plain_word(prompt) {
        return Ok(Vec::new());
    }
    let query = Query::parse(prompt);
    // In a pasted issue or log, most files are named only in passing.
    let mut file_names = Vec::new();
    if query.is_short() && settings.file_context {
        file_names.extend(named::file_names(prompt));
    }
    if file_names.is_empty() && !query.may_be_about_code() {
        return Ok(Vec::new());
    }

    let mapped = memory.tree.snapshot(&memory.home.state).ok();
    let snapshot = match &mapped {
        Some(mapped) => Some(Snapshot::read(mapped.bytes())?),
        None => None,
    };
    let layers = foreword_index::stored_words(&settings.cache(&memory.home), &memory.tree);
    let words = layers.words();

    let mut teller = Teller {
        disk: OnDisk::new(&memory.tree, settings)?,
        told: served_maps(&memory.home, settings).told(window.id, memory.tree.root())?,
        texts: Vec::new(),
        found: Vec::new(),
    };
    if let Some((snapshot, words)) = snapshot.as_ref().zip(words.as_ref()) {
        let corpus = Corpus { words, snapshot };
        // Who names a file in a short request has said where the work is.
        let says_where = file_names
            .iter()
            .any(|name| named::file(snapshot, name).is_some());
        if settings.prompt_context && !says_where {
            teller.add_likely_places(corpus, &query);
        }
        if settings.file_context {
            teller.add_named_symbols(corpus, &query);
        }
    }
    teller.add_maps(snapshot.as_ref(), &file_names);

    let is_damaged = layers.is_damaged() || snapshot.as_ref().is_some_and(Snapshot::is_damaged);
    if is_damaged || (snapshot.is_some() && words.is_none()) {
        autoindex::catch_up(&memory.home, &memory.tree, settings, reply);
    }
    if is_damaged {
        return Ok(Vec::new());
    }
    reply.context.extend(teller.texts);
    teller.told.save()?;
    Ok(teller.found)
}

/// Such a prompt, as "continue", names nothing.
fn is_one_plain_word(prompt: &str) -> bool {
    !prompt.trim().contains(char::is_whitespace) && !prompt.contains(['.', '_'])
}

struct Teller<'a> {
    disk: OnDisk<'a>,
    told: Told,
    texts: Vec<String>,
    found: Vec<Anchor>,
}

impl Teller<'_> {
    fn room(&self) -> usize {
        let used = self.texts.iter().map(|text| text.len() + 1).sum();
        BUDGET.saturating_sub(used)
    }

    fn add_likely_places(&mut self, corpus: Corpus, query: &Query) {
        if !query.describes_work() {
            return;
        }
        let ranking = rank(corpus, query, RANKED_HITS, &|role| role != Role::Foreign);
        let mut list = PlaceList::new("Likely places, by foreword's search:", LIKELY_BUDGET);
        for hit in ranking.sure_hits() {
            self.found.extend(hit.symbol.map(anchor_by_name));
            if let Some(place) = self.disk.place_of_hit(hit) {
                list.add(place, &mut self.told);
            }
        }
        self.texts.extend(list.finish());
    }

    fn add_named_symbols(&mut self, corpus: Corpus, query: &Query) {
        let mut list = PlaceList::new("Named in the prompt (foreword):", self.room());
        for symbol in named_symbols(corpus, query).take(MAX_NAMED_SYMBOLS) {
            self.found.push(anchor_by_name(symbol));
            if let Some(place) = self.disk.place_of_symbol(symbol) {
                list.add(place, &mut self.told);
            }
        }
        self.texts.extend(list.finish());
    }

    /// The files share the room that is left.
    fn add_maps(&mut self, snapshot: Option<&Snapshot>, file_names: &[&str]) {
        let mut paths = Vec::new();
        for path in file_names
            .iter()
            .filter_map(|name| self.disk.path_of(snapshot, name))
        {
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
        paths.truncate(MAX_MAPS.min(self.room() / BUDGETS.start()));

        let budget = (self.room() / paths.len().max(1)).saturating_sub(1);
        for path in paths {
            let map = self.new_map(snapshot, &path, budget);
            self.texts.extend(map);
        }
    }

    /// The map of a file, unless a prompt has brought it to this window before.
    fn new_map(
        &mut self,
        snapshot: Option<&Snapshot>,
        path: &str,
        budget: usize,
    ) -> Option<String> {
        let language = Language::of(path)?;
        let bytes = self.disk.read(path)?;
        if !self.told.add(Fact::of(&[
            "named",
            path,
            &format!("{:?}", content_hash(&bytes)),
        ])) {
            return None;
        }

        let knew = |fact| self.told.has(fact);
        let mut reader = Reader::knowing(&knew);
        let options = MapOptions {
            budget: Some(budget),
            ..MapOptions::default()
        };
        let render = |outline: &Outline| {
            if outline.is_empty() {
                return None;
            }
            Some(outline.tell_overview(&options, &mut reader))
        };
        let indexed = snapshot.and_then(|snapshot| snapshot.file_at(path));
        let presence = Presence::new(self.disk.tree);
        let map = with_outline(path, language, &bytes, indexed, Some(&presence), render).ok()??;

        for fact in reader.learned {
            self.told.add(fact);
        }
        Some(map)
    }
}
