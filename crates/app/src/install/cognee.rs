//! Carries over the settings in `~/.cognee/.env`, so that a switch loses no privacy choice.

use anyhow::{Context, Result};
use foreword_app::home::Home;
use foreword_app::output;
use foreword_app::settings;
use std::io::IsTerminal;

pub fn offer(home: &Home, is_asked: bool, dry_run: bool) -> Result<()> {
    let file = std::env::var_os("COGNEE_ENV_FILE")
        .map(Into::into)
        .or_else(|| Some(std::env::home_dir()?.join(".cognee").join(".env")));
    let file: std::path::PathBuf = file.unwrap_or_default();
    let text = std::fs::read(&file).unwrap_or_default();
    let own = match std::fs::read_to_string(&home.config) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => String::new(),
        read => read.with_context(|| format!("cannot read {}", home.config.display()))?,
    };
    let (mark, own) = own.split_at(own.len() - own.trim_start_matches('\u{feff}').len());
    let mut found = toml::Table::new();
    for (name, value) in foreword_grammars::text_of(&text)
        .lines()
        .filter_map(assignment)
    {
        match settings::from_cognee(name, value) {
            Some(Ok((key, value))) => drop(found.insert(key.to_owned(), value)),
            Some(Err(wanted)) => {
                output::warning(format_args!("{name} in {} is not {wanted}", file.display()))
            }
            None => {}
        }
    }
    if found.is_empty() {
        return Ok(());
    }
    let chosen: toml::Table = own
        .parse()
        .with_context(|| format!("cannot parse {}", home.config.display()))?;
    found.retain(|key, _| !chosen.contains_key(key));
    let names = found.keys().cloned().collect::<Vec<_>>().join(", ");
    if names.is_empty() {
        return Ok(());
    }
    output::print(&format!(
        "{} has settings that apply here too: {names}.",
        file.display()
    ))?;
    let can_ask = std::io::stdin().is_terminal();
    if dry_run || !is_asked && !can_ask {
        return output::print(
            "`foreword install --import-cognee` copies them. Until then they do not hold.",
        );
    }
    output::print(&format!("Copying them to {}.", home.config.display()))?;
    if is_asked || crate::input::confirmed()? {
        // At the top, where no table of the file can take them in.
        let text = format!("{mark}{found}{own}");
        foreword_agent::install::replace(&home.config, &text, true)
            .with_context(|| format!("cannot write {}", home.config.display()))?;
    }
    Ok(())
}

fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.trim().trim_start_matches("export ").split_once('=')?;
    let value = value.trim();
    let quoted = |quote| Some(value.strip_prefix(quote)?.rsplit_once(quote)?.0);
    let plain = || value.split(" #").next().unwrap_or_default().trim();
    Some((
        name.trim(),
        quoted('"').or_else(|| quoted('\'')).unwrap_or_else(plain),
    ))
    .filter(|it| !it.1.is_empty())
}
