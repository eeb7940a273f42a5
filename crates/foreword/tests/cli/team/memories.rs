//! Storing, recalling, listing and forgetting memories through the team server's HTTP routes.

use super::{Database, Server, User, on_each_store, turns_of};
use crate::agent::texts;
use crate::shop::{holds, lacks};
use crate::support::Project;
use serde_json::{Value, json};

#[test]
fn notes_are_found_filtered_replaced_and_listed() {
    on_each_store(&[], |server| {
        let ada = server.member("ada");
        let bob = server.member("bob");
        let old = json!({"id": "old", "text": "Deploy on Fridays", "tags": ["ops"], "pinned": true, "time": "2020-01-01"});
        let expired = json!({"id": "b", "text": "Deploy freeze", "expires": "2021-01-01", "time": "2020-06-01"});
        ada.post("sync", json!({"memories": [old, expired]}));
        ada.talk("s", &["How do we deploy?", "With the blue script"]);
        let new = bob.post(
            "remember",
            json!({"text": "Never deploy on Fridays", "replaces": "old"}),
        );
        assert_eq!(new["pinned"], true);
        assert_eq!(new["tags"], json!(["ops"]));
        assert_eq!(new["user"], "bob");
        assert_eq!(ada.post("sync", json!({"memories": [old]}))["stored"], 0);

        let found = |mut asked: Value| {
            asked["query"] = "deploy".into();
            texts(&ada.post("recall", asked))
        };
        assert_eq!(
            found(json!({})),
            [
                "Never deploy on Fridays",
                "With the blue script",
                "How do we deploy?"
            ]
        );
        assert_eq!(found(json!({"as_of": "2020-02-02"})), ["Deploy on Fridays"]);
        assert_eq!(found(json!({"kinds": ["prompt"]})), ["How do we deploy?"]);
        for asked in [
            json!({"tags": ["ops"]}),
            json!({"skip_session": "s"}),
            json!({"limit": 1}),
        ] {
            assert_eq!(found(asked), ["Never deploy on Fridays"]);
        }

        let listed = |asked| texts(&ada.post("list", asked));
        for asked in [
            json!({"pinned": true}),
            json!({"tags": ["ops"]}),
            json!({"kinds": ["note"]}),
        ] {
            assert_eq!(listed(asked), ["Never deploy on Fridays"]);
        }
        assert_eq!(
            listed(json!({"session": "s"})),
            ["With the blue script", "How do we deploy?"]
        );
        assert_eq!(
            listed(json!({"session": "s", "limit": 1})),
            ["With the blue script"]
        );

        let replaces_nothing = json!({"text": "x", "replaces": "none"});
        assert_eq!(bob.status_of("remember", replaces_nothing), 404);
        holds(
            &bob.tool("recall", json!({"query": "deploy"})).1,
            &["note by bob\n  Never deploy"],
        );
    });
}

#[test]
fn a_batch_is_stored_once_redacted_and_whole_or_not_at_all() {
    on_each_store(&[], |server| {
        let ada = server.member("ada");
        let secret = "Zq8vT3mK9xW2pL7nR4cY";
        let turns = [
            "use password=Zq8vT3mK9xW2pL7nR4cY",
            "a\0b '); DROP TABLE memories; -- 数据库",
            &ada.key,
        ];
        let stored: u64 = std::thread::scope(|scope| {
            let uploads: Vec<_> = (0..8)
                .map(|_| scope.spawn(|| ada.talk("s", &turns)))
                .collect();
            uploads
                .into_iter()
                .map(|upload| upload.join().unwrap()["stored"].as_u64().unwrap())
                .sum()
        });
        assert_eq!(stored, 3);
        assert!(!server.holds(secret));
        assert!(!server.holds(&ada.key));
        assert!(server.holds("DROP TABLE"));

        let bad = json!([{"id": "good", "text": "fine"}, {"id": "bad", "text": " "}]);
        assert_eq!(ada.status_of("sync", json!({"memories": bad})), 400);
        let other_kind = json!([{"id": "s-0", "kind": "answer", "text": "x"}]);
        assert_eq!(ada.status_of("sync", json!({"memories": other_kind})), 400);
        assert_eq!(
            ada.post("sync", json!({"changes": [{"id": "gone", "text": "x"}]}))["stored"],
            0
        );

        server.kill();
        server.start(&[]);
        assert_eq!(ada.export().lines().count(), 3);
        assert_eq!(ada.recall("数据库").len(), 3);
    });
}

#[test]
fn forgetting_takes_quotes_and_leaves_no_bytes() {
    on_each_store(&[], |server| {
        let ada = server.member("ada");
        let bob = server.member("bob");
        let id = bob.remember("The zanzibar warehouse opens at dawn every single day");
        bob.remember("Host quokka is for staging");
        ada.remember("Ada prefers tabs");
        ada.talk(
            "s",
            &[
                "When?",
                "As noted, the zanzibar warehouse opens at dawn every single day.",
            ],
        );
        let filler = (0..40)
            .map(|number| json!({"id": format!("f{number}"), "text": format!("filler {number}")}));
        ada.post("sync", json!({"memories": Vec::from_iter(filler)}));

        let shown = ada.post("forget", json!({"ids": [id], "dry_run": true}));
        assert_eq!(shown["related"], 1);
        assert!(!ada.recall("zanzibar").is_empty());
        assert_eq!(
            ada.post("forget", json!({"ids": [id]})),
            json!({"forgotten": 1, "related": 1, "memories": []})
        );
        ada.post("forget", json!({"matching": "QUOKKA", "mask": true}));
        assert_eq!(ada.recall("zanzibar quokka"), [""; 0]);
        assert!(!server.holds("zanzibar") && !server.holds("quokka"));

        for asked in [
            json!({}),
            json!({"ids": []}),
            json!({"session": ""}),
            json!({"all": true, "tag": "x"}),
        ] {
            assert_eq!(ada.status_of("forget", asked), 400);
        }
        assert_eq!(ada.post("forget", json!({"all": true}))["forgotten"], 42);
        assert_eq!(
            ada.recall("staging tabs filler"),
            ["Host [forgotten] is for staging"]
        );
        bob.post("forget", json!({"all": true}));
        if let Some(database) = &server.database {
            assert_eq!(database.count("postings"), 0);
        }
    });
}

/// Seeded text from 600 words, of which the first are the most common.
struct RandomWords(fastrand::Rng);

impl RandomWords {
    fn text(&mut self, count: usize) -> String {
        let words: Vec<_> = (0..count)
            .map(|_| format!("w{}", (self.0.f32().powi(2) * 600.0) as u32))
            .collect();
        words.join(" ")
    }

    /// A new session, a new text for an answer of an earlier one, and a note on a file.
    fn batch(&mut self, round: usize) -> Vec<Value> {
        let turns: Vec<_> = (0..4 + round * 7 % 40)
            .map(|turn| self.text(4 + turn % 9))
            .collect();
        let turns: Vec<_> = turns.iter().map(String::as_str).collect();
        let mut memories = turns_of(&format!("s{round}"), &turns);

        let earlier = format!("s{}", round / 2);
        memories.push(json!({
            "id": format!("{earlier}-1"),
            "session": earlier,
            "kind": "answer",
            "text": self.text(6),
        }));
        memories.push(json!({
            "id": format!("n{round}"),
            "text": self.text(6),
            "anchors": [{"path": format!("f{}.py", round % 5)}],
        }));
        for memory in &mut memories {
            memory["time"] = "2026-01-01".into();
        }
        memories
    }
}

/// Both stores get enough writes for segments to merge, with changes and removals among them.
#[test]
#[ignore = "needs PostgreSQL: set FOREWORD_TEST_DATABASE"]
fn postgresql_ranks_as_the_embedded_store_does() {
    let mut postgres_server = Server::new(Some(Database::new()));
    postgres_server.start(&["--rate", "0"]);
    let postgres = postgres_server.member("ada");
    let mut embedded_server = Server::new(None);
    embedded_server.start(&["--rate", "0"]);
    let embedded = embedded_server.member("ada");

    let post_to_both = |route: &str, body: Value| {
        assert_eq!(
            embedded.post(route, body.clone()),
            postgres.post(route, body)
        );
    };
    let mut words = RandomWords(fastrand::Rng::with_seed(8));
    for round in 0..24 {
        post_to_both("sync", json!({"memories": words.batch(round)}));
        if round % 4 == 3 {
            post_to_both("forget", json!({"matching": format!("w{} ", 100 + round)}));
        }
    }

    let mut same = 0;
    for _ in 0..40 {
        let query = json!({"query": words.text(2), "limit": 3});
        let expected = texts(&embedded.post("recall", query.clone()));
        let found = texts(&postgres.post("recall", query));
        if !expected.is_empty() && found == expected {
            same += 1;
        }
    }
    // Ties, and neighbours at the edge of the candidates, may fall differently.
    assert!(same >= 36, "{same} of 40");

    let database = postgres_server.database.as_ref().unwrap();
    assert!(
        database.count("shelves WHERE segments[2] > 256") > 0,
        "no segments were merged"
    );
}

const SKOS: &str = include_str!("../../../../../fixtures/vocabularies/skos.ttl");

fn assert_vocabulary_is_used(recall: impl Fn(&str) -> Vec<String>) {
    assert_eq!(recall("k8s"), ["Kubernetes runs in two zones"]);
    assert_eq!(recall("which Message Queues?"), ["Kafka keeps a week"]);
    assert_eq!(recall("kafka"), ["Kafka keeps a week"]);
}

#[test]
fn a_vocabulary_finds_synonyms_and_narrower_terms_here_and_on_the_server() {
    let project_with_vocabulary = |user: Option<&User>| {
        let project = Project::new(&[("terms.ttl", SKOS)]);
        if let Some(user) = user {
            user.sign_in(&project, "");
            project.says("connect shop");
        }
        project.remember("Kubernetes runs in two zones", &[]);
        project.remember("Kafka keeps a week", &[]);
        assert_eq!(project.recall(&["k8s"]), [""; 0]);
        holds(
            &project.says("memory vocabulary terms.ttl"),
            &["4 terms; 4 changed"],
        );
        project
    };
    let project = project_with_vocabulary(None);
    assert_vocabulary_is_used(|query| project.recall(&[query]));
    holds(
        &project.agent("a").prompt("is k8s spread over zones"),
        &["two zones"],
    );

    on_each_store(&[], |server| {
        let project = project_with_vocabulary(Some(&server.member("ada")));
        let bob = server.member("bob");
        assert_vocabulary_is_used(|query| bob.recall(query));
        lacks(&bob.post("list", json!({})).to_string(), &["k8s"]);
        project.write("terms.ttl", SKOS.replace("<#k> a", "#"));
        holds(
            &project.says("memory vocabulary terms.ttl"),
            &["3 terms; 1 changed"],
        );
        assert_eq!(bob.recall("k8s"), [""; 0]);
    });
}

#[test]
fn a_list_is_sorted_by_time_and_repeats_count_once_towards_its_limit() {
    on_each_store(&[], |server| {
        let ada = server.member("ada");
        ada.remember("The first");
        let repeats = (0..30).map(|number| json!({"id": format!("r{number}"), "text": "Again"}));
        let old = json!({"id": "old", "text": "Imported", "time": "2020-01-01"});
        ada.post(
            "sync",
            json!({"memories": repeats.chain([old]).collect::<Vec<_>>()}),
        );
        let mut listed = texts(&ada.post("list", json!({"limit": 2})));
        listed.sort();
        assert_eq!(listed, ["Again", "The first"]);
    });
}

#[test]
#[ignore = "needs PostgreSQL: set FOREWORD_TEST_DATABASE"]
fn the_newest_memory_is_found_behind_more_than_a_page_of_large_ones() {
    let mut server = Server::new(Some(Database::new()));
    server.start(&[]);
    let ada = server.member("ada");
    ada.remember("A first note");
    ada.remember("A second note");

    // Pads each entry's JSON with 17 MiB of spaces. Uploading that much text would take long.
    let mut client = server.database.as_ref().unwrap().client();
    client
        .batch_execute("UPDATE foreword.memories SET entry = entry || repeat(' ', 17 << 20)")
        .unwrap();
    ada.remember("Quokkas are shy");
    assert_eq!(ada.recall("quokkas"), ["Quokkas are shy"]);
}
