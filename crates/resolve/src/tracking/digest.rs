//! Hashes that mean the same from one run to the next, though files are numbered anew in each.

use bytemuck::{Pod, Zeroable};
use foreword_grammars::family::{AutoImport, Module, Source, Unit};
use foreword_graph::FileId;
use foreword_graph::facts::{BindingId, DefId, Key};
use std::sync::Arc;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// What stands for a file in every run: the hash of its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct FileKey(u64);

/// The key of each source file.
#[derive(Clone)]
pub struct FileKeys(Arc<[FileKey]>);

impl FileKeys {
    pub fn new(sources: &[Source]) -> Self {
        let key_of = |source: &Source| FileKey(xxh3_64(source.path.as_bytes()));
        Self(sources.iter().map(key_of).collect())
    }

    pub fn all(&self) -> &[FileKey] {
        &self.0
    }

    /// The ids of stubs follow those of the sources.
    #[inline]
    pub fn is_source(&self, file: FileId) -> bool {
        file.index() < self.0.len()
    }

    /// An empty digest.
    #[inline]
    pub fn digest(&self) -> Digest<'_> {
        Digest {
            files: &self.0,
            state: 0,
        }
    }
}

/// A hash of a sequence of values, in which a file counts by its [`FileKey`].
#[derive(Clone, Copy)]
pub struct Digest<'k> {
    files: &'k [FileKey],
    state: u64,
}

impl Digest<'_> {
    #[inline]
    #[must_use]
    pub fn and(self, value: impl Lasting) -> Self {
        value.add_to(self)
    }

    #[inline]
    pub fn finish(self) -> u64 {
        self.state
    }

    #[inline]
    fn and_bytes(self, bytes: &[u8]) -> Self {
        Self {
            state: xxh3_64_with_seed(bytes, self.state),
            ..self
        }
    }
}

/// A value that can go into a [`Digest`]. It takes the place of `Hash`, which would take a file by
/// its number.
pub trait Lasting {
    fn add_to<'k>(&self, digest: Digest<'k>) -> Digest<'k>;
}

impl Lasting for FileId {
    #[inline]
    fn add_to<'k>(&self, digest: Digest<'k>) -> Digest<'k> {
        if let Some(key) = digest.files.get(self.index()) {
            return digest.and(key);
        }
        let stub_number = self.get().map(|stub| stub.index() - digest.files.len());
        digest.and(stub_number)
    }
}

/// Implements [`Lasting`] for types that are just a number.
macro_rules! lasting_numbers {
    ($($ty:ty: $number:expr,)*) => {$(
        impl Lasting for $ty {
            #[inline]
            fn add_to<'k>(&self, digest: Digest<'k>) -> Digest<'k> {
                let number: fn($ty) -> u64 = $number;
                digest.and_bytes(&number(*self).to_le_bytes())
            }
        }
    )*};
}

// The number of a definition shifts when its file is edited. Links hold such numbers, so an answer
// with another one is another answer.
lasting_numbers! {
    bool: u64::from,
    u32: u64::from,
    u64: |number| number,
    usize: |number| number as u64,
    Key: |key| key.0,
    FileKey: |key| key.0,
    DefId: |id| id.0.into(),
    BindingId: |id| id.0.into(),
}

impl Lasting for str {
    #[inline]
    fn add_to<'k>(&self, digest: Digest<'k>) -> Digest<'k> {
        digest.and_bytes(self.as_bytes())
    }
}

impl Lasting for Module<'_> {
    fn add_to<'k>(&self, digest: Digest<'k>) -> Digest<'k> {
        match *self {
            Self::Scope(file, scope) => digest.and("scope").and(file).and(scope),
            Self::Folder(path) => digest.and("folder").and(path),
            Self::Package(path) => digest.and("package").and(path),
            Self::External(path) => digest.and("external").and(path),
            Self::Standard(path) => digest.and("standard").and(path),
            Self::Missing => digest.and("missing"),
        }
    }
}

impl Lasting for Unit<'_> {
    fn add_to<'k>(&self, digest: Digest<'k>) -> Digest<'k> {
        let digest = digest.and((self.name, self.references, self.platforms));
        let imports = self.imports.iter().map(String::as_str);
        imports.fold(digest, Digest::and)
    }
}

impl Lasting for AutoImport<'_> {
    fn add_to<'k>(&self, digest: Digest<'k>) -> Digest<'k> {
        digest.and(self.module).and(self.name.text)
    }
}

impl<T: Lasting + ?Sized> Lasting for &T {
    #[inline]
    fn add_to<'k>(&self, digest: Digest<'k>) -> Digest<'k> {
        T::add_to(self, digest)
    }
}

impl<T: Lasting> Lasting for Option<T> {
    #[inline]
    fn add_to<'k>(&self, digest: Digest<'k>) -> Digest<'k> {
        digest.and(self.as_slice())
    }
}

impl<T: Lasting> Lasting for [T] {
    #[inline]
    fn add_to<'k>(&self, digest: Digest<'k>) -> Digest<'k> {
        self.iter().fold(digest.and(self.len()), Digest::and)
    }
}

impl Lasting for () {
    #[inline]
    fn add_to<'k>(&self, digest: Digest<'k>) -> Digest<'k> {
        digest
    }
}

impl<A: Lasting, B: Lasting> Lasting for (A, B) {
    #[inline]
    fn add_to<'k>(&self, digest: Digest<'k>) -> Digest<'k> {
        digest.and(&self.0).and(&self.1)
    }
}

impl<A: Lasting, B: Lasting, C: Lasting> Lasting for (A, B, C) {
    #[inline]
    fn add_to<'k>(&self, digest: Digest<'k>) -> Digest<'k> {
        digest.and(&self.0).and(&self.1).and(&self.2)
    }
}
