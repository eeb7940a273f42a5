//! The team server and remote mode.
//!
//! A test that goes through [`on_each_store`] runs on the embedded store, and also on PostgreSQL if
//! `FOREWORD_TEST_DATABASE` has the URL of a user who may make databases.

mod access;
mod code;
mod meaning;
mod memories;
mod remote;
mod stored;

use crate::agent::texts;
use crate::support::{Project, Run};
use reqwest::Method;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

pub struct Server {
    pub url: String,
    pub project: Project,
    pub database: Option<Database>,
    child: Option<Child>,
}

/// A database of one test's own.
pub struct Database {
    admin: String,
    name: String,
}

/// Someone with a key, and the dataset `shop`.
#[derive(Clone)]
pub struct User {
    pub url: String,
    pub id: String,
    pub key: String,
}

pub fn on_each_store(flags: &[&str], test: impl Fn(&mut Server)) {
    for database in [None].into_iter().chain(Database::new().map(Some)) {
        eprintln!(
            "on {}",
            if database.is_some() {
                "PostgreSQL"
            } else {
                "the embedded store"
            }
        );
        let mut server = Server::new(database);
        server.start(flags);
        test(&mut server);
    }
}

impl Database {
    pub fn new() -> Option<Self> {
        let admin = std::env::var("FOREWORD_TEST_DATABASE").ok()?;
        let name = format!("foreword_test_{:x}", fastrand::u64(..));
        connect(&admin)
            .batch_execute(&format!("CREATE DATABASE {name}"))
            .unwrap();
        Some(Self { admin, name })
    }

    pub fn url(&self) -> String {
        format!(
            "{}{}dbname={}",
            self.admin,
            if self.admin.contains('?') { '&' } else { '?' },
            self.name
        )
    }

    pub fn client(&self) -> postgres::Client {
        connect(&self.url())
    }

    pub fn count(&self, rows: &str) -> i64 {
        self.client()
            .query_one(&format!("SELECT count(*) FROM foreword.{rows}"), &[])
            .unwrap()
            .get(0)
    }
}

fn connect(url: &str) -> postgres::Client {
    postgres::Client::connect(url, postgres::NoTls).unwrap()
}

impl Drop for Database {
    fn drop(&mut self) {
        let _ = connect(&self.admin).batch_execute(&format!("DROP DATABASE {} (FORCE)", self.name));
    }
}

impl Server {
    pub fn new(database: Option<Database>) -> Self {
        Self {
            url: "http://127.0.0.1:0".into(),
            project: Project::plain(&[]),
            database,
            child: None,
        }
    }

    pub fn embedded() -> Self {
        let mut server = Self::new(None);
        server.start(&[]);
        server
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.project.command(args);
        command.envs(
            self.database
                .iter()
                .map(|it| ("FOREWORD_DATABASE_URL", it.url())),
        );
        command
    }

    /// After a stop, it comes back at the same address.
    pub fn start(&mut self, flags: &[&str]) {
        let mut command = self.command(&["serve", "--listen", &self.url["http://".len()..]]);
        let log = std::fs::File::create(self.project.home.join("server.log")).unwrap();
        let child = self.child.insert(
            command
                .args(flags)
                .stdout(Stdio::piped())
                .stderr(log)
                .spawn()
                .unwrap(),
        );
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next();
        let line = line.unwrap_or_else(|| panic!("{}", self.log())).unwrap();
        self.url = line.strip_prefix("Listening on ").unwrap().to_owned();
    }

    pub fn kill(&mut self) {
        if let Some(mut child) = self.child.take() {
            child.kill().and_then(|()| child.wait()).unwrap();
        }
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.project.home.join("server.log")).unwrap()
    }

    pub fn user(&self, name: &str, grant: &[&str]) -> User {
        let made = Run::of(self.command(&["keys", "add", name, "--json"]).args(grant))
            .ok()
            .json();
        let field = |name: &str| made[name].as_str().unwrap().to_owned();
        User {
            url: self.url.clone(),
            id: field("id"),
            key: field("key"),
        }
    }

    pub fn member(&self, name: &str) -> User {
        self.user(name, &["--write", "shop"])
    }

    /// Whether any file or row of the server's holds the text.
    pub fn holds(&self, text: &str) -> bool {
        let is_in = |database: &Database| {
            let rows = ["keys", "memories", "shelves"]
                .map(|it| format!("{it} AS it WHERE it::text ILIKE '%{text}%'"));
            rows.iter().any(|it| database.count(it) > 0)
        };
        !self.project.files_with(text).is_empty() || self.database.as_ref().is_some_and(is_in)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

impl User {
    /// The status and the body. An empty key is not sent.
    pub fn request(&self, method: &str, path: &str, body: impl Into<Vec<u8>>) -> (u16, String) {
        foreword_index::prepare_tls();
        let client = reqwest::blocking::Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .timeout(None);
        let method = Method::from_bytes(method.as_bytes()).unwrap();
        let mut request = client
            .build()
            .unwrap()
            .request(method, format!("{}{path}", self.url));
        if !self.key.is_empty() {
            request = request.bearer_auth(&self.key);
        }
        let request = request.header("content-type", "application/json");
        let request = request.header("accept", "application/json, text/event-stream");
        let answer = request.body(body.into()).send().unwrap();
        (answer.status().as_u16(), answer.text().unwrap())
    }

    pub fn attempt(&self, route: &str, body: Value) -> (u16, String) {
        self.request(
            "POST",
            &format!("/v1/datasets/shop/{route}"),
            body.to_string(),
        )
    }

    #[track_caller]
    pub fn post(&self, route: &str, body: Value) -> Value {
        let (status, text) = self.attempt(route, body);
        assert_eq!(status, 200, "{text}");
        serde_json::from_str(&text).unwrap()
    }

    /// Returns the note's id.
    #[track_caller]
    pub fn remember(&self, text: &str) -> String {
        self.post("remember", json!({"text": text}))["id"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    #[track_caller]
    pub fn recall(&self, query: &str) -> Vec<String> {
        texts(&self.post("recall", json!({"query": query})))
    }

    /// Prompts and answers in turn.
    #[track_caller]
    pub fn talk(&self, session: &str, turns: &[&str]) -> Value {
        self.post("sync", json!({"memories": turns_of(session, turns)}))
    }

    #[track_caller]
    pub fn export(&self) -> String {
        let (status, text) = self.request("GET", "/v1/datasets/shop/export", "");
        assert_eq!(status, 200, "{text}");
        text
    }

    /// Whether it failed, and its text.
    #[track_caller]
    pub fn tool(&self, name: &str, arguments: Value) -> (bool, String) {
        let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}});
        let (status, text) = self.request("POST", "/mcp", call.to_string());
        assert_eq!(status, 200, "{text}");
        let result = &serde_json::from_str::<Value>(&text).unwrap()["result"];
        (
            result["isError"] == true,
            result["content"][0]["text"]
                .as_str()
                .expect(&text)
                .to_owned(),
        )
    }

    /// Makes a project's home use this key.
    pub fn sign_in(&self, project: &Project, more: &str) {
        let settings = format!(
            "base_url = {:?}\napi_key = {:?}\n{more}",
            self.url, self.key
        );
        std::fs::write(project.home.join("config.toml"), settings).unwrap();
    }
}

pub fn turns_of(session: &str, turns: &[&str]) -> Vec<Value> {
    let turn = |(at, text): (usize, &&str)| {
        let kind = ["prompt", "answer"][at % 2];
        json!({"id": format!("{session}-{at}"), "session": session, "kind": kind, "text": text})
    };
    turns.iter().enumerate().map(turn).collect()
}
