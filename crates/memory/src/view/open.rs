//! Opens the views of some stores, and adds to each what is not promoted yet.

use super::builder::SegmentBuilder;
use super::layer::Layer;
use super::published::Published;
use super::segment::Segment;
use crate::dataset::Dataset;
use crate::derive::derive_nodes;
use crate::entry::{Entry, Kind};
use crate::error::Result;
use crate::journal;
use crate::store::Store;
use foreword_base::sealed::Sealed;
use foreword_base::sections::Aligned;
use std::sync::{Arc, OnceLock};

/// A hook reads no more than this of other sessions' unpromoted journals.
const QUICK_BYTES: u64 = 512 << 10;

/// Some datasets as they were when it was opened.
pub struct View {
    stores: Vec<StoreView>,
    reach: Option<Reach>,
    /// A segment of entries that no store holds.
    added: Option<Added>,
    /// The same datasets without their damaged segments. It is opened when a read meets one.
    fallback: OnceLock<Box<View>>,
}

#[derive(Clone)]
struct Added {
    dataset: Dataset,
    segment: Arc<Sealed<Aligned>>,
}

/// How far beyond the published segments a reader looks.
#[derive(Clone, Copy)]
pub enum Freshness<'a> {
    /// Not at all.
    Published,
    /// At a few small journals, without the text of their tool calls.
    Quick,
    /// Like [`Self::Quick`], but not at the journal of the session with this id.
    QuickWithout(&'a str),
    /// At every journal that has changed.
    All,
}

/// Which of the changed journals a reader indexes itself.
#[derive(Clone)]
struct Reach {
    max_bytes: u64,
    skipped_journal: Option<String>,
    has_tool_text: bool,
}

struct StoreView {
    store: Store,
    published: Published,
    /// A segment of journals that have changed since.
    unpromoted: Option<Sealed<Aligned>>,
}

impl View {
    pub fn open<'a>(
        stores: impl IntoIterator<Item = &'a Store>,
        freshness: Freshness,
    ) -> Result<Self> {
        let reach = freshness.reach();
        let mut opened = Vec::new();
        for store in stores {
            let published = Published::open(store);
            opened.push(StoreView::new(store, published, reach.as_ref())?);
        }
        Ok(Self::of(opened, reach))
    }

    /// A view of the published rules, and of nothing else.
    pub fn of_rules<'a>(stores: impl IntoIterator<Item = &'a Store>) -> Self {
        let opened = stores.into_iter().map(|store| StoreView {
            store: store.clone(),
            published: Published::open_rules(store),
            unpromoted: None,
        });
        Self::of(opened.collect(), None)
    }

    /// Adds entries from outside the stores, which count as those of `dataset`.
    pub fn with_entries(mut self, dataset: Dataset, entries: Vec<Entry>) -> Self {
        if entries.is_empty() {
            return self;
        }
        let mut builder = SegmentBuilder::default();
        for entry in entries {
            builder.add_entry(entry, None);
        }
        let segment = Arc::new(Sealed::unsealed(builder.finish(None)));
        self.added = Some(Added { dataset, segment });
        self
    }

    fn of(stores: Vec<StoreView>, reach: Option<Reach>) -> Self {
        Self {
            stores,
            reach,
            added: None,
            fallback: OnceLock::new(),
        }
    }

    /// What `read` makes of the view. If it meets damage, it is run again with journals in place of
    /// the damaged segments. Every answer that is made from [`Self::layers`] must come through here.
    pub(crate) fn checked<'v, T>(&'v self, read: impl Fn(&'v Self) -> T) -> T {
        if !self.is_damaged() {
            let answer = read(self);
            if !self.is_damaged() {
                return answer;
            }
        }
        read(
            self.fallback
                .get_or_init(|| Box::new(self.without_damage())),
        )
    }

    fn is_damaged(&self) -> bool {
        self.stores.iter().any(|store| store.published.is_damaged())
    }

    /// Discards the damaged segments, and verifies the others, so that no read fails twice.
    fn without_damage(&self) -> Self {
        let mut opened = Vec::new();
        for old in &self.stores {
            if old.published.is_damaged() {
                Published::discard(&old.store);
            }
            let published = Published::open(&old.store).verified();
            // If the journals cannot be read either, the next `open` fails and says why.
            opened.extend(StoreView::new(&old.store, published, self.reach.as_ref()).ok());
        }
        Self {
            added: self.added.clone(),
            ..Self::of(opened, self.reach.clone())
        }
    }

    /// How many entries it holds, with those that are expired or superseded, and without episodes
    /// and rules.
    pub fn count(&self) -> u64 {
        self.checked(|view| {
            let layers = view.layers();
            let docs = layers.iter().flat_map(Layer::docs);
            let entries = docs.filter(|(_, doc)| !doc.kind().is_summary());
            entries.map(|(_, doc)| u64::from(doc.count)).sum()
        })
    }

    /// Store by store, the newest layer first.
    pub(crate) fn layers(&self) -> Vec<Layer<'_>> {
        let mut layers = Vec::new();
        for store in &self.stores {
            let dataset = &store.store.dataset;
            let mut newer = Vec::new();
            if let Some(bytes) = &store.unpromoted
                && let Some(segment) = Segment::read(bytes)
            {
                let mut layer = Layer::new(segment, dataset, &[]);
                layer.is_unpromoted = true;
                layers.push(layer);
                newer.push(segment);
            }
            for segment in store.published.segments() {
                layers.push(Layer::new(segment, dataset, &newer));
                newer.push(segment);
            }
            layers.extend(
                store
                    .published
                    .rules()
                    .map(|rules| Layer::new(rules, dataset, &[])),
            );
        }
        if let Some(added) = &self.added {
            layers.extend(
                Segment::read(&added.segment)
                    .map(|segment| Layer::new(segment, &added.dataset, &[])),
            );
        }
        layers
    }

    /// Also those that are expired or superseded.
    pub(crate) fn entries_by_id_hash(&self, is_wanted: impl Fn(u64) -> bool) -> Vec<Entry> {
        self.checked(|view| {
            let mut entries = Vec::new();
            for layer in view.layers() {
                for (_, doc) in layer.docs() {
                    if is_wanted(doc.id_hash) {
                        entries.extend(layer.segment.entry(doc));
                    }
                }
            }
            entries
        })
    }
}

impl Freshness<'_> {
    fn reach(self) -> Option<Reach> {
        let quick = |skipped_journal| Reach {
            max_bytes: QUICK_BYTES,
            skipped_journal,
            has_tool_text: false,
        };
        match self {
            Self::Published => None,
            Self::Quick => Some(quick(None)),
            Self::QuickWithout(session) => Some(quick(Some(journal::name_for_session(session)))),
            Self::All => Some(Reach {
                max_bytes: u64::MAX,
                skipped_journal: None,
                has_tool_text: true,
            }),
        }
    }
}

impl StoreView {
    fn new(store: &Store, published: Published, reach: Option<&Reach>) -> Result<Self> {
        let unpromoted = match reach {
            Some(reach) => index_unpromoted(store, &published, reach)?,
            None => None,
        };
        Ok(Self {
            store: store.clone(),
            published,
            unpromoted: unpromoted.map(Sealed::unsealed),
        })
    }
}

/// `None` if no changed journal is within `reach`.
fn index_unpromoted(
    store: &Store,
    published: &Published,
    reach: &Reach,
) -> Result<Option<Aligned>> {
    let mut bytes_left = reach.max_bytes;
    // Made only when it is needed, since its tokenizer takes time to set up.
    let mut builder = None;
    for file in store.journals()? {
        let is_skipped = reach.skipped_journal.as_ref() == Some(&file.name);
        if is_skipped || file.length > bytes_left || published.holds(&file) {
            continue;
        }
        bytes_left -= file.length;

        let mut nodes = derive_nodes(&file.name, store.entries(&file.name)?);
        if !reach.has_tool_text {
            for node in nodes
                .iter_mut()
                .filter(|node| node.entry.kind == Kind::Tool)
            {
                node.entry.text.clear();
            }
        }
        builder
            .get_or_insert_with(SegmentBuilder::default)
            .add_journal(&file, &nodes);
    }
    Ok(builder.map(|builder| builder.finish(None)))
}
