//! `foreword remember`

use super::team::WithTeam;
use super::{not_found, promote, team};
use crate::commands::Outcome;
use crate::commands::ask::Asking;
use crate::input::read_text;
use anyhow::{Context, Result, bail, ensure};
use foreword_app::NotFound;
use foreword_app::memory::{Memory, Scope};
use foreword_app::open::Target;
use foreword_app::output;
use foreword_base::is_sensitive;
use foreword_base::text::counted;
use foreword_graph::query::Query;
use foreword_memory::{Anchor, Code, Entry, Error, Kind, Passages, Redactor, Time};
use std::path::{Path, PathBuf};

const EXTENSIONS: [&str; 7] = ["md", "markdown", "mdx", "txt", "text", "rst", "adoc"];
const MAX_FILE_BYTES: u64 = 8 << 20;
const MAX_FILES: usize = 10_000;

/// Store a note, or text and Markdown files in passages
#[derive(clap::Args)]
pub struct Args {
    /// The note, or - to read it from stdin, or files and folders
    #[arg(required = true, value_name = "TEXT|PATH")]
    words: Vec<String>,
    /// Tag it
    #[arg(long = "tag", value_name = "TAG", value_delimiter = ',')]
    tags: Vec<String>,
    /// Tie it to code, so that it shows in that file's line map
    #[arg(long, value_name = "FILE|SYMBOL")]
    on: Vec<String>,
    /// Make it a standing rule, given to every session and subagent
    #[arg(long)]
    pin: bool,
    /// Supersede this note
    #[arg(long, value_name = "ID")]
    replaces: Option<String>,
    /// Let it lapse after a span such as 7d, or after a date
    #[arg(long, value_name = "SPAN|DATE", value_parser = parse_deadline)]
    expires: Option<Time>,
    /// Keep it for the running session only
    #[arg(long, conflicts_with = "global")]
    session: bool,
    #[command(flatten)]
    scope: Scope,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn parse_deadline(text: &str) -> Result<Time, &'static str> {
    match Time::deadline(text) {
        Ok(time) if time > Time::now() => Ok(time),
        Ok(_) => Err("that is in the past; give a later date, or a span such as 7d"),
        Err(_) => Err("give a span such as 12h or 7d, or a date such as 2026-03-14"),
    }
}

pub fn run(args: Args) -> Result<Outcome> {
    let memory = args.scope.open()?;
    let redactor = memory.redactor()?;
    let session = memory.session.as_ref().map(|it| it.id.clone());
    let session = match args.session {
        true => session.context(
            "no session is running in this project; set FOREWORD_SESSION_ID, or drop --session",
        )?,
        false => session
            .filter(|_| memory.is_session_certain)
            .unwrap_or_default(),
    };
    let model = Entry {
        tags: args
            .tags
            .iter()
            .map(|tag| redactor.redact(tag.trim()))
            .filter(|tag| !tag.is_empty())
            .collect(),
        anchors: anchors(&memory, &args.on)?,
        pinned: args.pin,
        temporary: args.session,
        expires: args.expires,
        replaces: args.replaces.clone().unwrap_or_default(),
        session,
        ..memory.entry(Kind::Note, String::new())
    };
    if args.words.iter().all(|word| Path::new(word).exists()) {
        let is_plain = !args.pin && !args.session && args.replaces.is_none();
        ensure!(
            is_plain,
            "--pin, --session and --replaces are for notes, and not for files"
        );
        return documents(&memory, &args, &model, &redactor).map(|()| Outcome::Success);
    }
    let text = match &args.words[..] {
        [dash] if dash == "-" => read_text(Path::new("-"), MAX_FILE_BYTES)?,
        [word]
            if !word.contains([' ', ':'])
                && (is_document(Path::new(word)) || word.ends_with('/')) =>
        {
            bail!(NotFound(format!("there is no file {word}")))
        }
        words => words.join(" "),
    };
    let masked = redactor.redact(text.trim());
    if masked != text.trim() {
        output::warning("what looked like a secret was masked");
    }
    let (note, mut writer) = (
        Entry {
            text: masked,
            ..model
        },
        memory.store.writer()?,
    );
    let (id, stored) = (note.id.clone(), writer.remember(note.clone()));
    promote(&mut writer);
    drop(writer);
    let note = match (stored, &memory.remote) {
        (Err(Error::NoSuchId(_)), Some(remote)) if !note.temporary => {
            let note = team::remember_there(remote, note)?;
            // For line maps and outages.
            let mut writer = memory.store.writer()?;
            writer.put(std::slice::from_ref(&note))?;
            promote(&mut writer);
            note
        }
        (stored, _) => stored.map_err(not_found)?,
    };
    memory.ship_stored(&[&note.id]);
    if let Some(remote) = memory
        .remote
        .as_ref()
        .filter(|_| note.id != id && !note.temporary)
    {
        // A failure to reach it has just been told.
        let _ = team::remember_there(remote, note.clone());
    }
    if args.json {
        output::json(&note)
    } else {
        output::print(&format!("Remembered {}", note.id))
    }?;
    Ok(Outcome::Success)
}

fn anchors(memory: &Memory, names: &[String]) -> Result<Vec<Anchor>> {
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let opened = Target {
        repo: Some(memory.tree.root().into()),
        rev: None,
    }
    .open()?;
    let (snapshot, folder) = (
        opened.snapshot(),
        memory.tree.relative(Path::new(".")).unwrap_or_default(),
    );
    let (code, asking) = (
        Code::new(&snapshot),
        Asking {
            opened: &opened,
            query: Query {
                snapshot: &snapshot,
                folder: &folder,
            },
        },
    );
    let anchor = |name: &String| {
        let path = memory
            .tree
            .relative(Path::new(name))
            .filter(|_| Path::new(name).is_file());
        match (path, asking.select(name)) {
            (Some(path), _) => Ok(
                match snapshot
                    .file_at(&path)
                    .and_then(|file| file.symbols().next())
                {
                    Some(file) => code.anchor(file),
                    None => Anchor {
                        path,
                        ..Anchor::default()
                    },
                },
            ),
            (None, Ok(target)) => Ok(code.anchor(target.main())),
            (None, Err(miss)) if miss.is_unknown() => Err(NotFound(miss.to_string()).into()),
            (None, Err(miss)) => Err(miss.into()),
        }
    };
    names.iter().map(anchor).collect()
}

fn documents(memory: &Memory, args: &Args, model: &Entry, redactor: &Redactor) -> Result<()> {
    let name = |path: &Path| -> Result<String> {
        let whole = || Ok(path.canonicalize()?.to_string_lossy().replace('\\', "/"));
        memory.tree.relative(path).map_or_else(whole, Ok)
    };
    let mut roots = Vec::new();
    for root in args.words.iter().map(Path::new) {
        let mut documents = Vec::new();
        for path in files_in(root)? {
            match read_text(&path, MAX_FILE_BYTES) {
                Ok(text) => documents.push((name(&path)?, redactor.redact(&text))),
                Err(error) if root.is_dir() => output::warning(format_args!("{error:#}")),
                Err(error) => return Err(error),
            }
        }
        roots.push((name(root)?, documents));
    }
    let (mut writer, mut total, mut files) = (memory.store.writer()?, Passages::default(), 0);
    for (root, documents) in &roots {
        let Passages {
            added,
            kept,
            removed,
        } = writer.remember_documents(root, documents, model)?;
        total = Passages {
            added: total.added + added,
            kept: total.kept + kept,
            removed: total.removed + removed,
        };
        files += documents.len();
    }
    promote(&mut writer);
    let Passages {
        added,
        kept,
        removed,
    } = total;
    ensure!(
        files + removed > 0,
        "found no text or Markdown file; to store these words as a note, pass them on stdin with -"
    );
    if memory.remote.is_some() {
        output::notice("A file's content stays on this machine, and does not reach the team.");
    }
    if args.json {
        return output::json(
            &serde_json::json!({"files": files, "added": added, "kept": kept, "removed": removed}),
        );
    }
    output::print(&format!(
        "Remembered {}: {} added, {kept} unchanged, {removed} removed.",
        counted(files, "file"),
        counted(added, "passage")
    ))
}

/// A file that is named is taken whatever its extension. In a folder, git's ignore rules hold.
fn files_in(root: &Path) -> Result<Vec<PathBuf>> {
    let is_private =
        |path: &Path| is_sensitive(path) || path.canonicalize().is_ok_and(|it| is_sensitive(&it));
    if !root.is_dir() {
        ensure!(
            !is_private(root),
            "{} may hold secrets, and is never stored",
            root.display()
        );
        return Ok(vec![root.to_owned()]);
    }
    let found = ignore::WalkBuilder::new(root)
        .sort_by_file_path(Path::cmp)
        .build()
        .flatten();
    let found = found
        .filter(|it| it.file_type().is_some_and(|it| it.is_file()))
        .map(ignore::DirEntry::into_path);
    let files: Vec<_> = found
        .filter(|it| is_document(it) && !is_private(it))
        .take(MAX_FILES + 1)
        .collect();
    ensure!(
        files.len() <= MAX_FILES,
        "{} holds more than {MAX_FILES} documents; name a smaller folder",
        root.display()
    );
    Ok(files)
}

fn is_document(path: &Path) -> bool {
    path.extension()
        .is_some_and(|end| EXTENSIONS.iter().any(|it| end.eq_ignore_ascii_case(it)))
}
