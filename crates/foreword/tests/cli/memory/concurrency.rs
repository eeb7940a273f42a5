//! Many processes at once. `benches/memory_stress.py` does the same for longer, on a full disk.

use crate::agent::{files, texts};
use crate::shop::shop;
use crate::support::{Project, Run};
use serde_json::json;
use std::process::Stdio;
use std::time::Duration;

const WORKERS: usize = 16;
const ROUNDS: usize = 3;

/// Starts the binary and kills it a moment later.
fn interrupt(project: &Project, args: &[&str], milliseconds: usize) {
    let mut command = project.command(args);
    let mut child = command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    std::thread::sleep(Duration::from_millis(milliseconds as u64));
    child.kill().unwrap();
    child.wait().unwrap();
}

/// A quarter of the workers each store notes, send prompts, forget and sync. The last two kinds
/// kill a process on the way.
fn work(project: &Project, worker: usize, round: usize) {
    let name = format!("w{worker}r{round}x");
    match worker % 4 {
        0 => {
            project.remember(&format!("kept {name}"), &[]);
        }
        1 => {
            let agent = project.agent(&format!("session{}", worker % 3));
            let event = agent.event(
                "UserPromptSubmit",
                json!({"prompt": format!("kept {name}")}),
            );
            Run::with_input(&mut project.command(&["hook"]), event.to_string()).ok();
        }
        2 => {
            project.remember(&format!("doomed {name}"), &[]);
            let forget = ["forget", "--matching", &name, "--yes"];
            interrupt(project, &forget, 7 * worker + 40 * round);
            project.run(&forget).ok();
            assert!(project.recall(&[&name]).is_empty());
        }
        _ => {
            interrupt(project, &["sync"], 5 * worker + 30 * round);
            assert_eq!(project.recall(&["start"]), ["kept from the start"]);
        }
    }
}

#[test]
fn nothing_acknowledged_is_lost_or_doubled_and_nothing_forgotten_returns() {
    let project = &shop();
    project.remember("kept from the start", &[]);
    std::thread::scope(|scope| {
        for worker in 0..WORKERS {
            scope.spawn(move || {
                for round in 0..ROUNDS {
                    work(project, worker, round);
                }
            });
        }
    });

    project.says("sync");
    let listed = project
        .run(&["memory", "list", "--json", "--limit", "999"])
        .ok()
        .json();
    assert_eq!(texts(&listed).len(), 1 + WORKERS / 2 * ROUNDS);
    assert_eq!(
        project.says("memory export").lines().count(),
        texts(&listed).len()
    );
    assert!(project.files_with("doomed").is_empty());
}

#[test]
fn a_prompt_is_recorded_however_often_a_forget_mutes_its_session() {
    let project = shop();
    let agent = project.agent("one");
    agent.prompt("first");
    let session_files = files(&project.home.join("memory/sessions"));
    let running = session_files.iter().find(|path| path.ends_with("running"));
    let muted = running.unwrap().with_file_name("muted");

    std::thread::scope(|scope| {
        let prompts = scope.spawn(|| {
            for number in 0..20 {
                agent.prompt(&format!("p{number}"));
            }
        });
        while !prompts.is_finished() {
            std::fs::write(&muted, "").unwrap();
        }
    });
    assert_eq!(project.says("memory export").lines().count(), 21);
}
