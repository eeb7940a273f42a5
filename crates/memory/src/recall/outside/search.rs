//! Recall from an index that another store keeps, such as a database.
//!
//! That store holds entries by place and lists by key, and knows nothing of what the lists mean.
//! The candidates drawn from it are ranked as those of the view are.

use super::hits::{Place, hits};
use super::query::Question;
use super::seeds::{self, LINKED_SEEDS, Lists, MAX_LINKED};
use super::{Filter, Hit};
use crate::promote::{Link, Node, Thing};
use crate::view::{Builder, Layer, Posting, Segment, VOCABULARY, key};
use crate::{Dataset, Entry, Kind};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// No more matches than this are read in search of some that pass the filter.
const MAX_TRIED: usize = 4000;

pub trait Outside {
    type Error;

    fn size(&self) -> Size;
    /// The lists that [`Postings::of`] gave for these keys, joined in the order of their places.
    fn postings(&mut self, keys: &[u64]) -> Result<Postings, Self::Error>;
    fn entries(&mut self, places: &[u32]) -> Result<Vec<(u32, Entry)>, Self::Error>;
    fn places_of(&mut self, ids: &[&str]) -> Result<Vec<u32>, Self::Error>;
    /// For each place, itself and up to `reach` turns of its thread on either side, in order.
    /// A tool call is no turn, and has only those before it.
    fn windows(&mut self, places: &[u32], reach: usize) -> Result<Vec<Vec<u32>>, Self::Error>;
}

#[derive(Clone, Copy, Default)]
pub struct Size {
    /// One more than the last place.
    pub places: u32,
    pub entries: u64,
    /// The sum of [`Postings::length`].
    pub length: u64,
}

/// For each key, the places that hold it.
#[derive(Default)]
pub struct Postings {
    lists: FxHashMap<u64, Vec<Posting>>,
    /// How many terms the entries have.
    pub length: u64,
}

impl Postings {
    /// Lists of another version must be made again.
    pub const VERSION: i32 = crate::view::VERSION as i32;
    pub const MAX_PLACES: u32 = 1 << 28;

    /// `entries` are in the order of their places.
    pub fn of(entries: &[(u32, Entry)]) -> Self {
        let mut builder = Builder::default();
        entries
            .iter()
            .for_each(|(_, entry)| builder.add_alone(&Node::of(entry.clone(), None)));
        let (mut lists, length) = builder.into_lists();
        for posting in lists.values_mut().flatten() {
            *posting = Posting::new(entries[posting.doc() as usize].0, posting.count());
        }
        for (place, entry) in entries {
            lists
                .entry(kind_key(entry.kind))
                .or_default()
                .push(Posting::new(*place, 1));
        }
        Self { lists, length }
    }

    pub fn keys(&self) -> impl Iterator<Item = u64> {
        self.lists.keys().copied()
    }

    /// A list as it is stored. Those of later places may be appended to it.
    pub fn bytes(&self, key: u64) -> Vec<u8> {
        self.get(key).iter().flat_map(|it| it.to_bytes()).collect()
    }

    pub fn append(&mut self, key: u64, bytes: &[u8]) {
        let postings = bytes
            .as_chunks()
            .0
            .iter()
            .map(|it| Posting::from_bytes(*it));
        self.lists.entry(key).or_default().extend(postings);
    }

    /// Takes out the places that `old` lists, and puts in those of `new`.
    pub fn change(&mut self, old: &Self, new: &Self) {
        for (key, list) in &mut self.lists {
            list.retain(|it| super::hits::count_in(old.get(*key), it.doc()) == 0);
        }
        for (key, more) in &new.lists {
            let list = self.lists.entry(*key).or_default();
            list.extend(more);
            list.sort_by_key(|it| it.doc());
        }
    }

    fn get(&self, key: u64) -> &[Posting] {
        self.lists.get(&key).map_or(&[], |list| list)
    }
}

fn kind_key(kind: Kind) -> u64 {
    key("kind", &kind.to_string())
}

/// What has been read of one index.
struct Read<'a, I> {
    index: &'a mut I,
    postings: Postings,
    entries: BTreeMap<u32, Entry>,
    /// The turn that each follows.
    follows: FxHashMap<u32, u32>,
}

/// As [`crate::View::recall`], over several indexes.
pub fn recall_outside<I: Outside>(
    indexes: &mut [I],
    text: &str,
    filter: &Filter,
    limit: usize,
) -> Result<Vec<Hit>, I::Error> {
    let Some(mut question) = Question::asked(text, filter) else {
        return Ok(Vec::new());
    };
    let mut all: Vec<_> = indexes.iter_mut().map(Read::new).collect();
    let kinds: Vec<_> = filter.kinds.iter().map(|kind| kind_key(*kind)).collect();
    let required = filter.required();
    let keys: Vec<_> = question.keys().chain([VOCABULARY]).collect();
    for read in &mut all {
        read.load(&[&keys[..], &kinds, &required].concat())?;
    }
    if all.iter().any(|read| !read.links(VOCABULARY).is_empty()) {
        question.widen(text, |keys| {
            let mut terms = Vec::new();
            for read in &mut all {
                let places = read.linked(keys)?;
                terms.extend(read.index.entries(&places)?.into_iter().map(|it| it.1));
            }
            terms.retain(|term| term.until() > filter.now());
            Ok(terms)
        })?;
        let keys: Vec<_> = question.keys().collect();
        all.iter_mut().try_for_each(|read| read.load(&keys))?;
    }
    let corpus = seeds::measure(&all, &mut question);
    let (mut matches, mut found) = (seeds::best_first(&all, &question, &corpus), Vec::new());
    let (wanted, mut tried) = (seeds::wanted(limit), 0);
    while found.len() < wanted && tried < MAX_TRIED {
        let passes = |&(number, place): &Place| {
            let holds = |key: &u64| super::hits::count_in(all[number].links(*key), place) > 0;
            required.iter().all(holds) && (kinds.is_empty() || kinds.iter().any(holds))
        };
        let round = (wanted - found.len()).max(tried / 2);
        let mut next: Vec<_> = matches.by_ref().filter(passes).take(round).collect();
        if next.is_empty() {
            break;
        }
        tried += next.len();
        for (number, read) in all.iter_mut().enumerate() {
            read.fetch(&in_index(&next, number))?;
        }
        next.retain(|(number, place)| {
            all[*number]
                .entries
                .get(place)
                .is_some_and(|entry| filter.admits(entry))
        });
        found.extend(next);
    }
    found.truncate(wanted);
    surround(&mut all, &found, filter)?;

    let mut builder = Builder::default();
    let mut count = 0;
    for Read {
        entries, follows, ..
    } in all
    {
        let admitted = entries
            .into_iter()
            .filter(|(_, entry)| filter.admits(entry));
        let mut docs = FxHashMap::default();
        for (place, entry) in admitted {
            let before = follows.get(&place).and_then(|it| docs.get(it)).copied();
            builder.add_alone(&Node::of(entry, before));
            docs.insert(place, count);
            count += 1;
        }
    }
    let bytes = builder.finish(0);
    let segment = Segment::read(bytes.bytes()).expect("it was just built");
    let places: Vec<_> = (0..count).map(|doc| (0, doc)).collect();
    let layers = [Layer::whole(segment, &Dataset::Global)];
    Ok(hits(&layers, &places, &question, &corpus, filter, limit))
}

/// Leaves as entries the seeds, their neighbours in time, and the lessons on the same code.
fn surround<I: Outside>(
    all: &mut [Read<I>],
    seeds: &[Place],
    filter: &Filter,
) -> Result<(), I::Error> {
    let first = seeds
        .iter()
        .take(LINKED_SEEDS)
        .filter_map(|it| all[it.0].entries.get(&it.1));
    let code: Vec<_> = (first.flat_map(|entry| Node::of(entry.clone(), None).links))
        .filter(|Link(_, thing, _)| matches!(thing, Thing::File | Thing::Symbol))
        .map(|Link(_, thing, name)| key(thing, &name))
        .collect();
    let near: Vec<_> = filter.near.0.iter().map(|(id, _)| id.as_str()).collect();
    for (number, read) in all.iter_mut().enumerate() {
        let mut seeds = in_index(seeds, number);
        if !near.is_empty() {
            seeds.extend(read.index.places_of(&near)?);
        }
        let windows = read.index.windows(&seeds, seeds::NEIGHBOURS)?;
        let pairs = windows.iter().flat_map(|window| window.windows(2));
        read.follows = pairs.map(|pair| (pair[1], pair[0])).collect();
        let (mut around, linked) = (windows.concat(), read.linked(&code)?);
        read.fetch(&[&around[..], &linked].concat())?;
        around.sort_unstable();
        read.entries.retain(|place, entry| {
            let is_lesson =
                entry.kind == Kind::Fix || entry.kind == Kind::Note && !entry.is_of_transcript();
            around.binary_search(place).is_ok() || is_lesson && linked.contains(place)
        });
    }
    Ok(())
}

fn in_index(places: &[Place], number: usize) -> Vec<u32> {
    places
        .iter()
        .filter(|it| it.0 == number)
        .map(|it| it.1)
        .collect()
}

impl<'a, I: Outside> Read<'a, I> {
    fn new(index: &'a mut I) -> Self {
        Self {
            index,
            postings: <_>::default(),
            entries: <_>::default(),
            follows: <_>::default(),
        }
    }

    fn load(&mut self, keys: &[u64]) -> Result<(), I::Error> {
        let mut missing = keys.to_vec();
        missing.retain(|key| !self.postings.lists.contains_key(key));
        missing.sort_unstable();
        missing.dedup();
        if !missing.is_empty() {
            let mut read = self.index.postings(&missing)?.lists;
            let lists = missing
                .into_iter()
                .map(|it| (it, read.remove(&it).unwrap_or_default()));
            self.postings.lists.extend(lists);
        }
        Ok(())
    }

    /// The last places that hold each key.
    fn linked(&mut self, keys: &[u64]) -> Result<Vec<u32>, I::Error> {
        self.load(keys)?;
        let lists = keys.iter().map(|key| self.links(*key));
        Ok(lists
            .flat_map(|list| list.iter().rev().take(MAX_LINKED))
            .map(|it| it.doc())
            .collect())
    }

    fn fetch(&mut self, places: &[u32]) -> Result<(), I::Error> {
        let mut missing = places.to_vec();
        missing.retain(|place| !self.entries.contains_key(place));
        if !missing.is_empty() {
            self.entries.extend(self.index.entries(&missing)?);
        }
        Ok(())
    }
}

impl<I: Outside> Lists for Read<'_, I> {
    fn places(&self) -> usize {
        self.index.size().places as usize
    }

    fn size(&self) -> (u64, u64) {
        let Size {
            entries, length, ..
        } = self.index.size();
        (entries, length)
    }

    fn words(&self, key: u64) -> &[Posting] {
        self.postings.get(key)
    }

    fn links(&self, key: u64) -> &[Posting] {
        self.postings.get(key)
    }
}
