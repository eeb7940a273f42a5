//! `tests`: the order, the reasons, and the command that runs them.

use crate::shop::{holds, lacks, shop};
use crate::support::Project;

#[test]
fn the_nearest_test_is_first_and_says_why() {
    let project = shop();
    let direct = "from shop.stock import reserve\n\nclass TestStock:\n    def test_reserve(self):\n        reserve(1, 2)\n\n    def test_other(self): ...\n";
    project.write("tests/test_stock.py", direct);
    project.commit("Test the stock");
    assert_eq!(project.says("tests"), "no code or data has changed\n");

    project.replace("shop/stock.py", "return count", "return count + 1");
    let text = project.says("tests");
    assert!(
        text.starts_with("tests/test_stock.py::TestStock.test_reserve  calls reserve\n"),
        "{text}"
    );
    lacks(&text, &["test_other", "test_words", "untested"]);
    assert!(
        project
            .says("impact --tests pytest")
            .starts_with("tests/test_stock.py\n")
    );

    let answer = project.run(&["tests", "shout", "--json"]).ok().json();
    assert_eq!(
        answer["tests"]["items"],
        serde_json::json!([{"path": "tests/test_words.py", "name": "test_shout", "reason": "calls shout"}])
    );
}

#[test]
fn a_change_that_nothing_reaches_is_untested() {
    let project = shop();
    project.write("shop/tax.py", "def vat(price):\n    return price\n");
    assert_eq!(
        project.says("tests"),
        "the change is untested: no test reaches it\n"
    );

    project.replace("shop/words.py", "return text", "return text.upper()");
    holds(
        &project.says("tests"),
        &["requests show: vat (shop/tax.py:1)\ntests/test_words.py::test_shout"],
    );
}

#[test]
fn a_request_leads_from_a_test_to_the_change() {
    let app = "from fastapi import FastAPI\napp = FastAPI()\ndef add(): ...\n@app.post('/carts')\ndef create():\n    add()\n";
    let test = "from fastapi.testclient import TestClient\nfrom app import app\ndef test_it():\n    TestClient(app).post('/carts')\n";
    let project = Project::new(&[("app.py", app), ("tests/test_http.py", test)]);
    assert_eq!(
        project.says("tests add"),
        "tests/test_http.py::test_it  calls add through POST /carts\n"
    );
}

#[test]
fn a_narrow_selection_is_never_empty_while_a_test_may_be_affected() {
    let urls = "from django.urls import path\ndef cart(request): ...\nurlpatterns = [path('cart/', cart, name='basket')]\n";
    let test = "from django.test import TestCase\nfrom django.urls import reverse\nimport other\nclass T(TestCase):\n    def test_it(self):\n        self.client.get(reverse('basket'))\n";
    let project = Project::new(&[
        ("urls.py", urls),
        ("other.py", ""),
        ("tests/test_page.py", test),
    ]);
    let run = project
        .run(&["impact", "cart", "--tests", "pytest", "--narrow"])
        .ok();
    assert_eq!(run.stdout, "tests/test_page.py\n");
    holds(&run.stderr, &["--narrow is ignored"]);
}

#[test]
fn the_history_ties_a_test_that_the_graph_does_not_and_a_shallow_clone_needs_none() {
    let project = shop();
    for round in 0..3 {
        project.write("shop/page.html", round.to_string());
        project.replace("tests/test_words.py", "shout('", "shout('a");
        project.commit("Change the page");
    }
    project.write("shop/page.html", "new");
    assert_eq!(
        project.says("tests"),
        "tests/test_words.py  changed with it in 3 of 3 commits\n"
    );

    let url = format!("file://{}", project.root.display());
    project.git(&["clone", "-q", "--depth=1", &url, "../shallow"]);
    let text = project.says("tests shout --repo ../shallow");
    assert_eq!(text, "tests/test_words.py::test_shout  calls shout\n");
}

#[test]
fn the_command_is_the_projects_own() {
    let go_test = "package sum\nimport \"testing\"\nfunc TestAdd(t *testing.T) { Add() }\nfunc TestOther(t *testing.T) {}\n";
    let rust = "pub fn double() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn doubles() { super::double() }\n}\n";
    let project = Project::new(&[
        ("api/pyproject.toml", "[tool.pytest.ini_options]\n"),
        ("api/uv.lock", ""),
        ("api/cart.py", "def total(): ...\n"),
        (
            "api/tests/test_$(cart).py",
            "from cart import total\ndef test_total():\n    total()\n",
        ),
        ("site/manage.py", ""),
        ("site/blog/__init__.py", ""),
        ("site/blog/posts.py", "def publish(): ...\n"),
        (
            "site/blog/tests.py",
            "from blog.posts import publish\nclass T:\n    def test_it(self):\n        publish()\n",
        ),
        (
            "web/package.json",
            r#"{"devDependencies": {"vitest": "3"}}"#,
        ),
        ("pnpm-lock.yaml", ""),
        ("web/show.ts", "export function show() {}\n"),
        (
            "web/show.test.ts",
            "import { show } from './show';\nit('shows', () => show());\n",
        ),
        ("go.mod", "module sums\n"),
        ("sum/sum.go", "package sum\nfunc Add() {}\n"),
        ("sum/sum_test.go", go_test),
        ("Cargo.toml", "[package]\nname = \"twice\"\n"),
        ("src/lib.rs", rust),
    ]);
    for (subject, command) in [
        (
            "total",
            "(cd ./api && uv run pytest 'tests/test_$(cart).py::test_total')",
        ),
        (
            "publish",
            "(cd ./site && python manage.py test blog.tests.T.test_it)",
        ),
        ("show.ts", "(cd ./web && pnpm exec vitest run show.test.ts)"),
        ("Add", "go test ./sum/ -run '^(TestAdd)$'"),
        ("double", "cargo test '--package=twice' -- tests::doubles"),
    ] {
        assert_eq!(
            project
                .says(&format!("tests {subject} --limit 1 --runner"))
                .trim_end(),
            command
        );
    }
    holds(
        &project.says("tests show.ts --limit 1 --runner jest"),
        &["pnpm exec jest --runTestsByPath"],
    );
}

#[test]
fn the_build_files_of_java_and_dotnet_select_their_tests() {
    let project = Project::new(&[
        ("jvm/pom.xml", "<project/>"),
        (
            "jvm/src/main/java/org/x/ABTest.java",
            "package org.x;\nclass ABTest {}\n",
        ),
        (
            "jvm/src/test/java/org/x/CartTest.java",
            "package org.x;\nclass CartTest { @Test void adds() {} }\n",
        ),
        ("Shop.Tests/Shop.Tests.csproj", "<Project/>"),
        ("Shop.Tests/Fixture.cs", "class Fixture {}\n"),
    ]);
    project.write("jvm/pom.xml", "<project></project>");
    let text = project.says("tests");
    holds(&text, &["CartTest.java"]);
    lacks(&text, &["ABTest", "Fixture"]);

    project.write("Shop.Tests/Shop.Tests.csproj", "<Project></Project>");
    holds(&project.says("tests"), &["Shop.Tests/Fixture.cs"]);
}

#[test]
fn maven_gradle_and_dotnet_get_their_commands() {
    let java_test = |class: &str| {
        format!("class {class}Test {{ @Test void works() {{ new {class}().run(); }} }}\n")
    };
    let project = Project::new(&[
        ("mvn/pom.xml", "<project/>"),
        ("mvn/mvnw", ""),
        ("mvn/core/pom.xml", "<project/>"),
        (
            "mvn/core/src/main/java/Cart.java",
            "class Cart { void run() {} }\n",
        ),
        ("mvn/core/src/test/java/CartTest.java", &java_test("Cart")),
        ("gr/build.gradle", ""),
        (
            "gr/src/main/java/Till.java",
            "class Till { void run() {} }\n",
        ),
        ("gr/src/test/java/TillTest.java", &java_test("Till")),
        ("Shop.Tests/Shop.Tests.csproj", "<Project/>"),
        (
            "Shop.Tests/Stock.cs",
            "class Stock { public void Take() {} }\n",
        ),
        (
            "Shop.Tests/StockTests.cs",
            "class StockTests { [Fact] public void Takes() { new Stock().Take(); } }\n",
        ),
    ]);
    for (subject, command) in [
        (
            "Cart.run",
            "(cd ./mvn && ./mvnw test '-Dtest=CartTest#works' \
             '-Dsurefire.failIfNoSpecifiedTests=false')",
        ),
        (
            "Till.run",
            "(cd ./gr && gradle test '--tests=*TillTest.works')",
        ),
        (
            "Stock.Take",
            "(cd ./Shop.Tests && dotnet test --filter 'FullyQualifiedName~StockTests.Takes')",
        ),
    ] {
        let said = project.says(&format!("tests {subject} --limit 1 --runner"));
        assert_eq!(said.trim_end(), command);
    }
}
