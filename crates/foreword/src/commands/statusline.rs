//! `foreword statusline`

use super::Outcome;
use crate::output;
use anyhow::Result;
use foreword_app::status_line::{Health, StatusLine, Theme};
use std::io::{IsTerminal, stdin};

/// Print one line on foreword's state, for an agent's status line
#[derive(clap::Args)]
pub struct Args {}

pub fn run(Args {}: Args) -> Result<Outcome> {
    let input = if stdin().is_terminal() {
        None
    } else {
        Some(stdin())
    };
    let line = StatusLine::answer(input);

    let mark = match line.health {
        Health::Well => '●',
        Health::Unknown => '○',
        Health::Failed => '✕',
    };
    if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
        output::print(&format!("{mark} {}", line.text))?;
    } else {
        let colour = colour(line.health, line.theme.unwrap_or_else(terminal_theme));
        output::print(&format!(
            "\u{1b}[38;5;{colour}m{mark}\u{1b}[0m {}",
            line.text
        ))?;
    }
    Ok(Outcome::Success)
}

/// Green, grey or red, among the terminal's 256 colours.
fn colour(health: Health, theme: Theme) -> u8 {
    match (health, theme) {
        (Health::Well, Theme::Light) => 28,
        (Health::Well, Theme::Dark) => 114,
        (Health::Unknown, Theme::Light) => 242,
        (Health::Unknown, Theme::Dark) => 247,
        (Health::Failed, Theme::Light) => 160,
        (Health::Failed, Theme::Dark) => 210,
    }
}

/// `COLORFGBG` ends with the background's colour, of which 7 and 15 are white.
fn terminal_theme() -> Theme {
    let colours = std::env::var("COLORFGBG").unwrap_or_default();
    if colours.ends_with(";7") || colours.ends_with(";15") {
        Theme::Light
    } else {
        Theme::Dark
    }
}
