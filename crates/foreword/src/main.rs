//! The `foreword` binary: flags, settings, wiring and printing.

mod allocator;
mod commands;
mod examples;
mod input;
mod update;

use clap::{CommandFactory, FromArgMatches, Parser};
use commands::{Command, Outcome};
use foreword_app::NotFound;
use std::process::ExitCode;

/// Indexes a repository and hands coding agents a line map of each file before they read it.
#[derive(Parser)]
#[command(name = "foreword", version, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Index and export a repository, for tools that expect enola
    #[arg(long, value_name = "REPO", num_args = 0..=1, default_missing_value = ".")]
    generate: Option<std::ffi::OsString>,
}

fn program() -> clap::Command {
    examples::add_to(Cli::command())
}

fn main() -> ExitCode {
    allocator::share_with_parser();
    let asks_for_help = || std::env::args_os().any(|word| word == "--help" || word == "-h");
    if std::env::args_os()
        .nth(1)
        .is_some_and(|name| name == "hook")
        && !asks_for_help()
    {
        hook();
        return ExitCode::SUCCESS;
    }
    let Cli { command, generate } =
        Cli::from_arg_matches(&program().get_matches()).unwrap_or_else(|error| error.exit());
    let export = || {
        Command::Export(commands::export::Args {
            place: generate,
            ..<_>::default()
        })
    };
    match command.unwrap_or_else(export).run() {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::Failed) => ExitCode::from(1),
        Err(error) => {
            foreword_app::output::notice(format_args!("foreword: {error:#}"));
            ExitCode::from(if error.is::<NotFound>() { 1 } else { 2 })
        }
    }
}

/// Runs the hook without building the other commands' parsers. Nothing may change its exit
/// status, because an agent takes a failure as an order to block the tool call.
fn hook() {
    let _ = std::panic::catch_unwind(|| {
        match commands::hook::Args::try_parse_from(std::env::args_os().skip(1)) {
            Ok(args) => commands::hook::run(args),
            Err(error) => {
                let _ = error.print();
                if error.use_stderr() {
                    foreword_app::hook::log(&anyhow::anyhow!("bad flags: {}", error.kind()));
                }
            }
        }
    });
}
