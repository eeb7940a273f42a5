//! Sets an agent up for foreword, and undoes exactly that.
//!
//! It keeps no copy of a settings file, which may hold secrets. Its own entries are known by their
//! shape, and a small record says which empty files, folders and containers were there before.

mod auto_memory;
mod entries;
mod json;
mod merge;

pub use auto_memory::{AutoMemory, FILE as AUTO_MEMORY_FILE};
pub use entries::Scope;

use foreword_base::files;
use json::Json;
use merge::{Blanks, Wanted};
use serde::{Deserialize, Serialize};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const BOM: &str = "\u{feff}";
const MAX_FILE_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Agent {
    Claude,
    Codex,
}

/// One agent's settings, for the user or in one project.
pub struct Target {
    pub agent: Agent,
    /// The project's root, if it is for one.
    root: Option<PathBuf>,
    /// `.claude` or `.codex`.
    pub folder: PathBuf,
    pub hooks_file: PathBuf,
    pub server_file: PathBuf,
    skills: PathBuf,
}

/// What is to happen to one file.
pub struct Step {
    pub path: PathBuf,
    /// What foreword keeps in it.
    pub holds: &'static str,
    pub action: Action,
    /// The new text, or none to remove the file.
    text: Option<String>,
    record: Record,
    record_path: PathBuf,
    is_install: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Create,
    Update,
    Remove,
    Keep,
    /// It is left alone, for this reason.
    Refuse(String),
}

/// What was there before the first install.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Record {
    /// The text of a file that held only space.
    blank_file: Option<String>,
    blanks: Blanks,
    /// The innermost folder that existed.
    folder: Option<PathBuf>,
}

enum Content {
    Json(Wanted),
    Toml(String),
    Skill(String),
}

impl Agent {
    pub const ALL: [Self; 2] = [Self::Claude, Self::Codex];

    pub fn title(self) -> &'static str {
        if self == Self::Claude {
            "Claude Code"
        } else {
            "Codex"
        }
    }
}

impl Target {
    /// None if there is no home folder.
    pub fn of_user(agent: Agent) -> Option<Self> {
        let name = if agent == Agent::Claude {
            "CLAUDE_CONFIG_DIR"
        } else {
            "CODEX_HOME"
        };
        let moved = std::env::var_os(name)
            .filter(|it| !it.is_empty())
            .and_then(|it| std::path::absolute(it).ok());
        let home = std::env::home_dir()?;
        let server_file = moved.as_ref().unwrap_or(&home).join(".claude.json");
        Some(Self::new(agent, &home, moved, server_file))
    }

    pub fn of_project(agent: Agent, root: &Path) -> Self {
        Self {
            root: Some(root.to_owned()),
            ..Self::new(agent, root, None, root.join(".mcp.json"))
        }
    }

    fn new(agent: Agent, base: &Path, moved: Option<PathBuf>, server_file: PathBuf) -> Self {
        let folder = moved.unwrap_or_else(|| base.join(format!(".{agent}")));
        let (hooks_file, server_file, skills) = match agent {
            Agent::Claude => (
                folder.join("settings.json"),
                server_file,
                folder.join("skills"),
            ),
            Agent::Codex => (
                folder.join("hooks.json"),
                folder.join("config.toml"),
                base.join(".agents").join("skills"),
            ),
        };
        Self {
            agent,
            root: None,
            folder,
            hooks_file,
            server_file,
            skills,
        }
    }

    /// `records` is the folder for the records. A project's files name `foreword` and no path.
    pub fn install(&self, program: &Path, records: &Path) -> Vec<Step> {
        self.files(program)
            .into_iter()
            .map(|(path, holds, content)| self.step(path, holds, &content, records, true))
            .collect()
    }

    pub fn uninstall(&self, records: &Path) -> Vec<Step> {
        let files = self.files(Path::new("")).into_iter();
        files
            .map(|(path, holds, content)| self.step(path, holds, &content, records, false))
            .collect()
    }

    /// The program that foreword's handler for `event` runs here, if there is one.
    pub fn hook_program(&self, event: &str) -> Option<String> {
        let settings = self.settings()?;
        let &(group, place) = merge::handlers(&settings, event).first()?;
        entries::hook_program(&settings["hooks"][event][group]["hooks"][place])
    }

    /// The file that holds the hooks, if it can be read.
    pub fn settings(&self) -> Option<serde_json::Value> {
        Some(
            Json::new(read(&self.hooks_file).ok()??.trim_start_matches(BOM))
                .ok()?
                .value(),
        )
    }

    pub fn has_plugin(&self) -> bool {
        let plugins = self
            .settings()
            .and_then(|it| it["enabledPlugins"].as_object().cloned());
        plugins
            .into_iter()
            .flatten()
            .any(|(name, is_on)| name.starts_with("foreword@") && is_on == true)
    }

    fn files(&self, program: &Path) -> Vec<(PathBuf, &'static str, Content)> {
        let (scope, program) = if self.root.is_some() {
            (Scope::Project, Path::new("foreword"))
        } else {
            (Scope::User, program)
        };
        // A project's status line would take the place of each user's own.
        let status_line = (self.agent == Agent::Claude && scope == Scope::User)
            .then(|| entries::status_line(program));
        let hooks = Wanted {
            hooks: entries::hooks(self.agent, scope, program),
            status_line,
            server: None,
        };
        let server = match self.agent {
            Agent::Claude => Content::Json(Wanted {
                server: Some(entries::server(program)),
                ..Wanted::default()
            }),
            Agent::Codex => Content::Toml(entries::server_table(program)),
        };
        let skills = entries::skills().map(|(name, text)| {
            (
                self.skills.join(name).join("SKILL.md"),
                "skill",
                Content::Skill(text),
            )
        });
        [
            (self.hooks_file.clone(), "hooks", Content::Json(hooks)),
            (self.server_file.clone(), "MCP server", server),
        ]
        .into_iter()
        .chain(skills)
        .collect()
    }

    fn step(
        &self,
        path: PathBuf,
        holds: &'static str,
        content: &Content,
        records: &Path,
        is_install: bool,
    ) -> Step {
        let record_path = records.join(crate::served_maps::name_for(
            path.as_os_str().as_encoded_bytes(),
        ));
        let mut record: Record = fs::read(&record_path)
            .ok()
            .and_then(|it| serde_json::from_slice(&it).ok())
            .unwrap_or_default();
        if is_install && (record.folder.is_none() || !path.exists()) {
            record = Record {
                folder: path
                    .ancestors()
                    .skip(1)
                    .find(|it| it.exists())
                    .map(Path::to_owned),
                ..Record::default()
            };
        }
        record.folder = record.folder.or_else(|| self.root.clone());
        let mut plan = || {
            // A clone is not trusted to say where foreword writes.
            if self
                .root
                .as_ref()
                .is_some_and(|root| !real_path(&path).starts_with(real_path(root)))
            {
                return Err("it is a link that leads out of the project".to_owned());
            }
            let old = read(&path).map_err(|error| error.to_string())?;
            let new = content.apply(old.as_deref(), &mut record, is_install)?;
            let action = match (&old, &new) {
                _ if old == new => Action::Keep,
                (None, _) => Action::Create,
                (_, None) => Action::Remove,
                _ => Action::Update,
            };
            Ok((action, new))
        };
        let (action, text) = plan().unwrap_or_else(|reason| (Action::Refuse(reason), None));
        Step {
            path,
            holds,
            action,
            text,
            record,
            record_path,
            is_install,
        }
    }
}

impl Content {
    /// The file's text with foreword's part, or without it. None stands for no file.
    fn apply(
        &self,
        old: Option<&str>,
        record: &mut Record,
        is_install: bool,
    ) -> Result<Option<String>, String> {
        let whole = old.unwrap_or_default();
        let text = whole.trim_start_matches(BOM);
        let is_blank = text.trim().is_empty();
        if is_blank && !is_install {
            return Ok(old.map(str::to_owned));
        }
        if is_blank {
            record.blank_file = old.map(str::to_owned);
        }
        let new = match self {
            Self::Skill(_) if !is_blank && !text.contains(entries::SKILL_MARK) => {
                return Ok(old.map(str::to_owned));
            }
            Self::Skill(skill) => is_install.then(|| skill.clone()),
            Self::Toml(table) => Some(merge::with_table(
                if is_blank { "" } else { text },
                is_install.then_some(table),
            )?)
            .filter(|it| !it.is_empty()),
            Self::Json(wanted) if is_install => {
                let mut json = Json::new(if is_blank { "{}\n" } else { text })?;
                merge::add(&mut json, wanted, &mut record.blanks)?;
                record.blanks.retain(|_, _| !is_blank);
                Some(json.text)
            }
            Self::Json(wanted) => {
                let mut json = Json::new(text)?;
                merge::remove(&mut json, wanted, &record.blanks);
                Some(json.text)
                    .filter(|it| it == text || it.trim() != "{}" || record.blanks.contains_key(""))
            }
        };
        let mark = &whole[..whole.len() - text.len()];
        Ok(new
            .map(|new| format!("{mark}{new}"))
            .or_else(|| record.blank_file.clone()))
    }
}

impl Step {
    pub fn apply(&self) -> io::Result<()> {
        if matches!(self.action, Action::Keep | Action::Refuse(_)) {
            return Ok(());
        }
        if self.is_install {
            let mut file = files::open_private(
                fs::File::options().write(true).truncate(true),
                &self.record_path,
            )?;
            file.write_all(&serde_json::to_vec(&self.record)?)?;
        }
        match &self.text {
            Some(text) => replace(
                &self.path,
                text,
                self.holds == "MCP server" && self.path.ends_with(".claude.json"),
            )?,
            None => fs::remove_file(real_path(&self.path))?,
        }
        if !self.is_install {
            let made = self.path.ancestors().skip(1).take_while(|it| {
                self.record
                    .folder
                    .as_ref()
                    .is_some_and(|old| it.starts_with(old) && it != old)
            });
            made.for_each(|folder| drop(fs::remove_dir(folder)));
            let _ = fs::remove_file(&self.record_path);
        }
        Ok(())
    }
}

fn read(path: &Path) -> io::Result<Option<String>> {
    match path.metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Ok(file) if !file.is_file() || file.len() > MAX_FILE_BYTES => {
            Err(io::Error::other("it is not a file of up to 64 MiB"))
        }
        _ => fs::read_to_string(path).map(Some),
    }
}

/// With links followed, also one whose target is yet to be made.
fn real_path(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..16 {
        let Ok(target) = fs::read_link(&path) else {
            break;
        };
        path = path.parent().unwrap_or(&path).join(target);
    }
    let known = path
        .ancestors()
        .find_map(|it| Some((it.canonicalize().ok()?, path.strip_prefix(it).ok()?)));
    known.map_or_else(
        || path.clone(),
        |(real, rest)| real.iter().chain(rest).collect(),
    )
}

/// Writes by a rename beside the real file, and keeps its mode. A new file may be private.
pub fn replace(path: &Path, text: &str, is_private: bool) -> io::Result<()> {
    let path = real_path(path);
    let old = path.metadata().ok().map(|it| it.permissions());
    if old.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("it is read-only"));
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let unfinished = path.with_added_extension(format!("foreword-{}", std::process::id()));
    let mut options = fs::File::options();
    let options = options.write(true).create_new(true);
    let mut file = if is_private || old.is_some() {
        files::open_private(options, &unfinished)
    } else {
        options.open(&unfinished)
    }?;
    let written = file
        .write_all(text.as_bytes())
        .and_then(|()| old.map_or(Ok(()), |it| file.set_permissions(it)))
        .and_then(|()| file.sync_data());
    drop(file);
    written
        .and_then(|()| fs::rename(&unfinished, &path))
        .inspect_err(|_| drop(fs::remove_file(&unfinished)))
}
