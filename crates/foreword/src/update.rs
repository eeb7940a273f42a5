//! Tells of a newer release, but only if the user has named an address to ask.

use anyhow::{Context, Result};
use foreword_app::home::Home;
use foreword_app::output;
use foreword_app::settings::Settings;
use semver::Version;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::time::Duration;

const INTERVAL: Duration = Duration::from_secs(24 * 60 * 60);
const TIMEOUT: Duration = Duration::from_secs(3);
const MAX_ANSWER_BYTES: u64 = 1 << 20;

/// For commands that a person runs. No hook calls it.
pub fn notice(home: &Home, settings: &Settings) {
    if settings.update_url.is_empty() || !claim_todays_request(home).unwrap_or_default() {
        return;
    }
    let own = env!("CARGO_PKG_VERSION");
    match latest(&settings.update_url) {
        Ok(latest) if Version::parse(own).is_ok_and(|own| own < latest) => {
            output::notice(format_args!("foreword {latest} is out; this is {own}"));
        }
        Ok(_) => {}
        Err(error) => output::warning(format_args!("cannot check `update_url`: {error:#}")),
    }
}

/// The attempt is recorded first, so that neither a failure nor a race repeats it.
fn claim_todays_request(home: &Home) -> std::io::Result<bool> {
    fs::create_dir_all(&home.state)?;
    let path = home.state.join("update-checked");
    let mut file = File::options()
        .create(true)
        .truncate(false)
        .write(true)
        .open(path)?;
    file.try_lock()?;
    let record = file.metadata()?;
    let is_due = record.len() == 0
        || record
            .modified()?
            .elapsed()
            .is_ok_and(|age| age >= INTERVAL);
    if is_due {
        file.write_all(b"\n")?;
    }
    Ok(is_due)
}

/// Reads a bare version, or the JSON of a GitHub release, of PyPI or of crates.io.
fn latest(url: &str) -> Result<Version> {
    foreword_index::prepare_tls();
    let client = reqwest::blocking::Client::builder()
        .timeout(TIMEOUT)
        .user_agent("foreword");
    let answer = client
        .build()?
        .get(url)
        .send()
        .and_then(|answer| answer.error_for_status());
    let mut text = String::new();
    answer
        .map_err(reqwest::Error::without_url)?
        .take(MAX_ANSWER_BYTES)
        .read_to_string(&mut text)?;
    let json: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
    let fields = ["/tag_name", "/info/version", "/crate/max_stable_version"];
    let version = fields
        .iter()
        .find_map(|field| json.pointer(field)?.as_str())
        .unwrap_or(&text);
    Version::parse(version.trim().trim_start_matches('v'))
        .ok()
        .context("the answer has no version")
}
