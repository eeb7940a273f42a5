//! Notes that travel with the repository.

use crate::agent::files;
use crate::shop::{holds, lacks, shop};

const NOTE: &str = "Reserve stock before charging";
const PULLED: &str =
    "---\r\npinned: true\r\non: shop/cart.py#Cart.add\r\n---\r\nThe walrus quota is nine\r\n";

#[test]
fn a_shared_note_is_a_plain_file_that_its_author_is_told() {
    let project = shop();
    let text = format!("{NOTE} with password=hunter2secret");
    let id = project.remember(
        &text,
        &["--share", "--on", "Cart.checkout", "--tag", "stock"],
    );
    let [file] = &files(&project.path(".enola/notes"))[..] else {
        panic!("one file is written");
    };
    let written = std::fs::read_to_string(file).unwrap();
    holds(
        &written,
        &["on: shop/cart.py#Cart.checkout@", "tags: stock", NOTE],
    );
    lacks(&written, &["hunter2"]);
    holds(
        &project.git(&["status", "--short", "-uall"]),
        &[".enola/notes/reserve-stock-"],
    );

    holds(&project.agent("first").read("shop/cart.py"), &[NOTE]);
    holds(&project.recall(&["reserve stock"])[0], &[NOTE]);
    project
        .run(&["forget", &id, "--yes"])
        .fails(2, &["delete it"]);

    let matching = project.run(&["forget", "--matching", "before charging", "--yes"]);
    holds(&matching.stderr, &["delete or edit that file"]);

    // Someone else's change to it needs trust.
    std::fs::write(file, written.replace("before", "after")).unwrap();
    assert_eq!(project.recall(&["charging"]), [""; 0]);
}

#[test]
fn a_clones_notes_are_told_only_after_trust_and_never_as_rules() {
    let project = shop();
    project.write(".enola/notes/quota.md", PULLED);
    project.run(&["index"]).ok();
    let all_told = |session: &str| {
        let agent = project.agent(session);
        let shown = project.run(&["show", "Cart.add"]).ok().stdout;
        [
            agent.prompt("what is the walrus quota"),
            agent.read("shop/cart.py"),
            shown,
        ]
    };
    lacks(&all_told("first").concat(), &["nine"]);
    let greeting = project
        .agent("first")
        .answer("SessionStart", serde_json::json!({}));
    holds(
        greeting["systemMessage"].as_str().unwrap(),
        &["foreword memory trust", "1 note"],
    );

    project.run(&["memory", "trust"]).fails(2, &["--yes"]);
    project.run(&["memory", "trust", "--yes"]).ok();
    for told in all_told("second") {
        holds(&told, &["The walrus quota is nine"]);
    }
    lacks(&project.agent("third").start("startup"), &["nine"]);
    lacks(&project.run(&["memory", "rules"]).ok().stdout, &["nine"]);

    project.run(&["memory", "trust", "--revoke"]).ok();
    lacks(&all_told("fourth").concat(), &["nine"]);
}

#[cfg(unix)]
#[test]
fn no_note_is_read_or_written_through_a_link() {
    let project = shop();
    let outside = project.scratch.join("outside");
    std::fs::create_dir_all(project.path(".enola")).unwrap();
    std::fs::create_dir(&outside).unwrap();
    std::fs::write(outside.join("quota.md"), PULLED).unwrap();
    std::os::unix::fs::symlink(&outside, project.path(".enola/notes")).unwrap();

    project.run(&["memory", "trust", "--yes"]).ok();
    assert_eq!(project.recall(&["walrus"]), [""; 0]);
    project
        .run(&["remember", "--share", NOTE])
        .fails(2, &["behind a link"]);
}
