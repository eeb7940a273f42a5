//! `foreword mcp`

use super::Outcome;
use anyhow::{Context, Result, anyhow};
use foreword_agent::mcp::Server;
use foreword_app::home::Home;
use foreword_app::memory::Memory;
use foreword_app::settings::Settings;
use foreword_app::{meaning, remote};
use foreword_memory::{Model, Near};
use std::path::Path;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

/// The first load downloads the model. A recall waits this long for it, and then goes by words.
const MODEL_WAIT: Duration = Duration::from_secs(20);

static MODEL: OnceLock<Result<Option<Box<dyn Model>>>> = OnceLock::new();

/// Serve the Model Context Protocol on stdin and stdout
#[derive(clap::Args)]
pub struct Args {}

pub fn run(Args {}: Args) -> Result<Outcome> {
    // A malformed setting is reported by each call, where the agent sees it.
    let settings = Settings::of_user(&Home::find()?).ok();
    let fetches = settings.as_ref().is_some_and(|it| it.mcp_urls);
    let model = settings
        .map(|it| it.embedding_model)
        .filter(|name| !name.is_empty());
    let recall_flag = model.is_some().then_some(recall_flag as _);
    model.map(|name| std::thread::spawn(move || embed_all(&name)));
    let program = std::env::current_exe().context("cannot find this program")?;
    let server = Server {
        program,
        fetches,
        meet: remote::work_for,
        was_injected,
        switched,
        recall_flag,
    };
    server.run().context("the MCP session failed")?;
    Ok(Outcome::Success)
}

fn memory_at(folder: &Path) -> Result<Memory> {
    Memory::at(Home::find()?, folder, None, None)
}

fn was_injected(folder: &Path, id: &str) -> bool {
    memory_at(folder).is_ok_and(|it| it.sessions.running().iter().any(|it| it.was_told([id])))
}

/// An agent may not tell its server of the session, but the one that calls was prompted last.
fn switched(folder: &Path) -> Option<String> {
    memory_at(folder).ok()?.session?.dataset()
}

/// Loads the model, and works off what has no vector. A failure is met again by `recall_flag`.
fn embed_all(name: &str) -> Option<()> {
    let model = MODEL
        .get_or_init(|| meaning::load(name, &Home::find()?))
        .as_ref()
        .ok()?
        .as_deref()?;
    for store in memory_at(Path::new(".")).ok()?.visible() {
        while store.embed_missing(model).ok()? {}
    }
    Some(())
}

/// The flag that tells `recall` what is near the query in meaning.
fn recall_flag(folder: &Path, query: &str) -> Result<String, String> {
    let start = Instant::now();
    while MODEL.get().is_none() && start.elapsed() < MODEL_WAIT {
        std::thread::sleep(Duration::from_millis(20));
    }
    let flag = || -> Result<String> {
        let model = MODEL.get().context("the model is still loading")?.as_ref();
        let model = model
            .map_err(|error| anyhow!("{error:#}"))?
            .as_deref()
            .context("no model")?;
        let memory = Memory::at(Home::find()?, folder, None, switched(folder).as_deref())?;
        let (vector, mut near) = (model.embed(&[query.into()])?.concat(), Near::default());
        for store in memory.visible() {
            store.embed_missing(model)?;
            near.0.extend(store.nearest(model, &vector)?.0);
        }
        Ok(format!("--near={}", serde_json::to_string(&near)?))
    };
    flag().map_err(|error| format!("This went by words alone: {error:#}"))
}
