//! Switches Claude Code's own memory off in one project, and undoes exactly that.

use super::json::Json;
use super::{BOM, read, real_path, replace};
use crate::served_maps::name_for;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::{fs, io};

const KEY: &str = "autoMemoryEnabled";
/// The user's own settings for a project, which teammates do not get.
pub const FILE: &str = ".claude/settings.local.json";
const RECORDS: &str = "auto-memory";

pub struct AutoMemory {
    root: PathBuf,
    record: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Record {
    root: PathBuf,
    /// What stood between the file's braces if that was only space, and none if there was no file.
    blank: Option<String>,
}

impl AutoMemory {
    pub fn of(root: &Path, records: &Path) -> Self {
        let record = records
            .join(RECORDS)
            .join(name_for(root.as_os_str().as_encoded_bytes()));
        Self {
            root: root.to_owned(),
            record,
        }
    }

    /// In all projects where it was switched off.
    pub fn all(records: &Path) -> Vec<Self> {
        let files = fs::read_dir(records.join(RECORDS))
            .into_iter()
            .flatten()
            .flatten();
        files
            .filter_map(|it| Some(Self::of(&Record::at(&it.path())?.root, records)))
            .collect()
    }

    /// Says whether it changed anything. A value that the user chose stays, and one that they took
    /// out is not put back.
    pub fn switch_off(&self) -> io::Result<bool> {
        if self.record.exists() {
            return Ok(false);
        }
        let (old, mut json, bom) = self.settings()?;
        if json.value().get(KEY).is_some() {
            return Ok(false);
        }
        let blank = json
            .inner(&[])
            .filter(|it| it.trim().is_empty())
            .unwrap_or_default();
        let record = Record {
            root: self.root.clone(),
            blank: old.map(|_| blank.to_owned()),
        };
        replace(&self.record, &serde_json::to_string(&record)?, true)?;
        json.push(&[], Some(KEY), &false.into());
        let written = replace(&self.root.join(FILE), &format!("{bom}{}", json.text), false);
        written
            .inspect_err(|_| drop(fs::remove_file(&self.record)))
            .map(|()| true)
    }

    /// Says whether it changed anything.
    pub fn restore(&self) -> io::Result<bool> {
        let Some(Record { blank, .. }) = Record::at(&self.record) else {
            return Ok(false);
        };
        let (path, (_, mut json, bom)) = (self.root.join(FILE), self.settings()?);
        let is_ours = json.value()[KEY] == false;
        if is_ours {
            json.remove(&[], KEY, blank.as_deref().unwrap_or_default());
            if blank.is_none() && json.text.trim() == "{}" {
                fs::remove_file(&path)?;
                // This fails where it holds anything else.
                path.parent().map(fs::remove_dir);
            } else {
                replace(&path, &format!("{bom}{}", json.text), false)?;
            }
        }
        fs::remove_file(&self.record).map(|()| is_ours)
    }

    fn settings(&self) -> io::Result<(Option<String>, Json, &'static str)> {
        let path = self.root.join(FILE);
        // A clone may have brought the link.
        if !real_path(&path).starts_with(real_path(&self.root)) {
            return Err(io::Error::other(format!("{FILE} leads out of the project")));
        }
        let old = read(&path)?;
        let text = old
            .as_deref()
            .filter(|it| !it.trim().is_empty())
            .unwrap_or("{}\n");
        let bom = if text.starts_with(BOM) { BOM } else { "" };
        let json = Json::new(text.trim_start_matches(BOM));
        Ok((
            old,
            json.map_err(|cause| io::Error::other(format!("{FILE}: {cause}")))?,
            bom,
        ))
    }
}

impl Record {
    fn at(path: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(path).ok()?).ok()
    }
}
