//! Tells of a newer release, at the end of a command that a person runs.

use crate::output;
use foreword_app::home::Home;
use foreword_app::settings::Settings;
use foreword_app::update::newer_release;

pub fn notice(home: &Home, settings: &Settings) {
    let own = env!("CARGO_PKG_VERSION");
    match newer_release(home, settings) {
        Ok(Some(latest)) => output::notice(format_args!("foreword {latest} is out; this is {own}")),
        Ok(None) => {}
        Err(error) => output::warning(format_args!("cannot check `update_url`: {error:#}")),
    }
}
