//! Checks a project's settings, snapshot, memory and team, and plays one read.

use super::Checks;
use anyhow::{Context, Result, ensure};
use foreword_agent::{Lag, StatusFile};
use foreword_app::hook::Policy;
use foreword_app::memory::Memory;
use foreword_app::open::Project;
use foreword_app::summary::{memories, size};
use foreword_base::text::counted;
use foreword_graph::snapshot::Snapshot;
use foreword_index::{SETTINGS_FILE, Source, Unusable};
use serde_json::json;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

impl Checks {
    pub(super) fn settings(&mut self, memory: &Memory) {
        let set: Vec<_> = memory
            .settings
            .chosen
            .iter()
            .filter(|it| it.origin != "default")
            .collect();
        for chosen in &set {
            // A pattern may spell a secret out.
            let is_shown = !matches!(chosen.key, "capture_redact_patterns" | "rules" | "excuses");
            let value = if is_shown {
                format!(" = {}", chosen.value)
            } else {
                String::new()
            };
            self.ok(
                "settings",
                format!("{}{value}, from {}", chosen.key, chosen.origin),
            );
        }
        self.ok(
            "settings",
            format!(
                "{} at their default",
                memory.settings.chosen.len() - set.len()
            ),
        );
        let model = Path::new(&memory.settings.embedding_model);
        if !cfg!(feature = "meaning") && !memory.settings.embedding_model.is_empty() {
            self.problem(
                "settings",
                "this foreword cannot run `embedding_model`",
                "install it with `--features meaning`",
            );
        } else if (model.is_absolute() || model.starts_with(".")) && !model.is_dir() {
            self.problem(
                "settings",
                "`embedding_model` names no folder",
                "correct that setting",
            );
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

    pub(super) fn snapshot(&mut self, Memory { home, tree, .. }: &Memory) -> Result<()> {
        if let Some(Lag::Failed(reason)) = StatusFile::of(&home.state, tree.root()).lag() {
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
            true => self.ok(
                "snapshot",
                format!("fresh, {}", counted(snapshot.files().len(), "file")),
            ),
            false => self.warn(
                "snapshot",
                "it lags behind the files",
                "run `foreword index`",
            ),
        }
        Ok(())
    }

    pub(super) fn stores(&mut self, memory: &Memory) -> Result<()> {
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
        for store in memory
            .visible()
            .iter()
            .filter(|it| it.exists() || it.dataset == memory.store.dataset)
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

    pub(super) fn team(&mut self, Memory { remote, store, .. }: &Memory) -> Result<()> {
        let Some(remote) = remote else { return Ok(()) };
        remote.call(|client, dataset| client.sync(dataset, &<_>::default()))?;
        let detail = format!("the key may write to the dataset {}", remote.dataset());
        if let count @ 1.. = store.refused()? {
            let detail = format!(
                "{} stayed here, too large or under ids that a teammate has used",
                memories(count)
            );
            self.warn(
                "team",
                detail,
                "import them again without `id`, and within the server's limits",
            );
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
    pub(super) fn play(
        &mut self,
        Memory {
            home,
            tree,
            settings,
            ..
        }: &Memory,
    ) -> Result<()> {
        let mapped = tree
            .snapshot(&home.state)
            .ok()
            .filter(|_| settings.file_context);
        let snapshot = mapped
            .as_ref()
            .and_then(|it| Snapshot::read(it.bytes()).ok());
        let mut files = snapshot
            .iter()
            .flat_map(|it| it.files())
            .filter(|it| it.symbols().count() > 1)
            .map(|it| tree.root().join(it.path()));
        let file = files.find(|path| path.is_file() && !foreword_base::is_sensitive(path));
        let input = json!({"file_path": file.as_deref().unwrap_or(tree.root()).to_string_lossy()});
        let event =
            json!({"hook_event_name": "PreToolUse", "tool_name": "Read", "tool_input": input});
        let (mut command, started) = (Command::new(std::env::current_exe()?), Instant::now());
        command.arg("hook").env("FOREWORD_CODE_AUTOINDEX", "off");
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        child
            .stdin
            .take()
            .context("the hook has no stdin")?
            .write_all(event.to_string().as_bytes())?;
        let answer = child.wait_with_output()?;
        let has_map = String::from_utf8_lossy(&answer.stdout).contains("(foreword)");
        ensure!(
            answer.status.success() && has_map == file.is_some(),
            "a read got no map"
        );
        let what = if has_map {
            "a read got its map"
        } else {
            "a read, with no map to give, was answered"
        };
        self.ok(
            "hook",
            format!("{what} in {} ms", started.elapsed().as_millis()),
        );
        Ok(())
    }
}
