//! Fetches a model's files from Hugging Face, or from the hub that `HF_ENDPOINT` names.

use foreword_base::files::{Access, Draft};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Duration;

const DEFAULT_HUB: &str = "https://huggingface.co";
/// For each read, and not for the whole file.
const READ_TIMEOUT: Duration = Duration::from_secs(300);

/// Returns the folder in `cache` that holds the `files` of the model `name`, which is
/// `OWNER/MODEL`. Only those that are missing are fetched.
pub fn model(
    name: &str,
    files: &[&str],
    cache: &Path,
) -> Result<PathBuf, Box<dyn Error + Send + Sync>> {
    let (owner, model) = name
        .split_once('/')
        .filter(|(owner, model)| is_plain_name(owner) && is_plain_name(model))
        .ok_or("it is neither a folder nor OWNER/MODEL")?;
    let folder = cache.join(owner).join(model);
    let hub = std::env::var("HF_ENDPOINT").unwrap_or(DEFAULT_HUB.into());

    for file in files {
        let target = folder.join(file);
        if target.is_file() {
            continue;
        }
        let client = reqwest::blocking::Client::builder()
            .timeout(READ_TIMEOUT)
            .user_agent("foreword")
            .build()?;
        let url = format!("{}/{name}/resolve/main/{file}", hub.trim_end_matches('/'));
        let mut response = client.get(url).send()?.error_for_status()?;

        // A file that exists is never fetched again, so it must appear whole or not at all.
        std::fs::create_dir_all(&folder)?;
        let draft = Draft::new(&target, Access::Owner)?;
        std::io::copy(&mut response, &mut draft.file())?;
        draft.file().sync_all()?;
        draft.publish()?;
    }
    Ok(folder)
}

/// Whether it is safe as one part of a path and of a URL.
fn is_plain_name(name: &str) -> bool {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
    name.starts_with(|first: char| first.is_ascii_alphanumeric()) && name.chars().all(is_allowed)
}
