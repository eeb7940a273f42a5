//! Adds foreword's entries to the text of a settings file, and takes them out again.

use super::entries::{self, TOML_HEADER};
use super::json::Json;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// What one JSON file should hold.
#[derive(Default)]
pub struct Wanted {
    pub hooks: Vec<(&'static str, Value)>,
    pub status_line: Option<Value>,
    pub server: Option<Value>,
}

/// The containers that were empty before anything was added, each with the space inside it.
/// Others that removal leaves empty were made for foreword, and go too.
pub type Blanks = BTreeMap<String, String>;

pub fn add(json: &mut Json, wanted: &Wanted, blanks: &mut Blanks) -> Result<(), String> {
    let before = json.value();
    let mut push = |json: &mut Json, path: &[&str], key: Option<&str>, value: &Value| {
        for depth in 0..=path.len() {
            let (here, is_list) = (&path[..depth], depth == path.len() && key.is_none());
            let pointer = here.iter().flat_map(|step| ["/", step]).collect::<String>();
            let empty = if is_list { json!([]) } else { json!({}) };
            match json.value().pointer(&pointer) {
                None => json.push(&here[..depth - 1], Some(here[depth - 1]), &empty),
                Some(found) if (found.is_array(), found.is_object()) != (is_list, !is_list) => {
                    return Err(format!(
                        "`{}` is not {}",
                        here.join("."),
                        if is_list { "a list" } else { "an object" }
                    ));
                }
                Some(found) if *found == empty && before.pointer(&pointer).is_some() => {
                    blanks.insert(
                        pointer,
                        json.inner(here)
                            .filter(|it| it.trim().is_empty())
                            .unwrap_or_default()
                            .to_owned(),
                    );
                }
                Some(_) => {}
            }
        }
        json.push(path, key, value);
        Ok(())
    };
    for (event, entry) in &wanted.hooks {
        match own_handlers(&before, event).first() {
            None if handlers(&before, event).is_empty() => {
                push(json, &["hooks", event], None, entry)?
            }
            None => {}
            // Only the command is renewed, so a timeout that the user has changed stays.
            Some((group, place)) => {
                let command = &entry["hooks"][0]["command"];
                if before["hooks"][event][group]["hooks"][place]["command"] != *command {
                    json.replace(
                        &[
                            "hooks",
                            event,
                            &group.to_string(),
                            "hooks",
                            &place.to_string(),
                        ],
                        "command",
                        command,
                    );
                }
            }
        }
    }
    if let Some(entry) = &wanted.status_line {
        match before.get("statusLine") {
            None => push(json, &[], Some("statusLine"), entry)?,
            Some(old) if entries::is_status_line(old) && old["command"] != entry["command"] => {
                json.replace(&["statusLine"], "command", &entry["command"]);
            }
            Some(_) => {}
        }
    }
    if let Some(entry) = &wanted.server {
        match before["mcpServers"].get("foreword") {
            None => push(json, &["mcpServers"], Some("foreword"), entry)?,
            Some(old) if entries::is_server(old) && old != entry => {
                json.replace(&["mcpServers", "foreword"], "command", &entry["command"])
            }
            Some(_) => {}
        }
    }
    Ok(())
}

pub fn remove(json: &mut Json, wanted: &Wanted, blanks: &Blanks) {
    let before = json.value();
    if wanted.server.is_some() && entries::is_server(&before["mcpServers"]["foreword"]) {
        prune(json, &["mcpServers", "foreword"], blanks);
    }
    if wanted.status_line.is_some() && entries::is_status_line(&before["statusLine"]) {
        prune(json, &["statusLine"], blanks);
    }
    let events = before["hooks"]
        .as_object()
        .filter(|_| !wanted.hooks.is_empty());
    for event in events.into_iter().flat_map(|events| events.keys()) {
        while let Some((group, place)) = own_handlers(&json.value(), event).pop() {
            let is_alone = json.value()["hooks"][event][group]["hooks"][1].is_null();
            let path = [
                "hooks",
                event,
                &group.to_string(),
                "hooks",
                &place.to_string(),
            ];
            prune(json, &path[..if is_alone { 3 } else { 5 }], blanks);
        }
    }
}

/// Removes what is at `path`, and the containers that held nothing else.
fn prune(json: &mut Json, path: &[&str], blanks: &Blanks) {
    let Some((name, outer)) = path.split_last() else {
        return;
    };
    let blank = blanks.get(
        &outer
            .iter()
            .flat_map(|step| ["/", step])
            .collect::<String>(),
    );
    json.remove(outer, name, blank.map_or("", String::as_str));
    if blank.is_none() && json.inner(outer) == Some("") {
        prune(json, outer, blanks);
    }
}

/// The group and the place in it of each handler that runs foreword for an event.
pub fn handlers(settings: &Value, event: &str) -> Vec<(usize, usize)> {
    fn items(list: &Value) -> impl Iterator<Item = (usize, &Value)> {
        list.as_array().into_iter().flatten().enumerate()
    }
    let groups = items(&settings["hooks"][event]);
    let all = groups.flat_map(|(group, entry)| items(&entry["hooks"]).map(move |it| (group, it)));
    all.filter(|(_, (_, handler))| entries::hook_program(handler).is_some())
        .map(|(group, (place, _))| (group, place))
        .collect()
}

/// Those of them that the user has not made their own.
fn own_handlers(settings: &Value, event: &str) -> Vec<(usize, usize)> {
    let mut all = handlers(settings, event);
    all.retain(|&(group, place)| {
        entries::is_own_hook(&settings["hooks"][event][group]["hooks"][place])
    });
    all
}

/// Codex's `config.toml` with `table` as foreword's server, or without one.
pub fn with_table(text: &str, table: Option<&str>) -> Result<String, String> {
    let parse = |text: &str| {
        text.parse::<toml::Table>()
            .map_err(|error| error.message().to_owned())
    };
    let server = |all: &toml::Table| all.get("mcp_servers")?.get("foreword").cloned();
    let (before, end) = (
        parse(text)?,
        if text.contains("\r\n") { "\r\n" } else { "\n" },
    );
    let is_wrapped = |server: toml::Value| {
        !server
            .get("command")
            .and_then(toml::Value::as_str)
            .is_some_and(entries::is_foreword)
            || server.get("args") != Some(&vec!["mcp"].into())
    };
    if server(&before).is_some_and(is_wrapped) {
        return Ok(text.to_owned());
    }
    let table = table.map(|table| table.replace('\n', end));
    let changed = match (text.find(TOML_HEADER), &table) {
        (None, Some(table)) if server(&before).is_none() => {
            format!("{text}{}{table}", if text.is_empty() { "" } else { end })
        }
        (None, _) => return Ok(text.to_owned()),
        (Some(start), Some(table)) => {
            // Only the command is renewed, so what the user has added stays.
            let own = &text[start..table_end(text, start)];
            let command = |text: &str| {
                text.lines()
                    .find(|line| line.starts_with("command = "))
                    .unwrap_or("command = ")
                    .to_owned()
            };
            text.replacen(own, &own.replacen(&command(own), &command(table), 1), 1)
        }
        (Some(start), None) => {
            let (head, rest) = (&text[..start], &text[table_end(text, start)..]);
            let shorter = head
                .strip_suffix(end)
                .filter(|it| rest.is_empty() || it.ends_with('\n'));
            format!("{}{rest}", shorter.unwrap_or(head))
        }
    };
    let is_done = parse(&changed).is_ok_and(|after| server(&after).is_some() == table.is_some());
    is_done
        .then_some(changed)
        .ok_or_else(|| "its `mcp_servers` is not laid out as tables; edit it by hand".into())
}

/// Where foreword's table and its subtables end, short of the comments on what follows.
fn table_end(text: &str, start: usize) -> usize {
    let is_own = |line: &&str| {
        !line.trim_start().starts_with('[')
            || line.starts_with(TOML_HEADER)
            || line.starts_with("[mcp_servers.foreword.")
    };
    let (mut at, mut end) = (start, start);
    for line in text[start..].split_inclusive('\n').take_while(is_own) {
        at += line.len();
        if !line.trim().is_empty() && !line.trim_start().starts_with('#') {
            end = at;
        }
    }
    end
}
