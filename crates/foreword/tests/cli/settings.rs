//! Where settings come from, and how malformed settings and flags are reported.

use crate::support::{Project, Run};
use serde_json::{Value, json};
use std::process::Stdio;

/// The value and the origin of one setting, from a run of `settings --json`.
fn setting(run: Run, name: &str) -> (Value, String) {
    let all = run.ok().json();
    let row = all["settings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["name"] == name)
        .unwrap();
    (
        row["value"].clone(),
        row["origin"].as_str().unwrap().to_owned(),
    )
}

#[test]
fn the_environment_beats_the_repository_which_beats_the_user() {
    let project = Project::new(&[("src/a.py", "")]);
    let mut command = project.command(&["settings", "--json"]);
    command.current_dir(project.path("src"));
    assert_eq!(
        setting(Run::of(&mut command), "exclude"),
        (json!([]), "default".into())
    );

    project.write(project.home.join("config.toml"), "exclude = ['user']");
    let (value, origin) = setting(Run::of(&mut command), "exclude");
    assert_eq!(value, json!(["user"]));
    assert!(origin.ends_with("config.toml"), "{origin}");

    project.write(
        ".enola/foreword.toml",
        "\u{feff}exclude = ['repository']\r\n",
    );
    let (value, origin) = setting(Run::of(&mut command), "exclude");
    assert_eq!(value, json!(["repository"]));
    assert!(origin.ends_with("foreword.toml"), "{origin}");

    for text in ["a, b", r#"["a", "b"]"#] {
        let run = Run::of(command.env("FOREWORD_EXCLUDE", text));
        assert_eq!(
            setting(run, "exclude"),
            (json!(["a", "b"]), "FOREWORD_EXCLUDE".into())
        );
    }
}

#[test]
fn a_malformed_setting_is_named_with_its_place() {
    let project = Project::new(&[]);
    for (text, words) in [
        ("exclude = 3", "`exclude`"),
        ("exclud = []", "unknown setting \"exclud\""),
        ("exclude = [", "line 1"),
        ("warm_cache = 'shipped'", "may not set `warm_cache`"),
    ] {
        project.write(".enola/foreword.toml", text);
        project
            .run(&["settings"])
            .fails(2, &["foreword.toml", words]);
    }
    project.write(".enola/foreword.toml", "");
    for text in ["many", "-1"] {
        let mut command = project.command(&["settings"]);
        Run::of(command.env("FOREWORD_JOBS", text)).fails(2, &["FOREWORD_JOBS", text]);
    }
}

#[test]
fn bad_flags_are_an_error_except_for_the_hook() {
    let project = Project::new(&[]);
    project
        .run(&["settings", "--nonsense"])
        .fails(2, &["--nonsense"]);
    assert_eq!(project.run(&["hook", "--nonsense"]).ok().stdout, "");
}

#[test]
fn a_closed_pipe_is_success() {
    let project = Project::new(&[]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = project
        .command(&["settings"])
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
}
