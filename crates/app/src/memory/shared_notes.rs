//! Notes that travel with the repository, a file each.
//!
//! They come from a clone, so they are read only once the user trusts it. Until then, only those
//! that this user wrote are. They are read from the work tree each time, so they follow a pull or a
//! change of branch at once.

use anyhow::{Context, Result, ensure};
use foreword_base::hash::file_name_for;
use foreword_base::text::{counted, decode, printable};
use foreword_index::WorkTree;
use foreword_memory::{
    Dataset, Entry, MAX_NOTE_BYTES, Redactor, Selection, Stores, Time, View, check_note_text, disk,
    is_blank, note_file_name, one_line, parse_note_file, render_note_file,
};
use serde::Serialize;
use std::fmt;
use std::fs;
use std::path::PathBuf;

const FOLDER: &str = ".enola/notes";
/// Each is read at every prompt, so those after this many are not.
const MAX_NOTES: usize = 1000;
/// Room for the lines above the text.
const MAX_FILE_BYTES: u64 = 2 * MAX_NOTE_BYTES as u64;
/// In the file of trust, the line that stands for all notes. Each other is the hash of one.
const ALL: &str = "all";
const LISTED_BYTES: usize = 200;

/// The notes of one work tree, as far as the user trusts them.
pub struct SharedNotes<'a> {
    tree: &'a WorkTree,
    trust_path: PathBuf,
    /// The lines of that file.
    trusted: Vec<String>,
}

#[derive(Serialize)]
pub struct SharedNote {
    #[serde(flatten)]
    note: Entry,
    /// Whether the repository's other notes are told too.
    #[serde(skip)]
    is_repository_trusted: bool,
}

/// All notes in the repository, for the user to read before trusting them.
pub struct NotesToTrust(Vec<Entry>);

impl<'a> SharedNotes<'a> {
    pub fn of(stores: &Stores, project: &str, tree: &'a WorkTree) -> Self {
        let trust_path = stores.trust_path(project);
        let bytes = disk::read(&trust_path).unwrap_or_default();
        let trusted = decode(&bytes).lines().map(str::to_owned).collect();
        Self {
            tree,
            trust_path,
            trusted,
        }
    }

    pub fn is_repository_trusted(&self) -> bool {
        self.trusted.iter().any(|line| line == ALL)
    }

    /// Adds the trusted notes that are wanted to a view.
    pub fn add_to(&self, view: View, is_wanted: impl Fn(&Entry) -> bool) -> View {
        if self.trusted.is_empty() {
            return view;
        }
        let mut notes = self.all();
        notes.retain(|note| self.trusts(note) && is_wanted(note));
        for note in &mut notes {
            note.mask_again();
            if note.time == Time::default() {
                let changed = self
                    .tree
                    .root()
                    .join(&note.source)
                    .metadata()
                    .and_then(|file| file.modified());
                note.time = changed.map(Time::from).unwrap_or_default();
            }
        }
        view.with_entries(Dataset::Named("repository".to_owned()), notes)
    }

    /// How many notes are not told.
    pub fn untrusted_count(&self) -> usize {
        if self.is_repository_trusted() {
            return 0;
        }
        self.all().iter().filter(|note| !self.trusts(note)).count()
    }

    /// The repository path of the note with this id.
    pub fn path_of(&self, id: &str) -> Option<String> {
        Some(self.all().into_iter().find(|note| note.id == id)?.source)
    }

    /// The repository paths of the notes that a selection chooses.
    pub fn paths_of(&self, selection: &Selection) -> Vec<String> {
        let chosen = self
            .all()
            .into_iter()
            .filter(|note| selection.chooses(note));
        chosen.map(|note| note.source).collect()
    }

    fn trusts(&self, note: &Entry) -> bool {
        self.is_repository_trusted() || self.trusted.contains(&hash_of(note))
    }

    /// In the order of their names. A link is not followed, and a large file is not read.
    fn all(&self) -> Vec<Entry> {
        let files = fs::read_dir(self.tree.root().join(FOLDER))
            .into_iter()
            .flatten()
            .flatten();
        let small = files.filter(|file| {
            file.metadata()
                .is_ok_and(|about| about.len() <= MAX_FILE_BYTES)
        });
        let mut names: Vec<_> = small
            .filter_map(|file| file.file_name().into_string().ok())
            .collect();
        names.retain(|name| name.ends_with(".md") && name != "README.md");
        names.sort();

        let mut notes = Vec::new();
        for name in names.iter().take(MAX_NOTES) {
            let path = format!("{FOLDER}/{name}");
            if let Ok(Some(bytes)) = self.tree.read(&path) {
                notes.push(parse_note_file(&path, &decode(&bytes)));
            }
        }
        notes.retain(|note| !is_blank(&note.text));
        notes
    }
}

/// It covers all that an agent could be told of the note.
fn hash_of(note: &Entry) -> String {
    file_name_for(format!("{} {}", note.source, render_note_file(note)).as_bytes())
}

impl SharedNotes<'_> {
    /// Writes a note that has been redacted into the work tree.
    pub(super) fn add(&mut self, note: &Entry) -> Result<SharedNote> {
        check_note_text(&note.text)?;
        ensure!(
            self.all().len() < MAX_NOTES,
            "{FOLDER} holds {MAX_NOTES} notes, which is the most; remove some"
        );
        let name = format!("{FOLDER}/{}", note_file_name(note));
        let path = self.tree.root().join(&name);
        let is_linked = path.ancestors().take(3).any(|part| part.is_symlink());
        ensure!(!is_linked, "{name} lies behind a link; remove that link");

        let text = render_note_file(note);
        fs::create_dir_all(self.tree.root().join(FOLDER))
            .and_then(|()| fs::write(&path, &text))
            .with_context(|| format!("cannot write {name}"))?;

        let note = parse_note_file(&name, &text);
        let is_repository_trusted = self.is_repository_trusted();
        self.trusted.push(hash_of(&note));
        self.save_trust()?;
        Ok(SharedNote {
            note,
            is_repository_trusted,
        })
    }

    pub fn to_trust(&self) -> NotesToTrust {
        NotesToTrust(self.all())
    }

    /// Has the repository's notes told, those of later pulls too, or ends that.
    pub fn set_trust(&mut self, is_trusted: bool) -> Result<()> {
        self.trusted.retain(|line| line != ALL);
        if is_trusted {
            self.trusted.push(ALL.to_owned());
        }
        self.save_trust()
    }

    fn save_trust(&self) -> Result<()> {
        Ok(disk::replace(
            &self.trust_path,
            self.trusted.join("\n").as_bytes(),
        )?)
    }
}

impl SharedNote {
    pub fn id(&self) -> &str {
        &self.note.id
    }

    pub fn path(&self) -> &str {
        &self.note.source
    }
}

impl fmt::Display for SharedNote {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Wrote {}. Commit it to share it.", self.note.source)?;
        if !self.is_repository_trusted {
            write!(
                f,
                "\nEach teammate runs `foreword memory trust` once, to be told such notes."
            )?;
        }
        Ok(())
    }
}

impl fmt::Display for NotesToTrust {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "Your agents will be told the notes in {FOLDER}, also those that later pulls bring. It has {}",
            counted(self.0.len(), "note")
        )?;
        f.write_str(if self.0.is_empty() { "." } else { ":" })?;
        for note in &self.0 {
            let text = one_line(&Redactor::default().redact(&note.text), LISTED_BYTES);
            write!(f, "\n  {}  {text}", printable(&note.source))?;
        }
        Ok(())
    }
}
