//! Stores notes: short texts that are remembered on purpose.

use crate::entry::Entry;
use crate::error::{Error, Result};
use crate::journal;
use crate::text::without_colours;
use crate::view::{Doc, Freshness, View};
use crate::writer::Writer;
use foreword_base::hash::hash;
use foreword_base::text::is_unsafe;

/// Longer text belongs in a file, which is stored in passages.
pub const MAX_NOTE_BYTES: usize = 16 << 10;

/// An entry, and the name of the journal in which a new version of it belongs.
pub struct StoredEntry {
    pub journal: String,
    pub entry: Entry,
}

impl Writer<'_> {
    /// Stores a note that has been redacted, and returns it as stored. A repeat of a note that
    /// still holds is merged into that one.
    pub fn remember(&mut self, mut note: Entry) -> Result<Entry> {
        check_note_text(&note.text)?;
        let view = View::open([self.store], Freshness::All)?;
        let replaced = view.checked(|view| self.find_replaced(view, &note))?;
        let repeated = view.checked(|view| self.find_repeated(view, &note))?;
        drop(view);

        let now = note.time;
        if let Some(replaced) = &replaced {
            note.inherit(&replaced.entry);
        }
        let new = match repeated {
            Some(first) => merge_repeat(first, note),
            None => StoredEntry {
                journal: journal_for(&note),
                entry: note,
            },
        };
        self.append(&new.journal, std::slice::from_ref(&new.entry))?;

        if let Some(mut replaced) = replaced {
            replaced.entry.superseded.get_or_insert(now);
            self.append(&replaced.journal, &[replaced.entry])?;
        }
        Ok(new.entry)
    }

    /// The entry that `note` replaces. It is an error if it names one that is not stored.
    fn find_replaced(&self, view: &View, note: &Entry) -> Result<Option<StoredEntry>> {
        if note.replaces.is_empty() {
            return Ok(None);
        }
        let id_hash = hash(&note.replaces);
        match self.find(view, |doc| doc.id_hash == id_hash)? {
            Some(replaced) => Ok(Some(replaced)),
            None => Err(Error::NoSuchId(note.replaces.clone())),
        }
    }

    /// Another note that says the same and still holds. If temporary, it is of the same session.
    fn find_repeated(&self, view: &View, note: &Entry) -> Result<Option<StoredEntry>> {
        let fingerprint = note.fingerprint();
        let replaced = hash(&note.replaces);
        let session = Some(hash(&note.session));
        self.find(view, |doc| {
            doc.fingerprint == fingerprint
                && doc.valid_until() > note.time
                && doc.id_hash != replaced
                && (!note.temporary || doc.session() == session)
        })
    }

    /// The first entry whose document is wanted.
    fn find(&self, view: &View, is_wanted: impl Fn(&Doc) -> bool) -> Result<Option<StoredEntry>> {
        for layer in view.layers() {
            let Some((number, doc)) = layer.docs().find(|(_, doc)| is_wanted(doc)) else {
                continue;
            };
            let journal = match layer.journal_of(number) {
                Some(name_hash) => self.journal_with_hash(name_hash)?,
                None => None,
            };
            let found = journal.zip(layer.segment.entry(doc));
            return Ok(found.map(|(journal, entry)| StoredEntry { journal, entry }));
        }
        Ok(None)
    }
}

/// Whether a text shows nothing: it has only white space, colour codes and invisible characters.
pub fn is_blank(text: &str) -> bool {
    // These join or vary the letters beside them, and alone show nothing.
    let is_modifier = |letter| {
        matches!(
            letter,
            '\u{ad}' | '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}'
        )
    };
    without_colours(text)
        .chars()
        .all(|letter| letter.is_whitespace() || is_unsafe(letter) || is_modifier(letter))
}

pub fn check_note_text(text: &str) -> Result<()> {
    if is_blank(text) {
        return Err(Error::Invalid(
            "there is nothing to remember: the text is empty".into(),
        ));
    }
    if text.len() > MAX_NOTE_BYTES {
        let limit = MAX_NOTE_BYTES >> 10;
        return Err(Error::Invalid(format!(
            "a note holds up to {limit} KiB; put the text in a file and remember that"
        )));
    }
    Ok(())
}

/// A temporary note goes where the end of its session will be marked.
fn journal_for(note: &Entry) -> String {
    if note.temporary {
        journal::name_for_session(&note.session)
    } else {
        journal::NOTES.to_owned()
    }
}

/// Makes `note` a new version of the `first` one that said the same. It has the tags of both, and
/// lasts as long as the longer-lived.
fn merge_repeat(first: StoredEntry, mut note: Entry) -> StoredEntry {
    let StoredEntry {
        journal,
        entry: first,
    } = first;
    note.id = first.id;
    note.time = first.time;
    note.pinned |= first.pinned;
    note.expires = match (first.expires, note.expires) {
        (Some(old), Some(new)) => Some(old.max(new)),
        _ => None,
    };
    // In an import, the session is the thread that the note stands in.
    if journal::is_import(&journal) {
        note.session = first.session;
    }

    note.tags.retain(|tag| !first.tags.contains(tag));
    note.tags = [first.tags, note.tags].concat();
    StoredEntry {
        journal,
        entry: note,
    }
}
