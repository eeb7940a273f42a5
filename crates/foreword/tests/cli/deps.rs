//! `deps`, `overview` and `view`: declared packages, imports between folders, and the summary.

mod compiled;
mod locks;

use crate::shop::{holds, lacks, shop};
use crate::support::Project;

/// Each declaration as `name constraint locked group`, sorted.
fn declared(project: &Project) -> Vec<String> {
    let json = project.run(&["deps", "--json"]).ok().json();
    let mut rows = Vec::new();
    for package in json["packages"]["items"].as_array().unwrap() {
        for declaration in package["declarations"].as_array().unwrap() {
            let parts = [
                &package["name"],
                &declaration["constraint"],
                &declaration["locked"],
                &declaration["group"],
            ];
            let row = parts.map(|part| part.as_str().unwrap_or("-")).join(" ");
            rows.push(row.trim().to_owned());
        }
    }
    rows.sort();
    rows
}

#[test]
fn a_cargo_workspace_has_inheritance_renames_and_two_versions_of_one_crate() {
    let root = "[workspace]\nmembers = ['app']\n[workspace.dependencies]\n\
                old = { package = 'rand', version = '0.8' }\n";
    let app = "[package]\nname = 'app'\nversion.workspace = true\n\
               [dependencies]\nold = { workspace = true, optional = true }\nrand = '0.9'\n\
               [target.'cfg(unix)'.dev-dependencies]\nnix = { git = 'https://me:hunter2@host/nix' }\n";
    let lock = "[[package]]\nname = 'app'\nversion = '1.0.0'\n\
                dependencies = ['nix', 'rand 0.8.5', 'rand 0.9.1']\n\
                [[package]]\nname = 'nix'\nversion = '0.30.0'\n\
                [[package]]\nname = 'rand'\nversion = '0.8.5'\n\
                [[package]]\nname = 'rand'\nversion = '0.9.1'\n";
    let project = Project::new(&[
        ("Cargo.toml", root),
        ("Cargo.lock", lock),
        ("app/Cargo.toml", app),
        ("app/src/main.rs", "use old::random;\nfn main() {}\n"),
    ]);
    let expected = [
        "nix https://host/nix 0.30.0 dev",
        "rand 0.8 0.8.5 optional",
        "rand 0.9 0.9.1",
    ];
    assert_eq!(declared(&project), expected);
    holds(&project.says("deps rand"), &["← app/src/main.rs"]);
    holds(&project.says("overview"), &["command app: app/src/main.rs"]);
}

#[test]
fn python_projects_declare_in_many_ways() {
    let manifest = r#"
[project]
name = "shop"
dependencies = ["PyYAML >= 6 ; python_version > '3'", "google-cloud-storage"]
optional-dependencies = { images = ["Pillow[all]~=11.0"], all = ["shop[images]"] }
scripts = { shop = "app:main" }
[dependency-groups]
test = ["pytest", { include-group = "lint" }]
[tool.poetry.dependencies]
python = "^3.11"
[tool.poetry.group.docs.dependencies]
Sphinx = { version = "^8" }
"#;
    let pins = "# Pinned.\n-r ../base.txt\n--index-url https://host\nruff==0.9.1 \\\n  --hash=sha256:00  # why\n";
    let code =
        "import os, yaml, surprise\nfrom PIL import Image\nimport google.cloud.storage.blob\n";
    let project = Project::new(&[
        ("pyproject.toml", manifest),
        (
            "uv.lock",
            "[[package]]\nname = 'pyyaml'\nversion = '6.0.2'\n",
        ),
        ("ci/requirements-dev.txt", pins),
        ("base.txt", "-r ci/requirements-dev.txt\nrich\n"),
        ("app.py", code),
    ]);
    let expected = [
        "google-cloud-storage * -",
        "pillow ~=11.0 - images",
        "pytest * - test",
        "pyyaml >=6 6.0.2",
        "rich * - base",
        "ruff ==0.9.1 0.9.1 dev",
        "sphinx ^8 - docs",
    ];
    assert_eq!(declared(&project), expected);
    let text = project.says("deps");
    holds(
        &text,
        &[
            "  pyyaml >=6 = 6.0.2 in pyproject.toml\n    ← app.py\n",
            "surprise matches no",
        ],
    );
    assert_eq!(text.matches("← app.py").count(), 4, "{text}");
    assert_eq!(project.says("deps --rev HEAD"), text);
    assert_eq!(project.says("deps PIL").lines().count(), 3);
    project.run(&["deps", "numpy"]).fails(1, &["numpy"]);
    holds(&project.says("overview"), &["command shop: app:main"]);
}

#[test]
fn each_node_lock_gives_a_workspace_member_its_own_version() {
    let npm = r#"{"packages": {"node_modules/@a/b": {"version": "1.5.0"},
        "web/node_modules/@a/b": {"version": "2.1.0"}}}"#;
    let pnpm = "importers:\n  .:\n    dependencies:\n      '@a/b': {version: 1.5.0}\n  \
                web:\n    devDependencies:\n      '@a/b':\n        version: 2.1.0(react@19.0.0)\n";
    let classic = "# v1\n\n\"@a/b@^1\", \"@a/b@^1.2\":\n  version \"1.5.0\"\n\n\"@a/b@^2\":\n  version \"2.1.0\"\n";
    let berry =
        "\"@a/b@npm:^1.2, @a/b@npm:^1\":\n  version: 1.5.0\n\"@a/b@npm:^2\":\n  version: 2.1.0\n";
    let bun = r#"{"packages": {"@a/b": ["@a/b@1.5.0", ""], "@my/web/@a/b": ["@a/b@2.1.0"],},}"#;
    for (lock_name, lock_text) in [
        ("package-lock.json", npm),
        ("pnpm-lock.yaml", pnpm),
        ("yarn.lock", classic),
        ("yarn.lock", berry),
        ("bun.lock", bun),
    ] {
        let project = Project::new(&[
            (
                "package.json",
                "\u{feff}{\"workspaces\": [\"web\"], \"dependencies\": {\"@a/b\": \"^1\"}}",
            ),
            (
                "web/package.json",
                r#"{"name": "@my/web", "devDependencies": {"@a/b": "^2"}}"#,
            ),
            (lock_name, &lock_text.replace('\n', "\r\n")),
        ]);
        assert_eq!(
            declared(&project),
            ["@a/b ^1 1.5.0", "@a/b ^2 2.1.0 dev"],
            "{lock_name}: {lock_text}"
        );
    }
}

#[test]
fn a_malformed_file_costs_only_itself_and_is_reported_with_its_line() {
    let project = Project::new(&[
        (
            "a/Cargo.toml",
            "[package]\nname = 'a'\n[dependencies]\nserde = 1\n",
        ),
        ("b/package.json", "{\n  \"dependencies\": \"hunter2\"\n}"),
        (
            "c/pyproject.toml",
            "[project]\ndependencies = [\n  'flask',\n  'not one',\n]\n",
        ),
        ("c/poetry.lock", "\n<<<<<<< HEAD\n"),
        ("d/package.json", &"[".repeat(100_000)),
        ("requirements.txt", "rich\nhttpx=1\n"),
    ]);
    assert_eq!(declared(&project), ["flask * -", "rich * -"]);
    let text = project.says("deps");
    let places = [
        "a/Cargo.toml:4",
        "b/package.json:2",
        "c/pyproject.toml:4",
        "c/poetry.lock:2",
    ];
    holds(&text, &places);
    holds(
        &text,
        &[
            "d/package.json:1",
            "not read: requirements.txt:2: not a requirement",
        ],
    );
    lacks(&text, &["hunter2"]);
}

#[test]
fn folders_show_their_imports_and_cycles() {
    let project = Project::new(&[
        ("app/__init__.py", ""),
        ("app/web/views.py", "import app.core.models\n"),
        ("app/web/forms.py", "import app.core.models\n"),
        (
            "app/core/models.py",
            "def late():\n    import app.web.forms\n",
        ),
    ]);
    holds(
        &project.says("deps"),
        &["app/web/ (2 files, 2 lines) → app/core/ 2\n", "no cycle"],
    );
    project.write("app/core/models.py", "import app.web.forms\n");
    holds(
        &project.says("deps"),
        &["1 cycle:\n  app/core/ → app/web/ → app/core/\n"],
    );
    holds(
        &project.says("deps --depth 1"),
        &["1 folder", "app/ (4 files, 3 lines)\n", "no cycle"],
    );
    lacks(&project.says("deps --in app/web"), &["core"]);
}

#[test]
fn an_overview_keeps_to_its_budget() {
    let project = shop();
    project.write("shop/__main__.py", "from shop.cart import load\nload(1)\n");
    let text = project.says("overview");
    holds(
        &text,
        &[
            "project: 10 files",
            "python 100%",
            "→ shop/ 3",
            "script: shop/__main__.py",
        ],
    );
    holds(&text, &["files:\n  shop/cart.py:19 load 3\n", "stripe 1"]);
    for tokens in [20, 60, 100, 140] {
        let short = project.says(&format!("overview --budget {tokens}"));
        assert!(
            short.len() <= 3 * tokens && short.len() < text.len(),
            "{tokens}: {short}"
        );
    }
    holds(&Project::new(&[]).says("overview"), &["0 files", "no code"]);
}

#[test]
fn a_folder_name_stays_text_in_mermaid() {
    let project = Project::new(&[
        ("a/one.py", "import b.two\n\n"),
        ("b/two.py", "\n"),
        ("[x]&/c.py", ""),
    ]);
    let chart = "flowchart TD\n  f0[\"a/<br>1 file\"]\n  f1[\"b/<br>1 file\"]\n  \
                 f2[\"#91;x#93;#38;/<br>1 file\"]\n  f0 -->|1| f1\n";
    assert_eq!(project.says("overview --mermaid"), chart);
}

#[test]
fn the_page_is_written_where_git_ignores_it_and_has_the_same_bytes_anywhere() {
    let project = shop();
    holds(&project.says("view"), &["view.html"]);
    assert_eq!(project.git(&["status", "--porcelain"]), "");
    project.says("view --rev HEAD --out ../pages/head.html");
    let read = |path| std::fs::read(project.path(path)).unwrap();
    assert!(read(".enola/foreword/view.html") == read("../pages/head.html"));
    project.run(&["view", "--rev", "HEAD"]).fails(2, &["--out"]);
    project
        .run(&["view", "--out", "shop"])
        .fails(2, &["cannot write", "shop"]);
}

#[test]
fn a_folder_with_very_many_subfolders_shows_the_largest() {
    let project = Project::new(&[("main.py", "")]);
    for size in 1..=40 {
        project.write(format!("packages/p{size}/a.py"), "pass\n".repeat(size));
    }
    holds(
        &project.says("deps"),
        &["32 folders", "packages/p40/ (1 file", "packages/ (10 files"],
    );
}
