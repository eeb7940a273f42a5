//! The context window that a session's event came from, with the memory that holds there.

use crate::memory::Memory;
use anyhow::Result;
use foreword_agent::{ContextWindow, StatusFile};
use foreword_memory::{Injected, SessionState};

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
        let ids = ids.iter().map(String::as_str);
        Ok(self.session.record_injected(&self.id.key(), ids)?)
    }

    /// Makes every entry new to this window again.
    pub fn reset_injected(&self) -> Result<()> {
        Ok(self.session.reset_context(&self.id.key())?)
    }

    pub fn status_file(&self) -> StatusFile {
        StatusFile::of(&self.memory.home.state, self.memory.tree.root())
    }
}
