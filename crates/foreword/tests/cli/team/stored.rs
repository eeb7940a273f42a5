//! Opening the server's stores: the sample of each stored format in `fixtures/server`, and the
//! check of PostgreSQL's certificate.

use super::{Database, Server, User};
use crate::agent::files;
use crate::shop::holds;
use crate::support::Run;
use std::path::{Path, PathBuf};

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../fixtures/server/format-1")
        .join(name)
}

/// Starts the server, and checks that it has the sample's key, note and private session.
fn assert_sample_is_served(server: &mut Server) {
    server.start(&[]);
    let ada = User {
        url: server.url.clone(),
        id: String::new(),
        key: "sample".into(),
    };
    assert_eq!(
        ada.recall("invoices"),
        ["Invoices are rounded half to even"]
    );
    assert_eq!(ada.recall("courier"), ["The courier is on strike"]);
    assert_eq!(server.member("bob").export().lines().count(), 1);
}

#[test]
fn an_embedded_store_of_the_first_format_opens_whole() {
    let mut server = Server::new(None);
    let folder = sample("embedded");
    for file in files(&folder) {
        let copy = server
            .project
            .home
            .join("server")
            .join(file.strip_prefix(&folder).unwrap());
        server.project.write(copy, std::fs::read(&file).unwrap());
    }
    assert_sample_is_served(&mut server);
}

#[test]
#[ignore = "needs PostgreSQL: set FOREWORD_TEST_DATABASE"]
fn a_database_of_the_first_format_is_migrated_and_a_newer_one_is_refused() {
    let database = Database::new();
    let first_schema = include_str!("../../../../server/migrations/1-start.sql");
    let rows = std::fs::read_to_string(sample("rows.sql")).unwrap();
    let mut client = database.client();
    client
        .batch_execute(&format!("CREATE SCHEMA foreword; {first_schema} {rows}"))
        .unwrap();

    let mut server = Server::new(Some(database));
    assert_sample_is_served(&mut server);
    let database = server.database.as_ref().unwrap();
    assert_eq!(database.count("memories WHERE time = 1767225600000"), 2);

    client
        .batch_execute("INSERT INTO foreword.migrations VALUES ('core', 999)")
        .unwrap();
    holds(
        &Run::of(&mut server.command(&["keys", "list"])).stderr,
        &["newer foreword"],
    );
}

/// Only on Linux does `SSL_CERT_FILE` name the authorities to trust. Other systems use their own
/// list, which a test cannot add to.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs PostgreSQL: set FOREWORD_TEST_DATABASE"]
fn the_databases_certificate_is_verified() {
    let database = Database::new();
    let mut client = database.client();
    let sql =
        "SELECT pg_read_file(current_setting('ssl_cert_file')) WHERE current_setting('ssl') = 'on'";
    let Some(certificate) = client.query_opt(sql, &[]).unwrap() else {
        panic!(
            "this test needs a PostgreSQL with `ssl = on` and a self-signed certificate, \
             such as the one that `.ci/postgres start FOLDER` runs"
        );
    };
    let project = crate::support::Project::plain(&[]);
    let authority = project.home.join("authority.pem");
    std::fs::write(&authority, certificate.get::<_, &str>(0)).unwrap();

    let add_key = |mode: &str| {
        let mut command = project.command(&["keys", "add", "ada", "--write", "shop"]);
        command.env(
            "FOREWORD_DATABASE_URL",
            format!("{}&sslmode={mode}", database.url()),
        );
        command
    };
    for mode in ["prefer", "require"] {
        Run::of(&mut add_key(mode)).fails(2, &["certificate", "SSL_CERT_FILE"]);
    }
    Run::of(add_key("require").env("SSL_CERT_FILE", &authority)).ok();
    assert_eq!(database.count("keys"), 1);
}
