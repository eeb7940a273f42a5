//! Searches memory, and adds the symbols and routes that the query names.

use super::code_hits::{self, CodeHit};
use super::open::Memory;
use super::render::{heading, with_sorted_keys};
use crate::notices::Notices;
use anyhow::Result;
use foreword_base::text::printable;
use foreword_memory::{Filter, Freshness, Hit, Kind, Near, Time, excerpt};
use serde::{Serialize, Serializer};
use std::fmt;

const EXCERPT_BYTES: usize = 700;
const MAX_CODE_HITS: usize = 3;

pub struct RecallRequest {
    pub query: String,
    /// The most results, from memory and code together.
    pub limit: usize,
    /// A memory must have all of these.
    pub tags: Vec<String>,
    /// If not empty, a memory must be one of these.
    pub kinds: Vec<Kind>,
    /// Asks what held then, instead of now.
    pub as_of: Option<Time>,
    /// The memories nearest in meaning to the query, if the caller holds a model.
    pub near: Near,
}

/// The results, best first. JSON has them in one list, with the code last.
pub struct Recalled {
    pub memories: Vec<Hit>,
    pub code: Vec<CodeHit>,
    /// Decides which part of a long memory the text shows.
    query: String,
}

pub fn recall(
    memory: &Memory,
    request: RecallRequest,
    notices: &mut dyn Notices,
) -> Result<Recalled> {
    let RecallRequest { query, limit, .. } = request;
    let mut filter = Filter {
        tags: request.tags,
        kinds: request.kinds,
        as_of: request.as_of,
        near: request.near,
        ..memory.filter()
    };

    let view = memory.view(Freshness::All)?;
    filter.code = memory.code_found_for(&query);
    let mut memories = view.recall(&query, &filter, limit);
    memory.join_team_or_warn(&mut memories, Some(&query), &filter, limit, notices)?;

    // Code has no tags, kinds or past, so it cannot meet such a condition.
    let has_conditions =
        !filter.tags.is_empty() || !filter.kinds.is_empty() || filter.as_of.is_some();
    let mut code = if has_conditions {
        Vec::new()
    } else {
        code_hits::named_in(&query, memory, notices)
    };

    // Code may take a third of the limit, or the places that memories leave free.
    let places_for_code = (limit / 3).max(limit - memories.len());
    code.truncate(places_for_code.min(MAX_CODE_HITS));
    memories.truncate(limit - code.len());

    Ok(Recalled {
        memories,
        code,
        query,
    })
}

impl RecallRequest {
    pub const DEFAULT_LIMIT: usize = 10;

    pub fn new(query: String) -> Self {
        Self {
            query,
            limit: Self::DEFAULT_LIMIT,
            tags: Vec::new(),
            kinds: Vec::new(),
            as_of: None,
            near: Near::default(),
        }
    }
}

impl Recalled {
    /// What to tell the user if there is no result. The text is empty then.
    pub const NO_MATCH: &str = "No memory matches.";

    pub fn is_empty(&self) -> bool {
        self.memories.is_empty() && self.code.is_empty()
    }

    /// The ids of the memories.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.memories.iter().map(|hit| hit.entry.id.as_str())
    }
}

impl fmt::Display for Recalled {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for Hit { entry, .. } in &self.memories {
            writeln!(f, "{}", heading(entry))?;
            if entry.kind == Kind::Episode {
                for line in entry.text.lines() {
                    writeln!(f, "  {}", printable(line))?;
                }
                continue;
            }
            writeln!(f, "  {}", excerpt(&entry.text, &self.query, EXCERPT_BYTES))?;
        }
        for hit in &self.code {
            writeln!(f, "code  {}", printable(&hit.text))?;
        }
        Ok(())
    }
}

impl Serialize for Recalled {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            results: Vec<AnyHit<'a>>,
        }

        #[derive(Serialize)]
        #[serde(untagged)]
        enum AnyHit<'a> {
            Memory(&'a Hit),
            Code(&'a CodeHit),
        }

        let memories = self.memories.iter().map(AnyHit::Memory);
        let code = self.code.iter().map(AnyHit::Code);
        let results = memories.chain(code).collect();
        with_sorted_keys(&Json { results }, serializer)
    }
}
