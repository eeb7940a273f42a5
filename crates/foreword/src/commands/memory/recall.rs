//! `foreword recall`

use super::flags::{DatasetFlags, parse_kind};
use crate::commands::Outcome;
use crate::commands::report::{Format, Stderr};
use anyhow::Result;
use foreword_app::memory::{RecallRequest, Recalled, recall};
use foreword_app::output;
use foreword_memory::{Kind, Near, Time};

/// Search memory, and the code graph when the query names a symbol or a route
#[derive(clap::Args)]
pub struct Args {
    #[arg(required = true)]
    query: Vec<String>,
    /// The most results
    #[arg(long, default_value_t = RecallRequest::DEFAULT_LIMIT)]
    limit: usize,
    /// Only with this tag
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// Only these kinds, such as note,fix
    #[arg(long = "kind", value_name = "KIND", value_delimiter = ',', value_parser = parse_kind)]
    kinds: Vec<Kind>,
    /// Show what held at the end of this day, or at this time
    #[arg(long, value_name = "DATE", value_parser = Time::through)]
    as_of: Option<Time>,
    /// From `mcp`, which holds the model
    #[arg(long, hide = true)]
    near: Option<String>,
    #[command(flatten)]
    dataset: DatasetFlags,
    #[command(flatten)]
    format: Format,
}

pub fn run(args: Args) -> Result<Outcome> {
    let memory = args.dataset.open()?;
    let near = match &args.near {
        Some(json) => serde_json::from_str(json)?,
        None => Near::default(),
    };
    let request = RecallRequest {
        query: args.query.join(" "),
        limit: args.limit,
        tags: args.tags,
        kinds: args.kinds,
        as_of: args.as_of,
        near,
    };

    let recalled = recall(&memory, request, &mut Stderr)?;
    if recalled.is_empty() && !args.format.json {
        output::notice(Recalled::NO_MATCH);
    }
    args.format.print(&recalled)
}
