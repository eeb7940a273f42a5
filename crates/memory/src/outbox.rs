//! Records which of a store's entries have been shipped to a team server.
//!
//! Each journal has a [`Receipt`], which holds ids and hashes, and never text. It is written after
//! the server has answered, so a batch may be sent twice; the server recognises it by its ids.

use crate::derive::with_fixes;
use crate::disk::LongLock;
use crate::entry::{Entry, Kind};
use crate::error::Result;
use crate::forget::{Removal, Selection};
use crate::store::Store;
use crate::time::Time;
use crate::{disk, journal};
use foreword_base::hash::hash;
use memchr::memmem;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// Holds the [`PendingRequests`]. Each receipt is beside it, under its journal's name.
const REQUESTS_FILE: &str = "orders";
/// Holds what is not read as a receipt.
const SYNC_FOLDER: &str = "sync";
/// The ids that [`Outbox::renew`] was given, each with the time.
const RESTATED_FILE: &str = "sync/restated";

/// Holds the lock on shipping, so that nothing is shipped while it is being forgotten.
pub struct Outbox<'a> {
    store: &'a Store,
    /// Call [`Self::save_pending`] after a change.
    pub pending: PendingRequests,
    _lock: LongLock,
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

/// The entries of one journal that the server lacks.
pub struct UploadBatch {
    pub entries: Vec<Upload>,
    journal: String,
    /// The journal's length when it was read.
    journal_length: u64,
    receipt: Receipt,
}

/// One entry of an [`UploadBatch`].
pub struct Upload {
    pub entry: Entry,
    pub delivery: Delivery,
    /// Whether an earlier version was sent for the team to see.
    pub was_shared: bool,
}

/// What the server has had of an entry.
#[derive(Clone, Copy, PartialEq)]
pub enum Delivery {
    /// Nothing, as far as is known.
    First,
    /// It has an earlier version.
    Change,
    /// It had a version, and has lost it.
    Lost,
}

/// How an entry came into the store.
#[derive(Clone, Copy, PartialEq)]
pub enum Provenance {
    /// It was captured or remembered on this machine.
    Local,
    Imported,
}

/// What the server has of one journal.
#[derive(Default, Serialize, Deserialize)]
struct Receipt {
    /// The journal's length if the server has all of it, and otherwise 0.
    length: u64,
    /// For each id, the hash of the version that was sent.
    sent: BTreeMap<String, u64>,
    /// The hashes of the versions that it would not take.
    #[serde(default)]
    refused: BTreeSet<u64>,
    /// The ids of the turns that were sent for the team to see.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    shared: BTreeSet<String>,
    /// The ids among `sent` that it has lost.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    lost: BTreeSet<String>,
    /// The ids among `sent` that it lacks, and must not get again.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    withheld: BTreeSet<String>,
}

impl Receipt {
    /// Makes the next shipment look at the journal, whatever its length.
    fn mark_incomplete(&mut self) {
        self.length = 0;
    }

    /// Drops what it says of entries and versions that the journal no longer has.
    fn restrict_to(&mut self, entries: &[Entry]) {
        let versions: BTreeSet<_> = entries.iter().map(version_hash).collect();
        self.refused.retain(|version| versions.contains(version));
        let ids: BTreeSet<_> = entries.iter().map(|entry| &entry.id).collect();
        self.sent.retain(|id, _| ids.contains(id));
        for marked in [&mut self.shared, &mut self.lost, &mut self.withheld] {
            marked.retain(|id| ids.contains(id));
        }
    }

    /// Those of `ids` that were sent.
    fn sent_of(&self, ids: &BTreeSet<String>) -> Vec<String> {
        let sent = self.sent.keys().filter(|id| ids.contains(*id));
        sent.cloned().collect()
    }

    /// Why this version of an entry is to be sent, if it is.
    fn delivery_of(&self, entry: &Entry) -> Option<Delivery> {
        let version = version_hash(entry);
        if self.refused.contains(&version) {
            return None;
        }
        match self.sent.get(&entry.id) {
            None => Some(Delivery::First),
            Some(_) if self.lost.contains(&entry.id) => Some(Delivery::Lost),
            Some(&sent) if sent != version => Some(Delivery::Change),
            Some(_) => None,
        }
    }
}

impl Store {
    /// Waits for whoever is shipping.
    pub fn outbox(&self) -> Result<Outbox<'_>> {
        let lock = disk::lock_for_long(&self.outbox_folder().join("ship.lock"))?;
        Ok(Outbox {
            store: self,
            pending: self.pending_requests(),
            _lock: lock,
        })
    }

    /// Like [`Self::outbox`], but gives way if another process is waiting already.
    pub fn outbox_unless_queued(&self) -> Result<Option<Outbox<'_>>> {
        disk::unless_queued(&self.outbox_folder(), || self.outbox())
    }

    /// The names of the journals that hold something which is not shipped.
    pub fn unshipped(&self) -> Result<Vec<String>> {
        let mut journals = self.journals()?;
        journals.retain(|file| self.receipt(&file.name).length != file.length);
        Ok(journals.into_iter().map(|file| file.name).collect())
    }

    /// The ids of those of the entries that the server was sent. It may have forgotten them since.
    pub fn shipped<'a>(&self, entries: impl Iterator<Item = &'a Entry>) -> BTreeSet<String> {
        let entries: Vec<_> = entries.collect();
        let mut shipped = BTreeSet::new();
        if entries.is_empty() {
            return shipped;
        }

        let own_sessions: Vec<_> = entries
            .iter()
            .map(|entry| journal::name_for_session(&entry.session))
            .collect();
        for file in disk::list(&self.outbox_folder()).unwrap_or_default() {
            let name = file.file_name().to_string_lossy().into_owned();
            if journal::is_session(&name) && !own_sessions.contains(&name) {
                continue;
            }
            // A hook has no time to parse the receipt of a large import, so this searches its JSON.
            let receipt = disk::read(&file.path()).unwrap_or_default();
            for entry in &entries {
                let json_key = format!("{}:", serde_json::Value::from(entry.id.as_str()));
                if memmem::find(&receipt, json_key.as_bytes()).is_some() {
                    shipped.insert(entry.id.clone());
                }
            }
        }
        shipped
    }

    /// The notes that the server was sent, and that still hold here.
    pub fn shipped_notes(&self) -> Result<Vec<Entry>> {
        let now = Time::now();
        let mut notes = Vec::new();
        for file in self.journals_where(journal::is_notes)? {
            let sent = self.receipt(&file.name).sent;
            for entry in self.entries(&file.name)? {
                if entry.kind == Kind::Note
                    && entry.valid_until() > now
                    && sent.contains_key(&entry.id)
                {
                    notes.push(entry);
                }
            }
        }
        Ok(notes)
    }

    /// How many entries the server would not take.
    pub fn refused_count(&self) -> Result<usize> {
        let journals = self.journals()?;
        Ok(journals
            .iter()
            .map(|file| self.receipt(&file.name).refused.len())
            .sum())
    }

    /// The pending requests, read without the lock.
    pub fn pending_requests(&self) -> PendingRequests {
        self.read_outbox_file(REQUESTS_FILE)
    }

    /// One that is missing or damaged only makes the journal be sent again.
    fn receipt(&self, journal: &str) -> Receipt {
        self.read_outbox_file(journal)
    }

    fn read_outbox_file<T: DeserializeOwned + Default>(&self, name: &str) -> T {
        let bytes = disk::read(&self.outbox_folder().join(name)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    /// For what the holder of the outbox keeps about the server.
    pub fn sync_folder(&self) -> PathBuf {
        self.outbox_folder().join(SYNC_FOLDER)
    }

    fn outbox_folder(&self) -> PathBuf {
        self.folder().join("outbox")
    }
}

impl<'a> Outbox<'a> {
    pub fn store(&self) -> &'a Store {
        self.store
    }

    /// The names of all journals.
    pub fn journals(&self) -> Result<Vec<String>> {
        let journals = self.store.journals()?;
        Ok(journals.into_iter().map(|file| file.name).collect())
    }

    /// What the server lacks of one journal. `strip` gives what of an entry may leave the machine,
    /// given whether it was imported.
    pub fn upload_batch(
        &self,
        journal: &str,
        strip: fn(Entry, Provenance) -> Option<Entry>,
    ) -> Result<UploadBatch> {
        let content = self.store.read(journal)?;
        let stripped = stripped_with_fixes(journal, content.entries, strip);
        let mut receipt = self.store.receipt(journal);
        receipt.restrict_to(&stripped);

        let mut entries = Vec::new();
        for entry in stripped {
            if let Some(delivery) = receipt.delivery_of(&entry) {
                entries.push(Upload {
                    was_shared: receipt.shared.contains(&entry.id),
                    entry,
                    delivery,
                });
            }
        }
        Ok(UploadBatch {
            entries,
            journal: journal.to_owned(),
            journal_length: content.length,
            receipt,
        })
    }

    /// What the server should have of one journal, as `strip` leaves it.
    pub fn delivered(
        &self,
        journal: &str,
        strip: fn(Entry, Provenance) -> Option<Entry>,
    ) -> Result<Vec<Entry>> {
        let Receipt { sent, withheld, .. } = self.store.receipt(journal);
        let mut entries = stripped_with_fixes(journal, self.store.entries(journal)?, strip);
        entries.retain(|entry| sent.contains_key(&entry.id) && !withheld.contains(&entry.id));
        Ok(entries)
    }

    /// The ids that were sent, as far as they are wanted.
    pub fn sent_among(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<String>> {
        let mut ids = Vec::new();
        for journal in self.journals()? {
            let sent = self.store.receipt(&journal).sent.into_keys();
            ids.extend(sent.filter(|id| is_wanted(id)));
        }
        Ok(ids)
    }

    /// Records that the server has the batch's first `count` entries, and takes them out.
    pub fn mark_delivered(
        &self,
        batch: &mut UploadBatch,
        count: usize,
        are_shared: bool,
    ) -> Result<()> {
        for Upload {
            entry, delivery, ..
        } in batch.entries.drain(..count)
        {
            // A change does not move a turn to another audience.
            let is_turn = !matches!(entry.kind, Kind::Note | Kind::Term);
            if are_shared && is_turn && delivery != Delivery::Change {
                batch.receipt.shared.insert(entry.id.clone());
            }
            batch.receipt.lost.remove(&entry.id);
            let version = version_hash(&entry);
            batch.receipt.sent.insert(entry.id, version);
        }
        if batch.entries.is_empty() {
            batch.receipt.length = batch.journal_length;
        } else {
            batch.receipt.mark_incomplete();
        }
        self.write(&batch.journal, &batch.receipt)
    }

    /// Sets the batch's first entry aside, so that it holds up no other.
    pub fn mark_refused(&self, batch: &mut UploadBatch) -> Result<()> {
        let Upload { entry, .. } = batch.entries.remove(0);
        batch.receipt.refused.insert(version_hash(&entry));
        self.mark_delivered(batch, 0, false)
    }

    /// Makes entries that were sent be sent again, to the same audience.
    pub fn mark_lost(&self, ids: &BTreeSet<String>) -> Result<()> {
        self.change_receipts(ids, |receipt, sent| receipt.lost.extend(sent))
    }

    /// Keeps entries that were sent from ever being sent again, unless they are renewed.
    pub fn withhold(&self, ids: &BTreeSet<String>) -> Result<()> {
        self.change_receipts(ids, |receipt, sent| receipt.withheld.extend(sent))
    }

    /// Calls `change` on each receipt that has some of `ids`, with those.
    fn change_receipts(
        &self,
        ids: &BTreeSet<String>,
        change: impl Fn(&mut Receipt, Vec<String>),
    ) -> Result<()> {
        if ids.is_empty() {
            return Ok(());
        }
        for journal in self.journals()? {
            let mut receipt = self.store.receipt(&journal);
            let sent = receipt.sent_of(ids);
            if !sent.is_empty() {
                change(&mut receipt, sent);
                receipt.mark_incomplete();
                self.write(&journal, &receipt)?;
            }
        }
        Ok(())
    }

    /// Call it before the journals with these entries are rewritten, after which their lengths
    /// prove nothing.
    pub fn expect_rewrite(&self, ids: &BTreeSet<String>) -> Result<()> {
        self.change_receipts(ids, |_, _| {})
    }

    /// Makes entries that were just stored again be sent as new, in case the server forgot them.
    pub fn renew(&self, ids: &[&str]) -> Result<()> {
        if ids.is_empty() {
            return Ok(());
        }
        let mut restated = self.restated();
        let now = Time::now();
        restated.extend(ids.iter().map(|&id| (id.to_owned(), now)));
        self.write(RESTATED_FILE, &restated)?;

        for file in self
            .store
            .journals_where(|name| !journal::is_session(name))?
        {
            let mut receipt = self.store.receipt(&file.name);
            let sent_before = receipt.sent.len();
            for &id in ids {
                receipt.sent.remove(id);
                receipt.withheld.remove(id);
            }
            if receipt.sent.len() < sent_before {
                receipt.mark_incomplete();
                self.write(&file.name, &receipt)?;
            }
        }
        Ok(())
    }

    /// When each entry was renewed, as far as the server has not been told.
    pub fn restated(&self) -> BTreeMap<String, Time> {
        self.store.read_outbox_file(RESTATED_FILE)
    }

    /// Makes those of `ids` that are restated count as renewed just now.
    pub fn restate_now(&self, ids: &[String]) -> Result<()> {
        let mut restated = self.restated();
        if restated.is_empty() {
            return Ok(());
        }
        for id in ids {
            if let Some(time) = restated.get_mut(id) {
                *time = Time::now();
            }
        }
        self.write(RESTATED_FILE, &restated)
    }

    /// Records that the server has been told.
    pub fn clear_restated(&self) -> Result<()> {
        disk::remove(&self.store.outbox_folder().join(RESTATED_FILE))
    }

    /// Queues the deletions that make the server follow a plan. Call it before the plan is carried
    /// out here. What is only masked is not deleted, but shipped again.
    pub fn withdraw(&mut self, plan: &Removal, selection: &Selection) -> Result<()> {
        let deleted: Vec<_> = if selection.mask {
            Vec::new()
        } else {
            plan.entries().map(|entry| &entry.id).collect()
        };
        self.pending.forget.extend(deleted.iter().copied().cloned());
        self.save_pending()?;

        let mut restated = self.restated();
        if !restated.is_empty() {
            for &id in &deleted {
                restated.remove(id);
            }
            self.write(RESTATED_FILE, &restated)?;
        }

        for file in self.store.journals_where(|name| plan.rewrites(name))? {
            let mut receipt = self.store.receipt(&file.name);
            for &id in &deleted {
                receipt.sent.remove(id);
            }
            // A journal's length proves nothing once it is rewritten.
            receipt.mark_incomplete();
            self.write(&file.name, &receipt)?;
        }
        Ok(())
    }

    pub fn is_of(&self, store: &Store) -> bool {
        self.store.dataset == store.dataset
    }

    /// Saves the pending requests.
    pub fn save_pending(&self) -> Result<()> {
        self.write(REQUESTS_FILE, &self.pending)
    }

    fn write(&self, name: &str, record: &impl Serialize) -> Result<()> {
        let bytes = serde_json::to_vec(record).expect("a record is plain data");
        disk::replace(&self.store.outbox_folder().join(name), &bytes)
    }
}

/// Fixes are derived after stripping, so that they hold no more than may leave the machine.
fn stripped_with_fixes(
    journal: &str,
    entries: Vec<Entry>,
    strip: fn(Entry, Provenance) -> Option<Entry>,
) -> Vec<Entry> {
    let local = with_fixes(entries.clone());
    let local: BTreeMap<_, _> = local.iter().map(|entry| (&entry.id, entry)).collect();

    let provenance = if journal::is_import(journal) {
        Provenance::Imported
    } else {
        Provenance::Local
    };
    let stripped = entries
        .into_iter()
        .filter_map(|entry| strip(entry, provenance));
    let mut stripped = with_fixes(stripped.collect());
    // Two commands may look the same once they are stripped, and so give a false fix.
    stripped.retain(|entry| local.contains_key(&entry.id));
    // Only the calls as they are here show whether a fix has failed since.
    for entry in &mut stripped {
        entry.superseded = local[&entry.id].superseded;
    }
    stripped
}

fn version_hash(entry: &Entry) -> u64 {
    hash(&serde_json::to_string(entry).expect("an entry is plain data"))
}
