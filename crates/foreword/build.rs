//! Links the binary at a fixed address on Linux.
//!
//! The hook starts before each of an agent's reads. Relocating the tables of all grammars at each
//! start would dirty over a hundred pages. The heap, stack and libraries are still placed at random.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is_dynamic =
        !std::env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|it| it.contains("crt-static"));
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) && is_dynamic {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
