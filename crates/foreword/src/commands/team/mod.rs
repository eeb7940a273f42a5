//! The commands for a team: running its server, and joining it.

pub mod connect;
pub mod keys;
pub mod push;
pub mod serve;

use anyhow::Result;
use foreword_app::home::Home;
use foreword_app::settings::Settings;
use foreword_server::Backend;

// The flag that chooses the server's store. A doc comment would replace the commands' own help.
#[derive(clap::Args)]
pub struct Database {
    /// Use PostgreSQL in place of the embedded store; FOREWORD_DATABASE_URL hides the password
    #[arg(long, value_name = "URL", global = true)]
    database: Option<String>,
}

impl Database {
    fn url<'a>(&'a self, settings: &'a Settings) -> Option<&'a str> {
        self.database
            .as_deref()
            .or(Some(&*settings.database_url).filter(|it| !it.is_empty()))
    }

    fn open(&self, home: &Home, settings: &Settings) -> Result<Box<dyn Backend>> {
        Ok(foreword_server::open(self.url(settings), &home.server())?)
    }
}
