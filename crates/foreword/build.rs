//! Links the binary so that the hook, which starts before each of an agent's reads, touches few
//! pages on Linux.

use std::env::var;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=hook.ld");
    println!("cargo::rerun-if-env-changed=FOREWORD_PIE");
    if !var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        return;
    }
    // Relocating the tables of all grammars at each start would dirty over a hundred pages. The
    // heap, stack and libraries are still placed at random.
    let is_static = var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|it| it.contains("crt-static"));
    if !is_static && var("FOREWORD_PIE").is_err() {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    let order = format!(
        "-T{}/hook.ld",
        var("CARGO_MANIFEST_DIR").unwrap_or_default()
    );
    if var("PROFILE").is_ok_and(|it| it == "release") && linker_takes(&order) == Some(true) {
        println!("cargo::rustc-link-arg-bins={order}");
    }
}

/// Tries the flag on an empty program, since some linkers, such as mold, refuse such a script.
fn linker_takes(flag: &str) -> Option<bool> {
    let folder = var("OUT_DIR").ok()?;
    let source = Path::new(&folder).join("empty.rs");
    std::fs::write(&source, "fn main() {}").ok()?;
    let mut rustc = Command::new(var("RUSTC").ok()?);
    rustc
        .arg(source)
        .args(["--out-dir", &folder, "--target", &var("TARGET").ok()?]);
    rustc.args(var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(
        var("CARGO_ENCODED_RUSTFLAGS")
            .ok()?
            .split_terminator('\x1f'),
    );
    Some(
        rustc
            .arg(format!("-Clink-arg={flag}"))
            .output()
            .ok()?
            .status
            .success(),
    )
}
