//! `foreword hook`

/// Answer one agent event, given as JSON on stdin
#[derive(clap::Parser)]
#[command(bin_name = "foreword hook")]
pub struct Args {}

pub fn run(_: Args) {
    // An agent reports an error if its event is not read.
    let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
}
