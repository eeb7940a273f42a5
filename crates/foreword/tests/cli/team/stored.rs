//! Opens the sample of each stored format in `fixtures/server`.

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

fn is_whole(server: &mut Server) {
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
    is_whole(&mut server);
}

#[test]
fn a_database_of_the_first_format_is_migrated_and_a_newer_one_is_refused() {
    let Some(database) = Database::new() else {
        return;
    };
    let first = include_str!("../../../../server/migrations/1-start.sql");
    let rows = std::fs::read_to_string(sample("rows.sql")).unwrap();
    let mut client = database.client();
    client
        .batch_execute(&format!("CREATE SCHEMA foreword; {first} {rows}"))
        .unwrap();
    let mut server = Server::new(Some(database));
    is_whole(&mut server);
    assert_eq!(
        server
            .database
            .as_ref()
            .unwrap()
            .count("memories WHERE time = 1767225600000"),
        2
    );
    client
        .batch_execute("INSERT INTO foreword.migrations VALUES ('core', 999)")
        .unwrap();
    holds(
        &Run::of(&mut server.command(&["keys", "list"])).stderr,
        &["newer foreword"],
    );
}

/// Elsewhere the system's own list of authorities is used, which a test cannot add to.
#[cfg(target_os = "linux")]
#[test]
fn the_databases_certificate_is_verified() {
    let Some(database) = Database::new() else {
        return;
    };
    let mut client = database.client();
    let sql =
        "SELECT pg_read_file(current_setting('ssl_cert_file')) WHERE current_setting('ssl') = 'on'";
    let Some(certificate) = client.query_opt(sql, &[]).unwrap() else {
        return;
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
