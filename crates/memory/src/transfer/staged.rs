//! Reads the lines of an import, and keeps them in a temporary file until all have proved sound.

use super::line::parse_line;
use crate::entry::Entry;
use crate::error::{Error, Result};
use crate::ids;
use crate::redact::Redactor;
use crate::scratch::ScratchFile;
use crate::store::Store;
use crate::time::Time;
use foreword_base::hash::hash;
use foreword_base::text::decode;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};

/// Room for the longest text, even if each of its characters is escaped.
const MAX_LINE_BYTES: u64 = 8 << 20;
/// The view of a larger file might not fit its 32-bit offsets.
pub const MAX_IMPORT_BYTES: u64 = 1 << 30;

/// The checked and masked lines of a file. Pass it to [`Writer::import`](crate::Writer::import).
pub struct StagedImport {
    /// A [`StagedLine`] as JSON on each line.
    file: ScratchFile,
    pub(super) scratch_folder: PathBuf,
    /// How many lines were entries of an export without any text.
    pub(super) empty: usize,
}

/// A line's number, from 1, and its entry.
pub(super) type StagedLine = (usize, Entry);

impl StagedImport {
    /// Reads UTF-8 to its end, or names the first line that is bad. It leaves `store` alone.
    pub fn read(mut input: impl BufRead, store: &Store, redactor: &Redactor) -> Result<Self> {
        // Not the store's own folder, which a refused import must not create.
        let scratch_folder = store.folder().parent().unwrap_or(Path::new("."));
        let mut file = ScratchFile::new(scratch_folder);
        let now = Time::now();
        let mut repeats = FxHashMap::default();
        let mut total_bytes = 0;
        let mut empty = 0;

        let mut bytes = Vec::new();
        for line in 1.. {
            let refuse = |problem| Error::Import { line, problem };
            let text = next_line(&mut input, &mut bytes).map_err(refuse)?;
            if text.is_empty() {
                break;
            }
            total_bytes += text.len() as u64;
            if total_bytes > MAX_IMPORT_BYTES {
                return Err(refuse("the file is larger than 1 GiB, so split it".into()));
            }
            if text.trim().is_empty() {
                continue;
            }

            match parse_line(text.trim_end(), now, redactor).map_err(refuse)? {
                Some(mut entry) => {
                    if entry.id.is_empty() {
                        entry.id = id_by_content(&entry, now, &mut repeats);
                    }
                    write_line(&mut file, &(line, entry))
                        .map_err(Error::io("write a temporary file in", scratch_folder))?;
                }
                None => empty += 1,
            }
        }

        Ok(Self {
            file,
            scratch_folder: scratch_folder.to_owned(),
            empty,
        })
    }

    /// Calls `visit` with each line, in order. It can be done more than once.
    pub(super) fn for_each(
        &mut self,
        mut visit: impl FnMut(StagedLine) -> Result<()>,
    ) -> Result<()> {
        let cannot_read =
            |error| Error::io("read a temporary file in", &self.scratch_folder)(error);
        for json in self.file.read_from_start().map_err(cannot_read)?.lines() {
            let parsed = serde_json::from_str(&json.map_err(cannot_read)?);
            visit(parsed.map_err(|error| cannot_read(error.into()))?)?;
        }
        Ok(())
    }
}

/// The same line gets the same id wherever it stands, so that a file which has grown doubles
/// nothing. `repeats` tells equal lines apart. A line without a time has `now`.
fn id_by_content(entry: &Entry, now: Time, repeats: &mut FxHashMap<u32, u32>) -> String {
    let mut line = entry.clone();
    if line.time == now {
        line.time = Time::default();
    }
    let content = serde_json::to_string(&line).expect("an entry is plain data");
    // Half of the hash keeps the table small. Lines that share it only get other numbers.
    let count = repeats.entry(hash(&content) as u32).or_default();
    *count += 1;
    ids::entry_id_for(&format!("{count} {content}"))
}

/// The next line with its line break, read into `bytes`. It is empty at the end of the input.
fn next_line(input: impl BufRead, bytes: &mut Vec<u8>) -> Result<Cow<'_, str>, String> {
    bytes.clear();
    let length = input
        .take(MAX_LINE_BYTES + 1)
        .read_until(b'\n', bytes)
        .map_err(|error| format!("it cannot be read ({error})"))?;
    if length as u64 > MAX_LINE_BYTES {
        return Err(format!("it is longer than {} MiB", MAX_LINE_BYTES >> 20));
    }
    Ok(decode(bytes))
}

fn write_line(file: &mut ScratchFile, line: &StagedLine) -> io::Result<()> {
    serde_json::to_writer(&mut *file, line)?;
    file.write_all(b"\n")
}
