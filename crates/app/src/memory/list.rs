//! Lists the newest memories.

use super::open::Memory;
use super::render::{LINE_BYTES, heading, with_sorted_keys};
use crate::notices::Notices;
use anyhow::Result;
use foreword_memory::{Filter, Freshness, Hit, Kind, one_line};
use serde::Serialize;
use std::fmt;

pub struct ListRequest {
    /// A memory must have all of these.
    pub tags: Vec<String>,
    /// If not empty, a memory must be one of these.
    pub kinds: Vec<Kind>,
    pub only_pinned: bool,
    pub limit: usize,
}

#[derive(Serialize)]
pub struct Listed {
    #[serde(serialize_with = "with_sorted_keys")]
    pub results: Vec<Hit>,
    /// How many there are without the limit. In remote mode there may be more.
    pub total: usize,
}

pub fn list(memory: &Memory, request: ListRequest, notices: &mut dyn Notices) -> Result<Listed> {
    let limit = request.limit;
    let filter = Filter {
        tags: request.tags,
        kinds: request.kinds,
        pinned: request.only_pinned,
        ..Filter::default()
    };
    let (mut results, mut total) = memory.view(Freshness::All)?.list(&filter, limit);

    if memory.remote.is_some() {
        memory.join_team_or_warn(&mut results, None, &filter, limit, notices)?;
        // The server does not count what it leaves out.
        total = if results.len() < limit {
            results.len()
        } else {
            total.max(limit)
        };
    }
    Ok(Listed { results, total })
}

impl fmt::Display for Listed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for Hit { entry, .. } in &self.results {
            let text = one_line(&entry.text, LINE_BYTES);
            writeln!(f, "{}  {text}", heading(entry))?;
        }

        let left_out = self.total.saturating_sub(self.results.len());
        if left_out > 0 {
            write!(f, "… {left_out} more; raise the limit to see them")?;
        }
        Ok(())
    }
}
