//! Completions, man pages and the update notice, and that no other command opens a connection.

use crate::support::{Project, Run};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc;
use std::time::{Duration, SystemTime};

const FILES: &[(&str, &str)] = &[("a.py", "def one():\n    pass\n\n\none()\n")];

/// The JSON of a session's start, a prompt and a read.
fn events(project: &Project) -> Vec<String> {
    let event = |name| {
        serde_json::json!({
            "hook_event_name": name,
            "session_id": "s",
            "cwd": project.root,
            "source": "startup",
            "prompt": "what does the function one do",
            "tool_name": "Read",
            "tool_input": {"file_path": project.path("a.py")},
        })
    };
    ["SessionStart", "UserPromptSubmit", "PreToolUse"]
        .map(|name| event(name).to_string())
        .into()
}

#[test]
fn completions_and_man_pages_cover_the_commands() {
    let project = Project::plain(&[]);
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = project.run(&["completions", shell]).ok().stdout;
        assert!(script.contains("warm-cache"), "{shell}");
    }

    assert!(project.run(&["man"]).ok().stdout.contains(".TH foreword 1"));
    project.run(&["man", "--out", "man1"]).ok();
    let page = std::fs::read_to_string(project.path("man1/foreword-index.1")).unwrap();
    assert!(page.contains("foreword index \\-\\-out artifact"), "{page}");

    for command in ["index", "hook"] {
        let help = project.run(&[command, "--help"]).ok().stdout;
        assert!(help.contains("Examples:"), "{command}");
    }
}

#[test]
fn the_update_notice_asks_once_a_day_and_never_from_a_hook() {
    let project = Project::new(FILES);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let setting = format!(
        "update_url = \"http://{}/latest\"",
        listener.local_addr().unwrap()
    );
    project.write("../home/config.toml", setting);

    let (sender, requests) = mpsc::channel();
    std::thread::spawn(move || {
        for body in [r#"{"tag_name": "v99.0.0"}"#, "0.0.1\n", "\x1b[31m"] {
            let (mut stream, _) = listener.accept().unwrap();
            // Reads the request up to the blank line that ends its head.
            BufReader::new(&stream)
                .lines()
                .find(|line| line.as_ref().unwrap().is_empty());
            sender.send(()).unwrap();
            write!(
                stream,
                "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{body}",
                body.len()
            )
            .unwrap();
        }
    });

    for event in events(&project) {
        Run::with_input(&mut project.command(&["hook"]), event).ok();
    }
    assert_eq!(requests.try_iter().count(), 0);
    assert!(
        project
            .run(&["index"])
            .ok()
            .stderr
            .contains("foreword 99.0.0 is out")
    );
    assert_eq!(project.run(&["index"]).ok().stderr, "");
    assert_eq!(requests.try_iter().count(), 1);

    let next_day = || {
        let record = std::fs::File::options()
            .write(true)
            .open(project.home.join("state/update-checked"));
        record
            .unwrap()
            .set_modified(SystemTime::now() - Duration::from_secs(90_000))
            .unwrap();
        project.run(&["status"]).ok().stderr
    };
    assert_eq!(next_day(), "");
    assert!(next_day().ends_with("the answer has no version\n"));
    assert_eq!(requests.try_iter().count(), 2);
}

#[cfg(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
#[test]
fn with_defaults_only_a_url_touches_the_network() {
    use seccompiler::{
        BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
        SeccompRule, apply_filter,
    };
    const AF_UNIX: u64 = 1;
    const SYS_SOCKET: i64 = if cfg!(target_arch = "x86_64") {
        41
    } else {
        198
    };

    let project = Project::new(FILES);
    let closed_port = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let url = format!("http://{closed_port}/a");

    // Under this filter, the kernel kills a process that opens any socket but a Unix one.
    let is_not_local =
        SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Ne, AF_UNIX).unwrap();
    let rules = [(
        SYS_SOCKET,
        vec![SeccompRule::new(vec![is_not_local]).unwrap()],
    )]
    .into();
    let arch = std::env::consts::ARCH.try_into().unwrap();
    let filter = SeccompFilter::new(
        rules,
        SeccompAction::Allow,
        SeccompAction::KillProcess,
        arch,
    );
    let filter: BpfProgram = filter.unwrap().try_into().unwrap();

    let commands = [
        "index",
        "index --rev HEAD --out ../out",
        "export",
        "status",
        "map a.py",
        "find one",
        "show one",
        "callers one",
        "impact one",
        "deps",
        "overview",
        "view",
        "diff",
        "remember note",
        "sync",
        "recall note",
        "memory list",
        "forget --all --yes",
        "cache",
        "settings",
    ];
    // A filter holds for the thread that applies it and for its children, so it gets a new thread.
    let guarded = || {
        apply_filter(&filter).unwrap();
        for command in commands {
            project.says(command);
        }
        for event in events(&project) {
            Run::with_input(&mut project.command(&["hook"]), event).ok();
        }
        assert_eq!(project.run(&["index", &url]).status, -1, "a signal ends it");
    };
    std::thread::scope(|scope| scope.spawn(guarded).join().unwrap());
}
