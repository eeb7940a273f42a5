//! The snapshot: the whole graph as flat arrays in one immutable file, read in place.
//!
//! Opening costs the same for any size. A damaged snapshot may give wrong or empty answers, but
//! never a panic or an endless loop; [`Snapshot::verify`] finds such damage.

mod endpoint;
mod layout;
mod views;
mod write;

pub use endpoint::Endpoint;
pub use layout::LAYOUT_VERSION;
pub use views::{Edge, File, Import, Symbol, Unresolved};
pub use write::{Entry, write};

use crate::{FileId, SymbolId};
use foreword_base::Span;
use foreword_base::sections::Sections;
use layout::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("the snapshot is damaged")]
    Damaged,
    #[error("the snapshot was written by an older foreword")]
    Older,
    #[error("the snapshot was written by a newer foreword")]
    Newer,
}

pub struct Snapshot<'a> {
    header: &'a Header,
    body: &'a [u8],
    strings: &'a [u8],
    files: &'a [FileRecord],
    symbols: &'a [SymbolRecord],
    edges: &'a [EdgeRecord],
    incoming: &'a [u32],
    imports: &'a [ImportRecord],
    importers: &'a [u32],
    unresolved: &'a [UnresolvedRecord],
    endpoints: &'a [EndpointRecord],
    reexports: &'a [ReexportRecord],
}

fn checksum(body: &[u8]) -> [u8; 16] {
    xxhash_rust::xxh3::xxh3_128(body).to_be_bytes()
}

impl<'a> Snapshot<'a> {
    /// Reads `bytes`, which are aligned to eight, as those of a [`Mapped`] file are.
    pub fn read(bytes: &'a [u8]) -> Result<Self, Unreadable> {
        let (head, body) = bytes
            .split_at_checked(size_of::<Header>())
            .ok_or(Unreadable::Damaged)?;
        let header: &Header = bytemuck::try_from_bytes(head).or(Err(Unreadable::Damaged))?;
        if header.magic != MAGIC || header.length != bytes.len() as u64 {
            return Err(Unreadable::Damaged);
        }
        match header.layout_version.cmp(&LAYOUT_VERSION) {
            std::cmp::Ordering::Less => Err(Unreadable::Older),
            std::cmp::Ordering::Greater => Err(Unreadable::Newer),
            std::cmp::Ordering::Equal => Self::sections(header, body).ok_or(Unreadable::Damaged),
        }
    }

    fn sections(header: &'a Header, body: &'a [u8]) -> Option<Self> {
        let sections = &mut Sections::new(body)?;
        Some(Self {
            header,
            body,
            strings: sections.take_plain()?,
            files: sections.take_plain()?,
            symbols: sections.take_plain()?,
            edges: sections.take_plain()?,
            incoming: sections.take_plain()?,
            imports: sections.take_plain()?,
            importers: sections.take_plain()?,
            unresolved: sections.take_plain()?,
            endpoints: sections.take_plain()?,
            reexports: sections.take_plain()?,
        })
    }

    /// Reads every byte to see that none has changed.
    pub fn verify(&self) -> Result<(), Unreadable> {
        (checksum(self.body) == self.header.checksum)
            .then_some(())
            .ok_or(Unreadable::Damaged)
    }

    /// A hash of the whole content.
    pub fn checksum(&self) -> [u8; 16] {
        self.header.checksum
    }

    /// The version of the extractors and resolver that made it.
    pub fn content_version(&self) -> u32 {
        self.header.content_version
    }

    /// All files, sorted by path, the skipped ones too.
    pub fn files(&self) -> impl ExactSizeIterator<Item = File<'_>> + Clone {
        (self.files.iter().enumerate()).map(|(index, record)| File::new(self, index, record))
    }

    pub fn file(&self, id: FileId) -> Option<File<'_>> {
        Some(File::new(self, id.index(), self.files.get(id.index())?))
    }

    pub fn file_at(&self, path: &str) -> Option<File<'_>> {
        let found = self
            .files
            .binary_search_by(|file| self.text(file.path).cmp(path));
        self.file(FileId::at(found.ok()?))
    }

    /// All symbols by file and position, with each file's own symbol before its others.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol<'_>> + Clone {
        (0..self.symbols.len()).filter_map(|index| self.symbol(SymbolId::at(index)))
    }

    /// One more than the largest [`SymbolId`].
    pub(crate) fn symbol_count(&self) -> usize {
        self.symbols.len()
    }

    pub fn symbol(&self, id: SymbolId) -> Option<Symbol<'_>> {
        let record = self.symbols.get(id.index())?;
        (record.file.index() < self.files.len()).then(|| Symbol::new(self, id, record))
    }

    pub fn edges(&self) -> impl Iterator<Item = Edge<'_>> + Clone {
        self.edges
            .iter()
            .filter_map(|record| Edge::new(self, record))
    }

    /// The calls whose target is unknown or ambiguous, by file.
    pub fn unresolved(&self) -> impl Iterator<Item = Unresolved<'_>> + Clone {
        self.unresolved
            .iter()
            .filter_map(|record| Unresolved::new(self, record))
    }

    /// Those of [`Self::unresolved`] with one of the names, without reading the others.
    pub(crate) fn unresolved_named<'n>(
        &self,
        names: impl IntoIterator<Item = &'n str>,
    ) -> impl Iterator<Item = Unresolved<'_>> {
        let names: rustc_hash::FxHashSet<_> = names.into_iter().map(str::as_bytes).collect();
        let named = self
            .unresolved
            .iter()
            .filter(move |it| names.contains(it.name.of(self.strings)));
        named.filter_map(|record| Unresolved::new(self, record))
    }

    fn text(&self, span: Span) -> &'a str {
        std::str::from_utf8(span.of(self.strings)).unwrap_or_default()
    }
}
