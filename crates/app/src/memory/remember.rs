//! Stores a note, or hands files on to be stored in passages.

use super::documents::{self, RememberedFiles};
use super::open::Memory;
use super::shared_notes::SharedNote;
use super::write::{not_found_if_unknown_id, promote_or_warn};
use crate::NotFound;
use crate::notices::Notices;
use crate::remote::Remote;
use crate::text_file::{STDIN, read_text};
use anyhow::{Result, bail, ensure};
use foreword_memory::{Entry, Error, Kind, Redactor, Time, is_blank, without_colours};
use foreword_server::{ClientError, api};
use serde::Serialize;
use std::fmt;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct RememberRequest {
    pub subject: Subject,
    pub tags: Vec<String>,
    /// The files and symbols that it is about.
    pub on: Vec<String>,
    /// Makes it a standing rule.
    pub pin: bool,
    /// The id of the note that it supersedes.
    pub replaces: Option<String>,
    pub expires: Option<Time>,
    /// Makes it end with the running session.
    pub session_only: bool,
    /// Writes it into the repository, and not into the user's memory.
    pub share: bool,
}

/// What is to be remembered.
pub enum Subject {
    /// A note.
    Text(String),
    /// A note, which is read once the rest of the request has proved sound.
    Stdin,
    /// Files and folders, which are stored in passages.
    Files(Vec<PathBuf>),
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Remembered {
    /// The note as it is stored. A repeat of a note has that note's id.
    Note(Box<Entry>),
    Files(RememberedFiles),
    Shared(Box<SharedNote>),
}

/// Redacts and stores the subject. In remote mode a note is shipped at once.
pub fn remember(
    memory: &Memory,
    request: RememberRequest,
    notices: &mut dyn Notices,
) -> Result<Remembered> {
    let redactor = memory.redactor_for_note(request.pin, request.replaces.as_deref())?;
    let template = entry_without_text(memory, &request, &redactor)?;

    let text = match request.subject {
        Subject::Text(text) => text,
        Subject::Stdin => read_text(Path::new(STDIN), documents::MAX_FILE_BYTES)?,
        Subject::Files(roots) => {
            ensure!(
                !request.pin
                    && !request.session_only
                    && !request.share
                    && request.replaces.is_none(),
                "--pin, --session, --share and --replaces are for notes, and not for files"
            );
            let files = documents::remember(memory, &roots, &template, &redactor, notices)?;
            return Ok(Remembered::Files(files));
        }
    };

    let text = without_colours(&text);
    let redacted = redactor.redact(text.trim());
    if redacted != text.trim() {
        notices.warn("what looked like a secret was masked".into());
    }
    let note = Entry {
        text: redacted,
        ..template
    };
    if request.share {
        let shared = memory.shared_notes().add(&note)?;
        if memory.tree.ignores(shared.path()) {
            notices.warn("git ignores this file; take .enola/notes out of .gitignore".into());
        }
        return Ok(Remembered::Shared(Box::new(shared)));
    }
    let stored = store_and_ship(memory, note, notices)?;
    Ok(Remembered::Note(Box::new(stored)))
}

/// The fields that the request gives to a note, or to each passage.
fn entry_without_text(
    memory: &Memory,
    request: &RememberRequest,
    redactor: &Redactor,
) -> Result<Entry> {
    let session = if request.session_only {
        let Some(session) = &memory.session else {
            bail!(
                "no session is running in this project; set FOREWORD_SESSION_ID, or drop --session"
            );
        };
        session.id.as_str()
    } else {
        memory.certain_session_id().unwrap_or_default()
    };
    let tags = request.tags.iter().map(|tag| redactor.redact(tag.trim()));

    Ok(Entry {
        tags: tags.filter(|tag| !is_blank(tag)).collect(),
        anchors: memory.anchors(&request.on)?,
        pinned: request.pin,
        temporary: request.session_only,
        expires: request.expires,
        replaces: request.replaces.clone().unwrap_or_default(),
        session: session.to_owned(),
        ..memory.entry(Kind::Note, String::new())
    })
}

fn store_and_ship(memory: &Memory, note: Entry, notices: &mut dyn Notices) -> Result<Entry> {
    let fresh_id = note.id.clone();
    let mut writer = memory.store.writer()?;
    let outcome = writer.remember(note.clone());
    promote_or_warn(&mut writer, notices);
    drop(writer);

    let stored = match (outcome, &memory.remote) {
        (Ok(stored), _) => stored,
        // The note that it replaces may be a teammate's, which only the server has.
        (Err(Error::NoSuchId(_)), Some(remote)) if !note.temporary => {
            let stored = remember_on_server(remote, note)?;
            // Line maps, and recall during an outage, need a copy on this machine.
            let mut writer = memory.store.writer()?;
            writer.put(std::slice::from_ref(&stored))?;
            promote_or_warn(&mut writer, notices);
            stored
        }
        (Err(error), _) => return Err(not_found_if_unknown_id(error)),
    };
    // Only the id of a repeat can have been forgotten on the server.
    let is_repeat = stored.id != fresh_id;
    let restated = is_repeat.then(|| stored.id.clone());
    memory.ship_or_warn(restated.as_slice(), notices);

    // A teammate may have replaced the note that this one repeats. Saying it to the server makes it
    // hold again. If the server is unreachable, shipping has just warned of that.
    if let Some(remote) = &memory.remote
        && is_repeat
        && !stored.temporary
    {
        let _ = remember_on_server(remote, stored.clone());
    }
    Ok(stored)
}

fn remember_on_server(remote: &Remote, note: Entry) -> Result<Entry> {
    let note = api::Memory::from(note);
    let request = api::Remember {
        id: Some(note.id),
        text: note.text,
        tags: note.tags,
        anchors: note.anchors,
        pinned: note.pinned,
        replaces: Some(note.replaces),
        expires: note.expires,
        ..api::Remember::default()
    };

    match remote.call(|client, dataset| client.remember(dataset, &request)) {
        Ok(stored) => Ok(stored.into()),
        Err(ClientError::NotFound(cause)) => Err(NotFound(cause).into()),
        Err(error) => Err(error.into()),
    }
}

impl Subject {
    /// Tells what the words of a command line mean: files if each of them exists, stdin for `-`,
    /// and else a note.
    pub fn from_words(words: &[String]) -> Result<Self, NotFound> {
        if words.iter().all(|word| Path::new(word).exists()) {
            return Ok(Self::Files(words.iter().map(PathBuf::from).collect()));
        }
        match words {
            [word] if word == STDIN => Ok(Self::Stdin),
            // A mistyped path must not be stored as a note.
            [word] if looks_like_path(word) => Err(NotFound(format!("there is no file {word}"))),
            _ => Ok(Self::Text(words.join(" "))),
        }
    }
}

fn looks_like_path(word: &str) -> bool {
    let is_sentence_or_url = word.contains([' ', ':']);
    !is_sentence_or_url && (documents::is_document(Path::new(word)) || word.ends_with('/'))
}

impl Default for Subject {
    fn default() -> Self {
        Self::Text(String::new())
    }
}

impl Remembered {
    /// The id of the note, if it was one.
    pub fn id(&self) -> Option<&str> {
        match self {
            Self::Note(note) => Some(&note.id),
            Self::Shared(shared) => Some(shared.id()),
            Self::Files(_) => None,
        }
    }
}

impl fmt::Display for Remembered {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Note(note) => write!(f, "Remembered {}", note.id),
            Self::Shared(shared) => shared.fmt(f),
            Self::Files(files) => files.fmt(f),
        }
    }
}
