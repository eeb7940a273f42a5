//! Brings a source's snapshot up to date: list, extract, resolve, publish.
//!
//! A first build and an update are the same steps. The caches only let some of them be skipped,
//! so both give the same bytes.

mod build;
mod extract;
mod link;

use crate::cache::stamps::Stamps;
use crate::cache::{BUILD, Cache};
use crate::listing::{self, Hash, Listing, Note};
use crate::{Error, Filter, Result, Source, Unusable, disk};
use foreword_base::Mapped;
use foreword_base::sections::Aligned;
use foreword_graph::snapshot::{Snapshot, Unreadable};
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// The reason listed for a file on which an extractor or the resolver panicked.
const OWN_FAULT: &str = "a fault in foreword; please report it";

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub filter: &'a Filter,
    pub cache: &'a Cache,
    /// The user's state folder.
    pub state: &'a Path,
    /// Uses no cache, and replaces even a newer snapshot.
    pub force: bool,
    /// A file that `facts_out` wrote, perhaps on another machine.
    pub facts_in: Option<&'a Path>,
    /// Where to write the facts of all files.
    pub facts_out: Option<&'a Path>,
    pub progress: Progress<'a>,
}

/// Is told of a step, how much of it is done, and how much there is in all, or 0 if unknown.
pub type Progress<'a> = &'a (dyn Fn(Step, usize, usize) + Sync);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Another process is indexing the same work tree.
    Waiting,
    Fetching,
    Parsing,
    Resolving,
}

/// An up-to-date snapshot, and how it came about.
pub struct Index {
    bytes: Bytes,
    /// None if nothing had changed.
    pub work: Option<Work>,
    /// The paths that are not in the snapshot, and those with a problem that it does not hold.
    pub notes: Vec<Note>,
    pub manifests: Vec<String>,
    pub warnings: Vec<String>,
    /// Why the work tree's snapshot on disk is not this one.
    pub unpublished: Option<Error>,
    pub(crate) folders: Vec<String>,
}

/// How many files were not served by a cache.
#[derive(Clone, Copy, Debug)]
pub struct Work {
    pub parsed: usize,
    pub resolved: usize,
}

enum Bytes {
    Mapped(Mapped),
    Built(Aligned),
}

/// How the files differ from a snapshot.
#[derive(Debug, Default)]
pub struct Freshness {
    /// Each source file that differs, with `added`, `changed` or `removed` as the reason.
    pub changes: Vec<Note>,
    /// False also if only a manifest differs, or if the cache that would tell is gone.
    pub is_fresh: bool,
    pub notes: Vec<Note>,
}

/// Starts the threads that indexing and exporting run on; 0 is one for each core.
pub fn start_threads(jobs: usize) -> Result<()> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let jobs = if jobs == 0 {
        cores
    } else {
        jobs.min(256.max(cores))
    };
    let builder = rayon::ThreadPoolBuilder::new().stack_size(foreword_grammars::STACK_BYTES);
    match builder.num_threads(jobs).build_global() {
        // Only a failure to start a thread has a cause. Otherwise they are running already.
        Err(error) if std::error::Error::source(&error).is_some() => Err(error.into()),
        _ => Ok(()),
    }
}

/// Needs [`start_threads`].
pub fn update(source: &Source, options: Options) -> Result<Index> {
    // On a thread of the pool, whose stack is large enough for every step.
    rayon::scope(|_| {
        let mut run = Run::start(source, options)?;
        if let Some(index) = run.unchanged()? {
            return Ok(index);
        }
        let waiting = || (options.progress)(Step::Waiting, 0, 0);
        let writer = source
            .work_tree()
            .map(|tree| tree.writer(waiting))
            .transpose();
        if matches!(&writer, Ok(Some(writer)) if writer.waited) {
            run = Run::start(source, options)?;
            if let Some(index) = run.unchanged()? {
                return Ok(index);
            }
        }
        let mut built = run.build()?;
        let (bytes, checksum) = (built.snapshot.bytes(), built.stamps.snapshot);
        let (mut saved, mut unpublished) = (Ok(()), None);
        match (writer, run.stored()) {
            (_, Ok(old)) if checksum_of(&old) == Some(checksum) => {}
            (_, Err(Unusable::Unreadable(Unreadable::Newer))) if !options.force => {
                unpublished = Some(Error::Newer(run.snapshot_path()));
            }
            (Ok(Some(writer)), old) => {
                drop(old);
                unpublished = writer.publish(options.state, bytes, checksum).err();
            }
            (Ok(None), _) if built.is_foreign => {}
            (Ok(None), _) => {
                saved =
                    foreword_base::files::replace(&run.snapshot_path(), |it| it.write_all(bytes))
            }
            (Err(error), _) => unpublished = Some(error),
        }
        if !built.is_foreign
            && let Err(error) = saved.and_then(|()| {
                run.stamp_files()
                    .try_for_each(|it| built.stamps.write(&it, *BUILD))
            })
        {
            built.warnings.push(run.cannot_save(&error));
            built.warnings.dedup();
        }
        let index = run.index(Bytes::Built(built.snapshot), built.stamps.problems);
        Ok(Index {
            work: Some(built.work),
            warnings: built.warnings,
            unpublished,
            ..index
        })
    })
}

/// Compares the files with `snapshot`, and writes nothing. Needs [`start_threads`].
pub fn freshness(source: &Source, snapshot: &Snapshot, options: Options) -> Result<Freshness> {
    let run = Run::start(source, options)?;
    let hashes = run.hashes()?;
    let mut before: BTreeMap<_, _> = snapshot.files().map(|it| (it.path(), it.hash())).collect();
    let mut changes = Vec::new();
    for (file, (hash, _)) in run.listing.sources.iter().zip(&hashes) {
        match before.remove(file.path.as_str()) {
            None => changes.push(Note::new(&file.path, "added")),
            Some(old) if old != *hash => changes.push(Note::new(&file.path, "changed")),
            Some(_) => {}
        }
    }
    changes.extend(before.into_keys().map(|path| Note::new(path, "removed")));
    changes.sort();
    let is_fresh = run.stamps.snapshot == snapshot.checksum()
        && run.stamps.inputs == run.stamps_of(&hashes).inputs;
    let notes = [run.listing.left_out, run.stamps.problems].concat();
    Ok(Freshness {
        changes,
        is_fresh,
        notes,
    })
}

impl Index {
    pub fn bytes(&self) -> &[u8] {
        match &self.bytes {
            Bytes::Mapped(mapped) => mapped.bytes(),
            Bytes::Built(aligned) => aligned.bytes(),
        }
    }

    pub fn snapshot(&self) -> Snapshot<'_> {
        Snapshot::read(self.bytes()).expect("it was read before")
    }
}

/// One look at a source.
struct Run<'a> {
    source: &'a Source,
    options: Options<'a>,
    /// The repository's folder in the cache.
    folder: PathBuf,
    listing: Listing,
    /// From the last run.
    stamps: Stamps,
}

impl<'a> Run<'a> {
    fn start(source: &'a Source, options: Options<'a>) -> Result<Self> {
        let (folder, listing) = (
            options.cache.project(&source.project()),
            source.list(options.filter)?,
        );
        let mut run = Self {
            source,
            options,
            folder,
            listing,
            stamps: Stamps::default(),
        };
        if !options.force {
            run.stamps = run
                .stamp_files()
                .find_map(|it| Stamps::read(&it, *BUILD))
                .unwrap_or_default();
        }
        Ok(run)
    }

    /// A file in the cache of which each work tree has its own, and all revisions share one.
    fn slot(&self, extension: &str) -> PathBuf {
        let name = self
            .source
            .work_tree()
            .map(|tree| disk::name_for(tree.root()));
        self.folder
            .join(name.as_deref().unwrap_or("revision"))
            .with_extension(extension)
    }

    /// A revision also has stamps of its own, since it need not be the one that was indexed last.
    fn stamp_files(&self) -> impl Iterator<Item = PathBuf> + use<> {
        let own = self
            .source
            .work_tree()
            .is_none()
            .then(|| self.snapshot_path().with_extension("seen"));
        own.into_iter().chain([self.slot("stamps")])
    }

    /// A revision's snapshot is named after all that went into it.
    fn snapshot_path(&self) -> PathBuf {
        if let Some(tree) = self.source.work_tree() {
            return tree.snapshot_path();
        }
        let parts = self.listing.files().flat_map(|file| {
            [
                file.path.as_bytes(),
                file.stamp.as_ref().map_or(&[][..], |stamp| stamp),
            ]
        });
        let name = listing::hex(listing::hash_of(parts.chain([&BUILD[..]])));
        self.folder.join(name).with_extension("snapshot")
    }

    fn stored(&self) -> Result<Mapped, Unusable> {
        match self.source.work_tree() {
            Some(tree) => tree.snapshot(self.options.state),
            None => Ok(Mapped::new(&disk::open_regular(&self.snapshot_path())?)?),
        }
    }

    /// The stored snapshot, if it is whole and these very files gave it.
    fn unchanged(&mut self) -> Result<Option<Index>> {
        let must_build = self.options.force || self.options.facts_out.is_some();
        if must_build || self.stamps.inputs == Hash::default() {
            return Ok(None);
        }
        let Ok(mapped) = self.stored() else {
            return Ok(None);
        };
        let now = self.stamps_of(&self.hashes()?);
        if now.inputs != self.stamps.inputs || checksum_of(&mapped) != Some(self.stamps.snapshot) {
            self.stamps.hashes = now.hashes;
            return Ok(None);
        }
        // Failing to write these costs only time.
        let _ = self.enter_cache();
        if now.hashes != self.stamps.hashes {
            self.stamps.hashes = now.hashes;
            let _ = self.stamps.write(&self.slot("stamps"), *BUILD);
        }
        let problems = std::mem::take(&mut self.stamps.problems);
        Ok(Some(self.index(Bytes::Mapped(mapped), problems)))
    }

    fn hashes(&self) -> Result<Vec<(Hash, bool)>> {
        extract::hashes(
            self.source,
            &self.stamps,
            &self.listing.files().collect::<Vec<_>>(),
        )
    }

    /// Takes each listed file's hash, and whether it could be read.
    fn stamps_of(&self, hashes: &[(Hash, bool)]) -> Stamps {
        let files = || self.listing.files().zip(hashes);
        let readable = files().filter(|(_, (_, was_readable))| *was_readable);
        Stamps {
            hashes: readable
                .filter_map(|(file, &(hash, _))| Some((file.stamp?, hash)))
                .collect(),
            inputs: listing::hash_of(
                files().flat_map(|(it, (hash, _))| [it.path.as_bytes(), hash]),
            ),
            ..Stamps::default()
        }
    }

    fn enter_cache(&self) -> io::Result<()> {
        Cache::enter(&self.folder, &self.source.project().to_string_lossy())
    }

    fn cannot_save(&self, error: &io::Error) -> String {
        let (folder, cause) = (self.options.cache.folder.display(), error.kind());
        format!("cannot write to the cache {folder} ({cause}), so the next run will be slow")
    }

    fn index(&mut self, bytes: Bytes, problems: Vec<Note>) -> Index {
        let listing = std::mem::take(&mut self.listing);
        Index {
            bytes,
            work: None,
            notes: [listing.left_out, problems].concat(),
            manifests: listing
                .manifests
                .into_iter()
                .map(|file| file.path)
                .collect(),
            warnings: Vec::new(),
            unpublished: None,
            folders: listing.folders,
        }
    }
}

/// None unless every byte is as it was written.
fn checksum_of(mapped: &Mapped) -> Option<Hash> {
    let snapshot = Snapshot::read(mapped.bytes()).ok()?;
    snapshot.verify().ok().map(|()| snapshot.checksum())
}
