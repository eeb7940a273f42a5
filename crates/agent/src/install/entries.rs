//! What foreword adds to an agent's settings, and how it knows those entries again.

use super::Agent;
use serde_json::{Value, json};
use std::path::Path;

/// Where a hook was set up. One that comes later here gives way to an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Scope {
    User,
    Project,
    Plugin,
}

/// The hook gives up by itself after one second.
const TIMEOUT_SECONDS: u32 = 3;
/// Codex passes a server only the variables that are named.
const PASSED: [&str; 17] = [
    "FOREWORD_HOME",
    "FOREWORD_BASE_URL",
    "FOREWORD_API_KEY",
    "FOREWORD_ALLOW_HTTP",
    "FOREWORD_BACKEND",
    "FOREWORD_CODEX_BACKEND",
    "FOREWORD_EMBEDDING_MODEL",
    "SSL_CERT_FILE",
    "FOREWORD_DATASET",
    "FOREWORD_SESSION_ID",
    "COGNEE_SESSION_ID",
    "FOREWORD_CAPTURE_REDACT_PATTERNS",
    "COGNEE_CAPTURE_REDACT_PATTERNS",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_STATE_HOME",
    "XDG_CACHE_HOME",
];
pub const TOML_HEADER: &str = "[mcp_servers.foreword] # added by `foreword install`";
pub const SKILL_MARK: &str = "<!-- Added by `foreword install`, and replaced or removed by it. -->";

macro_rules! skills {
    ($($name:literal),+) => {
        [$(($name, include_str!(concat!("../../plugin/skills/", $name, "/SKILL.md")))),+]
    };
}

/// Each skill's folder name and text. Outside the plugin they need a prefix.
pub fn skills() -> [(String, String); 8] {
    let all = skills![
        "architecture",
        "code",
        "dataset",
        "forget",
        "how-it-works",
        "remember",
        "search",
        "sync"
    ];
    all.map(|(name, text)| {
        let text = text
            .replace("\r\n", "\n")
            .replacen("name: ", "name: foreword-", 1);
        (
            format!("foreword-{name}"),
            format!("{text}\n{SKILL_MARK}\n"),
        )
    })
}

/// Each event with its entry. Codex asks the user again when an entry changes, so these stay fixed.
pub fn hooks(agent: Agent, scope: Scope, program: &Path) -> Vec<(&'static str, Value)> {
    let command = hook_command(agent, scope, program);
    let mut events = vec![
        "SessionStart",
        "SubagentStart",
        "UserPromptSubmit",
        "PreToolUse",
        "PostToolUse",
    ];
    events.extend((agent == Agent::Claude).then_some("PostToolUseFailure"));
    events.extend(["Stop", "PreCompact", "SessionEnd"]);
    let entry = |event| {
        let command = match (event, scope) {
            ("SessionStart", Scope::Plugin) => command.replace(
                "cat >/dev/null",
                "sh \"${CLAUDE_PLUGIN_ROOT}/hooks/missing.sh\"",
            ),
            _ => command.clone(),
        };
        let mut entry =
            json!({"hooks": [{"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}]});
        if event == "PreToolUse" {
            entry["matcher"] = if agent == Agent::Claude {
                "Read|Bash"
            } else {
                "Bash"
            }
            .into();
        }
        (event, entry)
    };
    events.into_iter().map(entry).collect()
}

fn hook_command(agent: Agent, scope: Scope, program: &Path) -> String {
    match scope {
        Scope::User => format!("{} hook --agent {agent}", quoted(program)),
        // For one who lacks the binary, this reads the event and does nothing.
        _ => format!(
            "if command -v foreword >/dev/null; then foreword hook --agent {agent} --scope {scope}; else cat >/dev/null; fi"
        ),
    }
}

/// The program, if a handler runs foreword's hook. The user may have written or changed it.
pub fn hook_program(handler: &Value) -> Option<String> {
    let program = |simple: crate::shell::Simple| {
        let is_hook =
            |pair: &&[String]| file_name(&pair[0]).contains("foreword") && pair[1] == "hook";
        let found = simple.words.windows(2).find(is_hook)?;
        // A copy of the plugin's hook would give way to itself.
        simple
            .words
            .last()
            .is_some_and(|it| it != "plugin")
            .then(|| found[0].clone())
    };
    crate::shell::commands(handler["command"].as_str()?)
        .into_iter()
        .find_map(program)
}

/// Whether the command is just as `install` writes it. Any other is the user's.
pub fn is_own_hook(handler: &Value) -> bool {
    hook_program(handler)
        .filter(|it| is_foreword(it))
        .is_some_and(|program| {
            let mut places = Agent::ALL
                .into_iter()
                .flat_map(|it| [(it, Scope::User), (it, Scope::Project)]);
            places.any(|(agent, scope)| {
                handler["command"] == hook_command(agent, scope, Path::new(&program))
            })
        })
}

/// Whether it names this program, wherever that was, and not a wrapper around it.
pub fn is_foreword(program: &str) -> bool {
    let is_own = |own: std::path::PathBuf| file_name(&own.to_string_lossy()) == file_name(program);
    file_name(program) == "foreword" || std::env::current_exe().is_ok_and(is_own)
}

fn file_name(program: &str) -> &str {
    program
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default()
        .trim_end_matches(".exe")
}

pub fn server(program: &Path) -> Value {
    json!({"type": "stdio", "command": program.to_string_lossy(), "args": ["mcp"]})
}

/// An entry that the user has added to is theirs.
pub fn is_server(entry: &Value) -> bool {
    entry["command"]
        .as_str()
        .is_some_and(|program| is_foreword(program) && *entry == server(Path::new(program)))
}

pub fn server_table(program: &Path) -> String {
    let (program, passed) = (
        toml::Value::from(&*program.to_string_lossy()),
        toml::Value::from(PASSED.to_vec()),
    );
    format!("{TOML_HEADER}\ncommand = {program}\nargs = [\"mcp\"]\nenv_vars = {passed}\n")
}

pub fn status_line(program: &Path) -> Value {
    json!({"type": "command", "command": format!("{} statusline", quoted(program))})
}

pub fn is_status_line(entry: &Value) -> bool {
    let commands = crate::shell::commands(entry["command"].as_str().unwrap_or_default());
    commands
        .first()
        .and_then(|it| it.words.first())
        .is_some_and(|program| {
            is_foreword(program) && entry["command"] == status_line(Path::new(program))["command"]
        })
}

/// As one word of a shell command.
fn quoted(program: &Path) -> String {
    let text = program.to_string_lossy();
    let text = if cfg!(windows) {
        text.replace('\\', "/")
    } else {
        text.into_owned()
    };
    match text
        .chars()
        .all(|it| it.is_ascii_alphanumeric() || "/._-:".contains(it))
    {
        true => text,
        false if cfg!(windows) => format!("\"{text}\""),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plugin_has_the_hooks_that_install_writes() {
        let hooks = hooks(Agent::Claude, Scope::Plugin, Path::new(""));
        let hooks: serde_json::Map<_, _> = hooks
            .into_iter()
            .map(|(event, entry)| (event.into(), json!([entry])))
            .collect();
        let file: Value =
            serde_json::from_str(include_str!("../../plugin/hooks/hooks.json")).unwrap();
        assert_eq!(file, json!({"hooks": hooks}));
        let manifest: Value =
            serde_json::from_str(include_str!("../../plugin/.claude-plugin/plugin.json")).unwrap();
        assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
    }

    #[test]
    fn an_awkward_path_is_known_again() {
        let program = Path::new("/opt/it's $a b=c/foreword");
        let (_, entry) = &hooks(Agent::Codex, Scope::User, program)[0];
        assert_eq!(
            hook_program(&entry["hooks"][0]).as_deref(),
            program.to_str()
        );
        assert!(is_own_hook(&entry["hooks"][0]));
        assert!(is_status_line(&status_line(program)));
        assert!(!is_status_line(
            &json!({"command": "foreword statusline; date"})
        ));
    }
}
