//! Forgetting. It reaches what the caller can see, and never another user's sessions.

use super::{Access, Team};
use crate::api::{Forget, Forgotten, MAX_BATCH};
use crate::failure::{Failure, Result};
use crate::keys::Key;
use foreword_memory::{Entry, Needle, Quotes, Selection};

const MAX_NEEDLE_BYTES: usize = 64 << 10;

impl Team {
    pub(crate) fn forget(&self, key: &Key, dataset: &str, asked: Forget) -> Result<Forgotten> {
        let access = Access::to_write(key, dataset)?.for_end_user(&asked.end_user)?;
        let (selection, shelves) = (selection(&asked)?, access.reached());
        let may_go = |it: &Entry| it.user == access.user || !asked.all && !asked.only_own;
        let is_chosen = |it: &Entry| selection.chooses(it) && may_go(it);
        let mut quotes = Quotes::default();
        let mut chosen = vec![Vec::new(); shelves.len()];
        for (shelf, chosen) in shelves.iter().zip(&mut chosen) {
            self.backend.scan(shelf, &mut |entry| {
                chosen.extend(is_chosen(&entry).then_some(entry));
                true
            })?;
        }
        let has_related = !asked.mask && !asked.all && chosen.iter().any(|it| !it.is_empty());
        for entry in chosen.iter().flatten().filter(|_| has_related) {
            quotes.add(entry);
            if !asked.ids.is_empty() && !asked.only_own && !entry.is_of_transcript() {
                quotes.add_repeats(entry);
            }
        }
        let mut related = vec![Vec::new(); shelves.len()];
        for (shelf, related) in shelves.iter().zip(&mut related).filter(|_| has_related) {
            self.backend.scan(shelf, &mut |it| {
                let is_related =
                    may_go(&it) && !is_chosen(&it) && !it.is_of_transcript() && quotes.are_in(&it);
                related.extend(is_related.then_some(it));
                true
            })?;
        }
        let needle = selection.matching.as_ref().filter(|_| asked.mask);
        // The chosen ones go last, so that a request that failed can be repeated.
        let steps = shelves
            .iter()
            .zip(&related)
            .chain(shelves.iter().zip(&chosen));
        for (shelf, entries) in steps.filter(|(_, it)| !asked.dry_run && !it.is_empty()) {
            let masked: Vec<_> = entries.iter().filter_map(|it| needle?.mask(it)).collect();
            let ids: Vec<_> = entries.iter().map(|it| it.id.as_str()).collect();
            self.backend.erase(shelf, &ids, &masked)?;
            self.embed(shelf, masked);
        }
        let [forgotten, count] = [&chosen, &related].map(|it| it.iter().map(Vec::len).sum());
        let shown = chosen
            .into_iter()
            .chain(related)
            .flatten()
            .filter(|_| asked.dry_run);
        Ok(Forgotten {
            forgotten,
            related: count,
            memories: shown.take(MAX_BATCH).map(Into::into).collect(),
        })
    }
}

fn selection(asked: &Forget) -> Result<Selection> {
    let Forget {
        ids,
        matching,
        session,
        tag,
        ..
    } = asked.clone();
    let is_narrowed = !ids.is_empty() || matching.is_some() || session.is_some() || tag.is_some();
    if is_narrowed == asked.all {
        return Err(Failure::invalid(
            "give `all`, or else `ids`, `matching`, `session` or `tag`",
        ));
    }
    if asked.mask && matching.is_none() {
        return Err(Failure::invalid("`mask` needs `matching`"));
    }
    // An empty session would choose every note.
    if session.as_deref() == Some("") {
        return Err(Failure::invalid("`session` is empty"));
    }
    if ids.len() > MAX_BATCH
        || matching
            .as_ref()
            .is_some_and(|it| it.len() > MAX_NEEDLE_BYTES)
    {
        return Err(Failure::TooLarge(format!(
            "give up to {MAX_BATCH} ids, and 64 KiB to match"
        )));
    }
    let matching = matching.as_deref().map(Needle::new).transpose()?;
    Ok(Selection {
        ids,
        matching,
        session,
        tag,
        mask: asked.mask,
    })
}
