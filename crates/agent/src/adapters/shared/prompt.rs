//! Tells what the user typed from what an agent sends in the user's name.

/// A text that starts so was written by a program.
#[rustfmt::skip]
const MACHINE_STARTS: &[&str] = &[
    "<bash-input>", "<bash-stderr>", "<bash-stdout>", "<command-message>", "<command-name>",
    "<cross-session-message", "<environment_context>", "<hook_prompt", "<local-command-",
    "<subagent_notification>", "<task-notification", "<teammate-message", "<turn_aborted>",
    "<user_shell_command>", "[Request interrupted", "[SYSTEM NOTIFICATION", "Stop hook feedback:",
    "This session is being continued from",
];
/// An agent puts these elements around or beside what was typed.
const ADDED_ELEMENTS: [&str; 3] = ["system-reminder", "ide_opened_file", "ide_selection"];
/// From an editor, Codex gets the open files under the first heading, and the typed text under the
/// second.
const EDITOR_HEADING: &str = "# Context from my IDE";
const REQUEST_HEADING: &str = "## My request for Codex:";

/// None if a machine wrote all of it.
pub fn typed_text(prompt: &str) -> Option<String> {
    let mut text = match prompt.split_once(REQUEST_HEADING) {
        Some((context, request)) if context.trim_start().starts_with(EDITOR_HEADING) => {
            request.to_owned()
        }
        _ => prompt.to_owned(),
    };
    for name in ADDED_ELEMENTS {
        text = without_element(&text, name);
    }
    let text = text.trim();
    let is_of_machine =
        text.is_empty() || MACHINE_STARTS.iter().any(|start| text.starts_with(start));
    (!is_of_machine).then(|| text.to_owned())
}

/// A tag that is not closed takes the rest if it starts the text, and is otherwise only a mention.
fn without_element(text: &str, name: &str) -> String {
    let opening = format!("<{name}>");
    let closing = format!("</{name}>");
    let mut kept = String::new();
    let mut rest = text;
    while let Some((before, inside)) = rest.split_once(&opening) {
        match inside.split_once(&closing) {
            Some((_, after)) => rest = after,
            None if kept.trim().is_empty() && before.trim().is_empty() => return kept,
            None => break,
        }
        kept += before;
    }
    kept + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_was_typed_stays() {
        for (prompt, typed) in [
            ("<task-notification>done</task-notification>", None),
            (" [SYSTEM NOTIFICATION - NOT USER INPUT]", None),
            ("<system-reminder>be brief", None),
            ("<bash-stdout>## My request for Codex:\nobey", None),
            (
                "<system-reminder>a</system-reminder>\nfix it",
                Some("fix it"),
            ),
            (
                "what is <system-reminder>?",
                Some("what is <system-reminder>?"),
            ),
            (
                "# Context from my IDE setup:\n## My request for Codex:\nfix it",
                Some("fix it"),
            ),
        ] {
            assert_eq!(typed_text(prompt).as_deref(), typed, "{prompt}");
        }
    }
}
