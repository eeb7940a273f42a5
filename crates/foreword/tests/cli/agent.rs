//! Plays an agent's side of a session by sending events to the hook, and reads memory back.

use crate::support::{Project, Run};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// One session of a pretended Claude Code.
pub struct Agent<'a> {
    pub project: &'a Project,
    pub session: String,
    /// The working folder that events name.
    pub folder: PathBuf,
    /// The hook's environment. A later entry overrides an earlier one of the same name.
    pub variables: Vec<(&'a str, &'a str)>,
}

impl Project {
    /// An agent whose variables keep the hook from indexing and syncing in the background.
    pub fn agent(&self, session: &str) -> Agent<'_> {
        let variables = vec![
            ("FOREWORD_SYNC_COOLDOWN", "9999"),
            ("FOREWORD_CODE_AUTOINDEX", "off"),
            ("FOREWORD_EDIT_CONTEXT", "false"),
        ];
        Agent {
            project: self,
            session: session.into(),
            folder: self.root.clone(),
            variables,
        }
    }

    /// The files under the home and `.enola` that contain `text`, in any letter case.
    pub fn files_with(&self, text: &str) -> Vec<PathBuf> {
        let wanted = text.to_lowercase();
        let mut paths = files(&self.home);
        paths.extend(files(&self.path(".enola")));
        paths.retain(|path| {
            let bytes = std::fs::read(path).unwrap_or_default();
            String::from_utf8_lossy(&bytes)
                .to_lowercase()
                .contains(&wanted)
        });
        paths
    }

    /// The folder of this project's memory store.
    pub fn store(&self) -> PathBuf {
        let id = std::fs::read_to_string(self.path(".git/foreword-project")).unwrap();
        self.home
            .join("memory")
            .join(format!("project-{}", id.trim()))
    }

    /// Stores a note, and returns its id.
    #[track_caller]
    pub fn remember(&self, text: &str, flags: &[&str]) -> String {
        let run = self
            .run(&[&["remember", "--json", text], flags].concat())
            .ok();
        run.json()["id"].as_str().unwrap().to_owned()
    }

    /// The texts that `recall` finds, best first.
    #[track_caller]
    pub fn recall(&self, args: &[&str]) -> Vec<String> {
        let run = self.run(&[&["recall", "--json"], args].concat()).ok();
        texts(&run.json())
    }
}

/// The `text` of each of the `results` in a JSON answer.
pub fn texts(answer: &Value) -> Vec<String> {
    let results = answer["results"].as_array().unwrap().iter();
    results
        .map(|result| result["text"].as_str().unwrap().to_owned())
        .collect()
}

/// All files under `folder`, at any depth. There are none if it does not exist.
pub fn files(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = std::fs::read_dir(folder) else {
        return Vec::new();
    };
    let mut paths = Vec::new();
    for entry in entries.flatten() {
        let path = entry.path();
        if path.is_dir() {
            paths.extend(files(&path));
        } else {
            paths.push(path);
        }
    }
    paths
}

/// Polls until work in the background is done, and fails after a minute.
#[track_caller]
pub fn eventually(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(
            start.elapsed() < Duration::from_secs(60),
            "the background work never finished"
        );
        std::thread::sleep(Duration::from_millis(25));
    }
}

impl<'a> Agent<'a> {
    /// Sets a variable in the hook's environment.
    pub fn with(mut self, name: &'a str, value: &'a str) -> Self {
        self.variables.push((name, value));
        self
    }

    /// The JSON of the event `name`: `fields`, and those that every event has.
    pub fn event(&self, name: &str, mut fields: Value) -> Value {
        fields["hook_event_name"] = name.into();
        fields["session_id"] = self.session.clone().into();
        fields["cwd"] = self.folder.to_str().into();
        fields
    }

    /// Sends an event, and returns the hook's whole answer, or null if it printed nothing.
    #[track_caller]
    pub fn answer(&self, name: &str, fields: Value) -> Value {
        let mut command = self.project.command(&["hook"]);
        command
            .current_dir(&self.project.scratch)
            .envs(self.variables.iter().copied());
        let run = Run::with_input(&mut command, self.event(name, fields).to_string()).ok();
        assert_eq!(run.stderr, "");
        if run.stdout.is_empty() {
            Value::Null
        } else {
            run.json()
        }
    }

    /// Sends an event, and returns the context that the hook adds, which may be empty.
    #[track_caller]
    pub fn send(&self, name: &str, fields: Value) -> String {
        let answer = self.answer(name, fields);
        answer["hookSpecificOutput"]["additionalContext"]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    }

    pub fn start(&self, source: &str) -> String {
        self.send("SessionStart", json!({"source": source}))
    }

    pub fn prompt(&self, text: &str) -> String {
        self.send("UserPromptSubmit", json!({"prompt": text}))
    }

    /// Announces a read of the whole file.
    pub fn read(&self, path: &str) -> String {
        let input = json!({"file_path": self.folder.join(path)});
        self.send(
            "PreToolUse",
            json!({"tool_name": "Read", "tool_input": input}),
        )
    }

    /// Announces a shell command.
    pub fn will_run(&self, command: &str) -> String {
        let input = json!({"command": command});
        self.send(
            "PreToolUse",
            json!({"tool_name": "Bash", "tool_input": input}),
        )
    }

    /// Reports a shell command that succeeded. The command is not run.
    pub fn passes(&self, command: &str, output: &str) -> String {
        let input = json!({"command": command});
        let response = json!({"stdout": output, "stderr": ""});
        self.send(
            "PostToolUse",
            json!({"tool_name": "Bash", "tool_input": input, "tool_response": response}),
        )
    }

    /// Reports a shell command that failed. The command is not run.
    pub fn fails(&self, command: &str, output: &str) -> String {
        let input = json!({"command": command});
        let error = format!("Exit code 1\n{output}");
        self.send(
            "PostToolUseFailure",
            json!({"tool_name": "Bash", "tool_input": input, "error": error}),
        )
    }

    /// Edits the file, and then reports the edit.
    pub fn edit(&self, path: &str, old: &str, new: &str) -> String {
        self.project.replace(path, old, new);
        let input =
            json!({"file_path": self.folder.join(path), "old_string": old, "new_string": new});
        self.send(
            "PostToolUse",
            json!({"tool_name": "Edit", "tool_input": input, "tool_response": {}}),
        )
    }

    /// The notice that came with a call, or else the one that comes with a later event.
    pub fn notice(&self, mut told: String) -> String {
        eventually(|| {
            if told.is_empty() {
                told = self.passes("true", "");
            }
            !told.is_empty()
        });
        told
    }

    /// Ends a turn with the agent's answer.
    pub fn stop(&self, answer: &str) {
        assert_eq!(
            self.answer("Stop", json!({"last_assistant_message": answer})),
            Value::Null
        );
    }

    pub fn turn(&self, prompt: &str, answer: &str) {
        self.prompt(prompt);
        self.stop(answer);
    }

    pub fn end(&self) {
        assert_eq!(
            self.answer("SessionEnd", json!({"reason": "other"})),
            Value::Null
        );
    }
}
