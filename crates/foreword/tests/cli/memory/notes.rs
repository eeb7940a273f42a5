//! `remember` and `recall`: notes, passages of documents, datasets, and notes attached to code.

use crate::agent::texts;
use crate::shop::{CART, holds, lacks, shop};
use crate::support::{Project, Run};

#[test]
fn a_note_is_found_at_once_and_no_match_finds_nothing() {
    let project = shop();
    let id = project.remember("Uploads retry three times in retryPolicy", &["--tag", "s3"]);
    project.remember("数据库连接池的大小是二十", &[]);
    assert_eq!(
        project.remember(
            "Uploads  retry three times in retryPolicy",
            &["--tag", "io"]
        ),
        id
    );

    assert_eq!(project.recall(&["retrying upload policies"]).len(), 1);
    assert_eq!(
        project.recall(&["连接池多大"]),
        ["数据库连接池的大小是二十"]
    );
    assert_eq!(
        project
            .recall(&["upload", "--tag", "s3", "--tag", "io"])
            .len(),
        1
    );
    for args in [
        &["upload", "--tag", "other"][..],
        &["zebra"],
        &["the"],
        &["upload", "--limit", "0"],
    ] {
        assert!(project.recall(args).is_empty(), "{args:?}");
    }

    project.run(&["remember", " "]).fails(2, &["empty"]);
    project
        .run(&["remember", &"long ".repeat(4000)])
        .fails(2, &["16 KiB"]);
}

#[test]
fn what_is_superseded_or_expired_shows_only_as_of_then() {
    let project = shop();
    project.write(
        "old.jsonl",
        r#"{"id": "old", "text": "The queue is RabbitMQ", "time": "2020-01-05", "tags": ["mq"]}"#,
    );
    project.says("memory import old.jsonl");
    project.remember("The queue is Kafka", &["--replaces", "old"]);
    project
        .run(&["remember", "a b", "--expires", "2021-01-01"])
        .fails(2, &["in the past"]);
    project.write(
        "lapsed.jsonl",
        r#"{"text": "The queue is frozen", "time": "2020-06-01", "expires": "2021-01-01"}"#,
    );
    project.says("memory import lapsed.jsonl");

    assert_eq!(
        project.recall(&["queue", "--tag", "mq"]),
        ["The queue is Kafka"]
    );
    assert_eq!(project.recall(&["queue"]), ["The queue is Kafka"]);
    assert_eq!(
        project.recall(&["queue", "--as-of", "2020-01-05"]),
        ["The queue is RabbitMQ"]
    );
    assert!(
        project
            .recall(&["queue", "--as-of", "2020-01-04"])
            .is_empty()
    );

    project.remember("The release is frozen", &["--expires", "7d"]);
    assert_eq!(project.recall(&["release"]).len(), 1);
    project
        .run(&["remember", "a b", "--replaces", "nothing"])
        .fails(1, &["nothing"]);
}

#[test]
fn a_rerun_updates_the_passages_of_documents() {
    let project = shop();
    project.write(
        "docs/a.md",
        "# Deploy\nUse the blue cluster.\n# Roll back\nRevert the tag.\n",
    );
    project.write("docs/b.txt", "Pager duty rotates weekly.");
    project.write("docs/secrets.txt", "unwanted");
    holds(
        &project.says("remember docs"),
        &["2 files: 3 passages added"],
    );

    project.replace("docs/a.md", "blue", "green");
    std::fs::remove_file(project.path("docs/b.txt")).unwrap();
    holds(
        &project.says("remember docs"),
        &["1 passage added, 1 unchanged, 2 removed"],
    );
    assert_eq!(
        project.recall(&["cluster"])[0],
        "# Deploy\nUse the green cluster."
    );
    assert!(project.recall(&["pager blue unwanted"]).is_empty());
    project
        .run(&["remember", "docs/secrets.txt"])
        .fails(2, &["never stored"]);
    project
        .run(&["remember", "docs/missing.md"])
        .fails(1, &["no file"]);
}

#[test]
fn memory_belongs_to_the_project_with_its_worktrees_and_not_to_a_clone() {
    let project = shop();
    project.remember("alpha is local", &[]);
    project.remember("alpha is global", &["--global"]);
    project.remember("alpha is named", &["--dataset", "Team"]);
    project.git(&["worktree", "add", "-q", "../linked"]);
    project.git(&["clone", "-q", ".", "../other/project"]);
    let found = |folder: &str, dataset: &str| {
        let mut command = project.command(&["recall", "alpha", "--json"]);
        let run = Run::of(
            command
                .current_dir(project.path(folder))
                .env("FOREWORD_DATASET", dataset),
        );
        let mut found = texts(&run.ok().json());
        found.sort();
        found.join(", ").replace("alpha is ", "")
    };

    assert_eq!(found("shop", ""), "global, local");
    assert_eq!(found("../linked", ""), "global, local");
    assert_eq!(found("../other/project", ""), "global");
    assert_eq!(found("../other/project", "team"), "global, named");
    holds(
        &project.says("memory datasets"),
        &["* project: 1 memory", "  team: 1 memory"],
    );
    project
        .run(&["recall", "a", "--dataset", "../x"])
        .fails(2, &["cannot name a dataset"]);
}

#[test]
fn outside_git_a_subfolder_shares_the_folders_memory() {
    let project = Project::plain(&[("inner/a.txt", "")]);
    project.remember("alpha beta", &[]);
    let run = Run::of(
        project
            .command(&["recall", "alpha", "--json"])
            .current_dir(project.path("inner")),
    );
    assert_eq!(texts(&run.ok().json()), ["alpha beta"]);
}

#[test]
fn notes_show_in_the_map_and_follow_their_code() {
    let project = shop();
    project.remember("reserve stock first", &["--on", "Cart.checkout"]);
    project.remember("owned by payments", &["--on", "shop/cart.py"]);
    let map = project.agent("one").read("shop/cart.py");
    holds(
        &map,
        &[
            "note (2",
            "): owned by payments",
            "note on Cart.checkout (2",
            "): reserve stock first",
        ],
    );
    assert!(
        map.find("\nmore:").unwrap() <= 400 && !map.contains("changed"),
        "{map}"
    );

    project.write("shop/copy.py", CART);
    lacks(&project.says("map shop/copy.py"), &["note"]);
    std::fs::remove_file(project.path("shop/copy.py")).unwrap();

    project.git(&["mv", "shop/cart.py", "shop/basket.py"]);
    project.replace("shop/basket.py", "def checkout", "def settle");
    let map = project.says("map shop/basket.py");
    holds(
        &map,
        &[
            "note on Cart.settle (2",
            "code changed since): owned by payments",
        ],
    );
    lacks(&map, &["since): reserve"]);

    project.says("sync");
    project.replace("shop/basket.py", "self._total())", "0)");
    holds(
        &project.says("map shop/basket.py"),
        &["code changed since): reserve stock first"],
    );
    project
        .run(&["remember", "a b", "--on", "nothing"])
        .fails(1, &["nothing"]);
}

#[test]
fn a_query_that_names_a_symbol_reaches_the_code_graph() {
    let project = shop();
    project.says("index");
    holds(
        &project.recall(&["who uses Cart.checkout"])[0],
        &["shop/cart.py:12-13", "used by pay"],
    );
    let app = "import flask\napp = flask.Flask('a')\n@app.get('/carts/<id>')\ndef view(id): ...\n";
    project.write("shop/web.py", app);
    holds(
        &project.recall(&["what serves /carts/7?"])[0],
        &["GET /carts/<id> → function view"],
    );
    assert!(project.recall(&["who will pay for the load"]).is_empty());
}

#[test]
fn repeating_a_note_never_brings_its_expiry_forward() {
    let project = shop();
    project.remember("use pnpm", &[]);
    project.remember("use pnpm", &["--expires", "1h"]);
    lacks(&project.says("memory export"), &["expires"]);
    project.remember("use uv", &["--expires", "2999-01-01"]);
    project.remember("use uv", &["--expires", "1h"]);
    holds(&project.says("memory export"), &["2999-01-01"]);
}
