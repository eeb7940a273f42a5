//! `cache`: lists and removes fetched repositories and cached facts.

use crate::error::NotFound;
use crate::home::Home;
use crate::settings::Settings;
use anyhow::Result;
use foreword_index::{Cache, CacheEntry, Remote, WorkTree};
use serde::Serialize;
use std::ffi::{OsStr, OsString};
use std::path::Path;

/// Entries of the cache: all that it holds, or those that were removed.
#[derive(Serialize)]
pub struct CacheListing {
    /// The most recently used first.
    pub entries: Vec<ListedEntry>,
    pub folder: String,
    pub limit_bytes: u64,
}

/// What is cached for one repository.
#[derive(Serialize)]
pub struct ListedEntry {
    pub bytes: u64,
    /// Whether it holds a fetched repository, beside facts.
    fetched: bool,
    pub idle_seconds: u64,
    /// A URL without credentials, or a folder.
    pub origin: String,
}

pub fn list() -> Result<CacheListing> {
    let cache = users_cache()?;
    Ok(CacheListing::of(&cache, &cache.entries()))
}

pub fn remove_all() -> Result<CacheListing> {
    let cache = users_cache()?;
    let entries = cache.entries();
    for entry in &entries {
        entry.remove()?;
    }
    Ok(CacheListing::of(&cache, &entries))
}

/// Removes the entries of these URLs and paths, or none if one of them has no entry.
pub fn remove(places: &[OsString]) -> Result<CacheListing> {
    let cache = users_cache()?;
    let entries = cache.entries();
    let chosen: Vec<&CacheEntry> = places
        .iter()
        .map(|place| entry_of(place, &entries))
        .collect::<Result<_>>()?;
    for entry in &chosen {
        entry.remove()?;
    }
    Ok(CacheListing::of(&cache, chosen))
}

fn users_cache() -> Result<Cache> {
    let home = Home::find()?;
    Ok(Settings::of_user(&home)?.cache(&home))
}

fn entry_of<'a>(place: &OsStr, entries: &'a [CacheEntry]) -> Result<&'a CacheEntry> {
    let origin = origin_of(place)?;
    match entries.iter().find(|entry| entry.origin == origin) {
        Some(entry) => Ok(entry),
        None => {
            let problem = format!("nothing is cached for {origin}; see `foreword cache list`");
            Err(NotFound(problem).into())
        }
    }
}

fn origin_of(place: &OsStr) -> Result<String> {
    if let Some(remote) = Remote::parse(place)? {
        return Ok(remote.url().to_owned());
    }
    match WorkTree::at(Path::new(place)) {
        Ok(tree) => Ok(Cache::origin_of(&tree)),
        // The folder of an entry may be gone.
        Err(_) => Ok(std::path::absolute(place)?.display().to_string()),
    }
}

impl CacheListing {
    fn of<'a>(cache: &Cache, entries: impl IntoIterator<Item = &'a CacheEntry>) -> Self {
        let entries = entries.into_iter().map(|entry| ListedEntry {
            bytes: entry.bytes,
            fetched: entry.is_fetched,
            idle_seconds: entry.used.elapsed().unwrap_or_default().as_secs(),
            origin: entry.origin.clone(),
        });
        Self {
            entries: entries.collect(),
            folder: cache.folder.display().to_string(),
            limit_bytes: cache.limit,
        }
    }

    pub fn total_bytes(&self) -> u64 {
        self.entries.iter().map(|entry| entry.bytes).sum()
    }
}
