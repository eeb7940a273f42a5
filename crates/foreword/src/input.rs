//! Reads stdin: a text that is piped in, or the answer before something is changed.

use crate::output;
use anyhow::{Context, Result, bail};
use foreword_base::text::decode;
use std::io::Read;

const MAX_TEXT_MIB: u64 = 16;

pub fn text() -> Result<String> {
    let mut bytes = Vec::new();
    let mut stdin = std::io::stdin().take((MAX_TEXT_MIB << 20) + 1);
    stdin.read_to_end(&mut bytes).context("cannot read stdin")?;
    if bytes.len() as u64 > MAX_TEXT_MIB << 20 {
        bail!("stdin has more than {MAX_TEXT_MIB} MiB; pass only the part that matters");
    }
    Ok(decode(&bytes).into_owned())
}

/// Whether the user answers yes. It is an error if stdin is closed.
pub fn confirmed() -> Result<bool> {
    output::notice("Go ahead? [y/N]");
    let mut answer = String::new();
    if std::io::stdin().read_line(&mut answer)? == 0 {
        bail!("nothing was changed, because nobody answered; pass --yes to go ahead");
    }
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
