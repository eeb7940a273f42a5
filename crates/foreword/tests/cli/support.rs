//! A scratch repository with a scratch home, and the binary run inside it.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, thread};

/// A scratch folder with a repository and a home in it. It is removed when this is dropped.
pub struct Project {
    /// Holds the repository, the home and whatever else a test needs beside them.
    pub scratch: PathBuf,
    /// The repository's work tree, in which commands run.
    pub root: PathBuf,
    /// `FOREWORD_HOME`.
    pub home: PathBuf,
    _cleanup: tempfile::TempDir,
}

/// What one run of the binary did.
#[derive(Debug)]
pub struct Run {
    /// The exit status, or -1 if a signal ended the process.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// The binary under test: the one that Cargo built, or the one that `FOREWORD_TEST_BINARY` names.
pub fn binary() -> PathBuf {
    match std::env::var_os("FOREWORD_TEST_BINARY") {
        Some(path) => path.into(),
        None => env!("CARGO_BIN_EXE_foreword").into(),
    }
}

impl Project {
    /// A git repository on the branch `main`, with these files committed.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self::plain(files);
        project.git(&["init", "-q", "-b", "main"]);
        project.commit("Start");
        project
    }

    /// A folder that is no git repository.
    pub fn plain(files: &[(&str, &str)]) -> Self {
        let cleanup = tempfile::tempdir().unwrap();
        // macOS reaches its temporary folder through a link.
        let scratch = if cfg!(unix) {
            cleanup.path().canonicalize().unwrap()
        } else {
            cleanup.path().into()
        };
        let root = scratch.join("project");
        let home = scratch.join("home");
        fs::create_dir(&root).unwrap();
        fs::create_dir(&home).unwrap();

        let project = Self {
            scratch,
            root,
            home,
            _cleanup: cleanup,
        };
        for (path, text) in files {
            project.write(path, text);
        }
        project
    }

    /// A path in the repository. An absolute `path` is returned as it is.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root.join(path)
    }

    /// Writes the file at [`Self::path`], and makes its folders.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Commits all changes, and returns the commit's id.
    pub fn commit(&self, message: &str) -> String {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", message]);
        self.git(&["rev-parse", "HEAD"])
    }

    /// Runs git, which must succeed, and returns its trimmed output.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        let mut git = self.isolated("git");
        git.args([
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.invalid",
        ])
        .args(args);
        Run::of(&mut git).ok().stdout.trim_end().to_owned()
    }

    /// The binary, ready to run in the repository. Pass it to [`Run::of`].
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.isolated(binary());
        command.env("FOREWORD_HOME", &self.home).args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    /// A program that sees none of the developer's own settings.
    pub fn isolated(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).env_clear();
        for name in ["PATH", "SYSTEMROOT", "TMPDIR", "TEMP", "LLVM_PROFILE_FILE"] {
            command.envs(std::env::var_os(name).map(|value| (name, value)));
        }
        command
            .env("HOME", &self.home)
            .env("USERPROFILE", &self.home);
        command.env("GIT_CONFIG_NOSYSTEM", "1");
        command
    }
}

impl Run {
    /// Runs the command to its end, with nothing on stdin.
    pub fn of(command: &mut Command) -> Self {
        Self::with_input(command, "")
    }

    /// Runs the command to its end, with `input` on stdin.
    pub fn with_input(command: &mut Command, input: impl AsRef<[u8]>) -> Self {
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let input = input.as_ref();
        // A thread writes the input, so that a full output pipe cannot block the child.
        let output = thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });

        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let status = output.status.code().unwrap_or(-1);
        Self {
            status,
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    /// Asserts that the exit status is 0.
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.status, 0, "{self:#?}");
        self
    }

    /// Asserts the exit status, and that stderr holds each of `words`.
    #[track_caller]
    pub fn fails(self, status: i32, words: &[&str]) -> Self {
        assert_eq!(self.status, status, "{self:#?}");
        for word in words {
            assert!(self.stderr.contains(word), "no {word:?} in {self:#?}");
        }
        self
    }

    /// The one JSON object on stdout.
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }
}
