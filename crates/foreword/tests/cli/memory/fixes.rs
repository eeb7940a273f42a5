//! Only what was seen to make a command pass is told as its fix.

use crate::agent::{Agent, texts};
use crate::shop::{holds, shop};
use crate::support::{Project, Run};
use serde_json::json;

const ERROR: &str = "E   KeyError: 'sku'\n1 failed in 0.1s";
const MISSING: &str = "ModuleNotFoundError: No module named 'stripe'";

fn fixes(project: &Project) -> Vec<String> {
    project.run(&["sync"]).ok();
    texts(
        &project
            .run(&["memory", "list", "--kind", "fix", "--json"])
            .ok()
            .json(),
    )
}

/// The fixes after a failure, an edit, and what `rerun` does.
fn fixes_after(rerun: impl Fn(&Agent)) -> Vec<String> {
    let project = shop();
    let agent = project.agent("first");
    agent.passes("pytest -q 2>&1 | tail -5", ERROR);
    agent.edit("shop/cart.py", "10", "11");
    rerun(&agent);
    fixes(&project)
}

#[test]
fn a_pipe_hides_neither_a_failure_nor_a_pass() {
    let passed = fixes_after(|agent| _ = agent.passes("pytest | tail -3", "2 passed in 0.1s"));
    holds(
        &passed[0],
        &["KeyError: 'sku'", "It passed after editing shop/cart.py"],
    );

    for output in [ERROR, "collecting ..."] {
        assert_eq!(
            fixes_after(|agent| _ = agent.passes("pytest -q | tail -5", output)),
            [""; 0]
        );
    }
}

#[test]
fn nothing_is_learnt_from_a_run_that_went_to_the_background_or_ran_other_code() {
    let timed_out = |agent: &Agent| {
        let response = json!({"stdout": "", "stderr": "", "backgroundTaskId": "b1"});
        let call = json!({"tool_name": "Bash", "tool_input": {"command": "pytest -q"}, "tool_response": response});
        agent.send("PostToolUse", call);
    };
    assert_eq!(fixes_after(timed_out), [""; 0]);

    let stashed = |agent: &Agent| {
        agent.passes("git stash", "");
        agent.passes("pytest -q", "2 passed");
    };
    assert_eq!(fixes_after(stashed), [""; 0]);
}

#[test]
fn a_fix_may_be_another_command_or_a_step_of_set_up() {
    let project = shop();
    let first = project.agent("first");
    first.fails("pytest -q", "sh: 1: pytest: not found");
    first.passes("uv run pytest -q", "2 passed");
    first.fails("python pay.py", MISSING);
    first.passes("python -c 'import sys'", "");
    first.passes("pip install stripe", "");
    first.passes("python pay.py", "");

    let second = project.agent("second");
    holds(
        &second.fails("pytest", "sh: 1: pytest: not found"),
        &["It passed as `uv run pytest -q`."],
    );
    holds(
        &second.fails("python other.py", MISSING),
        &["It passed after running `pip install stripe`."],
    );
}

#[test]
fn a_fix_that_fails_later_is_withdrawn() {
    let flaky = |agent: &Agent| {
        agent.passes("pytest -q", "2 passed");
        agent.fails("pytest -q", ERROR);
    };
    assert_eq!(fixes_after(flaky), [""; 0]);

    let project = shop();
    let first = project.agent("first");
    first.fails("python pay.py", MISSING);
    first.passes("pip install stripe", "");
    first.passes("python pay.py", "");
    assert_eq!(fixes(&project).len(), 1);

    // Meeting the error again does not disprove the fix, but trying it in vain does.
    let second = project.agent("second");
    second.fails("python pay.py", MISSING);
    assert_eq!(fixes(&project).len(), 1);
    second.passes("pip install stripe", "");
    second.fails("python pay.py", MISSING);
    assert_eq!(fixes(&project), [""; 0]);

    project
        .run(&["forget", "--session", "second", "--yes"])
        .ok();
    assert_eq!(project.agent("third").fails("python pay.py", MISSING), "");
}

#[test]
fn half_an_emoji_does_not_lose_its_event() {
    let project = shop();
    let event = project
        .agent("first")
        .event("UserPromptSubmit", json!({"prompt": "zebra HALF crossing"}));
    let mut hook = project.command(&["hook"]);
    Run::with_input(&mut hook, event.to_string().replace("HALF", r"\ud83d")).ok();
    assert_eq!(project.recall(&["zebra"]), ["zebra \u{fffd} crossing"]);
}
