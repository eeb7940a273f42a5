//! The context window that a session's event came from, with the memory that holds there.

use crate::memory::Memory;
use anyhow::{Context, Result};
use foreword_agent::{ContextWindow, Reply, ServedCounts, StatusFile, Tally};
use foreword_memory::{Brief, Injected, SessionState};

/// What the parts that answer a session's event share.
pub struct SessionWindow<'a> {
    pub memory: &'a Memory,
    /// The session that entries are stored under. The setting `session_id` can make several of the
    /// agent's sessions share it.
    pub session: &'a SessionState,
    pub id: ContextWindow<'a>,
}

impl SessionWindow<'_> {
    /// Whether other terminals may write to the same session.
    pub fn shares_session(&self) -> bool {
        !self.memory.settings.session_id.is_empty()
    }

    /// The entries that are in this window already.
    pub fn injected(&self) -> Injected {
        self.session.injected(&self.id.key())
    }

    /// Notes that the entries with these ids are in this window.
    pub fn record_injected(&self, ids: &[String]) -> Result<()> {
        if ids.is_empty() {
            return Ok(());
        }
        let ids = ids.iter().map(String::as_str);
        Ok(self.session.record_injected(&self.id.key(), ids)?)
    }

    /// Makes every entry new to this window again.
    pub fn reset_injected(&self) -> Result<()> {
        Ok(self.session.reset_context(&self.id.key())?)
    }

    pub fn tell_brief(&self, brief: &Brief, reply: &mut Reply) -> Result<()> {
        let Some(text) = brief.finish() else {
            return Ok(());
        };
        self.tell(text, &brief.ids, reply)?;
        self.record_injected(&brief.ids_of_turns)
    }

    /// Adds a text to the reply, and records that it holds the entries with these ids.
    pub fn tell(&self, text: String, ids: &[String], reply: &mut Reply) -> Result<()> {
        let counts = ServedCounts {
            memories: ids.len() as u64,
            memory_bytes: text.len() as u64,
            ..ServedCounts::default()
        };
        reply.context.push(text);

        let status = self.status_file();
        for tally in [Tally::Total, Tally::Session(&self.session.id)] {
            status
                .add_served(tally, counts)
                .context("cannot count the memories served")?;
        }
        self.record_injected(ids)
    }

    pub fn status_file(&self) -> StatusFile {
        StatusFile::of(&self.memory.home.state, self.memory.tree.root())
    }
}
