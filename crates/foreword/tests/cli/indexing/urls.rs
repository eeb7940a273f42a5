//! Indexing a repository by its URL: fetching, logins, failures, and that nothing from it runs.

use super::*;
use crate::support::Run;
use std::net::TcpListener;

pub fn file_url(path: &Path) -> String {
    format!(
        "file:///{}",
        arg(path).replace('\\', "/").trim_start_matches('/')
    )
}

/// The project's own repository, by each kind of URL that needs no login.
fn urls_of(project: &Project) -> [String; 2] {
    [
        file_url(&project.root),
        format!("http://{}/project", git_server::http(project)),
    ]
}

#[test]
fn branches_tags_commits_and_any_default_branch_are_fetched() {
    let project = Project::new(SHOP);
    project.git(&["branch", "-m", "trunk"]);
    let mut commits = Vec::new();
    for name in ["unnamed", "light", "annotated", "topic", "tip"] {
        project.write(format!("{name}.py"), "def f(): pass\n");
        commits.push(project.commit(name));
    }
    project.git(&["tag", "light", &commits[1]]);
    project.git(&["tag", "-a", "v1.0", "-m", "One", &commits[2]]);
    project.git(&["branch", "topic/x", &commits[3]]);

    let names = [
        "HEAD",
        &commits[3][..9],
        "light",
        "v1.0",
        &commits[0],
        "topic/x",
        "trunk",
    ];
    for url in urls_of(&project) {
        for name in names {
            let expected = hash(&project, &["--rev", name]);
            assert_eq!(
                hash(&project, &[&url, "--rev", name]),
                expected,
                "{url} {name}"
            );
        }
        for name in ["nope", "HEAD~1", "abcdef0", &"1".repeat(40)] {
            project
                .run(&["index", &url, "--rev", name])
                .fails(2, &["unknown revision", name]);
        }
    }
}

#[test]
fn a_fetch_is_shallow_and_the_next_index_updates_it() {
    let project = Project::new(SHOP);
    let first = project.git(&["rev-parse", "HEAD"]);
    project.commit("Second");
    for url in urls_of(&project) {
        let before = index(&project, &[&url]);
        let again = project.run(&["index", &url]).ok().stdout;
        assert!(again.starts_with("Up to date at"), "{again}");

        // The fetched copy lacks the parent commit.
        let stores = fs::read_dir(project.home.join("cache/repositories")).unwrap();
        let store = stores.last().unwrap().unwrap().path().join("git");
        let mut git = project.isolated("git");
        assert_ne!(
            Run::of(git.args(["--git-dir", arg(&store), "cat-file", "-e", &first])).status,
            0
        );

        project.write("new.py", format!("# {url}\n"));
        project.git(&["add", "-A"]);
        project.git(&["commit", "-q", "--amend", "-m", "Rewritten"]);
        project.run(&["export", &url, "--out", "../out"]).ok();
        let receipt = export::receipt_in(&project.scratch.join("out"));
        assert_eq!(
            receipt["content_hash"], before["content_hash"],
            "only `index` fetches again"
        );
        assert_eq!(receipt["repo"], "project");
        let shown = project
            .run(&["show", "reserve", "--repo", &url])
            .ok()
            .stdout;
        assert!(shown.contains("return item"), "{shown}");
        project
            .run(&["impact", "--base", "main", "--repo", &url])
            .fails(2, &["without history"]);

        let after = index(&project, &[&url]);
        assert_eq!(after["parsed"], 1);
        assert_eq!(after["content_hash"], hash(&project, &[]));

        assert!(caches::origins(&project).contains(&url));
        project.run(&["cache", "remove", &url]).ok();
        assert_eq!(caches::origins(&project), [arg(&project.root)]);
    }
}

#[test]
fn a_damaged_copy_is_fetched_again() {
    let project = Project::new(SHOP);
    let url = file_url(&project.root);
    let expected = hash(&project, &[&url]);
    for name in ["HEAD", "config", ".idx", ".pack"] {
        let cached = files(&project.home.join("cache/repositories"));
        let path = cached
            .iter()
            .find(|path| arg(path).ends_with(name))
            .unwrap();
        fs::remove_file(path).unwrap();
        fs::write(path, "[damaged").unwrap();
        assert_eq!(hash(&project, &[&url]), expected, "{name}");
    }
}

#[test]
fn each_failure_says_which_it_is_and_leaves_nothing_behind() {
    let project = Project::new(SHOP);
    project.git(&["init", "-q", "--bare", "../empty.git"]);
    let bind = || TcpListener::bind("127.0.0.1:0").unwrap();
    let silent = bind();
    let closed = bind().local_addr().unwrap();
    let served = git_server::http(&project);
    for (url, words) in [
        (format!("http://{closed}/a"), "unreachable"),
        (format!("http://{served}/nowhere"), "no git repository"),
        (file_url(&project.path("nowhere")), "no git repository"),
        (format!("http://{served}/empty.git"), "no commit"),
        (format!("http://me:hunter2@{served}/project"), "plain http"),
        (format!("ftp://me:hunter2@{served}/a"), "only https"),
    ] {
        let run = project.run(&["index", &url]).fails(2, &[words]);
        assert!(!run.stderr.contains("hunter2"), "{run:?}");
    }

    let url = format!("http://{}/a", silent.local_addr().unwrap());
    Run::of(
        project
            .command(&["index", &url])
            .env("FOREWORD_FETCH_TIMEOUT", "1"),
    )
    .fails(2, &["did not answer for 1 s"]);
    assert_eq!(caches::origins(&project), [""; 0]);
}

/// Only on Linux does `SSL_CERT_FILE` name the certificates to trust.
#[cfg(target_os = "linux")]
#[test]
fn a_login_is_used_and_never_asked_for_printed_or_stored() {
    let project = Project::new(SHOP);
    let (address, certificate) = git_server::https(&project);
    let askpass = script(&project, "askpass", "touch \"$0.ran\"; echo open-sesame");
    let run = |login: &str| {
        let url = format!("https://{login}{address}/project");
        let mut command = project.command(&["index", &url, "--out", "../out"]);
        let run = Run::of(
            command
                .env("SSL_CERT_FILE", &certificate)
                .env("GIT_ASKPASS", &askpass),
        );
        assert!(!format!("{run:?}").contains("sesame"), "{run:?}");
        run
    };
    for login in ["", "reader@", "reader:shut-sesame@"] {
        run(login).fails(2, &["login was refused"]);
    }

    let helper = "echo \"$1\" >> \"$0.log\"; echo username=reader; echo password=open-sesame";
    let helper = script(&project, "helper", helper);
    project.git(&["config", "--global", "credential.helper", &helper]);
    run("").ok();
    run("reader:open%2Dsesame@").ok();
    assert_eq!(fs::read_to_string(helper + ".log").unwrap(), "get\n");
    assert!(!Path::new(&(askpass + ".ran")).exists());

    for folder in [&project.home, &project.scratch.join("out")] {
        let written = files(folder);
        assert!(!written.is_empty(), "{folder:?}");
        for path in written {
            let bytes = fs::read(&path).unwrap();
            assert!(
                !String::from_utf8_lossy(&bytes).contains("sesame"),
                "{path:?}"
            );
        }
    }

    let untrusted = format!("https://{address}/project");
    project
        .run(&["index", &untrusted])
        .fails(2, &["certificate"]);
}

#[cfg(unix)]
#[test]
fn ssh_runs_in_batch_mode_and_its_failures_are_told_apart() {
    let project = Project::new(SHOP);
    let run = |body: &str, url: &str| {
        let ssh = script(&project, "ssh", body);
        Run::of(
            project
                .command(&["index", "--json", url])
                .env("GIT_SSH_COMMAND", ssh),
        )
    };
    // Stands in for ssh by running the remote command here.
    let relay = "case \"$*\" in *BatchMode=yes*) ;; *) exit 9;; esac\n\
                 while [ $# -gt 2 ]; do shift; done; eval \"exec git ${1#git-} $2\"";
    let root = arg(&project.root);
    let expected = hash(&project, &[]);
    for url in [
        format!("ssh://git@127.0.0.1{root}"),
        format!("git@127.0.0.1:{root}"),
    ] {
        assert_eq!(run(relay, &url).ok().json()["content_hash"], expected);
    }
    for (message, words) in [
        (
            "git@127.0.0.1: Permission denied (publickey).",
            "login was refused",
        ),
        (
            "ssh: connect to host 127.0.0.1 port 22: Connection refused",
            "unreachable",
        ),
        ("Host key verification failed.", "connect once with ssh"),
    ] {
        run(
            &format!("echo '{message}' >&2; exit 255"),
            "git@127.0.0.1:a",
        )
        .fails(2, &[words]);
    }
}

#[cfg(unix)]
#[test]
fn nothing_from_the_repository_runs() {
    let project = Project::new(&[SHOP, &[(".gitattributes", "* filter=mark\n")]].concat());
    let mark = script(&project, "mark", "touch \"$0.ran\"");
    for key in ["core.fsmonitor", "filter.mark.smudge", "filter.mark.clean"] {
        project.git(&["config", key, &mark]);
    }
    project.git(&["config", "uploadpack.packObjectsHook", &mark]);
    for args in [
        &["--out", "../out"][..],
        &["--rev", "HEAD"],
        &[&file_url(&project.root)],
    ] {
        index(&project, args);
    }
    assert!(!Path::new(&(mark + ".ran")).exists());
}

/// Writes an executable shell script, and returns its path. A child does the writing: if this
/// process had the file open while another test forks, running it would fail with "text file busy".
#[cfg(unix)]
fn script(project: &Project, name: &str, body: &str) -> String {
    let path = project.scratch.join(name);
    let mut shell = project.isolated("sh");
    shell.args(["-c", "cat > \"$0\" && chmod +x \"$0\"", arg(&path)]);
    Run::with_input(&mut shell, format!("#!/bin/sh\n{body}\n")).ok();
    arg(&path).to_owned()
}

#[test]
fn a_file_url_is_percent_decoded() {
    let project = Project::new(SHOP);
    project.git(&["clone", "-q", ".", "../my café 100%"]);
    let url = file_url(&project.scratch) + "/my%20caf%C3%A9%20100%25";
    assert_eq!(hash(&project, &[&url]), hash(&project, &[]));
}
