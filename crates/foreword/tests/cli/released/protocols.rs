//! The released MCP tools, of `foreword mcp` and of the team server, and the released HTTP API.

use super::{Promises, add_fields, assert_kept, sample};
use crate::support::Project;
use crate::team::Server;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

#[test]
fn the_local_mcp_server_keeps_its_tools_and_their_parameters() {
    let tools = local_tools(&sample::repository());
    assert_kept("mcp-local.txt", &promises_of_tools(&tools));
}

#[test]
fn the_team_server_keeps_its_mcp_tools_and_their_parameters() {
    let server = Server::embedded();
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"});
    let (_, body) = server
        .member("ada")
        .request("POST", "/mcp", request.to_string());
    let answer: Value = serde_json::from_str(&body).unwrap();
    assert_kept(
        "mcp-team.txt",
        &promises_of_tools(&answer["result"]["tools"]),
    );
}

/// Starts `foreword mcp`, and asks it for its tools.
fn local_tools(project: &Project) -> Value {
    let mut command = project.command(&["mcp"]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut server = command.spawn().unwrap();
    let mut requests = server.stdin.take().unwrap();
    let mut answers = BufReader::new(server.stdout.take().unwrap()).lines();

    let client = json!({
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "1"},
    });
    let messages = [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/list"}),
    ];
    for message in messages {
        writeln!(requests, "{message}").unwrap();
    }
    let second_answer = answers.nth(1).unwrap().unwrap();
    drop(requests);
    server.wait().unwrap();

    let answer: Value = serde_json::from_str(&second_answer).unwrap();
    answer["result"]["tools"].clone()
}

fn promises_of_tools(tools: &Value) -> Promises {
    let mut promises = Promises::new();
    for tool in tools.as_array().unwrap() {
        let name = tool["name"].as_str().unwrap();
        let schema = &tool["inputSchema"];
        promises.insert(name.to_owned());
        add_parameters(&mut promises, name, schema, schema);
    }
    promises
}

/// Adds the parameters of the JSON schema of an object. References lead into `document`.
fn add_parameters(promises: &mut Promises, owner: &str, schema: &Value, document: &Value) {
    let mut required = Vec::new();
    for part in parts_of(schema, document) {
        required.extend(strings_of(&part["required"]));

        for (name, parameter) in part["properties"].as_object().into_iter().flatten() {
            for option in parts_of(parameter, document) {
                for type_name in strings_of(&option["type"]) {
                    promises.insert(format!("{owner} {name}: {type_name}"));
                }
                for value in strings_of(&option["enum"]) {
                    promises.insert(format!("{owner} {name} = {value}"));
                }
            }
        }
    }

    // A parameter that becomes required breaks the callers that leave it out.
    required.sort();
    promises.insert(format!("{owner} requires {required:?}"));
}

/// A schema, with those that it refers to or combines.
fn parts_of<'a>(schema: &'a Value, document: &'a Value) -> Vec<&'a Value> {
    let mut parts = vec![schema];
    if let Some(reference) = schema["$ref"].as_str() {
        let target = document.pointer(reference.trim_start_matches('#')).unwrap();
        parts.extend(parts_of(target, document));
    }
    for keyword in ["allOf", "anyOf", "oneOf"] {
        for part in schema[keyword].as_array().into_iter().flatten() {
            parts.extend(parts_of(part, document));
        }
    }
    parts
}

/// The strings of a keyword that holds one, a list of them, or nothing. `"null"` is left out.
fn strings_of(keyword: &Value) -> Vec<&str> {
    let mut strings = match keyword {
        Value::String(text) => vec![text.as_str()],
        Value::Array(items) => items.iter().filter_map(Value::as_str).collect(),
        _ => Vec::new(),
    };
    strings.retain(|text| *text != "null");
    strings
}

#[test]
fn the_http_api_keeps_its_routes_and_their_parameters() {
    let server = Server::embedded();
    let (_, body) = server.member("ada").request("GET", "/openapi.json", "");
    let document: Value = serde_json::from_str(&body).unwrap();
    let mut promises = Promises::new();

    for (path, operations) in document["paths"].as_object().unwrap() {
        for (method, operation) in operations.as_object().unwrap() {
            let route = format!("{} {path}", method.to_uppercase());
            for parameter in operation["parameters"].as_array().into_iter().flatten() {
                promises.insert(format!("{route} takes {}", parameter["name"]));
            }
            let body = &operation["requestBody"]["content"]["application/json"]["schema"];
            if !body.is_null() {
                add_parameters(&mut promises, &route, body, &document);
            }
            promises.insert(route);
        }
    }
    assert_kept("http-routes.txt", &promises);
}

#[test]
fn the_http_api_keeps_the_fields_of_its_answers() {
    let server = Server::embedded();
    let ada = server.member("ada");
    let project = sample::repository();
    ada.sign_in(&project, "");
    project.says("push --dataset shop");
    let mut promises = Promises::new();

    let anchors = json!([{"path": "shop/cart.py", "symbol": "Cart.total"}]);
    let turn = json!({"id": "t", "session": "monday", "kind": "prompt", "text": "Totals?"});
    let ask =
        |question: &str, subjects: &[&str]| json!({"question": question, "subjects": subjects});
    let requests = [
        (
            "remember",
            json!({"text": "Totals are in cents", "tags": ["money"], "anchors": anchors}),
        ),
        ("sync", json!({"memories": [turn]})),
        ("share", json!({"session": "monday"})),
        ("recall", json!({"query": "totals"})),
        ("list", json!({})),
        ("forget", json!({"tag": "money"})),
        ("code", ask("map", &["shop/cart.py"])),
        ("code", ask("find", &["cart"])),
        ("code", ask("callers", &["Cart.checkout"])),
        ("code", ask("callees", &["Cart.checkout"])),
        ("code", ask("path", &["test_pay", "charge"])),
        ("code", ask("impact", &["charge"])),
        ("code", ask("endpoints", &[])),
        ("code", ask("overview", &[])),
        ("code", ask("callers", &["nothing"])),
    ];
    for (route, body) in requests {
        let request = match body["question"].as_str() {
            Some(question) => format!("POST {route} {question} {}", body["subjects"]),
            None => format!("POST {route}"),
        };
        add_answer(&mut promises, &request, ada.attempt(route, body));
    }
    for path in ["/v1/datasets", "/v1/datasets/shop/snapshots"] {
        add_answer(
            &mut promises,
            &format!("GET {path}"),
            ada.request("GET", path, ""),
        );
    }
    assert_kept("http-answers.txt", &promises);
}

fn add_answer(promises: &mut Promises, request: &str, (status, body): (u16, String)) {
    promises.insert(format!("{request}: status {status}"));
    let answer = serde_json::from_str(&body).unwrap();
    add_fields(promises, &format!("{request}: "), &answer);
}
