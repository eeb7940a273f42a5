//! The repository and the work in it from which a release's promises are recorded. Recorded
//! answers describe these files, so a change here needs every release to be recorded again.

use crate::support::Project;

const API: &str = r#"from fastapi import FastAPI
from shop.cart import load

app = FastAPI()


@app.post("/carts/{cart_id}/pay")
def pay(cart_id):
    load(cart_id).checkout()


def pay_any(thing):
    thing.checkout()
"#;

const CART: &str = "\
from shop import billing

LIMIT = 10


class Cart:
    def checkout(self):
        billing.charge(self.total())

    def total(self):
        return LIMIT


def load(cart_id) -> Cart:
    return Cart()
";

const CLIENT: &str = r#"export function pay(id: string) {
  return fetch(`/carts/${id}/pay`, { method: "POST" });
}
"#;

const RULES: &str = r#"[[rules]]
name = "no-stripe"
kind = "no-import"
from = "shop/"
packages = ["stripe"]
reason = "payments go through the gateway"
"#;

/// A small application with a route, a request, a test, a dependency, a broken rule, a file that
/// does not parse and one that is skipped.
pub fn repository() -> Project {
    Project::new(&[
        (".enola/foreword.toml", RULES),
        (
            "pyproject.toml",
            "[project]\nname = \"shop\"\ndependencies = [\"fastapi>=0.100\", \"stripe==9.0\"]\n",
        ),
        ("shop/__init__.py", ""),
        ("shop/api.py", API),
        (
            "shop/billing.py",
            "import stripe\n\n\ndef charge(amount):\n    stripe.pay(amount)\n",
        ),
        ("shop/binary.py", "\0"),
        ("shop/broken.py", "def whole():\n    pass\n\n\ndef half(:\n"),
        ("shop/cart.py", CART),
        (
            "tests/test_api.py",
            "from shop.api import pay\n\n\ndef test_pay():\n    pay(1)\n",
        ),
        ("web/client.ts", CLIENT),
    ])
}

/// Stores a memory of each kind: a session with a prompt, tool calls, a fix and an answer, a
/// pinned note with a tag, an anchored note that replaces another, and an imported line.
pub fn fill_memory(project: &Project) {
    project.says("index");
    let agent = project.agent("monday");
    agent.start("startup");
    agent.prompt("Raise the limit of a cart");
    agent.fails("pytest", "KeyError: 'limit'");
    agent.edit("shop/cart.py", "return LIMIT", "return LIMIT * 2");
    agent.passes("pytest", "1 passed");
    agent.stop("The limit of a cart is doubled.");
    agent.end();

    project.remember("Use uv, never pip", &["--pin", "--tag", "tools"]);
    let outdated = project.remember("Totals are in euros", &["--on", "Cart.total"]);
    project.remember(
        "Totals are in cents",
        &["--replaces", &outdated, "--expires", "2999-01-01"],
    );

    let line = r#"{"id":"courier","text":"The courier comes at noon","author":"ada","time":"2026-01-01T00:00:00Z"}"#;
    project.write("../import.jsonl", line);
    project.says("memory import ../import.jsonl");
    project.says("sync");
}
