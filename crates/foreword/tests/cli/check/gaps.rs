//! Files that are not read whole: what a syntax error hides, and what a limit leaves unfinished.

use super::{CYCLES, LAYERS, PUBLIC, shop_with_rules, violations};
use crate::shop::{holds, lacks};
use crate::support::Project;

const KEEP_ALL: &str = "[[rules]]\nname = 'api'\nkind = 'keep-public'\n\
                        [[rules]]\nname = 'routes'\nkind = 'keep-endpoints'\n";

fn too_large(code: &str) -> String {
    format!("{code}{}", "# padding\n".repeat(430_000))
}

/// A project whose file `path` has changed from `old` to `new`.
fn changed(path: &str, old: &str, new: &str) -> Project {
    let project = Project::new(&[
        (".enola/foreword.toml", KEEP_ALL),
        ("parts.ts", "export const a = 1;\nexport const b = 2;\n"),
        (path, old),
    ]);
    project.write(path, new);
    project
}

#[test]
fn what_a_syntax_error_hides_is_not_removed() {
    let project = shop_with_rules(PUBLIC);
    project.replace("shop/cart.py", "class Cart:", "klass Cart(:");
    holds(
        &project.says("check"),
        &["warning: shop/cart.py is checked only in part: syntax error at line"],
    );
    let diff = project.says("diff");
    holds(&diff, &["Not fully analysed", "syntax error"]);
    lacks(&diff, &["Removed", "Moved"]);
    holds(&project.says("impact"), &["test_cart.py"]);
}

#[test]
fn a_syntax_error_does_not_hide_a_removal() {
    let app = "from flask import Flask\napp = Flask('a')\n";
    let route = "@app.get('/old')\ndef _old(): ...\n";
    for (path, old, new, lost) in [
        ("a.py", "def pay(): ...\n", "x = (\n", "pay was removed"),
        (
            "a.py",
            "def pay(): ...\ndef buy(): pay()\n",
            "# pay is gone\ndef buy(): pay()\nx = = 1\n",
            "pay was removed",
        ),
        (
            "a.py",
            "class A:\n    def save(self): ...\nclass B:\n    def save(self): ...\n",
            "class A:\n    def save(self): ...\nclass B:\n    pass\nx = = 1\n",
            "B.save was removed",
        ),
        (
            "a.py",
            "def pay(): ...\n",
            "#def pay(): ...\nx = = 1\n",
            "pay was removed",
        ),
        (
            "lib.rs",
            "pub fn pay() {}\n",
            "/*\npub fn pay() {}\n*/\nfn buy() { let = ; }\n",
            "pay was removed",
        ),
        (
            "lib.rs",
            "pub fn pay() {}\n",
            "fn pay() {}\nfn buy() { let = ; }\n",
            "pay is no longer public",
        ),
        (
            "index.ts",
            "export { a, b } from './parts';\n",
            "export { a } from './parts';\nlet = = ;\n",
            "b is no longer exported",
        ),
        (
            "index.ts",
            "export * from './parts';\n",
            "let = = ;\n",
            "b is no longer exported",
        ),
        (
            "app.py",
            &format!("{app}{route}"),
            &format!("{app}x = = 1\n"),
            "GET /old was removed",
        ),
    ] {
        let project = changed(path, old, new);
        holds(&violations(&project, &[]), &[lost, "syntax error"]);
    }
    let project = changed("a.py", "def pay(): ...\n", "x = (\n");
    holds(&project.says("diff"), &["Removed (1):\n  a.py:1 pay()"]);
}

#[test]
fn a_removal_cannot_hide_in_a_file_that_is_not_parsed() {
    let minified = "f(1);".repeat(1000);
    let deep = format!("x = {}{}\n", "[".repeat(1100), "]".repeat(1100));
    let code = "def pay(): ...\n";
    for (old, new, reason) in [
        (code, too_large("").as_str(), "larger than 4 MiB"),
        (&too_large(code), "", "before the change: larger than"),
        (code, &minified, "minified"),
        (code, "\0", "binary"),
        (code, &format!("{code}{deep}"), "nested more than"),
    ] {
        let project = changed("a.py", old, new);
        let run = project.run(&["check"]).fails(2, &["could not be applied"]);
        let line = format!("a.py [api] not checked in full: {reason}");
        holds(&run.stdout, &[&line, "2 unfinished"]);
        holds(&project.says("diff"), &["Not fully analysed", reason]);
    }
}

#[test]
fn rules_on_imports_do_not_pass_on_a_file_that_was_not_read() {
    let rules = format!("{LAYERS}{CYCLES}");
    let project = shop_with_rules(&rules);
    project.write("static/bundle.js", "f(1);".repeat(1000));
    project.write("shop/stock.py", too_large("import shop.api\n"));
    let json = project.run(&["check", "--json"]).fails(2, &[]).json();
    assert_eq!(json["unfinished"].as_array().unwrap().len(), 2);
    assert_eq!(json["unfinished"][0]["path"], "shop/stock.py");
    let marked = project.run(&["check", "--base=HEAD", "--github"]);
    holds(
        &marked.fails(2, &[]).stdout,
        &["::error file=shop/stock.py"],
    );

    project.commit("Grow");
    project.says("check --base HEAD");
    let excuse = |rule| {
        format!("[[excuses]]\nrule = '{rule}'\npath = 'shop/stock.py'\nreason = 'generated'\n")
    };
    let excused = format!("{rules}{}{}", excuse("layers"), excuse("cycles"));
    project.write(".enola/foreword.toml", excused);
    assert_eq!(
        project.says("check"),
        "0 violations of 2 rules, 2 excused\n"
    );
}

#[test]
fn an_export_is_missed_behind_no_number_of_globs() {
    let project = Project::plain(&[(".enola/foreword.toml", KEEP_ALL)]);
    let mut barrel = String::new();
    for number in 0..2100 {
        let code = format!("export const v{number} = 1;\n");
        project.write(format!("m{number}.ts"), code);
        barrel += &format!("export * from './m{number}';\n");
    }
    project.write("index.ts", &barrel);
    project.git(&["init", "-q"]);
    project.commit("Start");
    project.replace("index.ts", "export * from './m2099';\n", "");
    holds(&violations(&project, &[]), &["v2099 is no longer exported"]);
}

#[test]
fn every_question_names_the_files_that_were_not_read() {
    let project = shop_with_rules("");
    lacks(&project.says("callers shout"), &["incomplete"]);
    project.write("tests/test_large.py", too_large("def hidden(): ...\n"));
    project.commit("Add a large file");

    let line = "may be incomplete; not read in full: tests/test_large.py (larger than 4 MiB)\n";
    for question in ["callers shout", "find shout", "impact shout", "endpoints"] {
        assert!(project.says(question).ends_with(line), "{question}");
        let json = project.says(&format!("{question} --json"));
        let json: serde_json::Value = serde_json::from_str(&json).unwrap();
        assert_eq!(json["incomplete"]["total"], 1, "{question}");
    }
    project.run(&["callers", "hidden"]).fails(1, &[line]);
    let run = project.run(&["impact", "shout", "--tests", "pytest"]);
    assert_eq!(
        run.fails(0, &[line]).stdout,
        "tests/test_words.py\ntests/test_large.py\n"
    );
}

/// `count` lines of `pattern`, with their number for `#` and the number before it for `%`.
fn numbered(count: usize, pattern: &str) -> String {
    let line = |number: usize| {
        let line = pattern.replace('#', &number.to_string());
        line.replace('%', &(number - 1).to_string()) + "\n"
    };
    (1..=count).map(line).collect()
}

#[test]
fn routes_past_a_limit_are_disclosed_and_not_vouched_for() {
    let head = "from fastapi import APIRouter, FastAPI\napp, r0 = FastAPI(), APIRouter()\n\
                @r0.get('/a')\ndef a(): ...\n";
    let in_a_loop = |count| {
        let paths = numbered(count, "'/m#',");
        format!("for path in [{paths}]:\n    app.add_api_route(path, a)\n")
    };
    let mounts = |count| numbered(count, "app.include_router(r0, prefix='/m#')");
    let nested = |count| numbered(count, "r# = APIRouter()\nr#.include_router(r%)");
    for (below, above) in [
        (in_a_loop(500), in_a_loop(600)),
        (mounts(256), mounts(257)),
        (nested(15), nested(20)),
    ] {
        let project = changed("a.py", "", &format!("{head}{below}"));
        lacks(&project.says("endpoints"), &["incomplete"]);
        project.write("a.py", format!("{head}{above}"));
        holds(&project.says("endpoints"), &["in full: a.py (more routes"]);

        project.commit("Add routes");
        project.says("check");
        project.replace("a.py", "def a(): ...", "def a(): pass");
        let run = project.run(&["check"]).fails(2, &[]);
        holds(&run.stdout, &["a.py [routes] not checked in full"]);
    }
}

#[test]
fn a_reference_that_a_limit_touched_counts_as_unresolved() {
    let classes = "class A:\n    def goal(self): ...\nclass B:\n    def goal(self): ...\n";
    let field = |count| {
        let setters = numbered(count, "    def set#(self): self.x = A()");
        format!(
            "class C:\n{setters}    def last(self): self.x = B()\n\
             def f(c: C):\n    c.x.goal()\n    c.x.goal()\n"
        )
    };
    let variable = |count| {
        let branches = numbered(count, "    if n == #: x = A()");
        format!("def f(n):\n    x = B()\n{branches}    x.goal()\n    x.goal()\n")
    };
    let ancestors = |count| {
        let chain = numbered(count, "class C#(C%): ...");
        format!("class C0(B): ...\n{chain}def f(c: C{count}):\n    c.goal()\n    print(c.goal)\n")
    };
    for (below, above) in [
        (field(11), field(12)),
        (variable(10), variable(20)),
        (ancestors(90), ancestors(100)),
    ] {
        let project = Project::new(&[("a.py", &format!("{classes}{below}"))]);
        holds(&project.says("callers B.goal"), &["0 unresolved calls"]);
        project.write("a.py", format!("{classes}{above}"));
        holds(&project.says("callers B.goal"), &["2 unresolved calls"]);
    }
}

#[test]
fn other_limits_are_named_in_the_answer() {
    let interfaces = numbered(1030, "type I# interface { Run() }");
    let go = format!("package a\n{interfaces}type T struct{{}}\nfunc (T) Run() {{}}\n");
    let markup = format!("<script>function f() {{}}</script>\n{}", "{ a\n".repeat(20));
    let macros = format!("{}fn f() {{}}{}", "m! { ".repeat(12), " }".repeat(12));
    let circular = r#"{"extends": "./tsconfig.json"}"#;
    for (path, text) in [
        ("a.go", go.as_str()),
        ("a.svelte", &markup),
        ("a.rs", &macros),
        ("tsconfig.json", circular),
    ] {
        let project = Project::new(&[(path, text), ("b.ts", "export function goal() {}\n")]);
        let named = format!("may be incomplete; not read in full: {path} (");
        holds(&project.says("callers goal"), &[&named]);
    }
}
