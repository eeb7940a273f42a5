//! Questions and checks in the languages that differ most from Python: Go, C and Svelte.

use crate::shop::{holds, lacks};
use crate::support::Project;

fn go() -> Project {
    Project::new(&[
        ("go.mod", "module m\n"),
        (
            "main.go",
            "package main\nimport _ \"m/log\"\nfunc main() {}\n",
        ),
        (
            "log/a.go",
            "package log\ntype Sink interface{ Put() }\nfunc Send(s Sink) { s.Put() }\n",
        ),
        (
            "log/b.go",
            "package log\ntype file struct{ next Sink }\nfunc (file) Put() { Sync() }\n",
        ),
        ("log/c.go", "package log\nfunc Sync() { Send(file{}) }\n"),
        (
            "log/a_test.go",
            "package log\nfunc TestSend() { Send(nil) }\n",
        ),
    ])
}

#[test]
fn go_is_followed_through_an_interface_to_its_tests() {
    let project = go();
    holds(
        &project.says("path Send Sync"),
        &["Sink.Put is implemented by file.Put"],
    );
    assert_eq!(project.says("impact Sync --tests go"), "./log/\n");
    project
        .run(&["impact", "Sync", "--tests", "pytest"])
        .fails(0, &["1 test file in other"]);
    holds(&project.says("overview"), &["program"]);
}

#[test]
fn a_language_without_endpoints_is_named() {
    let project = Project::new(&[("app.rb", "def run; end\n")]);
    project
        .run(&["endpoints"])
        .fails(0, &["No endpoints are sought in these languages: ruby"]);
}

#[test]
fn a_go_package_is_one_unit_to_the_rules() {
    let project = go();
    let rules = "[[rules]]\nname = 'a'\nkind = 'no-cycles'\n\
                 [[rules]]\nname = 'b'\nkind = 'keep-public'\n\
                 [[rules]]\nname = 'c'\nkind = 'no-import'\nfrom = 'main.go'\nto = 'log/'\n";
    project.write(".enola/foreword.toml", rules);
    project.git(&["mv", "log/c.go", "log/d.go"]);
    let found = project.run(&["check"]).fails(1, &[]).stdout;
    assert_eq!(
        found,
        "main.go:2 [c] imports log/a.go\n1 violation of 3 rules\n"
    );
}

#[test]
fn a_c_function_is_one_with_its_prototype_and_keeps_the_callers_that_it_breaks() {
    let project = Project::new(&[
        ("put.h", "int put(int a);\n"),
        (
            "put.c",
            "#include \"put.h\"\nint put(int a) { return a; }\n",
        ),
        (
            "run.c",
            "#include \"put.h\"\nvoid run(void) {\n  put(1);\n}\n",
        ),
    ]);
    for name in ["put", "put.h:1"] {
        holds(
            &project.says(&format!("callers {name}")),
            &["put (put.c:2): 1 caller\nrun.c:3 run"],
        );
    }

    for path in ["put.h", "put.c"] {
        project.replace(path, "int a)", "int a, int b)");
    }
    holds(&project.says("impact"), &["run.c:3 run → put"]);

    project.replace("put.c", "put(", "store(");
    project.write("put.h", "");
    project
        .run(&["callers", "put"])
        .fails(1, &["1 unresolved call", "run.c:3 put in run"]);
}

#[test]
fn a_component_is_named_by_its_file_and_an_instance_by_its_variable() {
    let project = Project::new(&[
        ("Tip.svelte", "<p>Tip</p>\n"),
        (
            "Page.svelte",
            "<script>\nimport Tip from './Tip.svelte'\n</script>\n<Tip />\n",
        ),
        (
            "a.py",
            "class Table:\n    def load(self): pass\nChats = Table()\nChats.load()\n",
        ),
        ("a.js", "export const f = (it) => it.load()\n"),
    ]);
    holds(&project.says("callers Tip"), &["Page.svelte:2"]);
    let callers = project.says("callers Chats.load");
    holds(&callers, &["Table.load (a.py:2): 1 caller"]);
    lacks(&callers, &["1 unresolved"]);
}

#[test]
fn a_path_that_is_not_found_names_the_calls_where_it_may_go_on() {
    let code =
        "def write(): pass\ndef commit(): write()\ndef run(it):\n    it.commit()\n    it.other()\n";
    let told = Project::new(&[("a.py", code)]).says("path run write");
    assert!(
        told.ends_with("unresolved calls:\na.py:4 commit in run\n"),
        "{told}"
    );
}
