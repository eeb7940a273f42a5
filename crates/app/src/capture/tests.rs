//! Capture as a function: these tests use no disk, clock or process.

use super::policy::Lists;
use super::*;
use foreword_agent::Agent;
use foreword_memory::Anchor;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const SECRET: &str = "Zq8vT3mK9xW2pL7nR4cY";
const CONTENT: [u8; 16] = [7; 16];

/// A project in which `config` is a link to `.env`, and every file has the same content.
struct Shop;

impl ProjectFiles for Shop {
    fn root(&self) -> &Path {
        Path::new("/shop")
    }

    fn branch(&self) -> Option<String> {
        Some("main".to_owned())
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        path.ends_with("config").then(|| "/shop/.env".into())
    }

    fn repository_path(&self, file: &Path) -> Option<String> {
        Some(file.strip_prefix(self.root()).ok()?.to_str()?.to_owned())
    }

    fn repository_folder(&self, folder: &Path) -> Option<String> {
        self.repository_path(folder)
    }

    fn content_hash(&self, _: &str) -> Option<[u8; 16]> {
        Some(CONTENT)
    }

    fn text(&self, _: &str) -> Option<String> {
        None
    }
}

fn stamp() -> Stamp {
    Stamp {
        id: "id".to_owned(),
        time: Time(42),
        session: "one".to_owned(),
        project: "shop".to_owned(),
    }
}

fn captured_with(lists: Lists<'_>, event: &EventKind) -> Capture {
    capture(event, Some(&Policy::parse(&lists).unwrap()), stamp(), &Shop)
}

fn captured(event: &EventKind) -> Capture {
    captured_with(Lists::default(), event)
}

fn prompt(text: &str) -> EventKind {
    EventKind::Prompt(Some(text.to_owned()))
}

fn tool(name: &str, input: Value, response: Value) -> EventKind {
    let event = json!({
        "hook_event_name": "PostToolUse",
        "cwd": "/shop",
        "tool_name": name,
        "tool_input": input,
        "tool_response": response,
    });
    let parsed = Agent::Claude
        .adapter()
        .parse_event(event.to_string().as_bytes());
    parsed.unwrap().kind
}

fn shell(command: &str, output: &str) -> EventKind {
    tool("Bash", json!({"command": command}), output.into())
}

#[test]
fn an_entry_is_made_from_the_event_and_the_stamp_alone() {
    let expected = Entry {
        id: "id".to_owned(),
        kind: Kind::Prompt,
        time: Time(42),
        text: "Why is checkout slow?".to_owned(),
        session: "one".to_owned(),
        project: "shop".to_owned(),
        place: place(&Shop),
        ..Entry::default()
    };
    assert_eq!(captured(&prompt(&expected.text)).entry, Some(expected));
}

#[test]
fn replaying_a_session_gives_the_same_entries() {
    let session = [
        prompt("Mend the build"),
        shell("make", "Exit code: 2\nerror: no rule"),
        shell("foreword recall make", "nothing"),
        EventKind::BeforeCompaction,
        EventKind::Stop {
            was_sent_back: false,
            answer: "It builds.".to_owned(),
        },
        EventKind::SessionEnd,
    ];
    let replay = || -> Vec<Entry> {
        let captures = session.iter().map(captured);
        captures.filter_map(|capture| capture.entry).collect()
    };

    let kinds: Vec<_> = replay().iter().map(|entry| entry.kind).collect();
    let expected = [
        Kind::Prompt,
        Kind::Tool,
        Kind::Compaction,
        Kind::Answer,
        Kind::End,
    ];
    assert_eq!(kinds, expected);
    assert_eq!(replay(), replay());
}

#[test]
fn with_capture_off_only_markers_and_own_calls_are_left() {
    let off = |event: &EventKind| capture(event, None, stamp(), &Shop);
    assert_eq!(off(&prompt("hello there")), Capture::default());
    assert_eq!(off(&shell("make", "Exit code: 1")), Capture::default());
    assert_eq!(off(&EventKind::SessionEnd).entry.unwrap().kind, Kind::End);
    assert_eq!(
        off(&prompt("/foreword-forget x")).own_call,
        Some(OwnCall::Forget)
    );
}

#[test]
fn a_use_of_foreword_is_reported_and_not_stored() {
    for (event, own_call) in [
        (prompt("/foreword:search carts"), OwnCall::Other),
        (prompt("$foreword-forget the key"), OwnCall::Forget),
        (shell("foreword forget --last", ""), OwnCall::Forget),
    ] {
        assert_eq!(captured(&event), Capture::of_own(own_call));
    }
    assert!(captured(&prompt("forget about foreword")).entry.is_some());
}

#[test]
fn a_call_that_names_a_private_file_is_not_stored() {
    for command in ["cat .env", "cat config", "cat 'my keys/a.vault'"] {
        let lists = Lists {
            deny_paths: vec!["*.VAULT".to_owned()],
            ..Lists::default()
        };
        assert_eq!(
            captured_with(lists, &shell(command, "x")).entry,
            None,
            "{command}"
        );
    }
}

#[test]
fn a_failure_is_reported_masked_even_if_its_call_is_not_stored() {
    let lists = Lists {
        deny_tools: vec!["Bash(deploy:*)".to_owned()],
        ..Lists::default()
    };
    let command = format!("deploy --password={SECRET}");
    let output = format!("Exit code: 1\nError: bad token={SECRET}");
    let capture = captured_with(lists, &shell(&command, &output));

    assert_eq!(capture.entry, None);
    let failure = capture.failure.unwrap();
    assert!(failure.command.starts_with("deploy"));
    assert!(failure.error.contains("Error: bad"));
    assert!(!format!("{failure:?}").contains(SECRET));
}

#[test]
fn without_an_exit_code_only_a_run_that_says_so_fails() {
    assert!(
        captured(&shell("make", "Error: retrying"))
            .failure
            .is_none()
    );
    let output = "make: *** [all] Error 1";
    assert!(captured(&shell("make", output)).failure.is_some());
    assert!(captured(&shell("grep Error log", output)).failure.is_none());
}

#[test]
fn an_edit_is_anchored_on_its_content_and_a_read_on_its_path() {
    let input = json!({"file_path": "cart.py", "old_string": "a = 1", "new_string": "a = 2"});
    let edit = captured(&tool("Edit", input, json!({}))).entry.unwrap();
    assert_eq!(edit.anchors, [Anchor::on_content("cart.py", CONTENT)]);
    assert_eq!(edit.call.unwrap().edit, "`a = 1` → `a = 2`");

    let response = json!({"file": {"content": "word ".repeat(1000)}});
    let read = captured(&tool("Read", json!({"file_path": "cart.py"}), response));
    let read = read.entry.unwrap();
    assert_eq!(read.anchors[0].path, "cart.py");
    assert_eq!(read.anchors[0].hash, "");
    assert_eq!(read.text, "Read: file_path: cart.py");
}

#[test]
fn of_a_runs_output_only_its_summary_and_errors_are_kept() {
    let output = "collected 2\nuser = ada\nE   KeyError: 'sku'\n=== 1 failed, 1 passed in 0.1s ===";
    let text = |command: &str, exit_code: i32| {
        let response = json!({"stdout": output, "exit_code": exit_code});
        let event = tool("Bash", json!({"command": command}), response);
        let text = captured(&event).entry.unwrap().text;
        text.lines().skip(1).collect::<Vec<_>>().join("; ")
    };
    for (command, exit_code) in [
        ("pytest", 1),
        ("pytest", 0),
        ("pytest | tail -5; echo $?", 0),
    ] {
        let text = text(command, exit_code);
        assert!(text.starts_with("KeyError: 'sku'; "), "{text}");
        assert!(
            text.contains("1 failed, 1 passed") && !text.contains("ada"),
            "{text}"
        );
    }
    assert_eq!(text("cat log", 0), "");
}

#[test]
fn a_muted_session_admits_only_prompts_and_markers_need_a_journal() {
    let admitted = |state: SessionState| -> Vec<Kind> {
        let kinds = [Kind::Prompt, Kind::Tool, Kind::Answer, Kind::End].into_iter();
        kinds
            .filter(|&kind| state.admits(&stamp().entry(kind)))
            .collect()
    };
    let muted = SessionState {
        is_muted: true,
        has_journal: true,
    };
    let new = SessionState {
        is_muted: false,
        has_journal: false,
    };
    assert_eq!(admitted(muted), [Kind::Prompt, Kind::End]);
    assert_eq!(admitted(new), [Kind::Prompt, Kind::Tool, Kind::Answer]);
}
