//! Finds what a request would remove, on this machine and on the team server, and lists it.

use super::outcome::Counts;
use super::request::{ForgetRequest, Searched};
use super::server::ServerPlan;
use crate::memory::open::Memory;
use crate::memory::render::{heading, with_sorted_keys};
use crate::memory::write::not_found_if_unknown_id;
use crate::notices::Notices;
use anyhow::{Result, bail, ensure};
use foreword_base::text::printable;
use foreword_memory::{Dataset, Entry, Error, Needle, Quotes, Removal, Selection, Store, one_line};
use serde::{Serialize, Serializer};
use std::collections::{BTreeSet, HashSet};
use std::fmt;

const MAX_LISTED: usize = 20;
const LISTED_TEXT_BYTES: usize = 100;

/// What would go. Its text and its JSON show the entries.
pub struct ForgetPlan<'a> {
    pub(super) memory: &'a Memory,
    pub(super) selection: Selection,
    /// Recognises what quotes or repeats the chosen entries.
    pub(super) quotes: Quotes,
    pub(super) stores: Vec<StorePlan>,
    /// In remote mode.
    pub(super) server: Option<ServerPlan<'a>>,
    /// What goes in all stores and on the server together.
    pub(super) total: Removal,
    /// Whether the matching text is masked in the entries that are shown.
    hides_matching: bool,
}

/// What would go in one store.
pub(super) struct StorePlan {
    pub store: Store,
    /// What the user is told that it is called.
    name: String,
    /// Whether entries are chosen in it. If not, only what quotes those chosen elsewhere goes.
    pub is_searched: bool,
    pub plan: Removal,
}

/// Changes nothing. An id that no memory has is an error.
pub fn plan_forget<'a>(
    memory: &'a Memory,
    request: ForgetRequest,
    notices: &mut dyn Notices,
) -> Result<ForgetPlan<'a>> {
    ensure!(
        request.has_condition() || request.allows_everything,
        "say what to forget: ids, --matching, --session, --tag, --dataset or --all"
    );

    let mut needle = request.matching.as_deref().map(Needle::new).transpose()?;
    let searched = request.stores_to_search(memory, notices)?;
    if let Some(needle) = &mut needle {
        for Searched { store, .. } in &searched {
            needle.find_parts(store)?;
        }
    }
    let selection = Selection {
        ids: request.ids,
        matching: needle,
        session: request.session,
        tag: request.tag,
        mask: request.mask,
    };

    if selection.matching.is_some() || selection.tag.is_some() {
        for path in memory.shared_notes().paths_of(&selection) {
            notices.warn(format!(
                "the note in {} matches too; delete or edit that file",
                printable(&path)
            ));
        }
    }

    let mut quotes = Quotes::default();
    let remote = memory.remote.as_ref();
    let server =
        remote.map(|remote| ServerPlan::ask(remote, &selection, request.matching, notices));
    if let Some(server) = &server {
        server.add_to_quotes(&mut quotes);
    }
    let stores = plan_stores(memory, searched, &selection, &mut quotes)?;

    let mut total = Removal::default();
    for StorePlan { plan, .. } in &stores {
        total.chosen.extend_from_slice(&plan.chosen);
        total.related.extend_from_slice(&plan.related);
    }
    if let Some(server) = &server {
        server.add_to_total(&mut total);
    }

    let found: HashSet<_> = total.chosen.iter().map(|entry| &entry.id).collect();
    if let Some(id) = selection.ids.iter().find(|id| !found.contains(id)) {
        if let Some(path) = memory.shared_notes().path_of(id) {
            bail!(
                "that note is the file {}; delete it, and commit that",
                printable(&path)
            );
        }
        // If the server did not answer, the id may well be there.
        if let Some(server) = server {
            server.preview?;
        }
        return Err(not_found_if_unknown_id(Error::NoSuchId(id.clone())));
    }

    Ok(ForgetPlan {
        memory,
        selection,
        quotes,
        stores,
        server,
        total,
        hides_matching: request.mask || request.is_matching_secret,
    })
}

fn plan_stores(
    memory: &Memory,
    searched: Vec<Searched>,
    selection: &Selection,
    quotes: &mut Quotes,
) -> Result<Vec<StorePlan>> {
    // A note of one dataset may be quoted in another, so choose in all before planning for any.
    let mut chose_global = false;
    for Searched { store, .. } in &searched {
        let chose_any = store.choose(selection, quotes)?;
        if chose_any && store.dataset == Dataset::Global {
            chose_global = true;
        }
    }

    let mut plans = Vec::new();
    for Searched { store, name } in searched {
        plans.push(StorePlan {
            plan: store.plan(Some(selection), quotes)?,
            is_searched: true,
            name,
            store,
        });
    }

    // The sessions of every project may have quoted a global note.
    if chose_global {
        for store in memory.stores.all()? {
            if plans
                .iter()
                .all(|known| known.store.dataset != store.dataset)
            {
                let Searched { store, name } = Searched::new(store, memory);
                plans.push(StorePlan {
                    plan: store.plan(None, quotes)?,
                    is_searched: false,
                    name,
                    store,
                });
            }
        }
    }
    Ok(plans)
}

impl StorePlan {
    pub fn affects_entries(&self) -> bool {
        !self.plan.chosen.is_empty() || !self.plan.related.is_empty()
    }

    /// Whether the store ships to a team server.
    pub fn is_of_team(&self) -> bool {
        matches!(self.store.dataset, Dataset::Team { .. })
    }
}

impl ForgetPlan<'_> {
    /// Whether no memory is chosen, so that there is nothing to confirm. Apply it all the same: the
    /// text may remain in a log, or in a line of a journal that is outdated or damaged.
    pub fn is_empty(&self) -> bool {
        self.total.chosen.is_empty()
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.total.chosen.iter().chain(&self.total.related)
    }

    fn as_shown(&self, entry: &Entry) -> Entry {
        if self.hides_matching
            && let Some(needle) = &self.selection.matching
            && let Some(masked) = needle.mask(entry)
        {
            return masked;
        }
        entry.clone()
    }

    /// Sorted, and each once.
    fn dataset_names(&self) -> Vec<&str> {
        let affected = self.stores.iter().filter(|store| store.affects_entries());
        let mut names: BTreeSet<_> = affected.map(|plan| plan.name.as_str()).collect();
        names.extend(self.server.as_ref().and_then(ServerPlan::affected_dataset));
        names.into_iter().collect()
    }
}

impl fmt::Display for ForgetPlan<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verb = if self.selection.mask {
            "mask the text in"
        } else {
            "forget"
        };
        let counts = Counts {
            forgotten: self.total.chosen.len(),
            related: self.total.related.len(),
        };
        write!(f, "This will {verb} {counts}")?;
        match &self.dataset_names()[..] {
            [] => write!(f, ":")?,
            [name] => write!(f, " in the dataset {name}:")?,
            names => write!(f, " in the datasets {}:", names.join(", "))?,
        }

        for entry in self.entries().take(MAX_LISTED) {
            let entry = self.as_shown(entry);
            let text = one_line(&entry.text, LISTED_TEXT_BYTES);
            write!(f, "\n  {}  {text}", heading(&entry))?;
        }
        let unlisted = self.entries().count().saturating_sub(MAX_LISTED);
        if unlisted > 0 {
            write!(f, "\n  and {unlisted} more")?;
        }
        Ok(())
    }
}

impl Serialize for ForgetPlan<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json {
            chosen: Vec<Entry>,
            related: Vec<Entry>,
        }

        let shown = |entries: &[Entry]| entries.iter().map(|entry| self.as_shown(entry)).collect();
        let json = Json {
            chosen: shown(&self.total.chosen),
            related: shown(&self.total.related),
        };
        with_sorted_keys(&json, serializer)
    }
}
