//! `foreword remember`

use super::flags::DatasetFlags;
use crate::commands::Outcome;
use crate::commands::report::Format;
use anyhow::Result;
use foreword_app::memory::{RememberRequest, Subject, remember};
use foreword_app::reporter::Reported;
use foreword_memory::Time;

/// Store a note, or text and Markdown files in passages
#[derive(clap::Args)]
pub struct Args {
    /// The note, or - to read it from stdin, or files and folders
    #[arg(required = true, value_name = "TEXT|PATH")]
    words: Vec<String>,
    /// Tag it
    #[arg(long = "tag", value_name = "TAG", value_delimiter = ',')]
    tags: Vec<String>,
    /// Tie it to code, so that it shows in that file's line map
    #[arg(long, value_name = "FILE|SYMBOL")]
    on: Vec<String>,
    /// Make it a standing rule, given to every session and subagent
    #[arg(long)]
    pin: bool,
    /// Supersede this note
    #[arg(long, value_name = "ID")]
    replaces: Option<String>,
    /// Let it lapse after a span such as 7d, or after a date
    #[arg(long, value_name = "SPAN|DATE", value_parser = parse_deadline)]
    expires: Option<Time>,
    /// Keep it for the running session only
    #[arg(long, conflicts_with = "global")]
    session: bool,
    /// Write it to a file under .enola/notes, to be committed for all who use the repository
    #[arg(long, conflicts_with_all = ["pin", "replaces", "session", "dataset", "global"])]
    share: bool,
    #[command(flatten)]
    dataset: DatasetFlags,
    #[command(flatten)]
    format: Format,
}

fn parse_deadline(text: &str) -> Result<Time, &'static str> {
    match Time::deadline(text) {
        Ok(time) if time > Time::now() => Ok(time),
        Ok(_) => Err("that is in the past; give a later date, or a span such as 7d"),
        Err(_) => Err("give a span such as 12h or 7d, or a date such as 2026-03-14"),
    }
}

pub fn run(args: Args) -> Result<Outcome> {
    let memory = args.dataset.open()?;
    let request = RememberRequest {
        subject: Subject::from_words(&args.words)?,
        tags: args.tags,
        on: args.on,
        pin: args.pin,
        replaces: args.replaces,
        expires: args.expires,
        session_only: args.session,
        share: args.share,
    };
    args.format
        .print(&remember(&memory, request, &mut Reported)?)
}
