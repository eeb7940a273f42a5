//! An update gives the bytes of a first build, and skips what a change cannot reach.

use super::*;
use std::collections::BTreeSet;

/// Templates for random projects in one language. In a path or a line, `@` stands for the name of
/// a module, and each `$` for the letter `a` or `b`.
struct Dialect {
    /// Some of these shadow each other.
    paths: &'static [&'static str],
    lines: &'static [&'static str],
    /// Each manifest or module root, with the texts that it can have.
    roots: &'static [(&'static str, &'static [&'static str])],
}

const PYTHON: Dialect = Dialect {
    paths: &[
        "@.py",
        "@.py",
        "@/__init__.py",
        "src/@.py",
        "lib/@.py",
        "@.pyi",
        "tests/test_@.py",
    ],
    lines: &[
        "from @ import f$\nf$()",
        "from @ import *\ndef f$(): return f$()",
        "import @\ndef f$(): return @.f$().m$()",
        "from @ import C$ as Base\nclass C$(Base):\n    def m$(self): return self.m$()",
        "class C$:\n    def __init__(self): self.x = C$()\n    def m$(self): return self.x.m$()",
        "def f$(): return C$()",
        "import fastapi\nr$ = fastapi.APIRouter(prefix='/p$')\n@r$.get('/$')\ndef f$(): pass",
        "import @, requests\n@.r$.include_router(@.r$, prefix='/i$')\nrequests.get('/p$/$')",
        "import @\nv$ = @.C$()\n@.v$.m$()",
    ],
    roots: &[(
        "pyproject.toml",
        &[
            "",
            "[tool.setuptools.package-dir]\n\"\" = \"lib\"\n",
            "[project]\nname = \"x\"\n",
            "[",
        ],
    )],
};

const RUST: Dialect = Dialect {
    paths: &["src/@.rs", "src/@.rs", "src/@/mod.rs", "other/@.rs"],
    lines: &[
        "pub fn f$() { crate::@::f$(); }",
        "pub use crate::@::*;",
        "use crate::@::C$;\npub fn f$() -> C$ { f$().m$(); C$::m$() }",
        "pub struct C$;",
        "impl<X> crate::@::T$ for X {}\nmacro_rules! g$ { () => {} }\nfn f$() { g$!(); }",
        "impl crate::@::C$ { pub fn m$(&self) -> Self { self.m$() } }",
        "pub trait T$ { fn m$(&self) {} }\nimpl T$ for crate::@::C$ {}",
        "pub fn f$() { app::@::f$(); }",
    ],
    roots: &[
        (
            "Cargo.toml",
            &[
                "[package]\nname = \"app\"\n",
                "[package]\nname = \"other\"\n",
            ],
        ),
        (
            "src/lib.rs",
            &[
                "pub mod one;\npub mod two;\npub mod three;\n",
                "pub mod one;\n#[path = \"../other/two.rs\"]\npub mod two;\npub mod three;\n",
                "pub mod one;\n#[cfg(test)]\nmod two;\npub use one as three;\n",
            ],
        ),
    ],
};

const TYPESCRIPT: Dialect = Dialect {
    paths: &[
        "src/@.ts",
        "src/@.ts",
        "src/@/index.ts",
        "src/@.js",
        "lib/@.ts",
        "@.d.ts",
    ],
    lines: &[
        "export * from './@';",
        "declare global { function f$(): C$ }\nf$().m$();",
        "import { f$ } from '~/@';\nf$().m$();",
        "import * as @ from './@.js';\nexport const f$ = () => @.f$();",
        "export function f$() { return new C$(); }",
        "export class C$ { m$() { return this.m$(); } }",
        "import { C$ as B } from './@';\nexport class C$ extends B { m$() { super.m$(); } }",
    ],
    roots: &[
        (
            "tsconfig.json",
            &[
                r#"{"compilerOptions": {"paths": {"~/*": ["./src/*"]}}}"#,
                r#"{"compilerOptions": {"paths": {"~/*": ["./lib/*"]}}}"#,
            ],
        ),
        (
            "package.json",
            &["{}", r#"{"name": "~", "exports": {"./*": "./lib/*.ts"}}"#],
        ),
    ],
};

/// Makes seeded random changes to a project.
struct Editor<'a> {
    project: &'a Project,
    dialect: &'a Dialect,
    random: fastrand::Rng,
    /// The source files that exist, without the dialect's roots.
    files: BTreeSet<String>,
}

impl<'a> Editor<'a> {
    /// Fills the project with the dialect's roots and some random files.
    fn start(project: &'a Project, dialect: &'a Dialect, seed: u64) -> Self {
        for (path, texts) in dialect.roots {
            project.write(path, texts[0]);
        }
        let mut editor = Self {
            project,
            dialect,
            random: fastrand::Rng::with_seed(seed),
            files: BTreeSet::new(),
        };
        for _ in 0..8 {
            editor.add_file();
        }
        editor
    }

    /// One of the templates, filled in.
    fn pick(&mut self, templates: &[&str]) -> String {
        let module = self.random.choice(["one", "two", "three"]).unwrap();
        let template = self.random.choice(templates).unwrap().replace('@', module);
        let fill = |character| match character {
            '$' => self.random.char('a'..='b'),
            other => other,
        };
        template.chars().map(fill).collect()
    }

    fn add_file(&mut self) {
        let path = self.pick(self.dialect.paths);
        let text: String = (0..4)
            .map(|_| self.pick(self.dialect.lines) + "\n")
            .collect();
        self.project.write(&path, text);
        self.files.insert(path);
    }

    fn remove_file(&mut self, name: &str) {
        fs::remove_file(self.project.path(name)).unwrap();
        self.files.remove(name);
    }

    fn change(&mut self) {
        let Some(name) = self.random.choice(&self.files).cloned() else {
            self.add_file();
            return;
        };
        let project = self.project;
        let old = fs::read_to_string(project.path(&name)).unwrap();
        match self.random.u8(0..10) {
            0 | 1 => self.add_file(),
            2 => project.write(&name, format!("\n\n{old}")),
            3 | 4 => {
                let appended = self.pick(self.dialect.lines);
                project.write(&name, format!("{old}{appended}\n"));
            }
            5 => {
                let truncated = &old[..self.random.usize(..=old.len())];
                project.write(&name, truncated);
            }
            6 => {
                let renamed = self.pick(&["f$", "C$", "m$"]);
                project.write(&name, old.replacen(&renamed, "z", 1));
            }
            7 => {
                let (root, texts) = self.random.choice(self.dialect.roots).unwrap();
                project.write(root, self.random.choice(*texts).unwrap());
            }
            8 => {
                self.remove_file(&name);
                let moved_to = self.pick(self.dialect.paths);
                project.write(&moved_to, old);
                self.files.insert(moved_to);
            }
            _ => self.remove_file(&name),
        }
    }

    /// The same files in a new project, which has no snapshot and no cache.
    fn fresh_copy(&self) -> Project {
        let copy = Project::plain(&[]);
        let roots = self.dialect.roots.iter().map(|(path, _)| *path);
        for name in self.files.iter().map(String::as_str).chain(roots) {
            copy.write(name, fs::read(self.project.path(name)).unwrap());
        }
        copy
    }
}

/// `FOREWORD_TEST_SEEDS` sets how many random projects are tried.
fn assert_updates_equal_first_builds(dialect: &Dialect) {
    let seeds = std::env::var("FOREWORD_TEST_SEEDS").map_or(3, |count| count.parse().unwrap());
    let snapshot_of = |project: &Project| fs::read(project.path(SNAPSHOT)).unwrap();
    let mut incremental_steps = 0;
    for seed in 0..seeds {
        let project = Project::plain(&[]);
        let mut editor = Editor::start(&project, dialect, seed);
        for step in 0..25 {
            for _ in 0..editor.random.u8(1..3) {
                editor.change();
            }
            let report = index(&project, &[]);
            let resolved = report["resolved"].as_u64().unwrap();
            if resolved < report["counts"]["files"].as_u64().unwrap() {
                incremental_steps += 1;
            }

            let fresh = editor.fresh_copy();
            fresh.run(&["index", "--jobs", "1"]).ok();
            assert!(
                snapshot_of(&project) == snapshot_of(&fresh),
                "seed {seed}, step {step}"
            );
        }
    }
    assert!(incremental_steps > 0, "no step was an update");
}

#[test]
fn python_updates_equal_first_builds() {
    assert_updates_equal_first_builds(&PYTHON);
}

#[test]
fn rust_updates_equal_first_builds() {
    assert_updates_equal_first_builds(&RUST);
}

#[test]
fn typescript_updates_equal_first_builds() {
    assert_updates_equal_first_builds(&TYPESCRIPT);
}

#[test]
fn an_update_redoes_only_what_the_edit_reaches() {
    let project = Project::new(SHOP);
    write_many(&project, 20, "f");
    let parsed_resolved_calls = || {
        let report = index(&project, &[]);
        [
            &report["parsed"],
            &report["resolved"],
            &report["counts"]["calls"],
        ]
        .map(|count| count.as_u64().unwrap())
    };
    assert_eq!(parsed_resolved_calls(), [23, 23, 1]);
    assert_eq!(parsed_resolved_calls(), [0, 0, 1]);
    project.write(
        "shop/stock.py",
        "# Moved down.\ndef reserve(item):\n    return item\n",
    );
    assert_eq!(parsed_resolved_calls(), [1, 0, 1]);
    project.write("shop/stock.py", "def hold(item):\n    return item\n");
    assert_eq!(parsed_resolved_calls(), [1, 2, 0]);
}

#[test]
fn an_edit_that_keeps_size_and_time_is_seen() {
    let project = Project::new(&[("a.py", "def f0(): pass\n")]);
    let path = project.path("a.py");
    let time = path.metadata().unwrap().modified().unwrap();
    for round in 1..5 {
        // In every other round the file is old enough for its times to be relied on.
        std::thread::sleep(std::time::Duration::from_millis(round % 2 * 120));
        index(&project, &[]);
        project.write("a.py", format!("def f{round}(): pass\n"));
        if cfg!(unix) {
            fs::File::options()
                .write(true)
                .open(&path)
                .unwrap()
                .set_modified(time)
                .unwrap();
        }
        assert_eq!(index(&project, &[])["parsed"], 1, "round {round}");
    }
}

#[test]
fn an_edit_to_the_head_of_an_impl_block_is_resolved_again() {
    let block = |cfg, lifetime| {
        format!("#[cfg({cfg})] impl<'{lifetime}> S<'{lifetime}> {{ fn m(&self) {{}} }}\n")
    };
    let code = |lifetime| {
        format!(
            "struct S<'a>(&'a u8);\n{}{}fn f(s: S) {{ s.m() }}\n",
            block("a", "a"),
            block("b", lifetime)
        )
    };
    let project = Project::plain(&[("lib.rs", &code("a"))]);
    index(&project, &[]);
    project.write("lib.rs", code("b"));
    assert_eq!(hash(&project, &[]), hash(&project, &["--force"]));
}
