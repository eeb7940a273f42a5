//! `review`: what a change has left broken, and what it must not take for broken.

use crate::shop::{holds, lacks, shop};
use crate::support::Project;

/// The lines of one list in the review of a project.
fn listed(project: &Project, list: &str) -> Vec<String> {
    let run = project.run(&["review", "--json"]);
    let answer = run.json();
    assert_eq!(
        run.status,
        i32::from(answer["broken"]["total"] != 0),
        "{run:?}"
    );
    let line_of = |item: &serde_json::Value| {
        let text = |name: &str| item[name].as_str().unwrap();
        format!("{}:{} {}", text("path"), item["line"], text("reason"))
    };
    answer[list]["items"]
        .as_array()
        .unwrap()
        .iter()
        .map(line_of)
        .collect()
}

/// Makes each edit in turn in the first file, and compares what is then broken.
#[track_caller]
fn check(files: &[(&str, &str)], edits: &[(&str, &str, &[&str])]) {
    let project = Project::new(files);
    let (path, text) = files[0];
    for &(old, new, expected) in edits {
        project.replace(path, old, new);
        assert_eq!(listed(&project, "broken"), expected, "{old:?} → {new:?}");
        project.write(path, text);
    }
}

#[test]
fn a_python_call_must_fit_by_number_and_by_name() {
    let library = "def send(to, body, retry=False):\n    return to\n";
    let user = "from lib import send\n\ndef run(rest):\n    send(1, body=2)\n    send(*rest)\n";
    check(
        &[("lib.py", library), ("user.py", user)],
        &[
            ("retry=False", "retry=False, delay=0", &[]),
            ("body, retry=False", "*, body, **options", &[]),
            (
                "body,",
                "body, sender,",
                &["user.py:4 the call of send(to, body, sender, retry) lacks the argument sender"],
            ),
            (
                "body,",
                "text,",
                &["user.py:4 the call of send(to, text, retry) has the unknown argument body"],
            ),
            (
                "to, body",
                "body, to=0",
                &["user.py:4 the call of send(body, to, retry) gives body twice"],
            ),
            (
                "(to,",
                "(*, to=0,",
                &[
                    "user.py:4 the call of send(to, body, retry) has more than 0 arguments by position",
                ],
            ),
            ("def send(to", "@inject\ndef send(session, to", &[]),
            (
                "def send",
                "async def send",
                &[
                    "user.py:4 send is async now, and this call is not awaited",
                    "user.py:5 send is async now, and this call is not awaited",
                ],
            ),
        ],
    );
}

#[test]
fn a_call_that_was_adapted_is_not_listed_and_a_new_wrong_one_is() {
    let project = shop();
    project.replace(
        "shop/cart.py",
        "def load(cart_id)",
        "def load(cart_id, user)",
    );
    project.replace(
        "shop/api.py",
        "load(cart_id).add",
        "\n    load(cart_id, 1).add",
    );
    project.replace("tests/cart/conftest.py", "load(1)", "load(1, user=2)");
    project.replace("shop/cart.py", "reserve(item, count)", "reserve(item)");
    assert_eq!(
        listed(&project, "broken"),
        [
            "shop/api.py:10 the call of load(cart_id, user) lacks the argument user",
            "shop/cart.py:10 the call of reserve(item, count) lacks the argument count",
        ]
    );
}

#[test]
fn a_name_that_is_gone_breaks_its_uses_unless_it_is_still_offered() {
    let library = "\
LIMIT = 10

class Cart:
    owner = None

    def total(self):
        return LIMIT
";
    let user = "from lib import LIMIT, Cart\n\ndef run():\n    cart = Cart()\n    cart.total()\n    return cart.owner, LIMIT\n";
    check(
        &[("lib.py", library), ("user.py", user)],
        &[
            (
                "LIMIT",
                "MOST",
                &["user.py:1 LIMIT is now MOST", "user.py:6 LIMIT is now MOST"],
            ),
            ("LIMIT = 10", "from settings import LIMIT", &[]),
            (
                "class Cart",
                "class Basket",
                &[
                    "user.py:1 Cart is now Basket",
                    "user.py:4 Cart is now Basket",
                ],
            ),
            (
                "def total",
                "def sum",
                &["user.py:5 Cart.total is now Cart.sum"],
            ),
            (
                "owner = None",
                "user = None",
                &["user.py:6 Cart.owner is now Cart.user"],
            ),
            ("owner = None", "@property\n    def owner(self): ...", &[]),
            ("owner = None", "def __getattr__(self, name): ...", &[]),
            ("def total(self):", "def total(self:", &[]),
        ],
    );
}

#[test]
fn a_method_that_a_library_may_have_too_is_only_doubted() {
    let model = "\
from django.db import models

class Cart(models.Model):
    def save(self):
        super().save()

    def total(self):
        return 1
";
    let user =
        "from models import Cart\n\ndef run(cart: Cart):\n    cart.save()\n    cart.total()\n";
    let project = Project::new(&[("models.py", model), ("user.py", user)]);
    project.write(
        "models.py",
        "from django.db import models\n\nclass Cart(models.Model): ...\n",
    );
    assert_eq!(listed(&project, "broken"), ["user.py:5 Cart.total is gone"]);
    assert_eq!(
        listed(&project, "possible"),
        ["user.py:4 Cart.save is gone"]
    );
}

#[test]
fn a_base_with_no_members_hides_no_call_that_is_left_behind() {
    let text =
        "from abc import ABC\nclass A(ABC):\n    def store(self): ...\ndef f():\n    A().save()\n";
    let project = Project::new(&[("a.py", text)]);
    project.run(&["callers", "save"]).fails(1, &["a.py:5"]);
}

#[test]
fn a_file_that_is_moved_or_an_import_that_is_dropped_breaks_what_needs_it() {
    let project = shop();
    project.git(&["mv", "shop/stock.py", "shop/store.py"]);
    let broken = listed(&project, "broken").join("\n");
    holds(
        &broken,
        &["shop/cart.py:2 shop/stock.py is now shop/store.py"],
    );

    project.replace("shop/cart.py", "shop.stock", "shop.store");
    assert_eq!(listed(&project, "broken"), [""; 0]);
    project.commit("Move");

    project.replace("shop/cart.py", "from shop.store import reserve", "");
    assert_eq!(
        listed(&project, "broken"),
        ["shop/cart.py:10 shop/cart.py no longer imports reserve"]
    );
}

#[test]
fn typescript_is_held_to_its_signatures_and_javascript_only_where_arguments_go_astray() {
    let library = "export function price(item, count) { return item; }\n";
    let user = "import { price } from './lib';\nexport function run() { const p = price(1, 2); return p + 1; }\n";
    check(
        &[("lib.ts", library), ("user.ts", user)],
        &[
            ("count", "count, tax?: number", &[]),
            (
                "count",
                "count, tax",
                &["user.ts:2 the call of price(item, count, tax) lacks the argument tax"],
            ),
            (
                "export function",
                "export async function",
                &["user.ts:2 price is async now, and this call is not awaited"],
            ),
            (
                "export function",
                "export {};\nfunction",
                &[
                    "user.ts:1 price is no longer exported under that name",
                    "user.ts:2 price is no longer exported under that name",
                ],
            ),
        ],
    );
    check(
        &[("lib.js", library), ("user.js", user)],
        &[
            ("count", "count, tax", &[]),
            (
                "(item,",
                "(shop, item,",
                &["user.js:2 the call of price(shop, item, count) lacks the argument count"],
            ),
        ],
    );
}

#[test]
fn an_implementation_must_follow_its_interface() {
    let store = "package shop\n\ntype Store interface {\n\tSave(id int) error\n}\n";
    let disk = "package shop\n\ntype Disk struct{}\n\nfunc (d Disk) Save(id int) error { return nil }\n\nfunc use(s Store) { s.Save(1) }\n";
    check(
        &[
            ("store.go", store),
            ("disk.go", disk),
            ("go.mod", "module shop\n"),
        ],
        &[
            ("id int", "key int", &[]),
            (
                "id int",
                "id string",
                &["disk.go:5 the override does not match Store.Save(id)"],
            ),
            (
                "id int",
                "id int, force bool",
                &[
                    "disk.go:5 the override does not match Store.Save(id, force)",
                    "disk.go:7 the call of Store.Save(id, force) lacks the argument force",
                ],
            ),
        ],
    );

    let shape = "pub trait Shape {\n    fn area(&self) -> u32;\n}\n";
    let square = "mod shape;\nstruct Square;\nimpl shape::Shape for Square {\n    fn area(&self) -> u32 { 1 }\n}\n";
    let manifest = "[package]\nname = \"shapes\"\n";
    check(
        &[
            ("src/shape.rs", shape),
            ("src/lib.rs", square),
            ("Cargo.toml", manifest),
        ],
        &[
            ("u32;", "u32;\n    fn name(&self) {}", &[]),
            (
                "u32;",
                "u32;\n    fn name(&self);",
                &["src/lib.rs:3 Square does not implement Shape.name"],
            ),
            (
                "area",
                "size",
                &["src/lib.rs:4 it overrode Shape.area, which is now Shape.size"],
            ),
        ],
    );

    let base = "class Job:\n    def run(self, tries):\n        return tries\n";
    let child = "from base import Job\nclass Mail(Job):\n    def run(self, tries): ...\n";
    check(
        &[("base.py", base), ("mail.py", child)],
        &[
            ("tries):", "tries, delay=0):", &[]),
            (
                "tries):",
                "tries, delay):",
                &["mail.py:3 the override does not match Job.run(tries, delay)"],
            ),
        ],
    );
}

#[test]
fn a_request_needs_its_route() {
    let server = "from flask import Flask\napp = Flask(__name__)\n@app.get('/carts/<id>')\ndef show(id): ...\n";
    let client = "export function load(id) { return fetch(`/carts/${id}`); }\n";
    check(
        &[("server.py", server), ("web.js", client)],
        &[
            ("<id>", "<key>", &[]),
            (
                "/carts",
                "/baskets",
                &["web.js:1 the route GET /carts/<id> is gone"],
            ),
        ],
    );
}

#[test]
fn a_new_breach_of_a_rule_is_broken_and_an_old_one_is_not() {
    let project = shop();
    let rule = "[[rules]]\nname = \"apart\"\nkind = \"no-import\"\nfrom = [\"/shop/words.py\", \"/shop/api.py\"]\nto = \"/shop/cart.py\"\n";
    project.write(".enola/foreword.toml", rule);
    project.commit("Add a rule");
    project.replace("shop/words.py", "def shout", "import shop.cart\ndef shout");
    let broken = listed(&project, "broken");
    assert_eq!(broken.len(), 1, "{broken:?}");
    holds(&broken[0], &["shop/words.py:1 breaks the rule apart"]);
}

#[test]
fn doubts_notes_companions_and_tests_stand_apart() {
    let project = shop();
    for round in 0..4 {
        project.replace("shop/cart.py", "LIMIT = 1", "LIMIT = 11");
        project.write("docs/cart.md", round.to_string());
        project.commit("Raise the limit");
    }
    project.remember("Checkout must be idempotent", &["--on", "Cart.checkout"]);
    project.remember("Loading is slow", &["--on", "load"]);
    project.git(&["checkout", "-qb", "work"]);
    project.replace("shop/cart.py", "self, payment=\"hunter2\"", "self, payment");
    project.commit("Demand a payment");

    assert_eq!(
        project.says("review"),
        "nothing is known to be broken\nno code or data has changed\n"
    );
    let run = project.run(&["review", "--base", "main"]).fails(1, &[]);
    holds(
        &run.stdout,
        &[
            "broken in 1 place:\nshop/api.py:9 the call of Cart.checkout(payment) lacks",
            "may be affected:\nshop/api.py:13 an unresolved call may mean",
            "Checkout must be idempotent",
            "docs/cart.md  in 4 of 5 commits of shop/cart.py",
            "tests/cart/test_cart.py::test_pay  reaches Cart.checkout through pay",
        ],
    );
    lacks(&run.stdout, &["Loading is slow"]);
}

#[test]
fn a_future_may_be_awaited_later() {
    let user = "import asyncio\nfrom lib import load\ndef one():\n    return load(1)\ndef all():\n    return [load(1)]\n";
    let project = Project::new(&[("lib.py", "def load(id): ...\n"), ("user.py", user)]);
    project.replace("lib.py", "def", "async def");
    project.replace("user.py", "def ", "async def ");
    project.replace(
        "user.py",
        "return load(1)",
        "task = load(1)\n    return await task",
    );
    project.replace(
        "user.py",
        "return [load(1)]",
        "tasks = [load(id) for id in (1, 2)]\n    return await asyncio.gather(*tasks)",
    );
    assert_eq!(listed(&project, "broken"), [""; 0]);
}

#[test]
fn an_import_needs_its_whole_way() {
    let files = [
        (
            "lib/index.ts",
            "export * from './price';\nexport const other = 1;\n",
        ),
        ("lib/price.ts", "export function price() {}\n"),
        (
            "user.ts",
            "import { price } from './lib';\nexport function run() {}\n",
        ),
    ];
    check(
        &files,
        &[(
            "export * from './price';",
            "",
            &["user.ts:1 lib/index.ts no longer imports price"],
        )],
    );

    let project = Project::new(&files);
    project.replace("lib/price.ts", "export", "export default");
    assert_eq!(
        listed(&project, "broken"),
        ["user.ts:1 price is no longer exported under that name"]
    );

    let project = Project::new(&files);
    project.git(&["mv", "user.ts", "lib/user.ts"]);
    assert_eq!(
        listed(&project, "broken"),
        ["lib/user.ts:1 this import leads nowhere, since user.ts is now lib/user.ts"]
    );
}

#[test]
fn a_test_needs_its_fixture() {
    let project = shop();
    project.replace("tests/cart/conftest.py", "def cart", "def basket");
    assert_eq!(
        listed(&project, "broken"),
        ["tests/cart/test_cart.py:8 cart is now basket"]
    );
}

#[test]
fn a_lost_route_is_seen_behind_an_interceptor_and_beside_a_wider_route() {
    let server = "\
from fastapi import FastAPI
app = FastAPI()
@app.put('/api/{org}/tags/{id}')
def tag(org, id): ...
@app.post('/teams/join')
def join(): ...
@app.post('/teams/{id}')
def team(id): ...
";
    let client = "\
import axios from 'axios';
const api = axios.create({baseURL: '/api'});
api.interceptors.request.use(c => { if (org()) { c.url = `${org()}${c.url}` } return c });
export const up = id => api.put(`/tags/${id}`);
export const join = () => fetch('/teams/join', {method: 'POST'});
";
    let project = Project::new(&[("server.py", server), ("web.js", client)]);
    project.replace("server.py", "/tags/", "/labels/");
    project.replace("server.py", "/join", "/enter");
    assert_eq!(
        listed(&project, "broken"),
        ["web.js:4 the route PUT /api/{org}/tags/{id} is gone"]
    );
    assert_eq!(
        listed(&project, "possible"),
        ["web.js:5 the route POST /teams/join is gone, and this now fits POST /teams/{id}"]
    );
}

#[test]
fn a_syntax_error_is_a_doubt_and_a_method_of_any_object_is_no_call_of_a_function() {
    let user = "def run(options):\n    options.get(1)\n";
    let project = Project::new(&[("service.py", "def get(id): ...\n"), ("user.py", user)]);
    project.write("service.py", "def fetch(id): ...\n");
    assert_eq!(listed(&project, "possible"), [""; 0]);

    project.write("service.py", "\ndef get(id:\n");
    assert_eq!(
        listed(&project, "possible"),
        ["service.py:2 the file does not parse whole, which may hide more"]
    );
}

#[test]
fn go_is_broken_only_where_an_interface_is_surely_meant() {
    let types = "package shop\n\ntype Conn struct{}\ntype Door struct{}\n\n\
                 func (Conn) Close() {}\nfunc (Conn) Send() {}\nfunc (Door) Close() {}\n\
                 func One(a int) {}\n";
    let users = "package shop\n\ntype Closer interface{ Close() }\n\
                 type Sender interface{ Send() }\nfunc run() { One(Pair()) }\n";
    check(
        &[
            ("a.go", types),
            ("b.go", users),
            ("go.mod", "module shop\n"),
        ],
        &[
            ("(Door) Close()", "(Door) Close(hard bool)", &[]),
            ("a int", "a, b int", &[]),
            (
                "Send()",
                "Post()",
                &["a.go:7 Conn does not implement Sender.Send"],
            ),
        ],
    );
}

#[test]
fn java_may_get_a_method_from_a_library_or_from_lombok() {
    let library = "interface Sized { void grow(); }\n\
        @lombok.Getter class Box implements Sized {\n int size;\n public void grow() {}\n\
        \x20public String toString() { return null; }\n void seal() {}\n}\n\
        interface Boxes extends org.data.Repository {\n void drop(int id);\n}\n";
    let user = "class User {\n void run(Box box, Boxes all) {\n  box.toString();\n\
                \x20 all.drop(1);\n  box.seal();\n }\n}\n";
    check(
        &[
            ("Box.java", &format!("import lombok.Getter;{library}")),
            ("User.java", user),
        ],
        &[
            ("public String toString() { return null; }", "", &[]),
            ("void drop(int id);", "", &[]),
            (
                "void grow();",
                "void grow(); int getSize(); int hashCode();",
                &[],
            ),
            ("void seal() {}", "", &["User.java:5 Box.seal is gone"]),
        ],
    );
}

#[test]
fn csharp_may_add_async_or_leave_a_member_to_a_generator() {
    let library = "partial class Cart {\n public int Size { get; set; }\n\
                   \x20public Task Save() { return null; }\n\
                   \x20public void Put(int a) {}\n public void Put(int a, int b) {}\n}\n";
    let user = "class User {\n void Run(Cart cart) {\n  cart.Save().Wait();\n\
                \x20 cart.Size = 1;\n  cart.Put(1);\n }\n}\n";
    check(
        &[("Cart.cs", library), ("User.cs", user)],
        &[
            ("public Task", "public async Task", &[]),
            (
                "public int Size { get; set; }",
                "[Observed] string _size;",
                &[],
            ),
            ("Put(int a) {}", "Put(int a) { if (a.", &[]),
            (
                "Save()",
                "Save(int id)",
                &["User.cs:3 the call of Cart.Save(id) lacks the argument id"],
            ),
        ],
    );
}

#[test]
fn a_go_type_may_need_the_new_method_of_its_interface() {
    let types = "package shop\n\ntype Disk struct{}\ntype Cloud struct{}\n\n\
                 func (Disk) Save() {}\nfunc (Cloud) Save() {}\nfunc (Cloud) Drop() {}\n";
    let store = "package shop\n\ntype Store interface {\n\tSave()\n}\n";
    let project = Project::new(&[
        ("go.mod", "module shop\n"),
        ("types.go", types),
        ("store.go", store),
    ]);
    project.replace("store.go", "Save()", "Save()\n\tDrop()");
    let expected = ["types.go:6 Disk does not implement Store.Drop"];
    assert_eq!(listed(&project, "possible"), expected);
}

#[test]
fn a_go_type_may_implement_a_new_interface_in_any_file() {
    let project = Project::new(&[
        ("go.mod", "module shop\n"),
        ("disk.go", "package shop\n\ntype Disk struct{}\n"),
        ("save.go", "package shop\n\nfunc (d Disk) Save() {}\n"),
    ]);
    project.write(
        "store.go",
        "package shop\n\ntype Store interface {\n\tSave()\n}\n",
    );
    assert_eq!(listed(&project, "broken"), [""; 0]);
}
