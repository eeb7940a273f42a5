//! Plans the change to one file, and applies it.

use crate::config::file::{leads_out_of, read_settings, real_path, split_bom, write_settings};
use crate::config::managed::{EmptyContainers, ManagedFile, Purpose};
use foreword_base::files::{self, Access};
use foreword_base::hash::file_name_for;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// What is to happen to one file. Nothing is written until it is applied.
pub struct FileChange {
    pub path: PathBuf,
    pub purpose: Purpose,
    pub action: FileAction,
    direction: Direction,
    is_private: bool,
    /// The new text, or `None` if the file is to be removed.
    text: Option<String>,
    record: Record,
    record_path: PathBuf,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FileAction {
    Create,
    Update,
    Remove,
    /// The file is as it should be.
    Keep,
    /// The file is left alone, for this reason.
    Refuse(String),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Install,
    Uninstall,
}

/// What was there before the first install.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Record {
    /// The text of a file that held only white space.
    blank_file: Option<String>,
    #[serde(rename = "blanks")]
    empty_containers: EmptyContainers,
    /// The innermost folder around the file that existed.
    folder: Option<PathBuf>,
}

impl FileChange {
    /// `project_root` is set for a project's file, and `records` is the folder for the records.
    pub(super) fn plan(
        file: ManagedFile,
        direction: Direction,
        project_root: Option<&Path>,
        records: &Path,
    ) -> Self {
        let record_path = records.join(file_name_for(file.path.as_os_str().as_encoded_bytes()));
        let mut record = Record::read(&record_path).unwrap_or_default();
        let is_first_install =
            direction == Direction::Install && (record.folder.is_none() || !file.path.exists());
        if is_first_install {
            record = Record::before_install(&file.path);
        }
        // Whoever did not install into a project has no record, but its root was there.
        if record.folder.is_none() {
            record.folder = project_root.map(Path::to_owned);
        }

        let mut change = Self {
            path: file.path.clone(),
            purpose: file.purpose,
            action: FileAction::Keep,
            direction,
            is_private: file.is_private,
            text: None,
            record,
            record_path,
        };
        change.action = change
            .plan_text(&file, project_root)
            .unwrap_or_else(FileAction::Refuse);
        change
    }

    /// Works out the new text. The error is the reason to leave the file alone.
    fn plan_text(
        &mut self,
        file: &ManagedFile,
        project_root: Option<&Path>,
    ) -> Result<FileAction, String> {
        if project_root.is_some_and(|root| leads_out_of(root, &file.path)) {
            return Err("it is a link that leads out of the project".to_owned());
        }

        let old = read_settings(&file.path).map_err(|error| error.to_string())?;
        self.text = match self.direction {
            Direction::Install => Some(with_entries(file, old.as_deref(), &mut self.record)?),
            Direction::Uninstall => without_entries(file, old.as_deref(), &self.record)?,
        };

        Ok(match (&old, &self.text) {
            (old, new) if old == new => FileAction::Keep,
            (None, _) => FileAction::Create,
            (_, None) => FileAction::Remove,
            _ => FileAction::Update,
        })
    }

    pub fn apply(&self) -> io::Result<()> {
        if matches!(self.action, FileAction::Keep | FileAction::Refuse(_)) {
            return Ok(());
        }
        // The record outlasts the entries on both sides, so that a kill leaves none without it.
        match self.direction {
            Direction::Install => {
                self.record.write(&self.record_path)?;
                self.write_file()
            }
            Direction::Uninstall => {
                self.write_file()?;
                self.remove_made_folders();
                let _ = fs::remove_file(&self.record_path);
                Ok(())
            }
        }
    }

    fn write_file(&self) -> io::Result<()> {
        match &self.text {
            Some(text) if self.is_private => write_settings(&self.path, text, Access::Owner),
            Some(text) => write_settings(&self.path, text, Access::Usual),
            None => fs::remove_file(real_path(&self.path)),
        }
    }

    /// Removes the folders that the install made for the file, as far as they are empty.
    fn remove_made_folders(&self) {
        let Some(existed) = &self.record.folder else {
            return;
        };
        for folder in self.path.ancestors().skip(1) {
            if folder == existed || !folder.starts_with(existed) {
                return;
            }
            let _ = fs::remove_dir(folder);
        }
    }
}

/// The file's text with foreword's entries. `old` is `None` if there is no file.
fn with_entries(
    file: &ManagedFile,
    old: Option<&str>,
    record: &mut Record,
) -> Result<String, String> {
    let (bom, text) = split_bom(old.unwrap_or_default());
    let text = if text.trim().is_empty() {
        record.blank_file = old.map(str::to_owned);
        None
    } else {
        Some(text)
    };
    let new = file.entries.add_to(text, &mut record.empty_containers)?;
    Ok(format!("{bom}{new}"))
}

/// The file's text without foreword's entries. `None` stands for no file.
fn without_entries(
    file: &ManagedFile,
    old: Option<&str>,
    record: &Record,
) -> Result<Option<String>, String> {
    let (bom, text) = split_bom(old.unwrap_or_default());
    if text.trim().is_empty() {
        return Ok(old.map(str::to_owned));
    }
    match file.entries.remove_from(text, &record.empty_containers)? {
        Some(new) => Ok(Some(format!("{bom}{new}"))),
        None => Ok(record.blank_file.clone()),
    }
}

impl Record {
    fn before_install(file: &Path) -> Self {
        let existing = file.ancestors().skip(1).find(|folder| folder.exists());
        Self {
            folder: existing.map(Path::to_owned),
            ..Self::default()
        }
    }

    fn read(path: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(path).ok()?).ok()
    }

    fn write(&self, path: &Path) -> io::Result<()> {
        let mut file = files::open_private(File::options().write(true).truncate(true), path)?;
        file.write_all(&serde_json::to_vec(self)?)
    }
}
