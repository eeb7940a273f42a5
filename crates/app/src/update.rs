//! Looks for a newer release, but only if the user has named an address to ask.

use crate::home::Home;
use crate::settings::Settings;
use anyhow::{Context, Result};
use semver::Version;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::time::Duration;

const INTERVAL: Duration = Duration::from_secs(24 * 60 * 60);
const TIMEOUT: Duration = Duration::from_secs(3);
const MAX_ANSWER_BYTES: u64 = 1 << 20;
/// Where the version is in the JSON of a GitHub release, of PyPI and of crates.io.
const VERSION_FIELDS: [&str; 3] = ["/tag_name", "/info/version", "/crate/max_stable_version"];

/// The latest version, if it is newer than this one. The address is asked at most once a day, and
/// in between this gives `None`. It waits for the network, so no hook calls it.
pub fn newer_release(home: &Home, settings: &Settings) -> Result<Option<Version>> {
    if settings.update_url.is_empty() || !claim_todays_request(home).unwrap_or(false) {
        return Ok(None);
    }
    let latest = version_in(&fetch(&settings.update_url)?).context("the answer has no version")?;
    if latest <= Version::parse(env!("CARGO_PKG_VERSION"))? {
        return Ok(None);
    }
    Ok(Some(latest))
}

/// Whether a request is due. It is recorded first, so that neither a failure nor a race repeats it.
fn claim_todays_request(home: &Home) -> io::Result<bool> {
    fs::create_dir_all(&home.state)?;
    let mut stamp = File::options()
        .create(true)
        .truncate(false)
        .write(true)
        .open(home.state.join("update-checked"))?;
    stamp.try_lock()?;

    let metadata = stamp.metadata()?;
    let was_never_asked = metadata.len() == 0;
    let age = metadata.modified()?.elapsed().unwrap_or_default();
    if !was_never_asked && age < INTERVAL {
        return Ok(false);
    }
    stamp.write_all(b"\n")?;
    Ok(true)
}

fn fetch(url: &str) -> Result<String> {
    foreword_index::prepare_tls();
    let client = reqwest::blocking::Client::builder()
        .timeout(TIMEOUT)
        .user_agent("foreword")
        .build()?;
    // The address may hold a token, so an error does not repeat it.
    let answer = client
        .get(url)
        .send()
        .and_then(|answer| answer.error_for_status())
        .map_err(reqwest::Error::without_url)?;

    let mut text = String::new();
    answer.take(MAX_ANSWER_BYTES).read_to_string(&mut text)?;
    Ok(text)
}

/// Reads a bare version, or JSON with one of [`VERSION_FIELDS`].
fn version_in(answer: &str) -> Option<Version> {
    let json: serde_json::Value = serde_json::from_str(answer).unwrap_or_default();
    let mut fields = VERSION_FIELDS.iter();
    let in_json = fields.find_map(|field| json.pointer(field)?.as_str());
    let version = in_json.unwrap_or(answer);
    Version::parse(version.trim().trim_start_matches('v')).ok()
}
