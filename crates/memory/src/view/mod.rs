//! The recall view: what readers use, without a lock and without sled.
//!
//! It has up to three layers. The writer publishes a large `base` and a small `recent` segment,
//! and a reader adds the journals that have grown since. Each layer holds whole journals, and
//! hides their older copies in the layers below.

mod segment;

pub(crate) use segment::{
    ANCHORED, Builder, Doc, NONE, PINNED, Posting, Segment, VERSION, VOCABULARY, key,
};

use crate::journal::{self, Listed};
use crate::promote::derive;
use crate::{Dataset, Kind, Result, Store, disk};
use foreword_base::Mapped;
use foreword_base::hash::hash;
use foreword_base::sections::Aligned;
use std::ops::Range;

const BASE: &str = "base";
const RECENT: &str = "recent";
/// A hook reads no more than this of other sessions' unpromoted journals.
const QUICK_BYTES: u64 = 512 << 10;

/// How far beyond the published segments a reader looks.
#[derive(Clone, Copy)]
pub enum Freshness<'a> {
    Published,
    /// A few small journals, without their tool calls, and not that of this session.
    Quick(&'a str),
    Whole,
}

/// Some datasets as they are now.
pub struct View {
    stores: Vec<(Dataset, Published, Option<Aligned>)>,
}

/// One segment, less the journals that a later one holds.
pub(crate) struct Layer<'a> {
    pub segment: Segment<'a>,
    pub dataset: &'a Dataset,
    pub is_unpromoted: bool,
    hidden: Vec<Range<usize>>,
}

#[derive(Default)]
pub(crate) struct Published {
    base: Option<Mapped>,
    recent: Option<Mapped>,
}

impl View {
    pub fn open<'a>(
        stores: impl IntoIterator<Item = &'a Store>,
        freshness: Freshness,
    ) -> Result<Self> {
        let open = |store: &Store| {
            let published = Published::open(store);
            let unpromoted = unpromoted(store, &published, freshness)?;
            Ok((store.dataset.clone(), published, unpromoted))
        };
        Ok(Self {
            stores: stores.into_iter().map(open).collect::<Result<_>>()?,
        })
    }

    pub(crate) fn layers(&self) -> Vec<Layer<'_>> {
        let mut layers = Vec::new();
        for (dataset, published, unpromoted) in &self.stores {
            let unpromoted = unpromoted
                .as_ref()
                .and_then(|bytes| Segment::read(bytes.bytes()));
            let segments: Vec<_> = unpromoted.into_iter().chain(published.segments()).collect();
            for (place, &segment) in segments.iter().enumerate() {
                let later = segments[..place].iter().flat_map(|later| later.journals);
                let mut hidden: Vec<_> = later
                    .filter_map(|it| Some(segment.journal(it.name)?.docs.range()))
                    .collect();
                hidden.sort_by_key(|range| (range.start, range.end));
                let is_unpromoted = place == 0 && unpromoted.is_some();
                layers.push(Layer {
                    segment,
                    dataset,
                    is_unpromoted,
                    hidden,
                });
            }
        }
        layers
    }
}

fn unpromoted(
    store: &Store,
    published: &Published,
    freshness: Freshness,
) -> Result<Option<Aligned>> {
    let (mut room, own) = match freshness {
        Freshness::Published => return Ok(None),
        Freshness::Quick(session) => (QUICK_BYTES, Some(journal::of_session(session))),
        Freshness::Whole => (u64::MAX, None),
    };
    let mut builder = None;
    for Listed { name, length } in store
        .journals()?
        .into_iter()
        .filter(|it| !published.holds(it))
    {
        if length > room || own.as_ref() == Some(&name) {
            continue;
        }
        room -= length;
        let mut nodes = derive(&name, store.read(&name)?.entries);
        for node in nodes
            .iter_mut()
            .filter(|it| own.is_some() && it.entry.kind == Kind::Tool)
        {
            node.entry.text.clear();
        }
        builder
            .get_or_insert_with(Builder::default)
            .add(&Listed { name, length }, &nodes);
    }
    Ok(builder.map(|builder| builder.finish(0)))
}

impl<'a> Layer<'a> {
    pub fn whole(segment: Segment<'a>, dataset: &'a Dataset) -> Self {
        Self {
            segment,
            dataset,
            is_unpromoted: false,
            hidden: Vec::new(),
        }
    }

    pub fn doc(&self, place: u32) -> Option<&'a Doc> {
        let after = self
            .hidden
            .partition_point(|range| range.start <= place as usize);
        let is_hidden = after > 0 && self.hidden[after - 1].contains(&(place as usize));
        self.segment.docs.get(place as usize).filter(|_| !is_hidden)
    }

    pub fn docs(&self) -> impl Iterator<Item = (u32, &'a Doc)> {
        (0..self.segment.docs.len() as u32).filter_map(|place| Some((place, self.doc(place)?)))
    }

    /// The hash of the name of the journal that holds a document.
    pub fn journal_of(&self, place: u32) -> Option<u64> {
        let holds = |it: &&segment::Journal| it.docs.range().contains(&(place as usize));
        Some(self.segment.journals.iter().find(holds)?.name)
    }
}

impl Published {
    /// A file that is missing or of another version counts as empty.
    pub fn open(store: &Store) -> Self {
        let map =
            |name| Mapped::new(&std::fs::File::open(store.view_folder().join(name)).ok()?).ok();
        // In this order, a base that is published in between is newer than `recent`.
        let (recent, base) = (map(RECENT), map(BASE));
        Self { base, recent }
    }

    /// Reads every byte, and counts as empty if any has changed.
    pub fn verified(self) -> Self {
        if self.segments().all(|it| it.is_intact()) {
            self
        } else {
            Self::default()
        }
    }

    /// `base` is the id of the base that `builder` adds to, or none to make it the new base.
    pub fn write(store: &Store, builder: Builder, base: Option<u64>) -> Result<()> {
        let (folder, bytes) = (store.view_folder(), builder.finish(base.unwrap_or(0)));
        disk::replace(
            &folder.join(if base.is_some() { RECENT } else { BASE }),
            bytes.bytes(),
        )?;
        if base.is_none() {
            disk::remove(&folder.join(RECENT))
        } else {
            Ok(())
        }
    }

    fn base(&self) -> Option<Segment<'_>> {
        Segment::read(self.base.as_ref()?.bytes())
    }

    pub fn base_id(&self) -> Option<u64> {
        Some(self.base()?.id())
    }

    /// The newest first.
    fn segments(&self) -> impl Iterator<Item = Segment<'_>> {
        let recent = self
            .recent
            .as_ref()
            .and_then(|it| Segment::read(it.bytes()));
        recent
            .filter(|it| Some(it.header.base) == self.base_id())
            .into_iter()
            .chain(self.base())
    }

    pub fn holds(&self, journal: &Listed) -> bool {
        let held = self
            .segments()
            .find_map(|segment| segment.journal(hash(&journal.name)));
        held.is_some_and(|held| held.length == journal.length)
    }

    pub fn base_holds(&self, journal: &Listed) -> bool {
        let held = self
            .base()
            .and_then(|base| base.journal(hash(&journal.name)));
        held.is_some_and(|held| held.length == journal.length)
    }

    /// Whether it holds a journal that has been removed by hand.
    pub fn has_other_than(&self, journals: &[Listed]) -> bool {
        let names: rustc_hash::FxHashSet<_> = journals.iter().map(|it| hash(&it.name)).collect();
        self.segments()
            .flat_map(|it| it.journals)
            .any(|it| !names.contains(&it.name))
    }
}
