//! The applications in `fixtures/endpoints`, whose `README.md` gives their form.

use crate::{Files, check_folder, files_of, resolved};
use foreword_graph::snapshot::{self, Endpoint, Entry, Snapshot};
use std::collections::BTreeSet;

#[test]
fn each_framework_has_exactly_its_routes() {
    check_folder("endpoints", |files| {
        let expected: BTreeSet<_> = files["expected"].lines().map(str::to_owned).collect();
        let found = endpoints(files);
        let missing = expected
            .difference(&found)
            .map(|line| format!("missing `{line}`\n"));
        missing
            .chain(
                found
                    .difference(&expected)
                    .map(|line| format!("unexpected `{line}`\n")),
            )
            .collect()
    });
}

#[test]
fn what_is_unknown_is_marked() {
    let case = "--- a.py
import fastapi, os
app, loose = fastapi.FastAPI(), fastapi.APIRouter()
@app.get(os.environ['BASE'] + '/a')
def a(): pass
@loose.get('/b')
def b(): pass";
    assert_eq!(
        Vec::from_iter(endpoints(&files_of(case))),
        ["GET /b b (partial)", "GET {?}/a a (partial)"]
    );
}

#[test]
fn a_test_that_mounts_a_router_changes_no_path() {
    let case = "--- api.py
import fastapi
app, router = fastapi.FastAPI(), fastapi.APIRouter()
@router.get('/a')
def a(): pass
app.include_router(router, prefix='/real')
router.include_router(router, prefix='/cycle')
--- test_api.py
import api, fastapi
fastapi.FastAPI().include_router(api.router, prefix='/test')";
    assert_eq!(
        Vec::from_iter(endpoints(&files_of(case))),
        ["GET /real/a a"]
    );
}

fn endpoints(files: &Files) -> BTreeSet<String> {
    resolved(files, |sources, links| {
        let entries = sources.iter().zip(&links).map(|(source, links)| Entry {
            path: source.path,
            language: "",
            hash: [0; 16],
            facts: source.facts,
            links,
        });
        let written = snapshot::write(&entries.collect::<Vec<_>>(), 0);
        Snapshot::read(written.bytes())
            .unwrap()
            .endpoints()
            .map(describe)
            .collect()
    })
}

fn describe(endpoint: Endpoint) -> String {
    let name = |endpoint: Endpoint| format!("{} {}", endpoint.method(), endpoint.path());
    if endpoint.is_request() {
        let route = endpoint
            .route()
            .map_or(String::new(), |route| format!(" → {}", name(route)));
        return format!("request {}{route}", name(endpoint));
    }
    let handler = endpoint
        .handler()
        .map_or("none", |handler| handler.qualified_name());
    format!(
        "{} {handler}{}",
        name(endpoint),
        if endpoint.is_partial() {
            " (partial)"
        } else {
            ""
        }
    )
}
