//! Which agent this process works for. Each agent has its own setting for remote mode.

use foreword_agent::{AGENT_VARIABLE, Agent};
use std::sync::OnceLock;

static AGENT: OnceLock<Agent> = OnceLock::new();

/// Records the agent, for a process that knows it: a hook, the status line or the MCP server.
pub fn work_for(agent: Agent) {
    let _ = AGENT.set(agent);
}

/// The agent given to [`work_for`], or else the one that the environment names.
pub fn agent() -> Option<Agent> {
    AGENT
        .get()
        .copied()
        .or_else(named_by_parent)
        .or_else(Agent::from_environment)
}

/// A foreword that starts another one passes its agent on.
fn named_by_parent() -> Option<Agent> {
    std::env::var(AGENT_VARIABLE).ok()?.parse().ok()
}
