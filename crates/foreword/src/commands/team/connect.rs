//! `foreword connect` and `foreword disconnect`

use crate::commands::Outcome;
use crate::commands::report::print;
use anyhow::Result;
use foreword_app::reporter::Reported;
use foreword_app::team;
use std::path::Path;

/// Send this project's memory, from now on, to a dataset on the team server
#[derive(clap::Args)]
pub struct Connect {
    dataset: String,
}

/// Keep this project's memory on this machine again
#[derive(clap::Args)]
pub struct Disconnect {}

pub fn connect(Connect { dataset }: Connect) -> Result<Outcome> {
    print(&team::connect(Path::new("."), dataset, &mut Reported)?)
}

pub fn disconnect(Disconnect {}: Disconnect) -> Result<Outcome> {
    print(&team::disconnect(Path::new("."))?)
}
