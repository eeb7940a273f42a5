//! Writes a snapshot as `facts.jsonl`, in format 1 of the tool enola, so that programs which read
//! that format can read foreword's graph.
//!
//! Each line is a *fact*: a module, a symbol, a dependency, a route, or a file's top-level code. A
//! fact has properties, and relations to other facts.

mod exporter;
mod names;
mod record;

use crate::snapshot::Snapshot;
use exporter::Exporter;
use foreword_base::hash::hex;
use rayon::prelude::*;
use record::Line;
use sha2::{Digest, Sha256};
use std::io::{self, Write};

/// The lines of `facts.jsonl`, sorted.
pub struct Export(Vec<Line>);

impl Export {
    /// `repo` is the repository's name, which is part of every id.
    pub fn new(snapshot: &Snapshot, repo: &str) -> Self {
        let files: Vec<_> = snapshot.files().collect();
        let exporter = Exporter::new(snapshot, repo);

        let mut lines: Vec<_> = files
            .par_iter()
            .flat_map_iter(|&file| exporter.file_lines(file))
            .collect();
        lines.extend(exporter.module_lines(&files));
        lines.extend(
            snapshot
                .endpoints()
                .map(|endpoint| exporter.route_line(endpoint)),
        );

        lines.par_sort_unstable();
        lines.dedup();
        Self(lines)
    }

    pub fn fact_count(&self) -> usize {
        self.0.len()
    }

    /// Returns the hash of what was written, as `sha256:` and hex digits.
    pub fn write(&self, out: &mut (impl Write + Send)) -> io::Result<String> {
        let (written, hash) = rayon::join(|| self.write_lines(out), || self.hash());
        written?;
        Ok(format!("sha256:{hash}"))
    }

    fn write_lines(&self, out: &mut impl Write) -> io::Result<()> {
        for line in &self.0 {
            out.write_all(line)?;
        }
        Ok(())
    }

    fn hash(&self) -> String {
        let mut hasher = Sha256::new();
        for line in &self.0 {
            hasher.update(line);
        }
        hex(&hasher.finalize())
    }
}
