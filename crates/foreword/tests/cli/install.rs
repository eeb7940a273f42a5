//! `install`, `uninstall` and `doctor`: what they do to the agents' settings and to the user's own.

use crate::agent::files;
use crate::shop::{holds, lacks, shop};
use crate::support::{Project, Run, binary};
use serde_json::{Value, json};
use std::fs;
use std::path::PathBuf;

const CLAUDE_SETTINGS: &str = ".claude/settings.json";

/// Settings files as people and editors leave them.
const JSON_SAMPLES: [&str; 12] = [
    "",
    "{}",
    "{\n}\n",
    r#"{"model":"opus","hooks":{"Stop":[]},"mcpServers":{ }}"#,
    "{ \"model\": \"opus\" }\n",
    "\u{feff}{\r\n\t\"z\": 1.50,\r\n\t\"a\": \"\\u00e9 é\"\r\n}",
    "{\n  // Nothing yet.\n}\n",
    "{\n  \"hooks\": {\n  },\n  \"model\": \"opus\" // the large one\n  // \"theme\": \"dark\"\n}\n",
    "/* Mine. */\n{\n    \"env\": {\"A\": \"]}\"},\n    \"hooks\": {\"Stop\": [\n        {\"hooks\": []},\n    ],},\n}\n",
    "{\"model\": \"opus\" // on one line\n}",
    r#"{
  "permissions": {"allow": ["Bash(npm test:*)"]},
  "hooks": {
    "PreToolUse": [
      {"matcher": "Bash", "hooks": [{"type": "command", "command": "~/bin/foreword-of-mine"}]}
    ],
    "Notification": [{"hooks": [{"type": "command", "command": "foreword hook"}]}]
  },
  "mcpServers": {"other": {"command": "other"}},
  "statusLine": {"type": "command", "command": "my-line"}
}
"#,
    r#"{"mcpServers": {"foreword": {"command": "foreword", "args": ["mcp"], "env": {"A": "b"}}}}"#,
];
const TOML_SAMPLES: [&str; 6] = [
    "",
    "model = \"a\"",
    "# Mine.\r\nmodel = \"a\" # why\r\n\r\n",
    "[mcp_servers.other]\ncommand = 'other'\n\n[profiles.fast]\nmodel = \"b\"\n# The end.\n",
    "\u{feff}[mcp_servers]\n",
    "[mcp_servers.foreword]\ncommand = \"mine\"\n",
];

/// The path and text of each file in the home, except for foreword's own state.
fn user_files(project: &Project) -> Vec<(PathBuf, String)> {
    let mut paths = files(&project.home);
    paths.retain(|path| !path.starts_with(project.home.join("state")));
    paths.sort();
    paths
        .into_iter()
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

fn read_home(project: &Project, path: &str) -> String {
    fs::read_to_string(project.home.join(path)).unwrap()
}

/// Whether `new` has all bytes of `old` in their order, apart from spaces.
fn is_only_added_to(old: &str, new: &str) -> bool {
    let mut remaining = new.bytes();
    old.bytes()
        .filter(|byte| *byte != b' ')
        .all(|byte| remaining.any(|other| other == byte))
}

#[test]
fn uninstall_restores_every_file_byte_for_byte() {
    for (json, toml) in JSON_SAMPLES.iter().zip(TOML_SAMPLES.iter().cycle()) {
        let project = Project::plain(&[]);
        for path in [CLAUDE_SETTINGS, ".claude.json", ".codex/hooks.json"] {
            project.write(project.home.join(path), json);
        }
        project.write(project.home.join(".codex/config.toml"), toml);
        project.write(
            project.home.join(".claude/skills/foreword-code/SKILL.md"),
            "My own.",
        );
        let before = user_files(&project);
        holds(&project.says("install --dry-run"), &["would update"]);
        assert_eq!(user_files(&project), before);

        holds(&project.says("install"), &["For Cursor", "/hooks"]);
        let installed = user_files(&project);
        assert_eq!(
            read_home(&project, CLAUDE_SETTINGS)
                .matches("hook --agent claude")
                .count(),
            9,
            "{json}"
        );
        assert_eq!(
            read_home(&project, CLAUDE_SETTINGS).contains(" statusline"),
            !json.contains("my-line")
        );
        assert!(
            is_only_added_to(json, &read_home(&project, CLAUDE_SETTINGS)),
            "{json}"
        );
        holds(
            &project.says("install"),
            &["Claude Code: nothing to", "Codex: nothing to"],
        );
        assert_eq!(user_files(&project), installed);

        project.says("uninstall");
        assert_eq!(user_files(&project), before);
    }
}

#[test]
fn what_install_created_goes_and_what_the_user_added_since_stays() {
    let project = Project::plain(&[]);
    project.says("install");
    project.says("uninstall");
    let left: Vec<_> = fs::read_dir(&project.home)
        .unwrap()
        .map(|entry| entry.unwrap().file_name())
        .collect();
    assert_eq!(left, ["state"]);

    project.says("install");
    let mut settings: Value = serde_json::from_str(&read_home(&project, CLAUDE_SETTINGS)).unwrap();
    let own = json!({"type": "command", "command": "mine"});
    settings["hooks"]["Stop"][0]["hooks"]
        .as_array_mut()
        .unwrap()
        .push(own.clone());
    project.write(project.home.join(CLAUDE_SETTINGS), settings.to_string());
    let config = read_home(&project, ".codex/config.toml") + "\n# Trust.\n[hooks.state]\na = 1\n";
    project.write(project.home.join(".codex/config.toml"), config);
    project.says("uninstall");
    assert_eq!(
        read_home(&project, CLAUDE_SETTINGS),
        json!({"hooks": {"Stop": [{"hooks": [own]}]}}).to_string()
    );
    assert_eq!(
        read_home(&project, ".codex/config.toml"),
        "\n# Trust.\n[hooks.state]\na = 1\n"
    );
}

#[test]
fn a_file_that_cannot_be_parsed_is_left_alone() {
    let deep = format!("{{\"a\": {}{}}}", "[".repeat(50_000), "]".repeat(50_000));
    for text in [
        "{\"model\": ",
        "[]",
        "{\"hooks\": []}",
        "{\"hooks\": {\"Stop\": 1}}",
        "{a: 1}",
        &deep,
    ] {
        let project = Project::plain(&[]);
        project.write(project.home.join(CLAUDE_SETTINGS), text);
        project.write(project.home.join(".codex/config.toml"), "model = ");
        project
            .run(&["install"])
            .fails(2, &["settings.json alone", "config.toml alone", "2 files"]);
        assert_eq!(read_home(&project, CLAUDE_SETTINGS), text);
        assert_eq!(read_home(&project, ".codex/config.toml"), "model = ");
    }
}

#[cfg(unix)]
#[test]
fn links_and_modes_are_kept_but_a_project_cannot_lead_elsewhere() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = shop();
    let real = project.scratch.join("dotfiles/claude.json");
    project.write(&real, "{}\n");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    fs::create_dir(project.home.join(".claude")).unwrap();
    symlink(
        "../../dotfiles/claude.json",
        project.home.join(CLAUDE_SETTINGS),
    )
    .unwrap();
    symlink(&real, project.path(".mcp.json")).unwrap();

    project
        .run(&["install", "claude", "--project"])
        .fails(2, &["leads out of the project"]);
    project.says("install claude");
    assert!(
        project.home.join(CLAUDE_SETTINGS).is_symlink()
            && read_home(&project, CLAUDE_SETTINGS).contains("hooks")
    );
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    project.says("uninstall claude");
    assert_eq!(read_home(&project, CLAUDE_SETTINGS), "{}\n");
}

#[test]
fn a_project_install_holds_no_path_and_no_status_line() {
    let project = shop();
    project.says("install --project");
    let added = project.git(&["ls-files", "--others"]);
    for path in added.lines() {
        let text = fs::read_to_string(project.path(path)).unwrap();
        lacks(
            &text,
            &[
                binary().to_str().unwrap(),
                project.scratch.to_str().unwrap(),
                "statusLine",
            ],
        );
    }
    holds(
        &added,
        &[
            CLAUDE_SETTINGS,
            ".mcp.json",
            ".codex/hooks.json",
            ".agents/skills/foreword-forget",
        ],
    );
    fs::remove_dir_all(project.home.join("state")).unwrap();
    project.says("uninstall --project");
    assert_eq!(project.git(&["status", "--porcelain"]), "");
}

#[test]
fn hooks_from_several_places_answer_once() {
    let project = shop();
    let prompt = project
        .agent("one")
        .event("UserPromptSubmit", json!({"prompt": "hello there"}));
    let recorded = |scopes: &[&str]| {
        project.says("forget --all --yes");
        for scope in scopes {
            Run::with_input(
                &mut project.command(&["hook", "--scope", scope]),
                prompt.to_string(),
            )
            .ok();
        }
        project.says("memory export").lines().count()
    };
    assert_eq!(recorded(&["plugin"]), 1);
    project.says("install claude --project");
    assert_eq!(recorded(&["plugin", "project"]), 1);
    project.says("install claude");
    assert_eq!(recorded(&["plugin", "project", "user"]), 1);
}

#[test]
fn purge_lists_and_removes_what_is_derived_and_memory_only_if_asked() {
    let project = shop();
    project.says("index");
    project.remember("alpha beta", &[]);
    holds(
        &project.says("uninstall --purge --dry-run"),
        &[".enola", "cache", "Memory stays"],
    );
    assert!(project.path(".enola").exists());
    Run::of(
        project
            .command(&["uninstall", "--purge"])
            .current_dir(&project.scratch),
    )
    .ok();
    assert!(!project.path(".enola").exists() && !project.home.join("cache").exists());

    project
        .run(&["uninstall", "--purge", "--memory"])
        .fails(2, &["--yes"]);
    assert_eq!(project.recall(&["alpha"]).len(), 1);
    project.says("uninstall --purge --memory --yes");
    assert!(files(&project.home).is_empty());
}

#[test]
fn cognees_privacy_choices_are_offered_and_its_keys_are_not() {
    let project = shop();
    let text = "COGNEE_API_KEY=unwanted\nCOGNEE_CAPTURE=true\nexport COGNEE_CAPTURE=false # no\n\
                COGNEE_CAPTURE_DENY_TOOLS='Bash(rm:*)|Read'\nCOGNEE_FILE_CONTEXT_TTL=5\n";
    project.write(project.home.join(".cognee/.env"), text);
    project.write(project.home.join("config.toml"), "file_context_ttl = 9\n");
    holds(
        &project.says("install claude"),
        &["capture, capture_deny_tools.", "--import-cognee"],
    );
    project.says("install claude --import-cognee");
    let expected =
        "capture = false\ncapture_deny_tools = \"Bash(rm:*)|Read\"\nfile_context_ttl = 9\n";
    assert_eq!(read_home(&project, "config.toml"), expected);
}

#[test]
fn doctor_gives_the_fix_for_each_problem() {
    let project = shop();
    let doctor = |status| project.run(&["doctor"]).fails(status, &[]).stdout;
    holds(
        &doctor(1),
        &[
            "no agent is set up",
            "fix: run `foreword install`",
            "fix: run `foreword index`",
        ],
    );
    project.says("install claude");
    project.write(".gitignore", ".enola/\n");
    project.write(".enola/foreword.toml", "exclude = ['x']");
    project.says("index");
    holds(
        &doctor(0),
        &[
            "a read got its map",
            "exclude = [\"x\"], from",
            "git ignores .enola/foreword.toml",
        ],
    );

    let moved =
        read_home(&project, CLAUDE_SETTINGS).replace(binary().to_str().unwrap(), "/gone/foreword");
    project.write(project.home.join(CLAUDE_SETTINGS), moved);
    project.write(project.home.join("config.toml"), "capture_tools = 'Bash('");
    holds(
        &doctor(1),
        &["/gone/foreword, which is not found", "capture is stopped"],
    );
    project.write(project.home.join("config.toml"), "");
    project.says("install claude");
    assert_eq!(project.run(&["doctor", "--json"]).ok().json()["ok"], true);
}

#[test]
fn entries_that_the_user_wrapped_are_neither_renewed_nor_removed() {
    let project = Project::plain(&[]);
    project.says("install codex");
    let config = read_home(&project, ".codex/config.toml");
    holds(
        &config,
        &[
            "FOREWORD_CAPTURE_REDACT_PATTERNS",
            "COGNEE_CAPTURE_REDACT_PATTERNS",
        ],
    );
    let command = config
        .lines()
        .find(|line| line.starts_with("command = "))
        .unwrap();
    let config = config.replace(command, "command = 'foreword-wrapper'");
    let hook = |command| json!([{"hooks": [{"type": "command", "command": command}]}]);
    let settings = json!({
        "hooks": {
            "Stop": hook("FOREWORD_CAPTURE=false foreword hook --agent claude"),
            "PreToolUse": hook("my-audit; foreword hook --agent claude"),
            "SessionEnd": hook("nice foreword hook --agent claude"),
        },
        "statusLine": {"type": "command", "command": "NO_COLOR=1 foreword statusline"},
    });
    let server = json!({"type": "stdio", "command": "/bin/wrapper", "args": ["mcp"]});
    let own = [
        (CLAUDE_SETTINGS, settings.to_string()),
        (
            ".claude.json",
            json!({"mcpServers": {"foreword": server}}).to_string(),
        ),
        (".codex/config.toml", config),
    ];
    for (path, text) in &own {
        project.write(project.home.join(path), text);
    }

    project.says("install");
    assert_eq!(
        read_home(&project, CLAUDE_SETTINGS)
            .matches("hook --agent claude")
            .count(),
        9
    );
    project.says("uninstall");
    for (path, text) in &own {
        assert_eq!(read_home(&project, path), *text);
    }
}

#[cfg(unix)]
#[test]
fn purge_spares_memory_and_settings_that_share_a_folder_with_the_rest() {
    let project = shop();
    let shared = project.home.join("all");
    project.write(shared.join("foreword/config.toml"), "");
    let run = |args: &[&str]| {
        let folders =
            ["CONFIG", "DATA", "STATE", "CACHE"].map(|kind| (format!("XDG_{kind}_HOME"), &shared));
        Run::of(
            project
                .command(args)
                .env_remove("FOREWORD_HOME")
                .envs(folders),
        )
        .ok()
        .stdout
    };
    run(&["remember", "alpha beta"]);
    run(&["uninstall", "--purge", "--yes"]);
    holds(&run(&["recall", "alpha"]), &["alpha beta"]);
    run(&["uninstall", "--purge", "--memory", "--yes"]);
    assert_eq!(files(&shared), [shared.join("foreword/config.toml")]);
}
