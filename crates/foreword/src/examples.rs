//! The examples that end each command's help. A test runs them all through the parser.

use clap::Command;

/// Each belongs to the command that it starts with.
const EXAMPLES: &[&str] = &[
    "index",
    "index https://github.com/pallets/flask --rev 3.1.0",
    "index --out artifact",
    "map shop/cart.py --lines 40-80",
    "find cart total --kind method",
    "show Cart.add shop/stock.py:41",
    "callers Cart.add --depth 2",
    "callees Cart.checkout",
    "path api.add_item stock.reserve",
    "impact Cart.add",
    "impact --base main --tests pytest",
    "endpoints 'GET /carts/42'",
    "deps sqlalchemy",
    "overview --in shop --budget 600",
    "view --out shop.html",
    "diff v1.0 HEAD --markdown",
    "check --base main",
    "watch",
    "remember 'Reserve stock before charging' --on Cart.checkout",
    "recall 'why is stock reserved first' --limit 3",
    "sync",
    "forget --matching staging.example.com --dry-run",
    "memory list --pinned",
    "memory import notes.jsonl",
    "memory export --global",
    "memory vocabulary terms.ttl",
    "memory share",
    "connect shop",
    "disconnect",
    "push --dataset shop",
    "serve",
    "serve --listen 0.0.0.0:7411 --database postgres://foreword@db/foreword",
    "keys add ada --write shop --read handbook",
    "keys revoke 3fce3b5bb023",
    "install",
    "install codex --project --dry-run",
    "uninstall --purge",
    "doctor",
    "statusline",
    "mcp",
    "status --json",
    "cache list",
    "cache remove https://github.com/pallets/flask",
    "export --out facts",
    "hook --agent codex",
    "settings",
    "completions zsh",
    "man",
    "man --out share/man/man1",
];

pub fn add_to(program: Command) -> Command {
    let program = program
        .after_help("Start with `foreword install`, or with `foreword index` in a repository.");
    program.mut_subcommands(|command| {
        let own = EXAMPLES
            .iter()
            .filter(|it| it.split(' ').next() == Some(command.get_name()));
        let lines: String = own
            .map(|example| format!("\n  foreword {example}"))
            .collect();
        if lines.is_empty() {
            command
        } else {
            command.after_help(format!("Examples:{lines}"))
        }
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_command_has_its_own_summary_and_an_example_that_parses() {
        let program = crate::program();
        let mut summaries = std::collections::BTreeSet::new();
        for command in program
            .get_subcommands()
            .filter(|command| !command.is_hide_set())
        {
            let name = command.get_name();
            assert!(
                command.get_after_help().is_some(),
                "add an example of `{name}` to examples.rs"
            );
            assert!(
                summaries.insert(command.get_about().unwrap().to_string()),
                "{name}"
            );
        }
        for example in super::EXAMPLES {
            // Every second piece is in quotes.
            let words = example
                .split('\'')
                .enumerate()
                .flat_map(|(at, piece)| match at % 2 {
                    0 => piece.split_whitespace().collect(),
                    _ => vec![piece],
                });
            let parsed = program
                .clone()
                .try_get_matches_from(["foreword"].into_iter().chain(words));
            assert!(parsed.is_ok(), "{example}: {}", parsed.unwrap_err());
        }
    }
}
