//! Who may do what on the team server, its limits, and how it starts and stops.

use super::{Server, User, on_each_store, turns_of};
use crate::agent::texts;
use crate::shop::{holds, lacks};
use crate::support::Run;
use serde_json::{Value, json};

fn openapi(user: &User) -> Value {
    serde_json::from_str(&user.get("/openapi.json")).unwrap()
}

/// Holds `docs/openapi.json` to the server's description. `UPDATE_EXPECT=1` first writes it again.
fn assert_is_published(description: &Value) {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/openapi.json");
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        std::fs::write(path, format!("{description:#}\n")).unwrap();
    }

    let published: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert!(
        *description == published,
        "write docs/openapi.json again with UPDATE_EXPECT=1"
    );
}

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Read,
    Write,
}

/// A request that a member of `shop` could send.
struct Request {
    method: String,
    path: String,
    body: Value,
    needs: Access,
}

/// One request for each operation in the server's OpenAPI description.
fn request_for_each_route(user: &User) -> Vec<Request> {
    let mut requests = Vec::new();
    for (path, methods) in openapi(user)["paths"].as_object().unwrap() {
        for method in methods.as_object().unwrap().keys() {
            requests.push(request_for(method.to_uppercase(), path));
        }
    }
    requests
}

fn request_for(method: String, route: &str) -> Request {
    let changes_a_snapshot = method == "PUT" || method == "DELETE";
    let (body, needs) = match route.rsplit('/').next().unwrap() {
        "remember" => (json!({"text": "x"}), Access::Write),
        "sync" => (json!({}), Access::Write),
        "share" => (json!({"session": "s"}), Access::Write),
        "forget" => (json!({"matching": "x"}), Access::Write),
        "recall" => (json!({"query": "x"}), Access::Read),
        "code" => (json!({"question": "overview"}), Access::Read),
        _ if changes_a_snapshot => (json!({}), Access::Write),
        _ => (json!({}), Access::Read),
    };
    let mut path = route.replace("{dataset}", "shop");
    if changes_a_snapshot {
        path.push_str("?repo=a&commit=1234567");
    }
    Request {
        method,
        path,
        body,
        needs,
    }
}

#[test]
fn every_route_refuses_no_key_a_revoked_key_and_another_users_key() {
    on_each_store(&[], |server| {
        let ada = server.member("ada");
        let revoked = server.member("ada");
        ada.remember("Invoices are rounded half to even");
        assert_eq!(revoked.recall("invoices").len(), 1);
        Run::of(&mut server.command(&["keys", "revoke", &revoked.id])).ok();
        let other = server.user("eve", &["--write", "own"]);
        let reader = server.user("rex", &["--read", "shop"]);
        let with_key = |key: &str| User {
            key: key.into(),
            ..ada.clone()
        };

        let mut requests = request_for_each_route(&ada);
        assert!(requests.len() > 12);
        for path in ["/mcp", "/unknown"] {
            requests.push(request_for("POST".into(), path));
        }
        for Request {
            method,
            path,
            body,
            needs,
        } in requests
        {
            let status = |user: &User| {
                let (status, text) = user.request(&method, &path, body.to_string());
                assert!(
                    user.key == reader.key || !text.contains("rounded"),
                    "{path}: {text}"
                );
                status
            };
            let without_access = if path == "/health" { 200 } else { 401 };
            for user in [&with_key(""), &with_key("fwk_guess"), &revoked] {
                assert_eq!(status(user), without_access, "{method} {path}");
            }
            if path.contains("/shop/") {
                assert_eq!(status(&other), 403, "{method} {path}");
                assert_eq!(
                    status(&reader) == 403,
                    needs == Access::Write,
                    "{method} {path}"
                );
            }
        }

        for (tool, mut arguments) in [
            ("recall", json!({"query": "invoices"})),
            ("remember", json!({"text": "x"})),
            ("forget", json!({"ids": ["x"]})),
            ("overview", json!({})),
        ] {
            arguments["dataset"] = "shop".into();
            holds(&other.tool(tool, arguments).1, &["this key may not read"]);
        }
        lacks(&other.get("/v1/datasets"), &["shop"]);
        lacks(&other.tool("datasets", json!({})).1, &["shop"]);
        lacks(&other.get("/metrics"), &["shop", "ada"]);

        assert_eq!(ada.export().lines().count(), 1);
        assert!(!server.holds(&ada.key));
        holds(
            &Run::of(&mut server.command(&["keys", "list"])).ok().stdout,
            &["ada, writes shop, revoked"],
        );
    });
}

#[test]
fn a_session_is_private_by_every_route_until_it_is_shared() {
    on_each_store(&[], |server| {
        let ada = server.member("ada");
        let bob = server.user("bob", &["--write", "*"]);
        bob.remember("Parcels are weighed in grams");
        let score = || bob.post("recall", json!({"query": "parcels", "as_of": "2999-01-01"}));
        let before = score();
        ada.talk(
            "s1",
            &["Why are parcels late?", "The courier strike delays parcels"],
        );
        assert_eq!(score(), before);

        let seen = [
            bob.post("list", json!({})).to_string(),
            bob.post("list", json!({"session": "s1"})).to_string(),
            bob.post("recall", json!({"query": "courier", "end_user": "ada"}))
                .to_string(),
            bob.post("forget", json!({"ids": ["s1-1"], "dry_run": true}))
                .to_string(),
            bob.tool("recall", json!({"query": "courier"})).1,
            bob.export(),
        ];
        lacks(&seen.concat(), &["strike"]);
        holds(&bob.get("/v1/datasets"), &["\"memories\":1"]);

        assert_eq!(bob.post("share", json!({"session": "s1"}))["shared"], 0);
        assert_eq!(
            bob.post("forget", json!({"matching": "courier"}))["forgotten"],
            0
        );
        assert_eq!(
            bob.talk("s1", &["Other words", "in the same ids"])["stored"],
            2
        );
        assert_eq!(
            server.member("ada").recall("courier")[0],
            "The courier strike delays parcels"
        );

        bob.post("forget", json!({"session": "s1"}));
        assert_eq!(ada.post("share", json!({"session": "s1"}))["shared"], 2);
        assert_eq!(
            bob.post("recall", json!({"query": "courier"}))["results"][0]["user"],
            "ada"
        );
        assert_eq!(ada.export().matches("strike").count(), 1);
        ada.post(
            "sync",
            json!({"memories": turns_of("s2", &["Open from the start"]), "shared": true}),
        );
        assert_eq!(
            texts(&bob.post("list", json!({"session": "s2"}))),
            ["Open from the start"]
        );
    });
}

#[test]
fn end_users_are_kept_apart_and_see_the_teams_notes() {
    on_each_store(&[], |server| {
        let bot = server.member("bot");
        let bob = server.member("bob");
        bot.remember("Refunds take five days");
        bot.post(
            "remember",
            json!({"text": "Wants refunds as vouchers", "end_user": "1"}),
        );
        let found = |user: &User, id: Value| {
            texts(&user.post("recall", json!({"query": "refunds", "end_user": id}))).len()
        };
        assert_eq!(
            [json!("1"), json!("2"), Value::Null].map(|id| found(&bot, id)),
            [2, 1, 1]
        );
        assert_eq!(found(&bob, "1".into()), 1);
        for bad in [
            json!({"text": "x", "end_user": ""}),
            json!({"text": "x", "enduser": "1"}),
        ] {
            assert_eq!(bot.status_of("remember", bad), 400);
        }
        assert_eq!(
            bot.post("forget", json!({"all": true, "end_user": "1"}))["forgotten"],
            1
        );
        assert_eq!(found(&bot, "1".into()), 1);
    });
}

#[test]
fn limits_answer_413_and_429() {
    let mut server = Server::new(None);
    server.start(&["--rate", "2", "--snapshot-size", "1"]);
    let ada = server.member("ada");
    let many = turns_of("s", &["x"; 1001]);
    for (status, text) in [
        ada.attempt("remember", json!({"text": "x".repeat((1 << 20) + 1)})),
        ada.request(
            "POST",
            "/v1/datasets/shop/recall",
            vec![b' '; (8 << 20) + 1],
        ),
        ada.attempt("sync", json!({"memories": many})),
        ada.request(
            "PUT",
            "/v1/datasets/shop/snapshots?repo=a&commit=1234567",
            vec![0; (1 << 20) + 1],
        ),
    ] {
        assert_eq!(status, 413, "{text}");
    }

    assert!((0..1000).any(|_| ada.status_of("list", json!({})) == 429));
    let bob = server.member("bob");
    holds(
        &bob.get("/metrics"),
        &["foreword_requests_total{route=\"/v1/datasets/{dataset}/list\",status=\"429\"} 1"],
    );
}

#[test]
fn a_first_start_needs_no_set_up_and_shows_its_key_once() {
    let mut server = Server::embedded();
    let key = server
        .log()
        .split_whitespace()
        .find(|word| word.starts_with("fwk_"))
        .unwrap()
        .to_owned();
    let owner = User {
        url: server.url.clone(),
        id: String::new(),
        key,
    };
    owner.remember("It works at once");

    assert_is_published(&openapi(&owner));

    server.kill();
    server.start(&[]);
    assert_eq!(server.log(), "");
    assert_eq!(owner.recall("works"), ["It works at once"]);

    let taken = ["serve", "--listen", server.address()];
    server
        .project
        .run(&taken)
        .fails(2, &["cannot listen", "--listen"]);
    let run = server
        .project
        .run(&["keys", "list", "--database", "postgres://a:hunter2@[/x"]);
    lacks(&run.fails(2, &["malformed"]).stderr, &["hunter2"]);
}

#[cfg(unix)]
#[test]
fn a_request_in_flight_is_finished_after_sigterm() {
    use std::io::{Read, Write};
    use std::net::TcpStream;
    on_each_store(&[], |server| {
        let ada = server.member("ada");
        let body = r#"{"text": "Sent while it stops"}"#;
        let address = server.address().to_owned();
        let mut stream = TcpStream::connect(&address).unwrap();
        let head = format!(
            "Host: x\r\nAuthorization: Bearer {}\r\nContent-Length: {}",
            ada.key,
            body.len()
        );
        write!(
            stream,
            "POST /v1/datasets/shop/remember HTTP/1.1\r\n{head}\r\nExpect: 100-continue\r\n\r\n"
        )
        .unwrap();
        // Once the server asks for the body, it is handling the request.
        stream
            .read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()])
            .unwrap();

        let mut child = server.child.take().unwrap();
        Run::of(
            server
                .project
                .isolated("sh")
                .args(["-c", &format!("kill {}", child.id())]),
        )
        .ok();
        crate::agent::eventually(|| TcpStream::connect(&address).is_err());

        let mut answer = String::new();
        stream.write_all(body.as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        holds(&answer, &["200 OK"]);
        assert!(child.wait().unwrap().success(), "{}", server.log());
        server.start(&[]);
        assert_eq!(ada.recall("stops").len(), 1);
    });
}
