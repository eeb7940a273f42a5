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
        watch.catches_up();
        watch
    }

    fn log(&self) -> String {
        fs::read_to_string(self.project.scratch.join("log")).unwrap()
    }

    /// Gives up before the watcher's periodic look could hide a missed event.
    #[track_caller]
    fn until(&self, holds: impl Fn(&Value) -> bool) {
        let started = Instant::now();
        while !holds(&status(self.project)) {
            assert!(
                started.elapsed() < Duration::from_secs(25),
                "{}",
                self.log()
            );
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    #[track_caller]
    fn catches_up(&self) {
        self.until(|status| status["state"] == "fresh");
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
    watch.catches_up();

    for round in 0..4 {
        // A folder made again under its old name needs a new watch.
        if round == 2 {
            fs::remove_dir_all(project.path("new")).unwrap();
        }
        project.write("new/deep/a.py", format!("def f{round}(): pass\n"));
        watch.catches_up();
    }
    write_many(&project, 2000, "f");
    watch.catches_up();
    assert_eq!(paths(&project).len(), 2004);

    project.commit("Topic");
    project.git(&["switch", "-q", "main"]);
    watch.catches_up();
    assert!(fs::read(project.path(SNAPSHOT)).unwrap() == first);
    assert!(!watch.log().contains("warning"), "{}", watch.log());
}

#[cfg(target_os = "linux")]
#[test]
fn an_idle_watcher_reads_nothing() {
    let project = Project::new(SHOP);
    let watch = Watch::start(&project, &[]);
    let reads = || {
        let counts = fs::read_to_string(format!("/proc/{}/io", watch.child.id())).unwrap();
        counts
            .lines()
            .find(|line| line.starts_with("syscr"))
            .unwrap()
            .to_owned()
    };
    project.write("new.py", "");
    watch.catches_up();
    watch.until(|_| {
        let before = reads();
        std::thread::sleep(Duration::from_millis(700));
        reads() == before
    });
}

#[test]
fn polling_follows_changes_and_status_shows_the_watchers_state() {
    let project = Project::new(SHOP);
    let watch = Watch::start(&project, &["--poll"]);
    project.run(&["watch"]).fails(2, &["already"]);
    assert!(project.run(&["status"]).stdout.contains("polling"));
    project.write("new.py", "");
    watch.catches_up();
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
    watch.catches_up();
    assert_eq!(paths(&project).len(), 2);

    fs::remove_file(project.path(SNAPSHOT)).unwrap();
    fs::create_dir(project.path(SNAPSHOT)).unwrap();
    project.write("new.py", "");
    watch.until(|status| status["watcher"]["failure"].is_string());
    drop(watch);
    assert!(
        project
            .run(&["status"])
            .stdout
            .contains("Watcher     failed: cannot replace")
    );
}
