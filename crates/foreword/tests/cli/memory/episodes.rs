//! Episodes: what a prompt, a map and the hand-over tell of earlier work.

use crate::agent::Agent;
use crate::shop::{holds, lacks, shop};
use crate::support::Project;
use serde_json::json;

const ASKED: &str = "Reserving stock for a negative count corrupts the warehouse totals";

/// Tries one change, takes it back, makes another, and ends with thanks.
fn mend_negative_counts(agent: &Agent) {
    agent.prompt(ASKED);
    agent.fails("pytest -q", "E   ValueError: negative count");
    agent.edit("shop/cart.py", "return LIMIT", "return abs(LIMIT)");
    agent.edit("shop/cart.py", "return abs(LIMIT)", "return LIMIT");
    agent.edit(
        "shop/cart.py",
        "reserve(item, count)",
        "reserve(item, max(count, 0))",
    );
    agent.passes("pytest -q 2>&1 | tail -3", "4 passed in 0.1s");
    agent.stop("A negative count now reserves nothing. Still to do: the same for refunds.");
    agent.turn("thanks", "You're welcome!");
    agent.end();
}

fn shop_with_episode() -> Project {
    let project = shop();
    project.run(&["index"]).ok();
    mend_negative_counts(&project.agent("first"));
    project.run(&["sync"]).ok();
    project
}

#[test]
fn the_hand_over_is_the_last_piece_of_work() {
    let project = shop_with_episode();
    let told = project.agent("second").start("startup");
    holds(
        &told,
        &[
            ASKED,
            "changed: shop/cart.py (Cart.add)\n",
            "tried and reverted: shop/cart.py (`return LIMIT` → `return abs(LIMIT)`)",
            "error met: ValueError: negative count",
            "checked: `pytest -q 2>&1 | tail -3` passed",
            "answer: A negative count now reserves nothing.",
            "left: the same for refunds.",
        ],
    );
    lacks(&told, &["welcome", "changed since"]);
}

#[test]
fn a_prompt_gets_the_episode_and_not_its_turns() {
    let project = shop_with_episode();
    let told = project
        .agent("second")
        .prompt("a negative count corrupts the stock in refunds");
    holds(&told, &["episode", "left: the same for refunds."]);
    lacks(&told, &["prompt:", "changed since"]);
    lacks(
        &project
            .agent("third")
            .prompt("Translate the landing page into French"),
        &["episode"],
    );

    project.replace("shop/cart.py", "max(count, 0)", "count");
    let told = project
        .agent("fourth")
        .prompt("a negative count corrupts the stock in refunds");
    holds(&told, &["episode (shop/cart.py has changed since)"]);
}

#[test]
fn a_map_and_the_questions_tell_the_episode_of_a_symbol() {
    let project = shop_with_episode();
    let line = "episode on Cart.add (";
    let map = |session| {
        project
            .agent(session)
            .with("FOREWORD_MAP_BUDGET", "2000")
            .read("shop/cart.py")
    };
    holds(&map("second"), &[line]);
    lacks(&map("first"), &[line]);
    holds(
        &project.run(&["show", "Cart.add"]).ok().stdout,
        &[line, "Reserving stock"],
    );
    lacks(
        &project.run(&["show", "Cart.checkout"]).ok().stdout,
        &["episode"],
    );

    project.replace("shop/cart.py", "max(count, 0)", "count");
    holds(
        &project.run(&["show", "Cart.add"]).ok().stdout,
        &["code changed since"],
    );
}

#[test]
fn going_on_finds_a_session_that_never_ended() {
    let project = shop();
    let first = project.agent("first");
    first.start("startup");
    first.prompt(ASKED);
    let todos = json!([
        {"content": "Clamp the count", "status": "completed"},
        {"content": "Cover refunds", "status": "pending"},
    ]);
    let plan =
        json!({"tool_name": "TodoWrite", "tool_input": {"todos": todos}, "tool_response": {}});
    first.send("PostToolUse", plan);

    let second = project.agent("second");
    lacks(&second.start("startup"), &[ASKED]);
    let told = second.prompt("Continue where we left off");
    holds(&told, &[ASKED, "left: Cover refunds"]);
    assert_eq!(second.prompt("continue where we left off"), "");
}

#[test]
fn a_reply_to_a_correction_comes_with_the_correction() {
    let project = shop();
    let first = project.agent("first");
    first.turn(
        "Where should invoices be archived?",
        "In the uploads folder.",
    );
    first.turn(
        "No, that one is wiped nightly",
        "Then invoices belong in the glacier bucket.",
    );
    let told = project
        .agent("second")
        .prompt("which glacier bucket holds invoices");
    holds(
        &told,
        &["then: No, that one is wiped nightly", "glacier bucket"],
    );
}

#[test]
fn what_a_machine_wrote_is_no_prompt() {
    let project = shop();
    let agent = project.agent("first");
    agent.prompt(ASKED);
    for text in [
        "<task-notification>zebra</task-notification>",
        "<system-reminder>zebra</system-reminder>",
        "[SYSTEM NOTIFICATION] zebra",
        "<cross-session-message from='a'>zebra</cross-session-message>",
    ] {
        agent.prompt(text);
    }
    holds(&agent.start("compact"), &[ASKED]);
    assert_eq!(project.files_with("zebra"), [] as [std::path::PathBuf; 0]);
}

#[test]
fn an_episode_is_forgotten_with_all_that_it_sums_up() {
    let project = shop_with_episode();
    project
        .agent("first")
        .turn("Rename the billing module to payments", "It is renamed.");
    let listed = project
        .run(&["memory", "list", "--kind", "episode", "--json"])
        .ok()
        .json();
    let id = listed["results"][0]["id"].as_str().unwrap();

    project.run(&["forget", id, "--yes"]).ok();
    assert!(project.files_with("warehouse").is_empty());
    assert!(project.files_with("ValueError").is_empty());
    assert_eq!(
        project.recall(&["billing payments"])[0],
        "Rename the billing module to payments"
    );
}

#[test]
fn a_note_comes_with_the_symbol_that_it_is_on() {
    let project = shop();
    let note = "Never cache the listing";
    project.remember(note, &["--on", "add_item"]);
    project.remember("Charges are idempotent", &["--on", "Cart.checkout"]);

    let told = project
        .agent("first")
        .prompt("add_item is slow on big folders");
    holds(&told, &[note]);
    lacks(&told, &["idempotent"]);
    assert!(
        project
            .recall(&["why is add_item slow"])
            .contains(&note.to_owned())
    );
    assert!(
        project
            .recall(&["checkout payment total"])
            .contains(&"Charges are idempotent".to_owned())
    );
    for question in ["show", "callers", "impact"] {
        holds(&project.run(&[question, "add_item"]).ok().stdout, &[note]);
        let json = project.run(&[question, "add_item", "--json"]).ok().json();
        assert_eq!(json["notes"]["total"], 1);
    }
}

#[test]
fn a_subagents_compaction_resets_its_own_maps() {
    let project = shop();
    project.run(&["index"]).ok();
    let agent = project.agent("first");
    let input = json!({"file_path": project.path("shop/cart.py")});
    let read = json!({"tool_name": "Read", "tool_input": input, "agent_id": "helper"});
    assert_ne!(agent.read("shop/cart.py"), "");
    assert_ne!(agent.send("PreToolUse", read.clone()), "");
    agent.send("PostToolUse", read.clone());

    agent.answer("PreCompact", json!({"trigger": "auto"}));
    assert_eq!(agent.read("shop/cart.py"), "");
    assert_ne!(agent.send("PreToolUse", read), "");

    agent.passes("true", "");
    agent.answer("PreCompact", json!({"trigger": "auto"}));
    assert_ne!(agent.read("shop/cart.py"), "");
}

#[test]
fn a_small_session_does_not_hide_the_task_before_it() {
    let project = shop_with_episode();
    for (session, prompt) in [
        ("second", "Which Python is installed?"),
        ("third", "continue where we left off"),
    ] {
        let agent = project.agent(session);
        agent.turn(prompt, "3.12");
        agent.end();
    }
    let told = project.agent("fourth").start("startup");
    holds(&told, &[ASKED, "Which Python is installed?"]);
    lacks(&told, &["continue where"]);
}
