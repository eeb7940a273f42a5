//! The released commands, flags and settings, and the inputs and outputs of the GitHub Action.

use super::{Promises, assert_kept, repository};
use crate::support::{Project, Run};
use serde_json::Value;

#[test]
fn every_released_command_and_flag_is_still_there() {
    let mut promises = Promises::new();
    add_command(&Project::plain(&[]), &[], &mut promises);
    assert_kept("commands.txt", &promises);
}

/// Adds the flags of the command that `words` name, and then those of its subcommands.
fn add_command(project: &Project, words: &[&str], promises: &mut Promises) {
    let command = [&["foreword"], words].concat().join(" ");
    let help = project.run(&[words, &["-h"]].concat()).ok().stdout;
    promises.insert(command.clone());

    for option in entries(&help, "Options:") {
        let (spelling, description) = option.split_once("  ").unwrap_or((&option, ""));
        let value = if spelling.contains('<') { " VALUE" } else { "" };
        let flags = spelling
            .split([' ', ','])
            .filter(|word| word.starts_with('-'));
        for flag in flags {
            promises.insert(format!("{command} {flag}{value}"));
            for choice in listed(description, "possible values") {
                promises.insert(format!("{command} {flag} {choice}"));
            }
            for default in listed(description, "default") {
                promises.insert(format!("{command} {flag} defaults to {default}"));
            }
        }
    }

    for argument in entries(&help, "Arguments:") {
        for choice in listed(&argument, "possible values") {
            promises.insert(format!("{command} {choice}"));
        }
    }

    for subcommand in entries(&help, "Commands:") {
        let name = subcommand.split(' ').next().unwrap();
        if name == "help" {
            continue;
        }
        let aliases = [listed(&subcommand, "alias"), listed(&subcommand, "aliases")].concat();
        for alias in aliases {
            promises.insert(format!("{command} {alias}"));
        }
        add_command(project, &[words, &[name]].concat(), promises);
    }
}

/// The entries under a heading of a help text, each joined into one line.
fn entries(help: &str, heading: &str) -> Vec<String> {
    // An entry is indented by up to six spaces, and a description on a line of its own by more.
    const CONTINUATION: &str = "       ";

    let section = help
        .lines()
        .skip_while(|line| *line != heading)
        .skip(1)
        .take_while(|line| line.starts_with(' '));
    let mut entries: Vec<String> = Vec::new();
    for line in section {
        match entries.last_mut() {
            Some(entry) if line.starts_with(CONTINUATION) => entry.push_str(line),
            _ => entries.push(line.trim_start().to_owned()),
        }
    }
    entries
}

/// The values in a note such as `[possible values: claude, codex]`.
fn listed<'a>(description: &'a str, label: &str) -> Vec<&'a str> {
    let Some((_, rest)) = description.split_once(&format!("[{label}: ")) else {
        return Vec::new();
    };
    let (values, _) = rest.split_once(']').unwrap();
    values.split(", ").collect()
}

#[test]
fn every_released_setting_keeps_its_name_default_and_variables() {
    let project = Project::plain(&[]);
    let mut promises = Promises::new();
    let defaults = project.run(&["settings", "--json"]).ok().json();

    for setting in defaults["settings"].as_array().unwrap() {
        let name = setting["name"].as_str().unwrap();
        let default = &setting["value"];
        promises.insert(format!("{name} defaults to {default}"));

        for prefix in ["FOREWORD", "COGNEE"] {
            let variable = format!("{prefix}_{}", name.to_uppercase());
            if is_set_by(&project, name, &variable, default) {
                promises.insert(format!("{name} is set by {variable}"));
            }
        }
    }
    assert_kept("settings.txt", &promises);
}

/// Whether `foreword settings` names `variable` as the origin of a setting, once it is set.
fn is_set_by(project: &Project, name: &str, variable: &str, default: &Value) -> bool {
    let valid_value = match default {
        Value::String(text) if text.is_empty() => "text".to_owned(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    let mut command = project.command(&["settings", "--json"]);
    let run = Run::of(command.env(variable, valid_value));
    if run.status != 0 {
        return false;
    }

    let answer = run.json();
    let settings = answer["settings"].as_array().unwrap();
    let setting = settings.iter().find(|setting| setting["name"] == name);
    setting.unwrap()["origin"].to_string().contains(variable)
}

#[test]
fn the_action_keeps_its_inputs_and_outputs() {
    let text = std::fs::read_to_string(repository().join("action.yml")).unwrap();
    let action = yaml_rust2::YamlLoader::load_from_str(&text)
        .unwrap()
        .remove(0);
    let mut promises = Promises::new();

    for (name, input) in action["inputs"].as_hash().unwrap() {
        let name = name.as_str().unwrap();
        let default = input["default"].as_str().expect("no input is required");
        promises.insert(format!("input {name} defaults to {default:?}"));
    }
    for name in action["outputs"].as_hash().unwrap().keys() {
        promises.insert(format!("output {}", name.as_str().unwrap()));
    }
    assert_kept("action.txt", &promises);
}
