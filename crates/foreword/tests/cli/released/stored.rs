//! What a release stored still opens, whole: journals, the memory export, `--out` folders, both
//! stores of the team server, and the settings that `install` wrote for the agents.

use super::{release_to_record, releases, sample, write_file};
use crate::agent::files;
use crate::shop::{holds, lacks};
use crate::support::{Project, Run, binary};
use crate::team::{Database, Server};
use serde_json::{Value, json};
use std::fs;
use std::path::Path;

/// Stands for the path of the binary in the recorded settings of agents.
const BINARY_PLACEHOLDER: &str = "/opt/released/foreword";

#[test]
fn journals_open_whole_and_so_does_their_export() {
    if let Some(release) = release_to_record() {
        let project = sample::repository();
        sample::fill_memory(&project);
        copy_folder(&project.store().join("journals"), &release.join("journals"));
        write_file(&release.join("export.jsonl"), project.says("memory export"));
    }

    for release in releases() {
        let project = project_that_keeps_old_captures();
        // Makes the project's store.
        project.says("memory list");
        copy_folder(&release.join("journals"), &project.store().join("journals"));
        assert_memory_is_whole(&project, &release);

        let project = project_that_keeps_old_captures();
        let mut import = project.command(&["memory", "import"]);
        Run::of(import.arg(release.join("export.jsonl"))).ok();
        assert_memory_is_whole(&project, &release);
    }
}

fn project_that_keeps_old_captures() -> Project {
    let project = sample::repository();
    project.write(project.home.join("config.toml"), "capture_days = 0");
    project
}

fn assert_memory_is_whole(project: &Project, release: &Path) {
    project.says("sync");
    assert_same_memories(
        &release.join("export.jsonl"),
        &project.says("memory export"),
    );
    assert_eq!(
        project.recall(&["totals", "--kind", "note"]),
        ["Totals are in cents"]
    );
    holds(&project.says("map shop/cart.py"), &["note on Cart.total"]);
    holds(
        &project.agent("new").start("startup"),
        &["Use uv, never pip"],
    );
}

/// Fails unless `export` has each recorded memory, with each of its fields unchanged.
#[track_caller]
fn assert_same_memories(recorded: &Path, export: &str) {
    let parse = |lines: &str| -> Vec<Value> {
        let memories = lines.lines().map(serde_json::from_str);
        memories.collect::<Result<_, _>>().unwrap()
    };
    let recorded = parse(&fs::read_to_string(recorded).unwrap());
    let exported = parse(export);
    assert!(!recorded.is_empty());

    for old in recorded {
        let new = exported.iter().find(|memory| memory["id"] == old["id"]);
        let new = new.unwrap_or_else(|| panic!("{old} is lost"));
        for (field, value) in old.as_object().unwrap() {
            assert_eq!(&new[field], value, "`{field}` of {old}");
        }
    }
}

#[test]
fn an_out_folder_answers_questions() {
    if let Some(release) = release_to_record() {
        let project = sample::repository();
        project.says("index --out ../out");
        let out = project.path("../out");
        copy_files(&out, &release.join("out"), |path| path != ".gitignore");
    }

    for release in releases() {
        let project = Project::plain(&[]);
        copy_folder(&release.join("out"), &project.path("out"));
        holds(
            &project.says("callers charge --repo out"),
            &["shop/cart.py:8 Cart.checkout"],
        );
        holds(
            &project.says("endpoints --repo out"),
            &["POST /carts/{cart_id}/pay", "shop/api.py"],
        );
    }
}

#[test]
fn the_servers_embedded_store_opens_whole() {
    if let Some(release) = release_to_record() {
        let mut server = Server::embedded();
        let export = fill_server(&server);
        server.kill();
        write_file(&release.join("server/embedded-export.jsonl"), export);
        let store = server.project.home.join("server");
        copy_files(&store, &release.join("server/embedded"), |path| {
            !is_derived(path)
        });
    }

    for release in releases() {
        let mut server = Server::new(None);
        let store = server.project.home.join("server");
        copy_folder(&release.join("server/embedded"), &store);
        server.start(&[]);
        assert_server_is_whole(&server, &release.join("server/embedded-export.jsonl"));
    }
}

/// Whether a file of the embedded store is a lock, or can be built again from the journals.
fn is_derived(path: &Path) -> bool {
    let is_in_a_derived_folder = path.iter().any(|part| part == "graph" || part == "view");
    is_in_a_derived_folder || path.to_string_lossy().ends_with("lock")
}

#[test]
#[ignore = "needs PostgreSQL: set FOREWORD_TEST_DATABASE"]
fn the_servers_database_opens_whole() {
    if let Some(release) = release_to_record() {
        let mut server = Server::new(Some(Database::new()));
        server.start(&[]);
        let export = fill_server(&server);
        write_file(&release.join("server/postgres-export.jsonl"), export);
        let dump = dump(server.database.as_ref().unwrap());
        write_file(&release.join("server/postgres.sql"), dump);
    }

    for release in releases() {
        let database = Database::new();
        let dump = fs::read_to_string(release.join("server/postgres.sql")).unwrap();
        database.client().batch_execute(&dump).unwrap();
        let mut server = Server::new(Some(database));
        server.start(&[]);
        assert_server_is_whole(&server, &release.join("server/postgres-export.jsonl"));
    }
}

/// The schema and the rows as plain SQL, by the `pg_dump` in `POSTGRES_BIN`.
fn dump(database: &Database) -> String {
    let programs = std::env::var_os("POSTGRES_BIN").expect("recording needs POSTGRES_BIN");
    let mut pg_dump = std::process::Command::new(Path::new(&programs).join("pg_dump"));
    pg_dump.args([
        "--schema=foreword",
        "--inserts",
        "--no-owner",
        "--no-privileges",
    ]);
    let dump = Run::of(pg_dump.arg(database.url())).ok().stdout;

    // Comments, settings and psql's own commands are no part of the store.
    let is_kept = |line: &&str| {
        !line.is_empty()
            && !["--", "SET ", "\\"]
                .iter()
                .any(|start| line.starts_with(start))
    };
    dump.lines()
        .filter(is_kept)
        .map(|line| format!("{line}\n"))
        .collect()
}

/// Stores a key, a team's note, a private session and a snapshot. Returns the user's export.
fn fill_server(server: &Server) -> String {
    let ada = server.member("ada");
    let note = json!({"text": "Totals are in cents", "tags": ["money"], "pinned": true});
    ada.post("remember", note);
    ada.talk(
        "monday",
        &["When is the pickup?", "The courier comes at noon"],
    );

    let project = sample::repository();
    ada.sign_in(&project, "");
    project.says("push --dataset shop --name shop");
    ada.export()
}

fn assert_server_is_whole(server: &Server, recorded_export: &Path) {
    // Only the hash of the recorded key is stored, so its user gets a second one.
    let keys = Run::of(&mut server.command(&["keys", "list"])).ok().stdout;
    holds(&keys, &["ada", "shop"]);
    let ada = server.member("ada");
    assert_same_memories(recorded_export, &ada.export());
    assert_eq!(ada.recall("totals"), ["Totals are in cents"]);
    holds(&ada.recall("courier").concat(), &["comes at noon"]);
    lacks(&server.member("bob").export(), &["courier"]);

    let answer = ada.post(
        "code",
        json!({"question": "callers", "subjects": ["charge"]}),
    );
    holds(
        answer["text"].as_str().unwrap(),
        &["shop/cart.py:8 Cart.checkout"],
    );
}

/// The recorded settings hold commands for a POSIX shell.
#[cfg(unix)]
#[test]
fn the_hooks_that_install_wrote_still_run_and_uninstall_removes_them() {
    if let Some(release) = release_to_record() {
        let project = sample::repository();
        project.says("install");
        project.says("install --project");
        record_settings(&project.home, &release.join("install/user"));
        record_settings(&project.root, &release.join("install/project"));
    }

    for release in releases() {
        let project = sample::repository();
        project.says("index");
        restore_settings(&release.join("install/user"), &project.home);
        for settings in [".claude/settings.json", ".codex/hooks.json"] {
            let map = run_read_hook(&project, &project.home.join(settings));
            holds(&map, &["class Cart 6-11"]);
        }
        project.says("uninstall");
        assert_eq!(settings_that_name_foreword(&project.home), [""; 0]);

        restore_settings(&release.join("install/project"), &project.root);
        for settings in [".claude/settings.json", ".codex/hooks.json"] {
            let map = run_read_hook(&project, &project.path(settings));
            holds(&map, &["class Cart 6-11"]);
        }
        project.says("uninstall --project");
        assert_eq!(settings_that_name_foreword(&project.root), [""; 0]);
    }
}

/// The agents' files under a home or a project, of which one skill stands for all.
const AGENT_SETTINGS: &[&str] = &[
    ".agents/skills/foreword-sync/SKILL.md",
    ".claude.json",
    ".claude/settings.json",
    ".claude/skills/foreword-sync/SKILL.md",
    ".codex/config.toml",
    ".codex/hooks.json",
    ".mcp.json",
];

/// The recorded files lack the leading dot, so that no agent takes them for its settings.
fn record_settings(folder: &Path, recorded: &Path) {
    for path in AGENT_SETTINGS {
        if let Ok(text) = fs::read_to_string(folder.join(path)) {
            let text = text.replace(binary().to_str().unwrap(), BINARY_PLACEHOLDER);
            write_file(&recorded.join(&path[1..]), text);
        }
    }
}

fn restore_settings(recorded: &Path, folder: &Path) {
    for path in AGENT_SETTINGS {
        if let Ok(text) = fs::read_to_string(recorded.join(&path[1..])) {
            let text = text.replace(BINARY_PLACEHOLDER, binary().to_str().unwrap());
            write_file(&folder.join(path), text);
        }
    }
    assert!(!settings_that_name_foreword(folder).is_empty());
}

fn settings_that_name_foreword(folder: &Path) -> Vec<&'static str> {
    let names_foreword = |path: &&str| {
        fs::read_to_string(folder.join(path)).is_ok_and(|text| text.contains("foreword"))
    };
    AGENT_SETTINGS
        .iter()
        .copied()
        .filter(names_foreword)
        .collect()
}

/// Runs the hook of a settings file as an agent does before `cat shop/cart.py`, in a new session.
fn run_read_hook(project: &Project, settings: &Path) -> String {
    let session = settings.to_str().unwrap();
    let call = json!({"tool_name": "Bash", "tool_input": {"command": "cat shop/cart.py"}});
    let event = project.agent(session).event("PreToolUse", call);

    let settings: Value = serde_json::from_slice(&fs::read(settings).unwrap()).unwrap();
    let command = &settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"];
    let search_path = format!("{}:/usr/bin:/bin", binary().parent().unwrap().display());
    let mut shell = project.isolated("sh");
    shell.args(["-c", command.as_str().unwrap()]);
    shell.env("PATH", search_path);
    shell.env("FOREWORD_HOME", &project.home);
    Run::with_input(&mut shell, event.to_string()).ok().stdout
}

fn copy_folder(from: &Path, to: &Path) {
    copy_files(from, to, |_| true);
}

/// Copies the files whose path, relative to `from`, is wanted.
fn copy_files(from: &Path, to: &Path, is_wanted: impl Fn(&Path) -> bool) {
    for file in files(from) {
        let path = file.strip_prefix(from).unwrap();
        if is_wanted(path) {
            write_file(&to.join(path), fs::read(&file).unwrap());
        }
    }
}
