//! Reads and writes a user's settings file, which may be a link, and may have a mode of its own.

use super::json::Json;
use foreword_base::files::{Access, Draft};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The byte order mark, which some editors put at the start of a file.
pub const BOM: &str = "\u{feff}";

const MAX_FILE_BYTES: u64 = 64 << 20;
/// A longer chain of links is taken for a loop.
const MAX_LINKS: usize = 16;

/// The text of the file, if there is one.
pub fn read_settings(path: &Path) -> io::Result<Option<String>> {
    match path.metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Ok(file) if !file.is_file() || file.len() > MAX_FILE_BYTES => {
            Err(io::Error::other("it is not a file of up to 64 MiB"))
        }
        _ => fs::read_to_string(path).map(Some),
    }
}

/// The value of a JSON file, or null if the file is missing or cannot be read.
pub fn read_json(path: &Path) -> Value {
    let Ok(Some(text)) = read_settings(path) else {
        return Value::Null;
    };
    match Json::parse(text.trim_start_matches(BOM)) {
        Ok(json) => json.value(),
        Err(_) => Value::Null,
    }
}

/// Replaces the file in one step. A link to it and its mode are kept, and a new file gets `access`.
pub fn write_settings(path: &Path, text: &str, access: Access) -> io::Result<()> {
    let path = real_path(path);
    let access = match path.metadata().map(|old| old.permissions()) {
        Ok(old) if old.readonly() => return Err(io::Error::other("it is read-only")),
        Ok(old) => Access::Like(old),
        Err(_) => access,
    };
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }

    let draft = Draft::new(&path, access)?;
    draft.write_durably(text.as_bytes())?;
    draft.publish()
}

/// Whether a link takes `path` out of `root`. A clone may have brought that link, and is not
/// trusted to say where foreword writes.
pub fn leads_out_of(root: &Path, path: &Path) -> bool {
    !real_path(path).starts_with(real_path(root))
}

/// The path with links followed, also a link whose target is yet to be made.
pub fn real_path(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else {
            break;
        };
        path = path.parent().unwrap_or(&path).join(target);
    }

    // Only a path that exists can be made canonical.
    for ancestor in path.ancestors() {
        if let Ok(real) = ancestor.canonicalize()
            && let Ok(missing) = path.strip_prefix(ancestor)
        {
            return real.iter().chain(missing).collect();
        }
    }
    path
}

/// The byte order mark, which is empty if the text has none, and the text after it.
pub fn split_bom(text: &str) -> (&str, &str) {
    text.split_at(text.len() - text.trim_start_matches(BOM).len())
}
