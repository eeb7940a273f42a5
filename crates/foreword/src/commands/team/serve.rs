//! `foreword serve`

use super::Database;
use crate::commands::Outcome;
use anyhow::{Context, Result};
use foreword_app::home::Home;
use foreword_app::settings::Settings;
use foreword_app::{meaning, output};
use foreword_memory::Redactor;
use foreword_server::{Key, Limits, Team};
use std::net::TcpListener;

/// Serve one memory and the code graph to a team, over HTTP and MCP
#[derive(clap::Args)]
pub struct Args {
    /// Port 0 takes a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7411")]
    listen: String,
    #[command(flatten)]
    database: Database,
    /// Also recall by meaning, with this model from Hugging Face or a folder
    #[arg(long, value_name = "NAME|FOLDER")]
    model: Option<String>,
    /// Requests per second for each key; 0 is no limit
    #[arg(long, value_name = "N", default_value_t = 100)]
    rate: u32,
    /// The largest snapshot that may be uploaded
    #[arg(long, value_name = "MIB", default_value_t = 128, value_parser = 1..=900)]
    snapshot_size: i64,
}

pub fn run(args: Args) -> Result<Outcome> {
    let home = Home::find()?;
    let settings = Settings::of_user(&home)?;
    let listener = TcpListener::bind(&args.listen).with_context(|| {
        format!(
            "cannot listen on {}; give a free HOST:PORT with --listen",
            args.listen
        )
    })?;
    let (address, backend) = (
        listener.local_addr()?,
        args.database.open(&home, &settings)?,
    );
    let model = meaning::load(
        args.model.as_ref().unwrap_or(&settings.embedding_model),
        &home,
    )?;
    let redactor = Redactor::new(&settings.capture_redact_patterns.items())?;
    match (backend.keys()?.is_empty(), args.database.url(&settings)) {
        (false, _) => {}
        // The log of a deployed copy is no place for a key.
        (true, Some(_)) => {
            output::notice("There is no key yet; make one with `foreword keys add`.")
        }
        (true, None) => {
            let (key, secret) = Key::new("owner", Vec::new(), vec!["*".into()])?;
            backend.put_key(&key)?;
            output::notice(format_args!(
                "This first key grants all datasets, and is shown only now:\n  {secret}\n\
                 Make one for each teammate with `foreword keys add`."
            ));
        }
    }
    if !address.ip().is_loopback() {
        output::warning("this is plain HTTP; put a proxy with TLS in front of it");
    }
    let team = Team::new(backend, redactor, model, foreword_grammars::VERSION)?;
    let limits = Limits {
        rate: args.rate,
        snapshot_bytes: (args.snapshot_size as usize) << 20,
    };
    let started = || drop(output::print(&format!("Listening on http://{address}")));
    foreword_server::serve(team, listener, &limits, started).context("the server failed")?;
    Ok(Outcome::Success)
}
