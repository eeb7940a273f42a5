//! `foreword mcp`

use super::Outcome;
use crate::output;
use anyhow::{Context, Result};
use foreword_app::mcp;

/// Serve the Model Context Protocol on stdin and stdout
#[derive(clap::Args)]
pub struct Args {
    /// Answer one call for the server that started this process
    #[arg(long, hide = true)]
    child: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    if args.child {
        let call = serde_json::from_reader(std::io::stdin().lock())
            .context("cannot read the call; if foreword was upgraded, restart its MCP server")?;
        output::json(&mcp::answer(call)?)?;
    } else {
        mcp::serve(&["mcp", "--child"])?;
    }
    Ok(Outcome::Success)
}
