//! Adds, lists and revokes the keys of a team server. It works on the store, and not over HTTP.

use super::store::ServerStore;
use crate::NotFound;
use anyhow::{Result, bail};
use foreword_memory::Time;
use foreword_server::Key;
use serde::{Serialize, Serializer};
use serde_json::json;
use std::fmt;

/// What may be shown of a key: neither the secret nor all of its hash.
#[derive(Serialize)]
pub struct KeySummary {
    created: Time,
    id: String,
    read: Vec<String>,
    revoked: bool,
    user: String,
    write: Vec<String>,
}

/// A key that was just made. Its text is the secret alone, so that a script can capture it.
pub struct NewKey {
    pub summary: KeySummary,
    /// The store keeps only its hash.
    secret: String,
}

#[derive(Serialize)]
pub struct KeyList {
    /// The oldest first.
    keys: Vec<KeySummary>,
}

impl ServerStore {
    /// `read` and `write` hold names of datasets, or `*` for all.
    pub fn add_key(&self, user: &str, read: Vec<String>, write: Vec<String>) -> Result<NewKey> {
        let (key, secret) = Key::new(user, read, write)?;
        self.backend.put_key(&key)?;
        Ok(NewKey {
            summary: KeySummary::of(key),
            secret,
        })
    }

    pub fn list_keys(&self) -> Result<KeyList> {
        let mut keys = self.backend.keys()?;
        keys.sort_by_key(|key| key.created);
        Ok(KeyList {
            keys: keys.into_iter().map(KeySummary::of).collect(),
        })
    }

    pub fn revoke_key(&self, id: &str) -> Result<KeySummary> {
        let keys = self.backend.keys()?;
        let Some(mut key) = keys.into_iter().find(|key| key.id() == id) else {
            bail!(NotFound(
                "no key has that id; `foreword keys list` shows them".into()
            ));
        };

        key.revoked = true;
        self.backend.put_key(&key)?;
        Ok(KeySummary::of(key))
    }
}

impl KeySummary {
    fn of(key: Key) -> Self {
        Self {
            id: key.id().to_owned(),
            created: key.created,
            read: key.read,
            revoked: key.revoked,
            user: key.user,
            write: key.write,
        }
    }
}

impl fmt::Display for KeySummary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}  {}  {}", self.id, self.created.day(), self.user)?;
        if !self.read.is_empty() {
            write!(f, ", reads {}", self.read.join(" "))?;
        }
        if !self.write.is_empty() {
            write!(f, ", writes {}", self.write.join(" "))?;
        }
        if self.revoked {
            write!(f, ", revoked")?;
        }
        Ok(())
    }
}

impl fmt::Display for NewKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.secret)
    }
}

impl Serialize for NewKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = json!(self.summary);
        object["key"] = json!(self.secret);
        object.serialize(serializer)
    }
}

impl fmt::Display for KeyList {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for key in &self.keys {
            writeln!(f, "{key}")?;
        }
        Ok(())
    }
}
