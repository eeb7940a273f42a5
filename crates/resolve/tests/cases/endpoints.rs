//! Runs the applications in `fixtures/endpoints`, whose `README.md` gives their form.

use crate::case::{Case, check_folder};
use crate::project::Project;
use foreword_graph::snapshot::{self, Endpoint, Snapshot, SnapshotEntry};
use std::collections::BTreeSet;

#[test]
fn each_framework_has_exactly_its_routes() {
    check_folder("endpoints", |case| {
        let (_, listed) = case
            .files
            .iter()
            .find(|(path, _)| path == "expected")
            .unwrap();
        let expected: BTreeSet<_> = listed.lines().map(str::to_owned).collect();
        let found = endpoints(case);

        let missing = expected
            .difference(&found)
            .map(|line| format!("missing `{line}`"));
        let unexpected = found
            .difference(&expected)
            .map(|line| format!("unexpected `{line}`"));
        missing.chain(unexpected).collect()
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
        Vec::from_iter(endpoints(&Case::parse(case))),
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
        Vec::from_iter(endpoints(&Case::parse(case))),
        ["GET /real/a a"]
    );
}

/// The routes and requests of a case, as its file `expected` spells them. A snapshot is written,
/// since that joins the steps of all files.
fn endpoints(case: &Case) -> BTreeSet<String> {
    let project = Project::extract(case);
    let links = project.resolve();
    let entries: Vec<_> = project
        .sources()
        .into_iter()
        .zip(&links)
        .map(|(source, links)| SnapshotEntry {
            path: source.path,
            language: source.language.id(),
            hash: [0; 16],
            facts: source.facts,
            links,
        })
        .collect();

    let written = snapshot::write(&entries, 0);
    let snapshot = Snapshot::read(written.bytes()).unwrap();
    snapshot.endpoints().map(describe).collect()
}

fn describe(endpoint: Endpoint) -> String {
    let method_and_path = |endpoint: Endpoint| format!("{} {}", endpoint.method(), endpoint.path());
    let name = method_and_path(endpoint);

    if endpoint.is_request() {
        return match endpoint.route() {
            Some(route) => format!("request {name} → {}", method_and_path(route)),
            None => format!("request {name}"),
        };
    }
    let handler = endpoint
        .handler()
        .map_or("none", |handler| handler.qualified_name());
    let mark = if endpoint.is_partial() {
        " (partial)"
    } else {
        ""
    };
    format!("{name} {handler}{mark}")
}
