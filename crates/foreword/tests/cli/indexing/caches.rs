//! The cache of extracted facts: reuse, damage, eviction, and the `cache` command.

use super::*;
use crate::support::Run;

/// The folders and URLs that have an entry in the cache.
pub fn origins(project: &Project) -> Vec<String> {
    let list = project.run(&["cache", "list", "--json"]).ok().json();
    list["entries"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| text(&entry["origin"]).to_owned())
        .collect()
}

#[test]
fn a_new_work_tree_reuses_the_facts_and_has_its_own_snapshot() {
    let project = Project::new(SHOP);
    index(&project, &[]);
    project.git(&["worktree", "add", "-q", "../second"]);
    project.write("../second/more.py", "def more(): pass\n");
    let second = index(&project, &["../second"]);
    assert_eq!(second["parsed"], 1);
    assert_eq!(second["counts"]["files"], 4);
    assert_eq!(paths(&project).len(), 3);
    assert_eq!(
        project.git(&["-C", "../second", "status", "--porcelain"]),
        "?? more.py"
    );
    assert_eq!(origins(&project), [arg(&project.root)]);
}

#[test]
fn a_damaged_or_unwritable_cache_gives_the_same_snapshot() {
    let project = Project::new(SHOP);
    let expected = hash(&project, &[]);
    let cache = project.home.join("cache");
    for damage in [
        |bytes: &mut Vec<u8>| bytes[9] ^= 1,
        |bytes: &mut Vec<u8>| bytes.truncate(9),
    ] {
        for path in files(&cache)
            .into_iter()
            .filter(|path| path.extension().is_some())
        {
            let mut bytes = fs::read(&path).unwrap();
            damage(&mut bytes);
            fs::write(&path, bytes).unwrap();
        }
        fs::remove_file(project.path(SNAPSHOT)).unwrap();
        let run = project.run(&["index", "--json"]).ok();
        assert!(run.stderr.contains("damaged"), "{run:?}");
        assert_eq!(run.json()["content_hash"], expected);
        fs::remove_file(project.path(SNAPSHOT)).unwrap();
        assert_eq!(index(&project, &[])["parsed"], 0, "the cache has healed");
    }

    fs::remove_dir_all(&cache).unwrap();
    fs::write(&cache, "a file in the way").unwrap();
    let run = project.run(&["index", "--json"]).ok();
    assert!(run.stderr.contains("cannot write to the cache"), "{run:?}");
    assert_eq!(run.json()["content_hash"], expected);
}

#[test]
fn the_least_recently_used_repository_goes_when_the_cache_is_full() {
    let project = Project::new(SHOP);
    project.write("../other/a.py", "");
    index(&project, &[]);
    index(&project, &["../other"]);
    assert_eq!(origins(&project).len(), 2);
    let cache = &status(&project)["cache"];
    let on_disk = files(&project.home.join("cache"));
    assert_eq!(
        cache["bytes"],
        on_disk
            .iter()
            .map(|file| file.metadata().unwrap().len())
            .sum::<u64>()
    );

    project.write("new.py", "");
    Run::of(project.command(&["index"]).env("FOREWORD_CACHE_SIZE", "0")).ok();
    assert_eq!(origins(&project), [arg(&project.root)]);
}

#[test]
fn many_edits_do_not_pile_up_in_the_cache() {
    let project = Project::new(SHOP);
    for round in 0..30 {
        project.write("edited.py", format!("def f{round}(): pass\n"));
        assert_eq!(
            index(&project, &[])["parsed"],
            if round == 0 { 4 } else { 1 }
        );
    }
    assert!(files(&project.home.join("cache")).len() < 20);
}

#[test]
fn an_entry_is_removed_by_its_folder() {
    let project = Project::new(SHOP);
    index(&project, &[]);
    project.run(&["cache", "remove", "shop"]).ok();
    assert_eq!(origins(&project), [""; 0]);
    project
        .run(&["cache", "remove", "."])
        .fails(1, &["nothing is cached"]);
    project.run(&["cache", "remove"]).fails(2, &["URL|PATH"]);
    assert_eq!(paths(&project).len(), 3);
}
