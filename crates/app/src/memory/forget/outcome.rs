//! What was forgotten, and what forgetting cannot reach.

use crate::summary::memories;
use serde::{Serialize, Serializer};
use serde_json::json;
use std::fmt;

const OUT_OF_REACH: &str = "Out of reach: the agent's own transcripts and context, your shell's \
    history, exports, backups, and disk blocks that are not yet reused. Revoke a secret that leaked.";

const OUT_OF_TEAMS_REACH: &str =
    "So are teammates' machines and private sessions, and a database's write-ahead log.";

/// How much went. It holds no text of any memory, so an agent may be shown it.
pub struct Forgotten {
    pub(super) on_this_machine: Counts,
    /// In remote mode.
    pub(super) on_server: Option<Counts>,
    pub(super) was_masked: bool,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Counts {
    /// The entries that the request chose.
    pub forgotten: usize,
    /// Those that repeat or quote them, or were derived from them.
    pub related: usize,
}

impl fmt::Display for Forgotten {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let here = self.on_this_machine;
        if here.forgotten == 0 && self.on_server.is_none_or(|there| there.forgotten == 0) {
            return write!(f, "No memory matches.");
        }

        let verb = if self.was_masked {
            "Masked the text in"
        } else {
            "Forgot"
        };
        match self.on_server {
            None => write!(f, "{verb} {here}.\n{OUT_OF_REACH}"),
            Some(there) => write!(
                f,
                "{verb} {here} here, and {there} on the team server.\n\
                 {OUT_OF_REACH}\n\
                 {OUT_OF_TEAMS_REACH}"
            ),
        }
    }
}

impl Serialize for Forgotten {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Counts { forgotten, related } = self.on_this_machine;
        let mut object =
            json!({"forgotten": forgotten, "related": related, "out_of_reach": OUT_OF_REACH});

        if let Some(there) = self.on_server
            && (forgotten > 0 || there.forgotten > 0)
        {
            object["team"] = json!(there);
        }
        object.serialize(serializer)
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", memories(self.forgotten))?;
        if self.related > 0 {
            write!(f, " and {} derived from or quoting them", self.related)?;
        }
        Ok(())
    }
}
