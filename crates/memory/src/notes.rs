//! Notes and documents: what is remembered on purpose.

use crate::view::{Freshness, View};
use crate::{Entry, Error, Kind, Result, Writer, journal};
use foreword_base::hash::hash;
use rustc_hash::FxHashMap;

/// Longer text belongs in a file, which is stored in passages.
pub const MAX_NOTE_BYTES: usize = 16 << 10;
pub(crate) const PASSAGE_BYTES: usize = 900;
const MAX_HEADINGS: usize = 3;

/// What storing documents changed.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct Passages {
    pub added: usize,
    pub kept: usize,
    pub removed: usize,
}

impl Writer<'_> {
    /// Stores a note that has been redacted, and returns it as stored. A repeat of a note that
    /// still holds is merged into that one.
    pub fn remember(&mut self, mut note: Entry) -> Result<Entry> {
        if note.text.trim().is_empty() {
            return Err(Error::Invalid(
                "there is nothing to remember: the text is empty".into(),
            ));
        }
        if note.text.len() > MAX_NOTE_BYTES {
            let limit = MAX_NOTE_BYTES >> 10;
            return Err(Error::Invalid(format!(
                "a note holds up to {limit} KiB; put the text in a file and remember that"
            )));
        }
        let view = View::open([self.store], Freshness::Whole)?;
        let (old, fingerprint) = (hash(&note.replaces), note.fingerprint());
        let replaced = self.locate(&view, |doc| doc.id == old && !note.replaces.is_empty())?;
        let session = hash(&note.session);
        let repeated = self.locate(&view, |doc| {
            doc.fingerprint == fingerprint
                && doc.until > note.time.0
                && doc.id != old
                && (!note.temporary || doc.session == session)
        })?;
        drop(view);
        if replaced.is_none() && !note.replaces.is_empty() {
            return Err(Error::NoSuchId(note.replaces));
        }
        if let Some((_, old)) = &replaced {
            note.inherit(old);
        }
        let now = note.time;
        let mut journal = if note.temporary {
            journal::of_session(&note.session)
        } else {
            journal::NOTES.into()
        };
        if let Some((place, first)) = repeated {
            note.tags.retain(|tag| !first.tags.contains(tag));
            note.tags.splice(0..0, first.tags);
            note = Entry {
                id: first.id,
                time: first.time,
                session: if journal::is_import(&place) {
                    first.session
                } else {
                    note.session
                },
                pinned: first.pinned || note.pinned,
                expires: first
                    .expires
                    .zip(note.expires)
                    .map(|(old, new)| old.max(new)),
                ..note
            };
            journal = place;
        }
        self.append(&journal, std::slice::from_ref(&note))?;
        if let Some((journal, old)) = replaced {
            self.append(
                &journal,
                &[Entry {
                    superseded: old.superseded.or(Some(now)),
                    ..old
                }],
            )?;
        }
        Ok(note)
    }

    /// Makes `documents`, each a name and redacted text, all that is stored under the name `root`.
    /// Each passage gets the tags and other fields of `model`.
    pub fn remember_documents(
        &mut self,
        root: &str,
        documents: &[(String, String)],
        model: &Entry,
    ) -> Result<Passages> {
        let is_under = |name: &str| {
            root.is_empty() && std::path::Path::new(name).is_relative()
                || name.strip_prefix(root).is_some_and(|rest| {
                    !root.is_empty() && (rest.is_empty() || rest.starts_with('/'))
                })
        };
        let mut stored = FxHashMap::<u64, (String, Entry)>::default();
        for listed in self
            .store
            .journals()?
            .iter()
            .filter(|it| !journal::is_session(&it.name))
        {
            let mut entries = self.store.read(&listed.name)?.entries;
            entries.retain(|it| {
                it.kind == Kind::Passage
                    && it.superseded.is_none()
                    && it.project == model.project
                    && is_under(&it.source)
            });
            stored.extend(
                entries
                    .into_iter()
                    .map(|it| (it.fingerprint(), (listed.name.clone(), it))),
            );
        }
        let (mut counts, mut writes) = (
            Passages::default(),
            FxHashMap::<String, Vec<Entry>>::default(),
        );
        let mut ids = FxHashMap::<u64, String>::default();
        for (name, text) in documents {
            let mut last = String::new();
            for text in passages(text) {
                let (id, source) = (Entry::new(Kind::Passage, String::new()).id, name.clone());
                let new = Entry {
                    id,
                    kind: Kind::Passage,
                    text,
                    source,
                    follows: last,
                    ..model.clone()
                };
                let fingerprint = new.fingerprint();
                if let Some(id) = ids.get(&fingerprint) {
                    last = id.clone();
                    continue;
                }
                let old = stored.remove(&fingerprint);
                last = old.as_ref().map_or(&new, |(_, old)| old).id.clone();
                ids.insert(fingerprint, last.clone());
                let Some((journal, old)) = old else {
                    counts.added += 1;
                    writes.entry(journal::NOTES.into()).or_default().push(new);
                    continue;
                };
                counts.kept += 1;
                let new = Entry {
                    id: old.id.clone(),
                    time: old.time,
                    ..new
                };
                writes
                    .entry(journal)
                    .or_default()
                    .extend((new != old).then_some(new));
            }
        }
        for (journal, old) in stored.into_values() {
            counts.removed += 1;
            writes.entry(journal).or_default().push(Entry {
                superseded: Some(model.time),
                ..old
            });
        }
        writes
            .iter()
            .try_for_each(|(journal, entries)| self.append(journal, entries))?;
        Ok(counts)
    }

    /// The first entry that is `wanted`, with the name of its journal.
    fn locate(
        &self,
        view: &View,
        wanted: impl Fn(&crate::view::Doc) -> bool,
    ) -> Result<Option<(String, Entry)>> {
        for layer in view.layers() {
            if let Some((place, doc)) = layer.docs().find(|(_, doc)| wanted(doc)) {
                return Ok(self
                    .journal_named(layer.journal_of(place))?
                    .zip(layer.segment.entry(doc)));
            }
        }
        Ok(None)
    }

    pub(crate) fn journal_named(&self, name: Option<u64>) -> Result<Option<String>> {
        Ok(self
            .store
            .journals()?
            .into_iter()
            .map(|it| it.name)
            .find(|it| Some(hash(it)) == name))
    }
}

/// Splits text at Markdown headings, and then between paragraphs. Each passage starts with its
/// heading, so that it can be found and read alone.
pub(crate) fn passages(text: &str) -> Vec<String> {
    // Headings with nothing between them all stand at the start of the next passage.
    let (mut passages, mut headings, mut body) = (Vec::new(), Vec::new(), String::new());
    let mut close = |headings: &mut Vec<&str>, body: &mut String| {
        let (mut rest, mut heading) = (body.trim(), headings.join("\n"));
        if rest.is_empty() && !heading.is_empty() {
            passages.push(heading.clone());
        }
        while !rest.is_empty() {
            let head = &rest[..rest.floor_char_boundary(PASSAGE_BYTES)];
            let cut = |mark| {
                head.rfind(mark)
                    .filter(|&at| at > PASSAGE_BYTES / 4)
                    .map(|at| at + str::len(mark))
            };
            let end = ["\n\n", "\n", ". ", "。", " "]
                .into_iter()
                .find_map(cut)
                .filter(|_| head.len() < rest.len());
            let (passage, after) = rest.split_at(end.unwrap_or(head.len()));
            passages.push(
                format!("{heading}\n{}", passage.trim_end())
                    .trim_start()
                    .to_owned(),
            );
            (rest, heading) = (
                after.trim_start(),
                headings.last().unwrap_or(&"").to_string(),
            );
        }
        headings.clear();
        body.clear();
    };
    let mut is_fenced = false;
    for line in text.lines() {
        is_fenced ^= line.starts_with("```") || line.starts_with("~~~");
        let is_heading = line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
        if is_heading && !is_fenced && line.len() < 200 {
            if !body.trim().is_empty() || headings.len() == MAX_HEADINGS {
                close(&mut headings, &mut body);
            }
            headings.push(line);
        } else {
            body.extend([line, "\n"]);
        }
    }
    close(&mut headings, &mut body);
    passages
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passages_follow_headings_and_lose_no_word() {
        let long = "word ".repeat(500);
        let found = passages(&format!(
            "# Guide\r\n## Build\r\n```\n# comment\n```\n## Long\n{long}\n# End"
        ));
        assert_eq!(found[0], "# Guide\n## Build\n```\n# comment\n```");
        assert!(
            found[1..4]
                .iter()
                .all(|it| it.starts_with("## Long\nword") && it.len() < 1000)
        );
        assert_eq!(found.concat().matches("word").count(), 500);
        assert_eq!(found[4], "# End");
    }
}
