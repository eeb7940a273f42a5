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
use foreword_base::sections::Aligned;

/// A hook reads no more than this of other sessions' unpromoted journals.
const QUICK_BYTES: u64 = 512 << 10;

/// Some datasets as they were when it was opened.
pub struct View {
    stores: Vec<StoreView>,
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

struct StoreView {
    dataset: Dataset,
    published: Published,
    /// A segment of journals that have changed since.
    unpromoted: Option<Aligned>,
}

impl View {
    pub fn open<'a>(
        stores: impl IntoIterator<Item = &'a Store>,
        freshness: Freshness,
    ) -> Result<Self> {
        let mut opened = Vec::new();
        for store in stores {
            let published = Published::open(store);
            let unpromoted = index_unpromoted(store, &published, freshness)?;
            opened.push(StoreView {
                dataset: store.dataset.clone(),
                published,
                unpromoted,
            });
        }
        Ok(Self { stores: opened })
    }

    /// How many entries it holds, with those that are expired or superseded.
    pub fn count(&self) -> u64 {
        let layers = self.layers();
        layers
            .iter()
            .flat_map(Layer::docs)
            .map(|(_, doc)| u64::from(doc.count))
            .sum()
    }

    /// Store by store, the newest layer first.
    pub(crate) fn layers(&self) -> Vec<Layer<'_>> {
        let mut layers = Vec::new();
        for store in &self.stores {
            let mut newer = Vec::new();
            if let Some(bytes) = &store.unpromoted
                && let Some(segment) = Segment::read(bytes.bytes())
            {
                let mut layer = Layer::new(segment, &store.dataset, &[]);
                layer.is_unpromoted = true;
                layers.push(layer);
                newer.push(segment);
            }
            for segment in store.published.segments() {
                layers.push(Layer::new(segment, &store.dataset, &newer));
                newer.push(segment);
            }
        }
        layers
    }

    /// Also those that are expired or superseded.
    pub(crate) fn entries_by_id_hash(&self, is_wanted: impl Fn(u64) -> bool) -> Vec<Entry> {
        let mut entries = Vec::new();
        for layer in self.layers() {
            for (_, doc) in layer.docs() {
                if is_wanted(doc.id_hash) {
                    entries.extend(layer.segment.entry(doc));
                }
            }
        }
        entries
    }
}

/// `None` if there is no changed journal that `freshness` asks for.
fn index_unpromoted(
    store: &Store,
    published: &Published,
    freshness: Freshness,
) -> Result<Option<Aligned>> {
    let (mut bytes_left, own_journal) = match freshness {
        Freshness::Published => return Ok(None),
        Freshness::Quick => (QUICK_BYTES, None),
        Freshness::QuickWithout(session) => (QUICK_BYTES, Some(journal::name_for_session(session))),
        Freshness::All => (u64::MAX, None),
    };

    // Made only when it is needed, since its tokenizer takes time to set up.
    let mut builder = None;
    for file in store.journals()? {
        let is_own = own_journal.as_ref() == Some(&file.name);
        if is_own || file.length > bytes_left || published.holds(&file) {
            continue;
        }
        bytes_left -= file.length;

        let mut nodes = derive_nodes(&file.name, store.entries(&file.name)?);
        if matches!(freshness, Freshness::Quick | Freshness::QuickWithout(_)) {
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
