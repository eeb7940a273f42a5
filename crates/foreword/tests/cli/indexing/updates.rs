//! An update gives the bytes of a first build, and skips what a change cannot reach.

use super::*;
use crate::support::Run;
use std::collections::BTreeSet;

/// One language's part of a project. In a line, `@` stands for a module and `$` for a letter.
struct Dialect {
    /// Some of these shadow each other.
    paths: &'static [&'static str],
    lines: &'static [&'static str],
    /// A manifest or module root, with the texts that it can have.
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

struct Editor<'a> {
    project: &'a Project,
    dialect: &'a Dialect,
    random: fastrand::Rng,
    files: BTreeSet<String>,
}

impl Editor<'_> {
    fn pick(&mut self, templates: &[&str]) -> String {
        let module = self.random.choice(["one", "two", "three"]).unwrap();
        let template = self.random.choice(templates).unwrap().replace('@', module);
        template
            .chars()
            .map(|it| {
                if it == '$' {
                    self.random.char('a'..='b')
                } else {
                    it
                }
            })
            .collect()
    }

    fn add(&mut self) {
        let path = self.pick(self.dialect.paths);
        let text: String = (0..4)
            .map(|_| self.pick(self.dialect.lines) + "\n")
            .collect();
        self.project.write(&path, text);
        self.files.insert(path);
    }

    fn change(&mut self) {
        let Some(name) = self.random.choice(&self.files).cloned() else {
            return self.add();
        };
        let path = self.project.path(&name);
        let old = fs::read_to_string(&path).unwrap();
        match self.random.u8(0..10) {
            0 | 1 => self.add(),
            2 => self.project.write(&name, format!("\n\n{old}")),
            3 | 4 => self
                .project
                .write(&name, old + &self.pick(self.dialect.lines) + "\n"),
            5 => self
                .project
                .write(&name, &old[..self.random.usize(..=old.len())]),
            6 => self
                .project
                .write(&name, old.replacen(&self.pick(&["f$", "C$", "m$"]), "z", 1)),
            7 => {
                let (root, texts) = self.random.choice(self.dialect.roots).unwrap();
                self.project
                    .write(root, self.random.choice(*texts).unwrap());
            }
            kind => {
                fs::remove_file(path).unwrap();
                self.files.remove(&name);
                if kind == 8 {
                    let new = self.pick(self.dialect.paths);
                    self.project.write(&new, old);
                    self.files.insert(new);
                }
            }
        }
    }
}

fn updates_equal_first_builds(dialect: &Dialect) {
    let seeds = std::env::var("FOREWORD_TEST_SEEDS").map_or(3, |it| it.parse().unwrap());
    let mut reused = 0;
    for seed in 0..seeds {
        let project = &Project::plain(&[]);
        dialect
            .roots
            .iter()
            .for_each(|(path, texts)| project.write(path, texts[0]));
        let random = fastrand::Rng::with_seed(seed);
        let mut editor = Editor {
            project,
            dialect,
            random,
            files: BTreeSet::new(),
        };
        (0..8).for_each(|_| editor.add());
        for step in 0..25 {
            (0..editor.random.u8(1..3)).for_each(|_| editor.change());
            let updated = index(project, &[]);
            reused += u32::from(updated["resolved"].as_u64() < updated["counts"]["files"].as_u64());

            let first = Project::plain(&[]);
            for name in editor
                .files
                .iter()
                .map(|it| &**it)
                .chain(dialect.roots.iter().map(|it| it.0))
            {
                first.write(name, fs::read(project.path(name)).unwrap());
            }
            Run::of(&mut first.command(&["index", "--jobs", "1"])).ok();
            let read = |project: &Project| fs::read(project.path(SNAPSHOT)).unwrap();
            assert!(read(project) == read(&first), "seed {seed}, step {step}");
        }
    }
    assert!(reused > 0, "no step was an update");
}

#[test]
fn python_updates_equal_first_builds() {
    updates_equal_first_builds(&PYTHON);
}

#[test]
fn rust_updates_equal_first_builds() {
    updates_equal_first_builds(&RUST);
}

#[test]
fn typescript_updates_equal_first_builds() {
    updates_equal_first_builds(&TYPESCRIPT);
}

#[test]
fn an_update_redoes_only_what_the_edit_reaches() {
    let project = Project::new(SHOP);
    write_many(&project, 20, "f");
    let work = || {
        let report = index(&project, &[]);
        [
            &report["parsed"],
            &report["resolved"],
            &report["counts"]["calls"],
        ]
        .map(|it| it.as_u64().unwrap())
    };
    assert_eq!(work(), [23, 23, 1]);
    assert_eq!(work(), [0, 0, 1]);
    project.write(
        "shop/stock.py",
        "# Moved down.\ndef reserve(item):\n    return item\n",
    );
    assert_eq!(work(), [1, 0, 1]);
    project.write("shop/stock.py", "def hold(item):\n    return item\n");
    assert_eq!(work(), [1, 2, 0]);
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
    let block = |cfg, it| format!("#[cfg({cfg})] impl<'{it}> S<'{it}> {{ fn m(&self) {{}} }}\n");
    let code = |it| {
        format!(
            "struct S<'a>(&'a u8);\n{}{}fn f(s: S) {{ s.m() }}\n",
            block("a", "a"),
            block("b", it)
        )
    };
    let project = Project::plain(&[("lib.rs", &code("a"))]);
    index(&project, &[]);
    project.write("lib.rs", code("b"));
    assert_eq!(hash(&project, &[]), hash(&project, &["--force"]));
}
