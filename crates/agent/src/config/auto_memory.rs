//! Switches an agent's own memory off in one project, and undoes exactly that.

use super::file::{BOM, leads_out_of, read_settings, write_settings};
use super::json::Json;
use foreword_base::files::Access;
use foreword_base::hash::file_name_for;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The switch for an agent's own memory in one project.
pub struct AutoMemory {
    setting: &'static AutoMemorySetting,
    root: PathBuf,
    /// A file that exists from when foreword switches the memory off until it restores it.
    record_path: PathBuf,
}

/// The JSON setting that switches an agent's own memory off when it is `false`.
pub struct AutoMemorySetting {
    /// Whose memory it is, as messages say.
    pub owner: &'static str,
    /// The user's own settings for a project, which teammates do not get, from the project's root.
    pub file: &'static str,
    pub(crate) key: &'static str,
    /// The folder for this setting's records, among those of `install`.
    pub(crate) records_folder: &'static str,
}

/// What was there before the memory was switched off.
#[derive(Serialize, Deserialize)]
struct Record {
    root: PathBuf,
    /// The white space between the file's braces if it had no keys. None if there was no file.
    #[serde(rename = "blank")]
    space_inside: Option<String>,
}

/// The settings file as it was read.
struct SettingsFile {
    json: Json,
    exists: bool,
    has_bom: bool,
}

impl AutoMemorySetting {
    /// The switch in the project at `root`. `records` is the folder of `install`'s records.
    pub fn in_project(&'static self, root: &Path, records: &Path) -> AutoMemory {
        let name = file_name_for(root.as_os_str().as_encoded_bytes());
        AutoMemory {
            setting: self,
            root: root.to_owned(),
            record_path: records.join(self.records_folder).join(name),
        }
    }

    /// The switches in all projects where foreword has switched the memory off.
    pub fn switched_off(&'static self, records: &Path) -> Vec<AutoMemory> {
        let Ok(files) = fs::read_dir(records.join(self.records_folder)) else {
            return Vec::new();
        };
        files
            .flatten()
            .filter_map(|file| Record::read(&file.path()))
            .map(|record| self.in_project(&record.root, records))
            .collect()
    }
}

impl AutoMemory {
    /// Says whether it changed anything. A value that the user chose stays, and one that they took
    /// out is not put back.
    pub fn switch_off(&self) -> io::Result<bool> {
        if self.record_path.exists() {
            return Ok(false);
        }
        let mut file = self.read()?;
        if file.json.value().get(self.setting.key).is_some() {
            return Ok(false);
        }

        let mut record = Record {
            root: self.root.clone(),
            space_inside: None,
        };
        if file.exists {
            let space = file.json.space_inside(&[]).unwrap_or_default();
            record.space_inside = Some(space.to_owned());
        }
        let record = serde_json::to_string(&record)?;
        write_settings(&self.record_path, &record, Access::Owner)?;

        file.json.push(&[], Some(self.setting.key), &false.into());
        if let Err(error) = self.write(&file) {
            let _ = fs::remove_file(&self.record_path);
            return Err(error);
        }
        Ok(true)
    }

    /// Undoes [`Self::switch_off`], and says whether it changed anything. A value that the user has
    /// changed since stays.
    pub fn restore(&self) -> io::Result<bool> {
        let Some(record) = Record::read(&self.record_path) else {
            return Ok(false);
        };
        let file = self.read()?;
        let is_still_off = file.json.value()[self.setting.key] == false;
        if is_still_off {
            self.remove_key(file, record.space_inside.as_deref())?;
        }
        fs::remove_file(&self.record_path)?;
        Ok(is_still_off)
    }

    fn remove_key(&self, mut file: SettingsFile, space_before: Option<&str>) -> io::Result<()> {
        let space = space_before.unwrap_or_default();
        file.json.remove(&[], self.setting.key, space);

        let was_made_for_the_key = space_before.is_none() && file.json.is_bare();
        if !was_made_for_the_key {
            return self.write(&file);
        }
        let path = self.path();
        fs::remove_file(&path)?;
        if let Some(folder) = path.parent() {
            // This fails if the folder holds anything else.
            let _ = fs::remove_dir(folder);
        }
        Ok(())
    }

    fn path(&self) -> PathBuf {
        self.root.join(self.setting.file)
    }

    fn read(&self) -> io::Result<SettingsFile> {
        let name = self.setting.file;
        let path = self.path();
        if leads_out_of(&self.root, &path) {
            return Err(io::Error::other(format!("{name} leads out of the project")));
        }

        let content = read_settings(&path)?;
        let text = content.as_deref().unwrap_or_default();
        let json = if text.trim().is_empty() {
            Json::empty()
        } else {
            Json::parse(text.trim_start_matches(BOM))
                .map_err(|cause| io::Error::other(format!("{name}: {cause}")))?
        };
        Ok(SettingsFile {
            json,
            exists: content.is_some(),
            has_bom: text.starts_with(BOM),
        })
    }

    fn write(&self, file: &SettingsFile) -> io::Result<()> {
        let bom = if file.has_bom { BOM } else { "" };
        let text = format!("{bom}{}", file.json.text());
        write_settings(&self.path(), &text, Access::Usual)
    }
}

impl Record {
    fn read(path: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(path).ok()?).ok()
    }
}
