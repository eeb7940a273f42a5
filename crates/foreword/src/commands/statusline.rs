//! `foreword statusline`

use super::Outcome;
use anyhow::Result;
use foreword_agent::install::Agent;
use foreword_agent::{Lag, Link, StatusFile};
use foreword_app::home::Home;
use foreword_app::hook::Policy;
use foreword_app::memory::Memory;
use foreword_app::output;
use foreword_app::summary::memories;
use foreword_index::Unusable;
use foreword_memory::{Dataset, one_line};
use serde_json::Value;
use std::io::{IsTerminal, Read};
use std::path::Path;
use std::time::Duration;

const INPUT_DEADLINE: Duration = Duration::from_millis(300);
const MAX_INPUT_BYTES: u64 = 1 << 20;
/// A fault in the hook shows for this long.
const FAULT_SHOWN: Duration = Duration::from_secs(120);

/// Print one line on foreword's state, for an agent's status line
#[derive(clap::Args)]
pub struct Args {}

#[derive(Clone, Copy)]
enum State {
    Well,
    Unknown,
    Failed,
}

/// It always succeeds, because an agent blanks the line on a failure.
pub fn run(Args {}: Args) -> Result<Outcome> {
    // No other agent runs a status line.
    foreword_app::remote::work_for(Agent::Claude);
    let (state, text, theme) = describe(&input()).unwrap_or_else(|error| {
        (
            State::Failed,
            format!("({}) foreword", one_line(&error.to_string(), 70)),
            String::new(),
        )
    });
    let is_light = match theme.as_str() {
        "light" | "dark" => theme == "light",
        _ => std::env::var("COLORFGBG").is_ok_and(|it| it.ends_with(";15") || it.ends_with(";7")),
    };
    let (mark, on_light, on_dark) = match state {
        State::Well => ('●', 28, 114),
        State::Unknown => ('○', 242, 247),
        State::Failed => ('✕', 160, 210),
    };
    output::print(
        &match std::env::var_os("NO_COLOR").is_some_and(|it| !it.is_empty()) {
            true => format!("{mark} {text}"),
            false => format!(
                "\u{1b}[38;5;{}m{mark}\u{1b}[0m {text}",
                if is_light { on_light } else { on_dark }
            ),
        },
    )?;
    Ok(Outcome::Success)
}

fn input() -> Value {
    let read = || serde_json::from_reader(std::io::stdin().lock().take(MAX_INPUT_BYTES)).ok();
    let input = (!std::io::stdin().is_terminal())
        .then(|| foreword_agent::guarded(INPUT_DEADLINE, 1 << 20, read));
    input.and_then(|read| read.ok()?).unwrap_or_default()
}

/// The state, the text after its mark, and the theme.
fn describe(input: &Value) -> Result<(State, String, String)> {
    let folder = input["workspace"]["current_dir"]
        .as_str()
        .or(input["cwd"].as_str())
        .unwrap_or(".");
    let memory = Memory::at(
        Home::find()?,
        Path::new(folder),
        input["session_id"].as_str(),
        None,
    )?;
    let Memory {
        home,
        tree,
        settings,
        ..
    } = &memory;
    let board = StatusFile::of(&home.state, tree.root());
    let logged = home
        .hook_log()
        .metadata()
        .and_then(|it| it.modified())
        .ok()
        .and_then(|it| it.elapsed().ok());
    let remote = memory
        .remote
        .as_ref()
        .and_then(|remote| match (remote.fault(), board.link()) {
            (Some(_), _) if settings.base_url.is_empty() => Some("remote mode has no URL"),
            (Some(fault), _) => fault.split(';').next(),
            (_, Some((Link::Unreachable, _))) => Some("server unreachable"),
            (_, Some((Link::Unauthorised, _))) => Some("unauthorised"),
            _ => None,
        });
    let (state, about) = match (board.lag(), tree.snapshot(&home.state)) {
        _ if let Some(trouble) = remote => (State::Failed, trouble),
        _ if settings.capture && Policy::new(&memory).is_err() => {
            (State::Failed, "capture is stopped")
        }
        (Some(Lag::Failed(_)), _) => (State::Failed, "indexing failed"),
        _ if logged.is_some_and(|age| age < FAULT_SHOWN) => (State::Failed, "a hook failed"),
        (Some(Lag::Changed), Ok(_)) => (State::Well, "changed"),
        (Some(Lag::Changed), Err(_)) => (State::Unknown, "indexing"),
        (_, Ok(_)) => (State::Well, "fresh"),
        (_, Err(Unusable::Missing)) => (State::Unknown, "not indexed"),
        (_, Err(_)) => (State::Failed, "the snapshot is unusable"),
    };
    let mut name = format!(
        "foreword {}",
        one_line(
            &tree
                .root()
                .file_name()
                .unwrap_or_default()
                .to_string_lossy(),
            40
        )
    );
    match &memory.store.dataset {
        Dataset::Project(_) => {}
        Dataset::Team { name: dataset, .. } => name += &format!(" [team {dataset}]"),
        dataset => name += &format!(" [{}]", dataset.name()),
    }
    let used = memory
        .session
        .as_ref()
        .map_or(0, |it| board.served(Some(&it.id)).memories);
    let text = match (state, used) {
        (State::Failed, _) => format!("({about}) {name} · run `foreword doctor`"),
        (_, 0) => format!("{name} · {about}"),
        _ => format!("{name} · {about} · {} used", memories(used as usize)),
    };
    Ok((state, text, settings.statusline_theme.clone()))
}
