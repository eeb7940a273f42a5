//! The sessions that agents record on the disk, read as the events that a hook would have got.
//!
//! No agent promises its format. So a line that is torn or unknown is skipped and counted.

use crate::event::EventKind;
use crate::json;
use ruzstd::decoding::StreamingDecoder;
use serde_json::Value;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

/// A longer line counts as torn.
const MAX_LINE_BYTES: u64 = 64 << 20;
/// A file that does not say whose it is within so many lines is no transcript.
const MAX_OPENING_LINES: usize = 200;
const EXTENSION: &str = ".jsonl";
const COMPRESSED_EXTENSION: &str = ".jsonl.zst";

/// How one agent records its sessions: as JSON Lines, in files at any depth of some folders.
pub trait TranscriptFormat: Sync {
    /// Where they are, given the agent's folder of settings.
    fn folders(&self, settings: &Path) -> Vec<PathBuf>;

    /// What a record says of its session, if it is one of this format that does.
    fn origin(&self, record: &Value) -> Option<Origin>;

    fn reader(&self) -> Box<dyn RecordReader>;
}

/// Turns the records of one file into events.
pub trait RecordReader {
    /// Returns whether it knows the record's type.
    fn read(&mut self, record: Value, events: &mut Vec<RecordedEvent>) -> bool;

    /// Adds what it has held back.
    fn finish(&mut self, events: &mut Vec<RecordedEvent>);
}

pub struct Origin {
    /// The id that hooks get. A subagent's file has that of its parent.
    pub session: String,
    /// Where the session started.
    pub folder: PathBuf,
}

pub struct RecordedEvent {
    /// The same each time that the event is read, also in a session that was forked from this.
    pub key: String,
    /// As ISO 8601, or empty.
    pub time: String,
    pub branch: Option<String>,
    pub kind: EventKind,
    /// The text of the file that an edit changed, as it left it.
    pub edited_text: Option<String>,
}

/// One file.
pub struct Transcript {
    pub path: PathBuf,
    pub origin: Origin,
    format: &'static dyn TranscriptFormat,
}

/// The lines that were left out.
#[derive(Clone, Copy, Default)]
pub struct Skipped {
    pub torn: usize,
    pub unknown: usize,
}

impl Transcript {
    pub fn has_extension(path: &Path) -> bool {
        let name = path.to_string_lossy();
        name.ends_with(EXTENSION) || name.ends_with(COMPRESSED_EXTENSION)
    }

    /// Reads the start of a file. None if it is in none of the formats.
    pub(crate) fn in_any_of(
        path: &Path,
        formats: &[&'static dyn TranscriptFormat],
    ) -> io::Result<Option<Self>> {
        for record in records(path)?.take(MAX_OPENING_LINES) {
            let Some(record) = record? else { continue };
            for &format in formats {
                if let Some(origin) = format.origin(&record) {
                    let path = path.to_owned();
                    return Ok(Some(Self {
                        path,
                        origin,
                        format,
                    }));
                }
            }
        }
        Ok(None)
    }

    /// Calls `visit` with each event, in order. The file is never in memory whole.
    pub fn read(&self, mut visit: impl FnMut(RecordedEvent)) -> io::Result<Skipped> {
        let mut reader = self.format.reader();
        let mut skipped = Skipped::default();
        let mut events = Vec::new();
        for record in records(&self.path)? {
            match record? {
                Some(record) => skipped.unknown += usize::from(!reader.read(record, &mut events)),
                None => skipped.torn += 1,
            }
            events.drain(..).for_each(&mut visit);
        }
        reader.finish(&mut events);
        events.into_iter().for_each(visit);
        Ok(skipped)
    }
}

/// Each line that is not blank: its JSON, or None if it is torn.
fn records(path: &Path) -> io::Result<impl Iterator<Item = io::Result<Option<Value>>>> {
    let file = File::open(path)?;
    let bytes: Box<dyn Read> = if path.to_string_lossy().ends_with(COMPRESSED_EXTENSION) {
        Box::new(StreamingDecoder::new(BufReader::new(file)).map_err(io::Error::other)?)
    } else {
        Box::new(file)
    };
    let mut input = BufReader::new(bytes);
    let mut line = Vec::new();
    Ok(std::iter::from_fn(move || {
        next_record(&mut input, &mut line).transpose()
    }))
}

fn next_record(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<Option<Option<Value>>> {
    loop {
        line.clear();
        let length = input.take(MAX_LINE_BYTES).read_until(b'\n', line)?;
        if length == 0 {
            return Ok(None);
        }
        if length as u64 == MAX_LINE_BYTES {
            input.skip_until(b'\n')?;
            return Ok(Some(None));
        }
        let text = line
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(line)
            .trim_ascii();
        if !text.is_empty() {
            return Ok(Some(json::parse(text).ok()));
        }
    }
}
