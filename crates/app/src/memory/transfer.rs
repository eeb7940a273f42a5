//! Moves many entries at once: the import and export of a dataset, and the import of a vocabulary.

use super::open::Memory;
use super::write::promote_or_warn;
use crate::notices::Notices;
use crate::summary::memories;
use crate::text_file::read_text;
use anyhow::{Context, Result};
use foreword_base::text::counted;
use foreword_memory::{parse_import, parse_vocabulary};
use serde::Serialize;
use std::fmt;
use std::io::{BufRead, BufReader};
use std::path::Path;

const MAX_IMPORT_BYTES: u64 = 1 << 30;
const MAX_VOCABULARY_BYTES: u64 = 64 << 20;

#[derive(Serialize)]
pub struct Imported {
    pub imported: usize,
    /// The lines whose id and text were stored already.
    pub known: usize,
}

pub struct ImportedVocabulary {
    pub terms: usize,
    /// How many terms differ from the last import of the same file.
    pub changed: usize,
}

/// Stores all the memories in a JSON Lines file, or none if a line is bad.
pub fn import(memory: &Memory, file: &Path, notices: &mut dyn Notices) -> Result<Imported> {
    let cannot_import = || format!("cannot import {}", file.display());
    let text = read_text(file, MAX_IMPORT_BYTES)?;
    let lines = parse_import(&text, &memory.redactor()?).with_context(cannot_import)?;
    // The text may be large, and is not needed while the store is written.
    drop(text);
    let ids: Vec<_> = lines.iter().map(|(_, entry)| entry.id.clone()).collect();

    let mut writer = memory.store.writer()?;
    let counts = writer.import(lines).with_context(cannot_import)?;
    promote_or_warn(&mut writer, notices);
    drop(writer);

    memory.ship_or_warn(&ids, notices);
    Ok(Imported {
        imported: counts.imported,
        known: counts.known,
    })
}

/// Stores the terms of a SKOS or OWL file, in place of those that the same file gave before.
pub fn import_vocabulary(
    memory: &Memory,
    file: &Path,
    notices: &mut dyn Notices,
) -> Result<ImportedVocabulary> {
    let text = read_text(file, MAX_VOCABULARY_BYTES)?;
    let source = memory.tree.relative(file).unwrap_or_else(|| {
        let absolute = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        absolute.display().to_string()
    });
    let terms = parse_vocabulary(&text, &source, &memory.redactor()?)
        .with_context(|| format!("cannot read {}", file.display()))?;
    let ids: Vec<_> = terms.iter().map(|term| term.id.clone()).collect();

    let mut writer = memory.store.writer()?;
    let changed = writer.replace_vocabulary(&source, terms)?;
    promote_or_warn(&mut writer, notices);
    drop(writer);

    memory.ship_or_warn(&ids, notices);
    Ok(ImportedVocabulary {
        terms: ids.len(),
        changed,
    })
}

/// Gives the dataset in use to `write` as JSON Lines, in pieces of one or more whole lines. The
/// last line of a piece may lack its line break.
///
/// In remote mode it is the server's dataset, which is passed on as it arrives.
pub fn export(
    memory: &Memory,
    mut write: impl FnMut(&str) -> Result<()>,
    notices: &mut dyn Notices,
) -> Result<()> {
    let Some(remote) = &memory.remote else {
        let mut lines = String::new();
        for entry in memory.store.export()? {
            lines += &serde_json::to_string(&entry)?;
            lines.push('\n');
        }
        return write(&lines);
    };

    memory.ship_or_warn(&[], notices);
    let stream = remote.call(|client, dataset| client.export(dataset))?;
    for line in BufReader::new(stream).lines() {
        write(&line.context("the export broke off; run it again")?)?;
    }
    Ok(())
}

impl fmt::Display for Imported {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Imported {}", memories(self.imported))?;
        if self.known > 0 {
            write!(f, "; {} stored already", self.known)?;
        }
        write!(f, ".")
    }
}

impl fmt::Display for ImportedVocabulary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let terms = counted(self.terms, "term");
        write!(f, "The vocabulary has {terms}; {} changed.", self.changed)
    }
}
