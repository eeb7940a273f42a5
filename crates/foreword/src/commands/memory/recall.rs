//! `foreword recall`

use super::flags::{DatasetFlags, parse_kind};
use crate::commands::Outcome;
use crate::commands::report::Format;
use crate::output;
use anyhow::Result;
use foreword_app::memory::{RecallRequest, Recalled, recall};
use foreword_app::reporter::Reported;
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
    #[arg(long, value_name = "DATE", value_parser = Time::parse_inclusive)]
    as_of: Option<Time>,
    #[command(flatten)]
    dataset: DatasetFlags,
    #[command(flatten)]
    format: Format,
}

pub fn run(args: Args) -> Result<Outcome> {
    let memory = args.dataset.open()?;
    let request = RecallRequest {
        query: args.query.join(" "),
        limit: args.limit,
        tags: args.tags,
        kinds: args.kinds,
        as_of: args.as_of,
        near: Near::default(),
    };

    let recalled = recall(&memory, request, &mut Reported)?;
    if recalled.is_empty() && !args.format.json {
        output::notice(Recalled::NO_MATCH);
    }
    args.format.print(&recalled)
}
