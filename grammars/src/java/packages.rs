//! Guesses which Java packages an artifact provides, since its manifest does not say.

use foreword_graph::survey::{DeclaredPackage, Ecosystem};

/// Common artifacts whose packages do not follow from their coordinates.
const KNOWN: [(&str, &str); 14] = [
    (
        "com.fasterxml.jackson.core:jackson-annotations",
        "com.fasterxml.jackson.annotation",
    ),
    (
        "com.fasterxml.jackson.core:jackson-databind",
        "com.fasterxml.jackson.databind",
    ),
    ("com.google.code.findbugs:jsr305", "javax.annotation"),
    ("com.google.code.gson:gson", "com.google.gson"),
    ("com.google.guava:guava", "com.google.common"),
    ("com.squareup.okhttp3:okhttp", "okhttp3"),
    ("com.squareup.retrofit2:retrofit", "retrofit2"),
    ("commons-codec:commons-codec", "org.apache.commons.codec"),
    ("commons-io:commons-io", "org.apache.commons.io"),
    ("io.projectreactor:reactor-core", "reactor"),
    ("io.rest-assured:rest-assured", "io.restassured"),
    ("junit:junit", "org.junit"),
    ("org.projectlombok:lombok", "lombok"),
    (
        "org.springframework.boot:spring-boot-starter-web",
        "org.springframework.web",
    ),
];

/// A dependency of the manifest at `manifest`. `scope` is empty for what the product needs.
pub fn declared(
    manifest: &str,
    group: &str,
    artifact: &str,
    version: &str,
    scope: &str,
) -> DeclaredPackage {
    let name = format!("{group}:{artifact}");
    let known = KNOWN.iter().filter(|(coordinates, _)| *coordinates == name);
    let mut modules: Vec<_> = known.map(|&(_, package)| package.to_owned()).collect();

    // `org.apache.commons:commons-lang3` has `org.apache.commons.lang3`.
    let words: Vec<_> = artifact.split('-').collect();
    modules.extend((0..words.len()).map(|start| format!("{group}.{}", words[start..].join("."))));
    modules.push(group.to_owned());

    DeclaredPackage {
        ecosystem: Ecosystem::Maven,
        name,
        modules,
        manifest: manifest.to_owned(),
        group: scope.to_owned(),
        constraint: version.to_owned(),
        locked: None,
    }
}
