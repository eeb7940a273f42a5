//! The paths that tend to hold secrets. The hook says nothing of them, and records nothing.

use std::path::Path;

const FOLDERS: [&str; 4] = [".ssh", ".aws", ".gnupg", ".kube"];
const NAMES: [&str; 6] = [
    ".envrc",
    ".pgpass",
    ".npmrc",
    ".netrc",
    ".pypirc",
    ".git-credentials",
];
const PREFIXES: [&str; 6] = [
    ".env.",
    "secrets.",
    "credentials.",
    "id_rsa",
    "id_ed25519",
    "id_ecdsa",
];
const SUFFIXES: [&str; 7] = [
    ".env",
    ".pem",
    ".key",
    ".p12",
    ".pfx",
    ".tfvars",
    ".tfvars.json",
];
/// Commands search for these, and no file is named so.
const CODE: [&str; 2] = ["process.env", "import.meta.env"];

/// Judges the path as written, ignoring case. Ask again with links followed.
pub fn is_sensitive(path: &Path) -> bool {
    let mut parts = path
        .iter()
        .rev()
        .map(|part| part.to_string_lossy().to_lowercase());
    let name = parts.next().unwrap_or_default();
    NAMES.contains(&name.as_str())
        || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || SUFFIXES.iter().any(|suffix| name.ends_with(suffix)) && !CODE.contains(&name.as_str())
        || name == "config.json"
            && parts
                .clone()
                .next()
                .is_some_and(|folder| folder == ".docker")
        || parts.any(|folder| FOLDERS.contains(&folder.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_told_from_code_about_secrets() {
        for path in [
            "a/.env",
            ".env.ts",
            "app/Secrets.py",
            "x/.ssh/tool.py",
            "tls/server.KEY",
        ] {
            assert!(is_sensitive(Path::new(path)), "{path}");
        }
        for path in [
            ".envrc",
            "prod.env",
            ".pgpass",
            "a/.docker/config.json",
            ".kube/config",
            "a.tfvars",
        ] {
            assert!(is_sensitive(Path::new(path)), "{path}");
        }
        for path in [
            "process.env",
            "a/config.json",
            "env.py",
            "secrets/store.py",
            "key.rs",
            "load_credentials.ts",
        ] {
            assert!(!is_sensitive(Path::new(path)), "{path}");
        }
    }
}
