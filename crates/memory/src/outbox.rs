//! Which of a store's entries have reached a team server.
//!
//! The record holds ids and hashes, and never text. It is written after the server has answered,
//! so a batch may be sent twice; the server knows it again by its ids.

use crate::promote::with_fixes;
use crate::{Entry, Kind, Plan, Result, Store, Time, disk, journal};
use foreword_base::hash::hash;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::PathBuf;

const ORDERS: &str = "orders";

/// Holds the lock, so that nothing is shipped while it is being forgotten.
pub struct Outbox<'a> {
    store: &'a Store,
    pub orders: PendingRequests,
    _lock: File,
}

/// What the user has asked of the server.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PendingRequests {
    /// The sessions that the team may see.
    pub shared: BTreeSet<String>,
    /// The ids that are forgotten here, and not yet there.
    pub forget: BTreeSet<String>,
}

/// What the server has of one journal.
#[derive(Default, Serialize, Deserialize)]
struct Receipt {
    /// The journal's length, if the server has all of it.
    length: u64,
    /// For each id, the hash of the version that was sent.
    sent: BTreeMap<String, u64>,
    /// The hashes of the versions that it would not take.
    #[serde(default)]
    refused: BTreeSet<u64>,
}

/// The entries of one journal that the server lacks.
pub struct UploadBatch {
    journal: String,
    receipt: Receipt,
    length: u64,

    /// Each with whether an earlier version was sent.
    pub entries: Vec<(Entry, bool)>,
}

impl Store {
    /// Waits for whoever is shipping.
    pub fn outbox(&self) -> Result<Outbox<'_>> {
        let lock = disk::lock(&self.outbox_folder().join("ship.lock"))?;
        Ok(Outbox {
            store: self,
            orders: self.orders(),
            _lock: lock,
        })
    }

    /// Like [`Self::outbox`], but gives way if another process is waiting already.
    pub fn outbox_unless_queued(&self) -> Result<Option<Outbox<'_>>> {
        disk::unless_queued(&self.outbox_folder(), || self.outbox())
    }

    /// The journals that hold something which is not shipped.
    pub fn unshipped(&self) -> Result<Vec<String>> {
        let journals = self.journals()?.into_iter();
        let waiting = journals.filter(|it| self.receipt(&it.name).length != it.length);
        Ok(waiting.map(|it| it.name).collect())
    }

    /// The ids of those that the server was sent. It may have forgotten them since.
    pub fn shipped<'a>(&self, entries: impl Iterator<Item = &'a Entry>) -> BTreeSet<String> {
        let (entries, mut shipped): (Vec<_>, _) = (entries.collect(), BTreeSet::new());
        let sessions: Vec<_> = entries
            .iter()
            .map(|it| journal::of_session(&it.session))
            .collect();
        let files = disk::list(&self.outbox_folder()).into_iter().flatten();
        for file in files.filter(|_| !entries.is_empty()) {
            let name = file.file_name().to_string_lossy().into_owned();
            if journal::is_session(&name) && !sessions.contains(&name) {
                continue;
            }
            // A hook has no time to parse the receipt of a large import.
            let bytes = disk::read(&file.path()).unwrap_or_default();
            let is_sent = |id: &&String| {
                let key = format!("{}:", serde_json::Value::from(id.as_str()));
                memchr::memmem::find(&bytes, key.as_bytes()).is_some()
            };
            shipped.extend(entries.iter().map(|it| &it.id).filter(is_sent).cloned());
        }
        shipped
    }

    /// The notes that the server was sent, and that still hold here.
    pub fn shipped_notes(&self) -> Result<Vec<Entry>> {
        let mut notes = Vec::new();
        for listed in self
            .journals()?
            .iter()
            .filter(|it| it.name.starts_with(journal::NOTES))
        {
            let (sent, entries) = (
                self.receipt(&listed.name).sent,
                self.read(&listed.name)?.entries,
            );
            let holds = |it: &Entry| it.kind == Kind::Note && it.until() > Time::now();
            notes.extend(
                entries
                    .into_iter()
                    .filter(|it| holds(it) && sent.contains_key(&it.id)),
            );
        }
        Ok(notes)
    }

    /// How many entries the server would not take.
    pub fn refused(&self) -> Result<usize> {
        Ok(self
            .journals()?
            .iter()
            .map(|it| self.receipt(&it.name).refused.len())
            .sum())
    }

    pub fn orders(&self) -> PendingRequests {
        let bytes = disk::read(&self.outbox_folder().join(ORDERS)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    /// One that is missing or damaged only makes the journal be sent again.
    fn receipt(&self, journal: &str) -> Receipt {
        let bytes = disk::read(&self.outbox_folder().join(journal)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    fn outbox_folder(&self) -> PathBuf {
        self.folder().join("outbox")
    }
}

impl Outbox<'_> {
    /// `cut` gives what may leave the machine of an entry, given whether it was imported. Fixes
    /// are derived afterwards, so they hold no more than that.
    pub fn parcel(
        &self,
        journal: &str,
        cut: fn(Entry, bool) -> Option<Entry>,
    ) -> Result<UploadBatch> {
        let (content, mut receipt) = (self.store.read(journal)?, self.store.receipt(journal));
        let real: BTreeSet<_> = with_fixes(journal, content.entries.clone())
            .into_iter()
            .map(|it| it.id)
            .collect();
        let entries = content
            .entries
            .into_iter()
            .filter_map(|it| cut(it, journal::is_import(journal)));
        let mut entries = with_fixes(journal, entries.collect());
        // Two commands may look the same once they are cut.
        entries.retain(|it| real.contains(&it.id));
        let versions: BTreeSet<_> = entries.iter().map(version).collect();
        receipt.refused.retain(|it| versions.contains(it));
        let held: BTreeSet<_> = entries.iter().map(|it| &it.id).collect();
        receipt.sent.retain(|id, _| held.contains(id));
        let entries = entries.into_iter().filter_map(|entry| {
            let sent = receipt.sent.get(&entry.id);
            let version = version(&entry);
            (sent != Some(&version) && !receipt.refused.contains(&version))
                .then(|| (entry, sent.is_some()))
        });
        Ok(UploadBatch {
            journal: journal.to_owned(),
            entries: entries.collect(),
            length: content.length,
            receipt,
        })
    }

    /// Notes that the server has the parcel's first `count` entries, and takes them out.
    pub fn delivered(&self, parcel: &mut UploadBatch, count: usize) -> Result<()> {
        let sent = parcel
            .entries
            .drain(..count)
            .map(|(it, _)| (it.id.clone(), version(&it)));
        parcel.receipt.sent.extend(sent);
        parcel.receipt.length = if parcel.entries.is_empty() {
            parcel.length
        } else {
            0
        };
        self.write(&parcel.journal, &parcel.receipt)
    }

    /// Sets the parcel's first entry aside, so that it holds up no other.
    pub fn refused(&self, parcel: &mut UploadBatch) -> Result<()> {
        parcel
            .receipt
            .refused
            .extend(parcel.entries.drain(..1).map(|it| version(&it.0)));
        self.delivered(parcel, 0)
    }

    /// Has entries that were just stored again sent as new ones, in case the server forgot them.
    pub fn renew(&self, ids: &[&str]) -> Result<()> {
        for listed in self
            .store
            .journals()?
            .iter()
            .filter(|it| !journal::is_session(&it.name))
        {
            let mut receipt = self.store.receipt(&listed.name);
            if ids.iter().filter_map(|id| receipt.sent.remove(*id)).count() > 0 {
                self.write(
                    &listed.name,
                    &Receipt {
                        length: 0,
                        ..receipt
                    },
                )?;
            }
        }
        Ok(())
    }

    /// PendingRequests the server to follow a plan, before that is carried out here. What is only masked
    /// is shipped again.
    pub fn withdraw(&mut self, plan: &Plan, is_masked: bool) -> Result<()> {
        let gone = plan
            .chosen
            .iter()
            .chain(&plan.related)
            .filter(|_| !is_masked)
            .map(|it| &it.id);
        self.orders.forget.extend(gone.clone().cloned());
        self.keep_orders()?;
        // A journal's length proves nothing once it is rewritten.
        for listed in self
            .store
            .journals()?
            .iter()
            .filter(|it| plan.rewrites(&it.name))
        {
            let mut receipt = self.store.receipt(&listed.name);
            gone.clone().for_each(|id| _ = receipt.sent.remove(id));
            self.write(
                &listed.name,
                &Receipt {
                    length: 0,
                    ..receipt
                },
            )?;
        }
        Ok(())
    }

    pub fn is_of(&self, store: &Store) -> bool {
        self.store.dataset == store.dataset
    }

    pub fn keep_orders(&self) -> Result<()> {
        self.write(ORDERS, &self.orders)
    }

    fn write(&self, name: &str, record: &impl Serialize) -> Result<()> {
        let bytes = serde_json::to_vec(record).expect("a record is plain data");
        disk::replace(&self.store.outbox_folder().join(name), &bytes)
    }
}

fn version(entry: &Entry) -> u64 {
    hash(&serde_json::to_string(entry).expect("an entry is plain data"))
}
