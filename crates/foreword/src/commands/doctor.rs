//! `foreword doctor`

use super::Outcome;
use super::hook::Policy;
use super::install::{on_path, program, records};
use crate::home::Home;
use crate::memory::Memory;
use crate::open::Project;
use crate::output;
use crate::summary::{counted, printable, size};
use anyhow::{Context, Result, ensure};
use foreword_agent::install::{Action, Agent, Target};
use foreword_agent::{Board, Lag};
use foreword_graph::snapshot::Snapshot;
use foreword_index::{SETTINGS_FILE, Source, Unusable, WorkTree};
use serde::Serialize;
use serde_json::json;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const RECENT: Duration = Duration::from_secs(86_400);

/// Check the set-up, and give the fix for each problem
#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Ok,
    Warning,
    Problem,
}

#[derive(Serialize)]
struct Check {
    name: &'static str,
    verdict: Verdict,
    detail: String,
    fix: Option<String>,
}

#[derive(Default)]
struct Checks(Vec<Check>);

pub fn run(args: Args) -> Result<Outcome> {
    let (home, tree, mut checks) =
        (Home::find()?, WorkTree::at(Path::new("."))?, Checks::default());
    checks.binary()?;
    checks.agents(&home, &tree)?;
    match Memory::at(home.clone(), Path::new("."), None, None) {
        Ok(memory) => {
            checks.settings(&memory);
            checks.attempt("snapshot", "run `foreword index`", |checks| checks.snapshot(&memory));
            checks.attempt("memory", "mend that, then run `foreword sync`", |checks| {
                checks.stores(&memory)
            });
            checks.attempt(
                "team",
                "check `base_url` and `api_key`, or ask who runs the server",
                |checks| checks.team(&memory),
            );
            checks.attempt("hook", "see the hook log", |checks| checks.play(&memory));
        }
        Err(error) => {
            checks.problem("settings", format!("{error:#}"), "correct or remove that setting")
        }
    }
    checks.log(&home);
    let is_well = checks.0.iter().all(|check| check.verdict != Verdict::Problem);
    let line = |Check { name, verdict, detail, fix }: &Check| {
        let mark = ["ok", "warning", "PROBLEM"][*verdict as usize];
        let fix = fix.as_ref().map(|fix| format!("{:18}fix: {}\n", "", printable(fix)));
        format!(
            "{mark:8}{name:10}{}\n{}",
            printable(&detail.replace('\n', " ")),
            fix.unwrap_or_default()
        )
    };
    match args.json {
        true => output::json(&json!({"ok": is_well, "checks": checks.0})),
        false => output::print(&checks.0.iter().map(line).collect::<String>()),
    }?;
    Ok(if is_well { Outcome::Success } else { Outcome::Failed })
}

impl Checks {
    fn ok(&mut self, name: &'static str, detail: impl Into<String>) {
        self.0.push(Check { name, verdict: Verdict::Ok, detail: detail.into(), fix: None });
    }

    fn warn(&mut self, name: &'static str, detail: impl Into<String>, fix: impl Into<String>) {
        self.0.push(Check {
            name,
            verdict: Verdict::Warning,
            detail: detail.into(),
            fix: Some(fix.into()),
        });
    }

    fn problem(&mut self, name: &'static str, detail: impl Into<String>, fix: impl Into<String>) {
        self.0.push(Check {
            name,
            verdict: Verdict::Problem,
            detail: detail.into(),
            fix: Some(fix.into()),
        });
    }

    fn attempt(
        &mut self,
        name: &'static str,
        fix: &str,
        check: impl FnOnce(&mut Self) -> Result<()>,
    ) {
        check(self).unwrap_or_else(|error| self.problem(name, format!("{error:#}"), fix));
    }

    fn binary(&mut self) -> Result<()> {
        let own = program()?;
        let detail = format!("{} at {}", env!("CARGO_PKG_VERSION"), own.display());
        let fix = format!("put {} first on PATH", own.parent().unwrap_or(&own).display());
        match on_path() {
            Some(found) if found == own => self.ok("binary", detail),
            Some(other) => {
                self.warn("binary", format!("{detail}, but PATH has {}", other.display()), fix)
            }
            None => self.warn(
                "binary",
                format!("{detail}, which is not on PATH for skills and the plugin"),
                fix,
            ),
        }
        Ok(())
    }

    fn agents(&mut self, home: &Home, tree: &WorkTree) -> Result<()> {
        let before = self.0.len();
        for agent in Agent::ALL {
            let user = Target::of_user(agent).map(|it| (it, ""));
            let project = Some(Target::of_project(agent, tree.root()))
                .filter(|it| user.as_ref().is_none_or(|user| user.0.folder != it.folder));
            for (target, flag) in user.into_iter().chain(project.map(|it| (it, " --project"))) {
                self.agent(&target, &format!("run `foreword install {agent}{flag}`"), home)?;
            }
        }
        if self.0.len() == before {
            self.problem("hooks", "no agent is set up", "run `foreword install`");
        }
        Ok(())
    }

    fn agent(&mut self, target: &Target, install: &str, home: &Home) -> Result<()> {
        let place = format!("{} in {}", target.agent.title(), target.folder.display());
        let is_installed = target
            .uninstall(&records(home))
            .iter()
            .any(|it| matches!(it.action, Action::Update | Action::Remove));
        let (before, mut outdated) = (self.0.len(), Vec::new());
        for step in target.install(&program()?, &records(home)) {
            match step.action {
                Action::Refuse(reason) => self.problem(
                    "hooks",
                    format!("{}: {reason}", step.path.display()),
                    format!("mend the file, then {install}"),
                ),
                Action::Keep => {}
                _ => outdated.extend((!outdated.contains(&step.holds)).then_some(step.holds)),
            }
        }
        let program = target.hook_program("PreToolUse");
        let is_found = |program: &String| {
            if program == "foreword" { on_path().is_some() } else { Path::new(program).is_file() }
        };
        match program {
            _ if self.0.len() > before || !is_installed && !target.has_plugin() => {}
            _ if target.settings().is_some_and(|it| it["disableAllHooks"] == true) => {
                self.problem(
                    "hooks",
                    format!("{place}: all hooks are off"),
                    "remove `disableAllHooks`",
                );
            }
            None if target.has_plugin() && on_path().is_some() => {
                self.ok("hooks", format!("{place}, by the plugin"))
            }
            None if target.has_plugin() => self.problem(
                "hooks",
                format!("{place}: the plugin cannot find foreword"),
                "put it on PATH",
            ),
            None => self.problem("hooks", format!("{place}: the hooks are missing"), install),
            Some(program) if !is_found(&program) => self.problem(
                "hooks",
                format!("{place} runs {program}, which is not found"),
                format!("put it on PATH, or {install}"),
            ),
            Some(_) if outdated.is_empty() => self.ok("hooks", place),
            Some(_) => self.warn(
                "hooks",
                format!("{place}: missing or outdated: {}", outdated.join(", ")),
                install,
            ),
        }
        Ok(())
    }

    fn settings(&mut self, memory: &Memory) {
        let set: Vec<_> =
            memory.settings.chosen.iter().filter(|it| it.origin != "default").collect();
        for chosen in &set {
            // A pattern may spell a secret out.
            let is_shown = !matches!(chosen.key, "capture_redact_patterns" | "rules" | "excuses");
            let value = if is_shown { format!(" = {}", chosen.value) } else { String::new() };
            self.ok("settings", format!("{}{value}, from {}", chosen.key, chosen.origin));
        }
        self.ok(
            "settings",
            format!("{} at their default", memory.settings.chosen.len() - set.len()),
        );
        let model = Path::new(&memory.settings.embedding_model);
        if !cfg!(feature = "meaning") && !memory.settings.embedding_model.is_empty() {
            self.problem(
                "settings",
                "this foreword cannot run `embedding_model`",
                "install it with `--features meaning`",
            );
        } else if (model.is_absolute() || model.starts_with(".")) && !model.is_dir() {
            self.problem("settings", "`embedding_model` names no folder", "correct that setting");
        }
        if let Err(error) = Policy::new(memory) {
            self.problem(
                "settings",
                format!("capture is stopped, because {error:#}"),
                "correct or remove that setting",
            );
        }
        if memory.tree.root().join(SETTINGS_FILE).exists() && memory.tree.ignores(SETTINGS_FILE) {
            let fix = format!(
                "in .gitignore, write `.enola/*` and `!{SETTINGS_FILE}` in place of `.enola/`"
            );
            self.warn(
                "settings",
                format!("git ignores {SETTINGS_FILE}, so clones may lack it"),
                fix,
            );
        }
    }

    fn snapshot(&mut self, Memory { home, tree, .. }: &Memory) -> Result<()> {
        if let Some(Lag::Failed(reason)) = Board::of(&home.state, tree.root()).lag() {
            self.problem(
                "snapshot",
                format!("indexing in the background failed: {reason}"),
                "mend that, then run `foreword index`",
            );
        }
        let mapped = match tree.snapshot(&home.state) {
            Err(Unusable::Missing) => {
                self.warn(
                    "snapshot",
                    format!("{} has none yet", tree.root().display()),
                    "run `foreword index`",
                );
                return Ok(());
            }
            opened => opened?,
        };
        let snapshot = Snapshot::read(mapped.bytes())?;
        snapshot.verify()?;
        let project = Project::of(home.clone(), Source::Tree(tree.clone()))?;
        foreword_index::start_threads(project.settings.jobs)?;
        match foreword_index::freshness(&project.source, &snapshot, project.options())?.is_fresh {
            true => {
                self.ok("snapshot", format!("fresh, {}", counted(snapshot.files().len(), "file")))
            }
            false => self.warn("snapshot", "it lags behind the files", "run `foreword index`"),
        }
        Ok(())
    }

    fn stores(&mut self, memory: &Memory) -> Result<()> {
        for folder in [&memory.home.state, &memory.home.memory] {
            let probe = folder
                .ancestors()
                .find(|it| it.exists())
                .unwrap_or(folder)
                .join(format!(".foreword-{}", std::process::id()));
            let written = std::fs::write(&probe, "?");
            let _ = std::fs::remove_file(&probe);
            written.with_context(|| format!("cannot write in {}", folder.display()))?;
        }
        for store in
            memory.visible().iter().filter(|it| it.exists() || it.dataset == memory.store.dataset)
        {
            let detail = format!(
                "{}: {} in {}",
                store.dataset.name(),
                size(store.bytes()?),
                store.folder().display()
            );
            match (store.damaged_lines()?, store.unpromoted()?) {
                (0, 0) => self.ok("memory", detail),
                (0, count) => self.warn(
                    "memory",
                    format!("{detail}; {} not promoted", counted(count, "journal")),
                    "run `foreword sync`",
                ),
                (count, _) => self.warn(
                    "memory",
                    format!("{detail}; {} cannot be read", counted(count, "line")),
                    "none is needed after a crash; otherwise restore the journals from a backup",
                ),
            }
        }
        Ok(())
    }

    fn team(&mut self, Memory { remote, store, .. }: &Memory) -> Result<()> {
        let Some(remote) = remote else { return Ok(()) };
        remote.call(|client, dataset| client.sync(dataset, &<_>::default()))?;
        let detail = format!("the key may write to the dataset {}", remote.dataset());
        if let count @ 1.. = store.refused()? {
            let detail = format!(
                "{} stayed here, under ids that a teammate has used",
                super::memory::memories(count)
            );
            self.warn("team", detail, "import them again without `id`");
        }
        match store.unshipped()?.len() {
            0 => self.ok("team", detail),
            count => self.warn(
                "team",
                format!("{detail}; {} not shipped", counted(count, "journal")),
                "run `foreword sync`",
            ),
        }
        Ok(())
    }

    /// Sends the hook a read with no session, which leaves no trace.
    fn play(&mut self, Memory { home, tree, settings, .. }: &Memory) -> Result<()> {
        let mapped = tree.snapshot(&home.state).ok().filter(|_| settings.file_context);
        let snapshot = mapped.as_ref().and_then(|it| Snapshot::read(it.bytes()).ok());
        let mut files = snapshot
            .iter()
            .flat_map(|it| it.files())
            .filter(|it| it.symbols().count() > 1)
            .map(|it| tree.root().join(it.path()));
        let file = files.find(|path| path.is_file() && !foreword_agent::is_sensitive(path));
        let input = json!({"file_path": file.as_deref().unwrap_or(tree.root()).to_string_lossy()});
        let event =
            json!({"hook_event_name": "PreToolUse", "tool_name": "Read", "tool_input": input});
        let (mut command, started) = (Command::new(std::env::current_exe()?), Instant::now());
        command.arg("hook").env("FOREWORD_CODE_AUTOINDEX", "off");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        child
            .stdin
            .take()
            .context("the hook has no stdin")?
            .write_all(event.to_string().as_bytes())?;
        let answer = child.wait_with_output()?;
        let has_map = String::from_utf8_lossy(&answer.stdout).contains("(foreword)");
        ensure!(answer.status.success() && has_map == file.is_some(), "a read got no map");
        let what = if has_map {
            "a read got its map"
        } else {
            "a read, with no map to give, was answered"
        };
        self.ok("hook", format!("{what} in {} ms", started.elapsed().as_millis()));
        Ok(())
    }

    fn log(&mut self, home: &Home) {
        let path = home.hook_log();
        let is_recent = path
            .metadata()
            .and_then(|it| it.modified())
            .is_ok_and(|it| it.elapsed().unwrap_or_default() < RECENT);
        match std::fs::read_to_string(&path)
            .unwrap_or_default()
            .lines()
            .last()
            .filter(|_| is_recent)
        {
            Some(fault) => self.warn(
                "log",
                format!("the last fault: {fault}"),
                format!("mend that, then delete {}", path.display()),
            ),
            None => self.ok("log", "no fault in the last day"),
        }
    }
}
