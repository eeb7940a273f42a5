//! What a command reads from the user: a file, stdin, or an answer.

use anyhow::{Context, Result, bail, ensure};
use foreword_app::NotFound;
use foreword_app::output;
use foreword_app::summary::size;
use std::io::Read;
use std::path::Path;

/// The text of a file, or of stdin for `-`.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    let (name, mut bytes) = (path.display(), Vec::new());
    let too_large = || format!("{name} is larger than {}; split it", size(limit));
    let read = match path == Path::new("-") {
        true => std::io::stdin().take(limit + 1).read_to_end(&mut bytes),
        false if !path.exists() => return Err(NotFound(format!("there is no file {name}")).into()),
        false if path.metadata().is_ok_and(|it| it.len() > limit) => bail!(too_large()),
        false => {
            std::fs::File::open(path).and_then(|it| it.take(limit + 1).read_to_end(&mut bytes))
        }
    };
    ensure!(
        read.with_context(|| format!("cannot read {name}"))? as u64 <= limit,
        too_large()
    );
    let mut text = match &bytes[..] {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => foreword_grammars::text_of(&bytes).into_owned(),
        _ => String::from_utf8(bytes).map_err(|error| {
            let good = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            anyhow::anyhow!(
                "line {} of {name} is not UTF-8; save it as UTF-8",
                good.split(|&it| it == b'\n').count()
            )
        })?,
    };
    ensure!(!text.contains('\0'), "{name} is not text");
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    Ok(text)
}

pub fn confirmed() -> Result<bool> {
    output::notice("Go ahead? [y/N]");
    let mut answer = String::new();
    if std::io::stdin().read_line(&mut answer)? == 0 {
        bail!("nothing was removed, because nobody answered; pass --yes to go ahead");
    }
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
