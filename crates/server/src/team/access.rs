//! Which partitions of a dataset a request may touch.

use crate::api::{check_dataset, check_name};
use crate::failure::{Failure, Result};
use crate::keys::Key;
use crate::store::{Owner, Partition};

/// Proof that a key grants a dataset. A request names partitions only through this.
pub(crate) struct Access<'a> {
    pub dataset: &'a str,
    pub user: &'a str,
    /// A user of the caller's own application, for whom the request is made.
    end_user: Option<&'a str>,
}

impl<'a> Access<'a> {
    pub fn to_read(key: &'a Key, dataset: &'a str) -> Result<Self> {
        check_dataset(dataset)?;
        if !key.may_read(dataset) {
            return Err(Failure::Forbidden("read"));
        }
        Ok(Self {
            dataset,
            user: &key.user,
            end_user: None,
        })
    }

    pub fn to_write(key: &'a Key, dataset: &'a str) -> Result<Self> {
        let access = Self::to_read(key, dataset)?;
        if !key.may_write(dataset) {
            return Err(Failure::Forbidden("write to"));
        }
        Ok(access)
    }

    pub(super) fn for_end_user(self, end_user: Option<&'a str>) -> Result<Self> {
        if let Some(id) = end_user {
            check_name("end_user", id)?;
        }
        Ok(Self { end_user, ..self })
    }

    /// The partition that the whole team sees.
    pub(super) fn team(&self) -> Partition {
        self.partition(Owner::Team)
    }

    /// The caller's private partition, or that of its end user.
    pub(super) fn own(&self) -> Partition {
        // Neither name holds a control character, so no two pairs give the same owner.
        let name = match self.end_user {
            Some(id) => format!("{}\n{id}", self.user),
            None => self.user.to_owned(),
        };
        self.partition(Owner::Private(name))
    }

    /// Where notes, terms and shared sessions go: to the team, unless they are an end user's.
    pub(super) fn for_notes(&self) -> Partition {
        match self.end_user {
            Some(_) => self.own(),
            None => self.team(),
        }
    }

    /// What recall searches.
    pub(super) fn visible(&self) -> [Partition; 2] {
        [self.team(), self.own()]
    }

    /// Where the caller's writes go, which is also what it exports and forgets. For an end user
    /// that leaves out the team's partition.
    pub(super) fn written(&self) -> Vec<Partition> {
        match self.end_user {
            Some(_) => vec![self.own()],
            None => vec![self.team(), self.own()],
        }
    }

    fn partition(&self, owner: Owner) -> Partition {
        Partition {
            dataset: self.dataset.to_owned(),
            owner,
        }
    }
}
