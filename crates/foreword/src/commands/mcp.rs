//! `foreword mcp`

use super::Outcome;
use crate::home::Home;
use crate::memory::Memory;
use crate::settings::Settings;
use anyhow::{Context, Result};
use foreword_agent::mcp::Server;
use std::path::Path;

/// Serve the Model Context Protocol on stdin and stdout
#[derive(clap::Args)]
pub struct Args {}

pub fn run(Args {}: Args) -> Result<Outcome> {
    // A malformed setting is reported by each call, where the agent sees it.
    let fetches = Settings::of_user(&Home::find()?).is_ok_and(|it| it.mcp_urls);
    let program = std::env::current_exe().context("cannot find this program")?;
    Server { program, fetches, was_injected, switched }.run().context("the MCP session failed")?;
    Ok(Outcome::Success)
}

fn was_injected(folder: &Path, id: &str) -> bool {
    let memory = Home::find().and_then(|home| Memory::at(home, folder, None, None));
    memory.is_ok_and(|it| it.sessions.running().iter().any(|session| session.was_told([id])))
}

/// An agent may not tell its server of the session, but the one that calls was prompted last.
fn switched(folder: &Path) -> Option<String> {
    Memory::at(Home::find().ok()?, folder, None, None).ok()?.session?.dataset()
}
