//! Fetches a model's files from Hugging Face, or from the hub that `HF_ENDPOINT` names.

use crate::{FILES, Fault};
use std::path::{Path, PathBuf};
use std::time::Duration;

const HUB: &str = "https://huggingface.co";
/// For each read, and not for the whole file.
const SILENCE: Duration = Duration::from_secs(300);

/// The folder with the files. Only those that are missing are fetched.
pub fn model(name: &str, cache: &Path) -> Result<PathBuf, Fault> {
    let is_part = |part: &str| {
        part.starts_with(|it: char| it.is_ascii_alphanumeric())
            && part
                .chars()
                .all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it))
    };
    let parts = name
        .split_once('/')
        .filter(|(owner, model)| is_part(owner) && is_part(model));
    let (owner, model) = parts.ok_or("it is neither a folder nor OWNER/MODEL")?;
    let (folder, hub) = (
        cache.join(owner).join(model),
        std::env::var("HF_ENDPOINT").unwrap_or(HUB.into()),
    );
    for file in FILES.iter().filter(|file| !folder.join(file).is_file()) {
        let client = reqwest::blocking::Client::builder()
            .timeout(SILENCE)
            .user_agent("foreword");
        let url = format!("{}/{name}/resolve/main/{file}", hub.trim_end_matches('/'));
        let mut answer = client.build()?.get(url).send()?.error_for_status()?;
        std::fs::create_dir_all(&folder)?;
        let mut unfinished = tempfile::NamedTempFile::new_in(&folder)?;
        std::io::copy(&mut answer, &mut unfinished)?;
        unfinished.as_file().sync_all()?;
        unfinished.persist(folder.join(file))?;
    }
    Ok(folder)
}
