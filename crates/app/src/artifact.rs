//! The files that leave the machine: the export, its receipt, and what `index --out` adds.

use crate::open::Project;
use crate::summary::{Counts, Problems, content_hash};
use anyhow::{Context, Result, bail};
use foreword_base::Mapped;
use foreword_graph::FileFlags;
use foreword_graph::export::Export;
use foreword_graph::snapshot::{LAYOUT_VERSION, Snapshot, Unreadable};
use foreword_index::{Index, Source};
use serde_json::json;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

const FACTS: &str = "facts.jsonl";
const RECEIPT: &str = "receipt.json";
const SNAPSHOT: &str = "foreword.snapshot";
pub const FACT_CACHE: &str = "foreword.cache";

/// A folder written by `index --out`.
pub struct Artifact {
    pub folder: PathBuf,
    mapped: Mapped,
}

impl Artifact {
    /// A repository is none, whatever files it ships.
    pub fn is_at(folder: &Path) -> bool {
        folder.join(SNAPSHOT).is_file()
            && [".git", ".enola/foreword"]
                .iter()
                .all(|it| !folder.join(it).exists())
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(SNAPSHOT);
        let name = path.display();
        let mapped = File::open(&path).and_then(|file| Mapped::new(&file));
        let mapped = mapped.with_context(|| format!("cannot read {name}"))?;
        let version = Snapshot::read(mapped.bytes())
            .and_then(|snapshot| snapshot.verify().map(|()| snapshot.content_version()));
        let advice = "write it again with `foreword index --out`";
        match version {
            Ok(foreword_grammars::VERSION) => Ok(Self {
                folder: folder.to_owned(),
                mapped,
            }),
            Ok(version) => bail!(
                "{name} is from extractor version {version}, and this foreword has version {}; \
                 {advice}",
                foreword_grammars::VERSION
            ),
            Err(Unreadable::Damaged) => bail!("{name} is damaged; download it again, or {advice}"),
            Err(reason) => bail!("{name}: {reason}; {advice}"),
        }
    }

    pub fn snapshot(&self) -> Snapshot<'_> {
        Snapshot::read(self.mapped.bytes()).expect("it was read on opening")
    }
}

/// Makes the folder that `--out` names, or else `.enola`, and hides our files in it from git.
pub fn prepare(project: &Project, out: Option<&Path>) -> Result<PathBuf> {
    let tree = project.source.work_tree();
    let folder = match (out, tree) {
        (Some(out), _) => {
            fs::create_dir_all(out).with_context(|| format!("cannot create {}", out.display()))?;
            out.to_owned()
        }
        (None, Some(tree)) => tree.create_folder(".enola")?,
        (None, None) => bail!("a revision has no folder of its own; name one with --out"),
    };
    foreword_index::keep_out_of_git(&folder, &[FACTS, RECEIPT, SNAPSHOT, FACT_CACHE])?;
    Ok(folder)
}

pub fn write_snapshot(index: &Index, folder: &Path) -> Result<()> {
    write(folder, SNAPSHOT, |file| file.write_all(index.bytes()))
}

/// Writes the facts and their receipt, and returns how many facts there are.
pub fn export(project: &Project, index: &Index, folder: &Path) -> Result<usize> {
    let snapshot = index.snapshot();
    let name = project.source.name();
    let export = Export::new(&snapshot, &name);
    let mut hash = String::new();
    write(folder, FACTS, |file| {
        export.write(file).map(|written| hash = written)
    })?;

    let git = project.source.git_details().map(|details| {
        let mut git = json!(details);
        git["dirty"] = json!(match project.source {
            Source::Tree(_) => !project.is_committed(&snapshot).unwrap_or(false),
            Source::Revision(_) => false,
        });
        git
    });
    let problems = Problems::of(&snapshot, &index.notes);
    let skipped = snapshot
        .files()
        .filter(|it| it.flags().contains(FileFlags::SKIPPED))
        .count();
    let receipt = json!({
        "format_version": 1,
        "snapshot_id": hash,
        "foreword_version": env!("CARGO_PKG_VERSION"),
        "extractor_version": snapshot.content_version().to_string(),
        "layout_version": LAYOUT_VERSION,
        "content_hash": content_hash(&snapshot),
        "repo": name,
        "git": git,
        "extractors": snapshot.files().map(|file| file.language()).collect::<BTreeSet<_>>(),
        "fact_count": export.fact_count(),
        "insight_count": 0,
        "output_hashes": {FACTS: hash},
        "counts": Counts::of(&snapshot),
        "quality": {
            "files_seen": snapshot.files().len(),
            "files_parsed": snapshot.files().len() - skipped,
            "files_skipped": skipped,
            "parse_errors": problems.partial.len(),
        },
        "skipped": problems.skipped,
        "partial": problems.partial,
    });
    write(folder, RECEIPT, |file| writeln!(file, "{receipt:#}"))?;
    Ok(export.fact_count())
}

fn write(
    folder: &Path,
    name: &str,
    content: impl FnOnce(&mut BufWriter<&File>) -> std::io::Result<()>,
) -> Result<()> {
    let path = folder.join(name);
    foreword_base::files::replace(&path, content)
        .with_context(|| format!("cannot write {}", path.display()))
}
