//! Asks the user before something is removed.

use crate::output;
use anyhow::{Result, bail};

/// Whether the user answers yes. It is an error if stdin is closed.
pub fn confirmed() -> Result<bool> {
    output::notice("Go ahead? [y/N]");
    let mut answer = String::new();
    if std::io::stdin().read_line(&mut answer)? == 0 {
        bail!("nothing was removed, because nobody answered; pass --yes to go ahead");
    }
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
