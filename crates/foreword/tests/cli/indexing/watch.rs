//! `watch`: keeping the snapshot fresh as files change, and the watcher's state in `status`.

use super::*;
use std::process::Child;
use std::time::{Duration, Instant};

/// A running `foreword watch`, which ends with the test.
struct Watch<'a> {
    project: &'a Project,
    child: Child,
}

impl<'a> Watch<'a> {
    fn start(project: &'a Project, flags: &[&str]) -> Self {
        let log = fs::File::create(project.scratch.join("log")).unwrap();
        let mut command = project.command(&[&["watch"], flags].concat());
        let child = command
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap();
        let watch = Self { project, child };
        watch.wait_until_fresh();
        watch
    }

    fn log(&self) -> String {
        fs::read_to_string(self.project.scratch.join("log")).unwrap()
    }

    /// Polls `status` until `is_met`. It gives up before the watcher's periodic rescan could hide a
    /// missed event.
    #[track_caller]
    fn wait_until(&self, is_met: impl Fn(&Value) -> bool) {
        let started = Instant::now();
        while !is_met(&status(self.project)) {
            assert!(
                started.elapsed() < Duration::from_secs(25),
                "{}",
                self.log()
            );
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    #[track_caller]
    fn wait_until_fresh(&self) {
        self.wait_until(|status| status["state"] == "fresh");
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn saves_new_folders_branch_switches_and_bursts_are_followed() {
    let project = Project::new(SHOP);
    let watch = Watch::start(&project, &[]);
    let first = fs::read(project.path(SNAPSHOT)).unwrap();
    project.git(&["switch", "-qc", "topic"]);
    project.write("shop/.stock.swp", "def saved(): pass\n");
    fs::rename(
        project.path("shop/.stock.swp"),
        project.path("shop/stock.py"),
    )
    .unwrap();
    watch.wait_until_fresh();

    for round in 0..4 {
        // A folder made again under its old name needs a new watch.
        if round == 2 {
            fs::remove_dir_all(project.path("new")).unwrap();
        }
        project.write("new/deep/a.py", format!("def f{round}(): pass\n"));
        watch.wait_until_fresh();
    }
    write_many(&project, 2000, "f");
    watch.wait_until_fresh();
    assert_eq!(paths(&project).len(), 2004);

    project.commit("Topic");
    project.git(&["switch", "-q", "main"]);
    watch.wait_until_fresh();
    assert!(fs::read(project.path(SNAPSHOT)).unwrap() == first);
    assert!(!watch.log().contains("warning"), "{}", watch.log());
}

#[cfg(target_os = "linux")]
#[test]
fn an_idle_watcher_reads_nothing() {
    let project = Project::new(SHOP);
    let watch = Watch::start(&project, &[]);
    let read_calls = || {
        let counts = fs::read_to_string(format!("/proc/{}/io", watch.child.id())).unwrap();
        counts
            .lines()
            .find(|line| line.starts_with("syscr"))
            .unwrap()
            .to_owned()
    };
    project.write("new.py", "");
    watch.wait_until_fresh();
    watch.wait_until(|_| {
        let before = read_calls();
        std::thread::sleep(Duration::from_millis(700));
        read_calls() == before
    });
}

#[test]
fn polling_follows_changes_and_status_shows_the_watchers_state() {
    let project = Project::new(SHOP);
    let watch = Watch::start(&project, &["--poll"]);
    project.run(&["watch"]).fails(2, &["already"]);
    assert!(project.run(&["status"]).stdout.contains("polling"));
    project.write("new.py", "");
    watch.wait_until_fresh();
    drop(watch);
    assert_eq!(status(&project)["watcher"]["running"], false);
}

#[test]
fn a_failing_watcher_shows_in_status_and_recovers() {
    let project = Project::new(SHOP);
    let watch = Watch::start(&project, &[]);
    project.write(".enola/foreword.toml", "exclude = 3\n");
    // `status` needs the settings too, so it can be asked only once they are mended.
    let started = Instant::now();
    while !watch.log().contains("warning") && started.elapsed() < Duration::from_secs(25) {
        std::thread::sleep(Duration::from_millis(50));
    }
    assert!(watch.log().contains("exclude"), "{}", watch.log());
    project.write(".enola/foreword.toml", "exclude = [\"cart.py\"]\n");
    watch.wait_until_fresh();
    assert_eq!(paths(&project).len(), 2);

    fs::remove_file(project.path(SNAPSHOT)).unwrap();
    fs::create_dir(project.path(SNAPSHOT)).unwrap();
    project.write("new.py", "");
    watch.wait_until(|status| status["watcher"]["failure"].is_string());
    drop(watch);
    assert!(
        project
            .run(&["status"])
            .stdout
            .contains("Watcher     failed: cannot replace")
    );
}
