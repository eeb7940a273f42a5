//! What the routes and the MCP tools do, whatever the store. All access is decided here.

pub(crate) mod code;
mod forget;
mod read;
mod write;

use crate::api::{check_dataset, check_name};
use crate::failure::{Failure, Result};
use crate::keys::{Key, sha256};
use crate::store::{Backend, Shelf};
use crate::team::code::Loaded;
use foreword_memory::{Model, Redactor};
use std::sync::atomic::{AtomicBool, Ordering};

/// All methods block.
pub struct Team {
    pub(crate) backend: Box<dyn Backend>,
    redactor: Redactor,
    model: Option<Box<dyn Model>>,
    /// Whether some memory may lack its vector.
    lacks_vectors: AtomicBool,
    /// The version of the extractors whose snapshots are taken.
    pub(crate) content_version: u32,
    pub(crate) loaded: Loaded,
}

/// A key that has been found to grant a dataset. Shelves are named only through this.
pub(crate) struct Access<'a> {
    pub dataset: &'a str,
    pub user: &'a str,
    end_user: Option<&'a str>,
}

impl Team {
    pub fn new(
        backend: Box<dyn Backend>,
        redactor: Redactor,
        model: Option<Box<dyn Model>>,
        content_version: u32,
    ) -> Result<Self> {
        model
            .as_deref()
            .map_or(Ok(()), |model| backend.prepare_vectors(model))?;
        let (lacks_vectors, loaded) = (true.into(), Loaded::default());
        Ok(Self {
            backend,
            redactor,
            model,
            lacks_vectors,
            content_version,
            loaded,
        })
    }

    /// The store is asked each time, so that a revoked key fails at once on every copy.
    pub(crate) fn identify(&self, secret: &str) -> Result<Key> {
        let key = self.backend.key(&sha256(secret.as_bytes()))?;
        key.filter(|key| !key.revoked).ok_or(Failure::Unauthorised)
    }

    pub(crate) fn embed_missing(&self, goes_on: &dyn Fn() -> bool) -> Result<()> {
        match self.model.as_deref() {
            Some(model) if self.lacks_vectors.swap(false, Ordering::SeqCst) => (self.backend)
                .embed_missing(model, goes_on)
                .inspect_err(|_| self.lacks_vectors.store(true, Ordering::SeqCst)),
            _ => Ok(()),
        }
    }

    /// PostgreSQL's text cannot hold a NUL.
    pub(crate) fn cleaned(&self, text: &str) -> String {
        self.redactor.redact(&text.replace('\0', " "))
    }
}

impl<'a> Access<'a> {
    pub fn to_read(key: &'a Key, dataset: &'a str) -> Result<Self> {
        check_dataset(dataset)?;
        let access = Self {
            dataset,
            user: &key.user,
            end_user: None,
        };
        key.may_read(dataset)
            .then_some(access)
            .ok_or(Failure::Forbidden("read"))
    }

    pub fn to_write(key: &'a Key, dataset: &'a str) -> Result<Self> {
        let access = Self::to_read(key, dataset)?;
        key.may_write(dataset)
            .then_some(access)
            .ok_or(Failure::Forbidden("write to"))
    }

    fn for_end_user(self, end_user: &'a Option<String>) -> Result<Self> {
        end_user
            .as_deref()
            .map_or(Ok(()), |id| check_name("end_user", id))?;
        Ok(Self {
            end_user: end_user.as_deref(),
            ..self
        })
    }

    fn team(&self) -> Shelf {
        Shelf {
            dataset: self.dataset.to_owned(),
            owner: String::new(),
        }
    }

    /// Neither name holds a control character, so no two pairs give the same owner.
    fn own(&self) -> Shelf {
        let owner = self
            .end_user
            .map_or(self.user.to_owned(), |id| format!("{}\n{id}", self.user));
        Shelf {
            owner,
            ..self.team()
        }
    }

    fn visible(&self) -> [Shelf; 2] {
        [self.team(), self.own()]
    }

    /// What is written, exported or forgotten for an end user never touches the team's.
    fn reached(&self) -> Vec<Shelf> {
        self.visible()
            .into_iter()
            .skip(self.end_user.iter().len())
            .collect()
    }
}
