//! Which files are indexed: ignore rules, settings, inner repositories and links.

use super::*;
use crate::support::Run;

#[test]
fn tracked_files_and_unignored_new_ones_are_indexed() {
    let project = Project::new(&[
        ("built/kept.py", ""),
        ("deploy/a.py", ""),
        (".hidden/b.py", ""),
    ]);
    project.write(".gitignore", "built/\n*.gen.py\n");
    project.write(".git/info/exclude", "private.py\n");
    // Rules that differ between users must not make their graphs differ.
    project.write(".ignore", "deploy\n");
    project.write("../.gitignore", "new.py\n");
    project.write("../home/.config/git/ignore", "new.py\n");
    // The name looks like a glob. Windows allows no `*` in it.
    let odd = if cfg!(unix) { "[a]*/c.py" } else { "[a]/c.py" };
    for path in [
        "built/out.py",
        "x.gen.py",
        "private.py",
        "new.py",
        odd,
        "notes.txt",
    ] {
        project.write(path, "");
    }
    index(&project, &[]);
    assert_eq!(
        paths(&project),
        [
            ".hidden/b.py",
            odd,
            "built/kept.py",
            "deploy/a.py",
            "new.py"
        ]
    );
}

#[test]
fn settings_include_and_exclude_paths_and_status_says_why() {
    let settings = "include = [\"src/\"]\nexclude = [\"*_pb2.py\", \"vendor/\"]\n";
    let files = [
        "src/a.py",
        "src/a_pb2.py",
        "src/vendor/b.py",
        "src/node_modules/c.js",
        "d.py",
    ];
    let project = Project::new(&files.map(|path| (path, "")));
    project.write(".enola/foreword.toml", settings);
    index(&project, &[]);
    assert_eq!(paths(&project), ["src/a.py"]);
    let expected = [
        "src/a_pb2.py: excluded by `*_pb2.py`",
        "src/node_modules: installed packages",
        "src/vendor: excluded by `vendor/`",
    ];
    assert_eq!(notes(&status(&project)["skipped"]), expected);

    project.write(
        ".enola/foreword.toml",
        "exclude = [\"/src/*.py\", \"!node_modules/\"]\n",
    );
    index(&project, &[]);
    assert_eq!(
        paths(&project),
        ["d.py", "src/node_modules/c.js", "src/vendor/b.py"]
    );
}

#[test]
fn a_subfolder_means_its_repository() {
    let project = Project::new(SHOP);
    Run::of(
        project
            .command(&["index"])
            .current_dir(project.path("shop")),
    )
    .ok();
    assert_eq!(paths(&project).len(), 3);
    assert!(
        project
            .run(&["index", "shop"])
            .ok()
            .stdout
            .starts_with("Up to date: 3 files")
    );
    assert!(!project.path("shop/.enola").exists());
}

#[test]
fn an_inner_repository_is_indexed_and_an_inner_work_tree_is_not() {
    let project = Project::new(&[("a.py", "")]);
    project.git(&["worktree", "add", "-q", "agents/one"]);
    project.git(&["init", "-q", "inner"]);
    project.write("inner/b.py", "");
    let skipped = notes(&index(&project, &[])["skipped"]);
    assert_eq!(skipped, ["agents/one: another work tree"]);
    assert_eq!(paths(&project), ["a.py", "inner/b.py"]);
}

#[test]
fn a_plain_folder_and_a_repository_without_commits_give_the_same_snapshot() {
    let plain = Project::plain(SHOP);
    let unborn = Project::plain(SHOP);
    unborn.git(&["init", "-q"]);
    let expected = hash(&Project::new(SHOP), &[]);
    assert_eq!(
        [hash(&plain, &[]), hash(&unborn, &[])],
        [expected.clone(), expected]
    );
    unborn.run(&["export"]).ok();
    unborn
        .run(&["index", "--rev", "HEAD"])
        .fails(2, &["no commits"]);
    plain
        .run(&["index", "--rev", "HEAD"])
        .fails(2, &["not a git repository"]);
}

#[cfg(unix)]
#[test]
fn links_and_pipes_are_listed_and_never_followed() {
    let project = Project::new(&[("a.py", "")]);
    project.write("../outside/secret.py", "");
    let links = [
        ("loop", "."),
        ("gone.py", "nowhere"),
        ("out", "../outside"),
        ("b.py", "a.py"),
    ];
    for (name, target) in links {
        std::os::unix::fs::symlink(target, project.path(name)).unwrap();
    }
    Run::of(project.isolated("mkfifo").arg("pipe.py")).ok();
    let skipped = notes(&index(&project, &[])["skipped"]);
    let mut expected = links
        .map(|(name, _)| format!("{name}: symbolic link"))
        .to_vec();
    expected.push("pipe.py: not a regular file".to_owned());
    expected.sort();
    assert_eq!(skipped, expected);
    assert_eq!(paths(&project), ["a.py"]);
}

#[test]
fn a_run_that_finds_nothing_says_so() {
    let run = Project::new(&[("notes.txt", "")]).run(&["index"]).ok();
    assert!(run.stderr.contains("found no"), "{run:?}");
}

#[test]
fn the_home_folder_is_indexed_only_when_named() {
    let project = Project::plain(SHOP);
    let at_home = |args| {
        Run::of(
            project
                .command(args)
                .env("HOME", &project.root)
                .env("USERPROFILE", &project.root),
        )
    };
    at_home(&["index"]).fails(2, &["home", "insist"]);
    assert!(!project.path(".enola").exists());
    at_home(&["index", "."]).ok();
}

#[test]
fn braces_in_an_ignore_rule_are_literal() {
    let project = Project::plain(&[
        (".gitignore", "*.{py,log}\n{b}.py\n"),
        ("a.py", ""),
        ("{b}.py", ""),
    ]);
    index(&project, &[]);
    assert_eq!(paths(&project), ["a.py"]);
}
