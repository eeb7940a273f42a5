//! The flag that `serve` and `keys` share.

// A doc comment would replace the commands' own help.
#[derive(clap::Args)]
pub struct DatabaseFlag {
    /// Use PostgreSQL in place of the embedded store; FOREWORD_DATABASE_URL hides the password
    #[arg(long = "database", value_name = "URL", global = true)]
    pub url: Option<String>,
}
