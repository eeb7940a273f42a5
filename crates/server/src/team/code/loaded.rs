//! Keeps the snapshots that were last asked about in memory.

use clru::{CLruCache, WeightScale};
use foreword_base::sections::Aligned;
use std::hash::RandomState;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

const MAX_BYTES: NonZeroUsize = NonZeroUsize::new(512 << 20).expect("it is not 0");

/// Snapshots by their SHA-256. The least recently used go first.
pub struct SnapshotCache(Mutex<Cache>);

type Cache = CLruCache<String, Arc<Aligned>, RandomState, ByBytes>;

struct ByBytes;

impl WeightScale<String, Arc<Aligned>> for ByBytes {
    fn weight(&self, _: &String, snapshot: &Arc<Aligned>) -> usize {
        snapshot.bytes().len()
    }
}

impl Default for SnapshotCache {
    fn default() -> Self {
        Self(Mutex::new(Cache::with_scale(MAX_BYTES, ByBytes)))
    }
}

impl SnapshotCache {
    pub(super) fn get(&self, sha256: &str) -> Option<Arc<Aligned>> {
        self.lock().get(sha256).cloned()
    }

    /// A snapshot that is larger than the whole cache is not kept.
    pub(super) fn put(&self, sha256: String, snapshot: Arc<Aligned>) {
        let _ = self.lock().put_with_weight(sha256, snapshot);
    }

    fn lock(&self) -> MutexGuard<'_, Cache> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
