//! Sessions and installs keep working when a package manager replaces or moves the binary.

use crate::agent::eventually;
use crate::shop::{holds, lacks, shop};
use crate::support::{Project, Run, binary};
use serde_json::{Value, json};
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

const SETTINGS: &str = ".claude/settings.json";

/// Copies the binary into `folder`. A child does the copying: if this process had the file open
/// while another test forks, running the copy would fail with "text file busy".
fn copy_binary(project: &Project, folder: &str) -> PathBuf {
    let folder = project.scratch.join(folder);
    fs::create_dir_all(&folder).unwrap();
    Run::of(project.isolated("cp").arg(binary()).arg(&folder)).ok();
    folder.join("foreword")
}

/// Runs `install` with the program's folder first on PATH, and gives the agent's settings.
fn install(project: &Project, program: &Path) -> String {
    let mut command = project.isolated(program.to_str().unwrap());
    command
        .env("PATH", program.parent().unwrap())
        .env("FOREWORD_HOME", &project.home);
    Run::of(command.args(["install", "claude"])).ok();
    fs::read_to_string(project.home.join(SETTINGS)).unwrap()
}

/// Runs the command in the settings for an event, as the agent would.
fn send(project: &Project, name: &str, fields: Value) -> String {
    let settings: Value =
        serde_json::from_slice(&fs::read(project.home.join(SETTINGS)).unwrap()).unwrap();
    let command = settings["hooks"][name][0]["hooks"][0]["command"]
        .as_str()
        .unwrap();
    let mut shell = project.isolated("sh");
    shell
        .args(["-c", command])
        .env("FOREWORD_HOME", &project.home)
        .env("FOREWORD_SYNC_COOLDOWN", "9999");
    let event = project.agent("one").event(name, fields);
    Run::with_input(&mut shell, event.to_string()).ok().stdout
}

fn read(project: &Project, path: &str) -> String {
    let input = json!({"file_path": project.path(path)});
    send(
        project,
        "PreToolUse",
        json!({"tool_name": "Read", "tool_input": input}),
    )
}

#[test]
fn a_session_goes_on_across_an_upgrade() {
    let older_layout = include_bytes!("../../../../fixtures/snapshots/layout-1.snapshot");
    for has_older_layout in [false, true] {
        let project = shop();
        // As a package manager does it: a link on PATH leads into a folder for each version.
        let old = copy_binary(&project, "0.1");
        let link = project.scratch.join("foreword");
        symlink(&old, &link).unwrap();
        install(&project, &link);
        project.says("index");
        project.remember("Invoices are rounded half to even", &[]);
        send(
            &project,
            "UserPromptSubmit",
            json!({"prompt": "Why do refunds skip the ledger?"}),
        );

        let path = project.path(".enola/foreword/snapshot");
        if has_older_layout {
            fs::write(&path, older_layout).unwrap();
        } else {
            // The header holds the extractor's version after the magic and the layout's version.
            let mut snapshot = fs::read(&path).unwrap();
            snapshot[12..16].copy_from_slice(&(foreword_grammars::VERSION - 1).to_ne_bytes());
            fs::write(&path, snapshot).unwrap();
        }
        fs::remove_file(&old).unwrap();
        fs::remove_file(&link).unwrap();
        symlink(binary(), &link).unwrap();

        let outline = read(&project, "shop/cart.py");
        holds(&outline, &["class Cart 7-16"]);
        lacks(&outline, &["api.pay"]);
        eventually(|| project.run(&["status", "--json"]).ok().json()["state"] == "fresh");
        holds(&read(&project, "shop/stock.py"), &["← Cart.add"]);
        send(
            &project,
            "Stop",
            json!({"last_assistant_message": "They are netted nightly."}),
        );
        let memory = project.says("memory export");
        holds(
            &memory,
            &["half to even", "refunds skip the ledger", "netted nightly"],
        );
    }
}

#[test]
fn an_install_through_uvx_outlasts_its_cache() {
    let project = shop();
    let through_uvx = |version: &str| {
        project.write("../uv/CACHEDIR.TAG", "");
        project.write(format!("../uv/archive/{version}/pyvenv.cfg"), "");
        let settings = install(
            &project,
            &copy_binary(&project, &format!("uv/archive/{version}/bin")),
        );
        fs::remove_dir_all(project.scratch.join("uv")).unwrap();
        settings
    };
    let settings = through_uvx("0.1");
    assert_eq!(through_uvx("0.2"), settings);
    project.says("uninstall codex --purge");
    project.says("index");
    holds(&read(&project, "shop/stock.py"), &["← Cart.add"]);
    project.says("uninstall --purge");
    assert!(!project.home.join(SETTINGS).exists() && !project.home.join("state/bin").exists());
}

#[test]
fn an_install_through_pipx_names_the_link_on_path() {
    let project = shop();
    project.write("../venvs/foreword/pyvenv.cfg", "");
    project.write("../venvs/foreword/CACHEDIR.TAG", "");
    let link = project.scratch.join("foreword");
    symlink(copy_binary(&project, "venvs/foreword/bin"), &link).unwrap();
    holds(
        &install(&project, &link),
        &[&format!("{} hook", link.display())],
    );
}
