//! `memory import --transcripts`, on invented sessions in the agents' formats.

use crate::agent::eventually;
use crate::shop::{CART, holds, lacks, shop};
use crate::support::{Project, Run};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const ASKED: &str = "The walrus discount is applied twice at checkout";
const ANSWER: &str = "The discount now applies once.";
const SECRET: &str = "ghp_aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hI6";

/// A session of Claude Code. Its times are older than captures may be.
struct Claude {
    session: &'static str,
    folder: PathBuf,
    records: Vec<Value>,
}

impl Claude {
    fn new(session: &'static str, folder: &Path) -> Self {
        Self {
            session,
            folder: folder.to_owned(),
            records: vec![json!({"type": "summary", "summary": "A title"})],
        }
    }

    fn add(&mut self, kind: &str, content: Value) -> &mut Value {
        let number = self.records.len();
        self.records.push(json!({
            "type": kind, "uuid": format!("{}-{number}", self.session), "sessionId": self.session,
            "timestamp": format!("2020-01-01T10:00:{number:02}Z"), "cwd": self.folder,
            "gitBranch": "main", "message": {"content": content},
        }));
        &mut self.records[number]
    }

    fn turn(&mut self, prompt: &str, answer: &str) {
        self.add("user", prompt.into());
        self.add("assistant", json!([{"type": "text", "text": answer}]));
    }

    /// A `result` that is a text is a failure.
    fn call(&mut self, name: &str, input: Value, result: Value) {
        let id = format!("call-{}", self.records.len());
        self.add(
            "assistant",
            json!([{"type": "tool_use", "id": id, "name": name, "input": input}]),
        );
        let block = json!({
            "type": "tool_result", "tool_use_id": id, "is_error": result.is_string(),
            "content": result.as_str().unwrap_or_default(),
        });
        self.add("user", json!([block]))["toolUseResult"] = result;
    }

    fn mend(&mut self) {
        self.add("user", format!("{ASKED}. My token is {SECRET}").into());
        self.add(
            "assistant",
            json!([{"type": "text", "text": "Let me look."}]),
        );
        self.call(
            "Bash",
            json!({"command": "cat .env"}),
            json!({"stdout": "otter"}),
        );
        self.call(
            "Bash",
            json!({"command": "pytest"}),
            "Exit code 1\nKeyError: 'sku'".into(),
        );
        let file = self.folder.join("shop/cart.py");
        self.call(
            "Edit",
            json!({"file_path": file, "old_string": "return LIMIT", "new_string": "return LIMIT - 1"}),
            json!({"originalFile": CART, "oldString": "return LIMIT", "newString": "return LIMIT - 1"}),
        );
        self.call(
            "Bash",
            json!({"command": "pytest"}),
            json!({"stdout": "2 passed"}),
        );
        self.add("assistant", json!([{"type": "text", "text": ANSWER}]));
    }

    fn save(&self, project: &Project) -> PathBuf {
        save(
            project,
            &format!("claude/projects/p/{}.jsonl", self.session),
            &self.records,
        )
    }
}

fn save(project: &Project, name: &str, records: &[Value]) -> PathBuf {
    let path = project.scratch.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    let lines: String = records.iter().map(|record| format!("{record}\n")).collect();
    std::fs::write(&path, lines).unwrap();
    path
}

fn import(project: &Project) -> Value {
    let mut command = project.command(&["memory", "import", "--transcripts", "--json"]);
    command.env("CLAUDE_CONFIG_DIR", project.scratch.join("claude"));
    command.env("CODEX_HOME", project.scratch.join("codex"));
    Run::of(&mut command).ok().json()
}

#[test]
fn a_session_of_claude_code_is_stored_as_the_hook_would() {
    let project = shop();
    let mut session = Claude::new("first", &project.root);
    session.mend();
    session.add(
        "user",
        "<task-notification>otter</task-notification>".into(),
    );
    session.records.push(json!({"type": "hologram"}));
    let file = session.save(&project);
    let torn = std::fs::read_to_string(&file).unwrap() + "{\"type\": \"us";
    std::fs::write(file, torn).unwrap();
    let mut elsewhere = Claude::new("other", &project.scratch);
    elsewhere.turn("Feed the otter", "Done.");
    elsewhere.save(&project);

    let counts = json!({
        "sessions": 1, "imported": 5, "known": 0, "other_projects": 1, "torn_lines": 1,
        "unknown_records": 1, "unreadable": 0,
    });
    assert_eq!(import(&project), counts);
    project.run(&["sync"]).ok();
    for left_out in [SECRET, "otter", "Let me look"] {
        assert!(project.files_with(left_out).is_empty(), "{left_out}");
    }
    let agent = project.agent("second");
    holds(
        &agent.start("startup"),
        &[
            ASKED,
            "changed: shop/cart.py (Cart._total)",
            "has changed since",
            ANSWER,
        ],
    );
    holds(
        &agent.fails("pytest", "KeyError: 'sku'"),
        &["It passed after editing shop/cart.py"],
    );
}

#[test]
fn a_second_run_adds_only_what_is_new_and_nothing_forgotten() {
    let project = shop();
    let mut session = Claude::new("first", &project.root);
    session.mend();
    session.save(&project);
    import(&project);
    assert_eq!(import(&project)["imported"], 0);

    project
        .run(&["forget", "--matching", "walrus", "--yes"])
        .ok();
    session.turn("Document the penguin surcharge", "It is in the README.");
    session.save(&project);
    // A fork repeats the records of its parent.
    let fork = session.records.iter().map(|record| {
        serde_json::from_str(
            &record
                .to_string()
                .replace(r#""sessionId":"first""#, r#""sessionId":"fork""#),
        )
        .unwrap()
    });
    save(
        &project,
        "claude/projects/p/fork.jsonl",
        &Vec::from_iter(fork),
    );
    assert_eq!(import(&project)["imported"], 2);
    assert!(project.files_with("walrus").is_empty());

    project.run(&["forget", "--all", "--yes"]).ok();
    assert_eq!(import(&project)["imported"], 0);
}

#[test]
fn what_the_hook_saw_is_not_added_again() {
    let project = shop();
    let turns = [
        ("Count the walruses in stock", "There are nine of them."),
        ("Count the penguins in stock", "There are two of them."),
        ("Count the puffins in stock", "There are none of them."),
    ];
    for name in ["watched", "purged", "unrecorded"] {
        let mut session = Claude::new(name, &project.root);
        for (prompt, answer) in turns {
            session.turn(&format!("{prompt} when {name}"), answer);
        }
        session.save(&project);
        let capture = if name == "unrecorded" {
            "false"
        } else {
            "true"
        };
        let agent = project.agent(name).with("FOREWORD_CAPTURE", capture);
        agent.turn(&format!("{} when {name}", turns[1].0), turns[1].1);
    }
    project
        .run(&["forget", "--matching", "when purged", "--yes"])
        .ok();

    assert_eq!(import(&project)["imported"], 4);
    let export = project.run(&["memory", "export"]).ok().stdout;
    assert_eq!(export.matches("when watched").count(), 3);
    lacks(&export, &["when purged", "when unrecorded"]);
}

#[test]
fn a_reason_for_rejecting_a_call_is_read_after_the_turn() {
    let project = shop();
    let mut session = Claude::new("first", &project.root);
    session.add("user", "Add a date library".into());
    let rejection = "The user doesn't want to proceed with this tool use. To tell you how to proceed, \
                     the user said:\nuse pnpm\n\nNote: The user's next message may contain a correction.";
    session.call(
        "Bash",
        json!({"command": "npm install dayjs"}),
        rejection.into(),
    );
    let path = session.save(&project);

    let agent = project.agent("first").with("FOREWORD_SYNC_COOLDOWN", "0");
    agent.prompt("Add a date library");
    agent.answer("Stop", json!({"transcript_path": path}));
    let rules = || project.run(&["memory", "rules"]).ok().stdout;
    eventually(|| rules().contains("On rejecting `npm install`: use pnpm\n"));
    assert_eq!(import(&project)["imported"], 0);
}

fn codex(project: &Project, meta: Value, payloads: &[(&str, Value)]) -> Vec<Value> {
    let mut first = json!({"id": "thread", "cwd": project.root, "git": {"branch": "main"}});
    first
        .as_object_mut()
        .unwrap()
        .extend(meta.as_object().unwrap().clone());
    let all = [&[("session_meta", first)], payloads].concat();
    let record = |(number, (kind, payload))| json!({"timestamp": format!("2020-01-01T10:00:{number:02}Z"), "type": kind, "payload": payload});
    all.into_iter().enumerate().map(record).collect()
}

#[test]
fn a_session_of_codex_is_read_in_both_forms() {
    let patch =
        "*** Begin Patch\n*** Update File: shop/cart.py\n-LIMIT = 10\n+LIMIT = 9\n*** End Patch";
    let call = |id: &str, code: i32, output: &str| {
        let arguments = json!({"cmd": "pytest"}).to_string();
        let output =
            format!("Wall time: 1 seconds\nProcess exited with code {code}\nOutput:\n{output}");
        [
            (
                "response_item",
                json!({"type": "function_call", "name": "exec_command", "arguments": arguments, "call_id": id}),
            ),
            (
                "response_item",
                json!({"type": "function_call_output", "call_id": id, "output": output}),
            ),
        ]
    };
    let legacy = [
        &[
            ("response_item", json!({"type": "message", "role": "user", "content": [{"text": "otter"}]})),
            ("event_msg", json!({"type": "user_message", "message": ASKED})),
        ][..],
        &call("a", 1, "KeyError: 'sku'"),
        &[
            ("response_item", json!({"type": "custom_tool_call", "name": "apply_patch", "input": patch, "call_id": "b"})),
            ("response_item", json!({"type": "custom_tool_call_output", "call_id": "b", "output": "Done!"})),
        ],
        &call("c", 0, ""),
        &[("event_msg", json!({"type": "agent_message", "message": ANSWER}))],
    ]
    .concat();

    let item = |item: Value| ("event_msg", json!({"type": "item_completed", "item": item}));
    let run = |id: &str, code: i32, output: &str| {
        let command = ["/bin/zsh", "-lc", "pytest"];
        item(
            json!({"type": "CommandExecution", "id": id, "command": command, "exit_code": code, "aggregated_output": output}),
        )
    };
    let changes = json!({"shop/cart.py": {"unified_diff": "@@ -4 +4 @@\n-LIMIT = 10\n+LIMIT = 9"}});
    let paginated = vec![
        item(json!({"type": "UserMessage", "content": [{"text": ASKED}]})),
        item(
            json!({"type": "AgentMessage", "content": [{"text": "otter"}], "phase": "commentary"}),
        ),
        run("a", 1, "KeyError: 'sku'"),
        item(json!({"type": "FileChange", "id": "b", "changes": changes, "status": "completed"})),
        run("c", 0, ""),
        item(
            json!({"type": "AgentMessage", "content": [{"text": ANSWER}], "phase": "final_answer"}),
        ),
    ];

    for (meta, payloads) in [
        (json!({}), legacy),
        (json!({"history_mode": "paginated"}), paginated),
    ] {
        let project = shop();
        let file = save(
            &project,
            "codex/sessions/2020/01/01/rollout.jsonl",
            &codex(&project, meta, &payloads),
        );
        // For a moment, Codex has a file both plain and compressed.
        std::fs::write(
            file.with_extension("jsonl.zst"),
            as_zstd(&std::fs::read(&file).unwrap()),
        )
        .unwrap();
        let counts = import(&project);
        assert_eq!(
            (&counts["imported"], &counts["known"]),
            (&json!(5), &json!(5))
        );

        assert!(project.files_with("otter").is_empty());
        let agent = project.agent("second");
        holds(
            &agent.start("startup"),
            &[ASKED, "checked: `pytest` passed", ANSWER],
        );
        holds(
            &agent.fails("pytest", "KeyError: 'sku'"),
            &["(`LIMIT = 10` → `LIMIT = 9`)"],
        );
    }
}

/// A frame of one raw block.
fn as_zstd(bytes: &[u8]) -> Vec<u8> {
    let header = [0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x50];
    let last_raw_block = ((bytes.len() as u32) << 3 | 1).to_le_bytes();
    [&header, &last_raw_block[..3], bytes].concat()
}

#[test]
fn a_named_folder_may_be_of_a_project_that_has_moved() {
    let project = shop();
    let mut session = Claude::new("first", &project.scratch.join("gone"));
    session.mend();
    let file = session.save(&project);
    assert_eq!(import(&project)["imported"], 0);

    let folder = file.parent().unwrap().to_str().unwrap();
    let imported = project
        .run(&["memory", "import", "--transcripts", folder])
        .ok();
    holds(&imported.stdout, &["Imported 5 memories from 1 session."]);
    holds(
        &project.recall(&["walrus discount", "--kind", "episode"])[0],
        &["changed: shop/cart.py"],
    );
    project
        .run(&["memory", "import", "--transcripts", "none"])
        .fails(1, &["there is no folder none"]);
}

#[test]
fn a_file_without_ids_that_has_grown_doubles_nothing() {
    let project = shop();
    let import = |lines: &[&str]| {
        let records: Vec<_> = lines.iter().map(|text| json!({"text": text})).collect();
        let file = save(&project, "notes.jsonl", &records);
        project
            .run(&["memory", "import", file.to_str().unwrap(), "--json"])
            .ok()
            .json()["imported"]
            .clone()
    };
    assert_eq!(import(&["one", "ok", "ok"]), 3);
    assert_eq!(import(&["zero", "one", "ok", "ok", "ok"]), 2);
}

#[test]
fn a_fork_does_not_bring_back_what_was_forgotten_of_its_parent() {
    let project = shop();
    let mut session = Claude::new("parent", &project.root);
    session.turn(ASKED, ANSWER);
    session.save(&project);
    for record in &mut session.records {
        record["sessionId"] = "fork".into();
    }
    save(&project, "claude/projects/p/fork.jsonl", &session.records);
    project.agent("parent").turn(ASKED, ANSWER);
    project
        .run(&["forget", "--session", "parent", "--yes"])
        .ok();
    assert_eq!(import(&project)["imported"], 0);
}

#[test]
fn past_the_size_limit_only_the_oldest_imported_sessions_expire() {
    let project = shop();
    project.write(project.home.join("config.toml"), "capture_size = 1");
    project
        .agent("live")
        .turn("Feed the puffins today", "They are fed.");
    for name in ["a", "b", "c", "d"] {
        let mut session = Claude::new(name, &project.root);
        for number in 0..29 {
            let text = format!("turn{number} of {name} {}", "filler words ".repeat(400));
            session.turn(&text, &text);
        }
        session.save(&project);
    }
    import(&project);
    holds(&project.run(&["sync"]).ok().stdout, &["expired"]);
    assert_eq!(project.recall(&["turn0"]), [""; 0]);
    assert!(!project.recall(&["turn28"]).is_empty() && !project.recall(&["puffins"]).is_empty());
}
