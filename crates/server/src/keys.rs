//! Keys, and what they grant.

use crate::api::{check_dataset, check_name};
use crate::failure::{Failure, Result};
use foreword_memory::Time;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Lets redaction and secret scanners know a key.
const PREFIX: &str = "fwk_";
const ANY: &str = "*";

/// What is stored of a key. A key has 256 random bits, so a plain hash keeps it safe.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Key {
    pub hash: String,
    /// Keys with the same user share their private sessions.
    pub user: String,
    /// Datasets, or `*` for all.
    pub read: Vec<String>,
    pub write: Vec<String>,
    pub created: Time,
    pub revoked: bool,
}

impl Key {
    /// The record, and the key itself.
    pub fn new(user: &str, read: Vec<String>, write: Vec<String>) -> Result<(Self, String)> {
        check_name("user", user)?;
        read.iter()
            .chain(&write)
            .filter(|it| *it != ANY)
            .try_for_each(|it| check_dataset(it))?;
        let secret = format!("{PREFIX}{}", hex(&random::<32>()?));
        let (hash, user) = (sha256(secret.as_bytes()), user.to_owned());
        Ok((
            Self {
                hash,
                user,
                read,
                write,
                created: Time::now(),
                revoked: false,
            },
            secret,
        ))
    }

    /// Names it in lists.
    pub fn id(&self) -> &str {
        self.hash.get(..12).unwrap_or_default()
    }

    pub(crate) fn may_read(&self, dataset: &str) -> bool {
        self.may_write(dataset) || self.read.iter().any(|it| it == dataset || it == ANY)
    }

    pub(crate) fn may_write(&self, dataset: &str) -> bool {
        self.write.iter().any(|it| it == dataset || it == ANY)
    }

    /// The datasets that it names.
    pub fn named(&self) -> impl Iterator<Item = &String> {
        self.read.iter().chain(&self.write).filter(|it| *it != ANY)
    }
}

pub fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|error| Failure::Internal(error.to_string()))?;
    Ok(bytes)
}

pub fn sha256(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
