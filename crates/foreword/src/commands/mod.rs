//! One module for each command, with its `Args` and its `run`.

pub mod ask;
mod cache;
mod check;
mod diff;
mod doctor;
pub mod export;
pub mod hook;
pub mod impact;
mod index;
mod install;
mod manual;
mod map;
mod mcp;
pub mod memory;
mod report;
mod settings;
mod status;
mod statusline;
pub mod survey;
mod team;
pub mod upkeep;
mod view;
mod watch;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Index(index::Args),
    Map(map::Args),
    Find(ask::Asked<ask::Find>),
    Show(ask::Asked<ask::Show>),
    Callers(ask::Asked<ask::Callers>),
    Callees(ask::Asked<ask::Callees>),
    Path(ask::Asked<ask::CallPath>),
    Impact(ask::Asked<impact::Impact>),
    Endpoints(ask::Asked<survey::Endpoints>),
    Deps(ask::Asked<survey::Deps>),
    Overview(ask::Asked<survey::Overview>),
    View(view::Args),
    Diff(diff::Args),
    Check(check::Args),
    Watch(watch::Args),
    Remember(memory::remember::Args),
    Recall(memory::recall::Args),
    #[command(visible_alias = "improve")]
    Sync(memory::sync::Args),
    Forget(memory::forget::Args),
    Memory(memory::manage::Args),
    Connect(team::connect::Connect),
    Disconnect(team::connect::Disconnect),
    Push(team::push::Args),
    Serve(team::serve::Args),
    Keys(team::keys::Args),
    #[command(hide = true)]
    Upkeep(upkeep::Args),
    Install(install::Install),
    Uninstall(install::Uninstall),
    Doctor(doctor::Args),
    Statusline(statusline::Args),
    Mcp(mcp::Args),
    Status(status::Args),
    Cache(cache::Args),
    Export(export::Args),
    Hook(hook::Args),
    Settings(settings::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// How a command ended that met no error. An error exits with status 2.
pub enum Outcome {
    Success,
    /// Status 1, after the command has printed which check failed or what does not exist.
    Failed,
}

impl Command {
    pub fn run(self) -> Result<Outcome> {
        match self {
            Self::Index(args) => index::run(args),
            Self::Map(args) => map::run(args),
            Self::Find(asked) => asked.run(),
            Self::Show(asked) => asked.run(),
            Self::Callers(asked) => asked.run(),
            Self::Callees(asked) => asked.run(),
            Self::Path(asked) => asked.run(),
            Self::Impact(asked) => asked.run(),
            Self::Endpoints(asked) => asked.run(),
            Self::Deps(asked) => asked.run(),
            Self::Overview(asked) => asked.run(),
            Self::View(args) => view::run(args),
            Self::Diff(args) => diff::run(args),
            Self::Check(args) => check::run(args),
            Self::Watch(args) => watch::run(args),
            Self::Remember(args) => memory::remember::run(args),
            Self::Recall(args) => memory::recall::run(args),
            Self::Sync(args) => memory::sync::run(args),
            Self::Forget(args) => memory::forget::run(args),
            Self::Memory(args) => memory::manage::run(args),
            Self::Connect(args) => team::connect::connect(args),
            Self::Disconnect(args) => team::connect::disconnect(args),
            Self::Push(args) => team::push::run(args),
            Self::Serve(args) => team::serve::run(args),
            Self::Keys(args) => team::keys::run(args),
            Self::Upkeep(args) => upkeep::run(args),
            Self::Install(args) => install::install(args),
            Self::Uninstall(args) => install::uninstall(args),
            Self::Doctor(args) => doctor::run(args),
            Self::Statusline(args) => statusline::run(args),
            Self::Mcp(args) => mcp::run(args),
            Self::Status(args) => status::run(args),
            Self::Cache(args) => cache::run(args),
            Self::Export(args) => export::run(args),
            Self::Hook(_) => unreachable!("`main` runs the hook before it parses commands"),
            Self::Settings(args) => settings::run(args),
            Self::Completions(args) => manual::completions(args),
            Self::Man(args) => manual::man(args),
        }
    }
}
