//! One talk with a remote: ask what a name stands for, and fetch that commit if it is new.
//!
//! The user's own git settings apply. Nothing prompts, and no login is stored.

use super::Remote;
use super::pulse::Pulse;
use foreword_base::text::causes;
use gix::ObjectId;
use gix::protocol::handshake::Ref;
use gix::protocol::transport::client::blocking_io::{Transport, connect, http, ssh};
use gix::remote::fetch::{RefMap, Shallow, Tags};
use gix::remote::{Connection, Direction};
use gix::url::Scheme;
use std::io::{ErrorKind, Write};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub struct Transfer {
    pub remote: Remote,
    /// The bare repository, which is created if it is missing.
    pub store: PathBuf,
    pub name: String,
    pub timeout: Duration,
    pub pulse: Pulse,
}

pub enum Failure {
    Unreachable(String),
    Silent,
    Refused,
    LoginInTheClear,
    NoRepository,
    /// With what to say of the remote.
    UnknownRevision(&'static str),
    TooLarge,
    /// ssh ended early, and has printed why.
    Ssh(String),
    Other(String),
}

type Result<T> = std::result::Result<T, Failure>;

/// Must precede the first HTTP client of the process.
pub fn prepare_tls() {
    // It fails only if a provider is installed already.
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum keys, but builds everywhere"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

impl Transfer {
    pub fn run(mut self) -> Result<ObjectId> {
        prepare_tls();
        let mut git = match self.store.exists() {
            true => gix::open(&self.store)?,
            false => self.create(gix::hash::Kind::Sha1)?,
        };
        let offered = match self.list(&git) {
            Err(Failure::Refused)
                if self.remote.login.as_ref().is_none_or(|it| it.1.is_empty()) =>
            {
                self.remote.login = Some(self.stored_login(&git).ok_or(Failure::Refused)?);
                self.list(&git)?
            }
            Err(Failure::Other(cause)) if self.is_ssh(&git) => return Err(Failure::Ssh(cause)),
            listed => listed?,
        };
        if offered.object_hash != git.object_hash() {
            std::fs::remove_dir_all(&self.store)?;
            git = self.create(offered.object_hash)?;
        }
        let (id, is_offered) = self.choose(&git, &offered.remote_refs)?;
        if !git.has_object(id) {
            // Old servers hand out only what they offer, so a tag is asked for by its own id.
            let remote = self.remote_of(&git, &[&id.to_string()])?;
            let prepared = self
                .connect(&remote)?
                .prepare_fetch(self.pulse.clone(), <_>::default());
            let shallow = prepared?.with_shallow(Shallow::DepthAtRemote(NonZeroU32::MIN));
            match shallow
                .receive(self.pulse.clone(), self.pulse.stopped())
                .map_err(Failure::from)
            {
                Err(Failure::Other(_)) if !is_offered => {
                    return Err(Failure::UnknownRevision(
                        "has no such commit, or withholds it",
                    ));
                }
                received => drop(received?),
            }
        }
        let commit = git.find_object(id)?.peel_to_commit();
        Ok(commit
            .or(Err(Failure::UnknownRevision(
                "has it, but it is not a commit",
            )))?
            .id)
    }

    fn is_ssh(&self, git: &gix::Repository) -> bool {
        let remote = self.remote_of(git, &[]);
        remote.is_ok_and(|it| {
            it.url(Direction::Fetch)
                .is_some_and(|it| it.scheme == Scheme::Ssh)
        })
    }

    fn create(&self, hash: gix::hash::Kind) -> Result<gix::Repository> {
        let options = gix::create::Options {
            object_hash: Some(hash),
            ..Default::default()
        };
        gix::create::into(&self.store, gix::create::Kind::Bare, options)?;
        let url = self.remote.url.replace('\\', "\\\\").replace('"', "\\\"");
        let mut config = std::fs::File::options()
            .append(true)
            .open(self.store.join("config"))?;
        writeln!(config, "\n[remote \"origin\"]\n\turl = \"{url}\"")?;
        Ok(gix::open(&self.store)?)
    }

    /// The references that the name could stand for, in git's order of preference.
    fn candidates(&self) -> Vec<String> {
        let name = self
            .name
            .strip_prefix("origin/")
            .into_iter()
            .chain([&*self.name])
            .rev();
        let full = |name| ["refs/", "refs/tags/", "refs/heads/"].map(|it| format!("{it}{name}"));
        match self.name == "HEAD" || self.name.starts_with("refs/") {
            true => vec![self.name.clone()],
            false => name.flat_map(full).collect(),
        }
    }

    fn list(&self, git: &gix::Repository) -> Result<RefMap> {
        let mut wanted = self.candidates();
        wanted.retain(|it| gix::validate::reference::name(it.as_str().into()).is_ok());
        if gix::hash::Prefix::from_hex(&self.name).is_ok() {
            wanted = vec!["refs/heads/*".to_owned(), "refs/tags/*".to_owned()];
        } else if wanted.is_empty() {
            return Err(Failure::UnknownRevision(
                "is asked only for a branch, tag or commit id",
            ));
        }
        let specs: Vec<_> = wanted.iter().map(|name| format!("{name}:{name}")).collect();
        let remote = self.remote_of(git, &specs.iter().map(String::as_str).collect::<Vec<_>>())?;
        Ok(self
            .connect(&remote)?
            .ref_map(self.pulse.clone(), Default::default())?
            .0)
    }

    /// The object to fetch, and whether the remote is known to have it.
    fn choose(&self, git: &gix::Repository, offered: &[Ref]) -> Result<(ObjectId, bool)> {
        let named = self.candidates().into_iter().find_map(|candidate| {
            let (_, id, _) = offered
                .iter()
                .map(Ref::unpack)
                .find(|it| *it.0 == candidate)?;
            id.map(ToOwned::to_owned)
        });
        if let Some(id) = named {
            return Ok((id, true));
        }
        let Ok(prefix) = gix::hash::Prefix::from_hex(&self.name) else {
            return Err(Failure::UnknownRevision(match self.name.as_str() {
                "HEAD" => "has no commit on its default branch; name another with --rev",
                _ => "has no such branch or tag",
            }));
        };
        let mut tips: Vec<_> = (offered.iter().map(Ref::unpack))
            .filter_map(|(_, id, peeled)| Some((peeled.or(id)?, id?)))
            .filter(|(commit, _)| prefix.cmp_oid(commit).is_eq())
            .collect();
        tips.dedup_by_key(|&mut (commit, _)| commit);
        match (&tips[..], git.objects.lookup_prefix(prefix, None)) {
            ([(_, id)], _) => Ok(((*id).to_owned(), true)),
            ([], Ok(Some(Ok(id)))) => Ok((id, true)),
            _ if prefix.hex_len() == git.object_hash().len_in_hex() => {
                Ok((prefix.as_oid().to_owned(), false))
            }
            _ => Err(Failure::UnknownRevision(
                "has no such name, and a commit needs its full id",
            )),
        }
    }

    fn remote_of<'a>(&self, git: &'a gix::Repository, specs: &[&str]) -> Result<gix::Remote<'a>> {
        let remote = git
            .remote_at(self.remote.url.as_str())?
            .with_fetch_tags(Tags::None);
        Ok(remote.with_refspecs(specs.iter().copied(), Direction::Fetch)?)
    }

    fn connect<'a, 'git>(
        &self,
        remote: &'a gix::Remote<'git>,
    ) -> Result<Connection<'a, 'static, 'git, Box<dyn Transport + Send>>> {
        let (url, version) = remote.sanitized_url_and_version(Direction::Fetch)?;
        let scheme = url.scheme.clone();
        let ssh = self.without_prompts(remote.repo().ssh_connect_options()?);
        let mut transport = connect::connect(
            url,
            connect::Options {
                version,
                ssh,
                trace: false,
            },
        )?;
        match (self.remote.login.clone(), scheme) {
            (Some(_), Scheme::Http) => return Err(Failure::LoginInTheClear),
            (Some((username, password)), Scheme::Https) => {
                transport.set_credentials(gix::sec::identity::Credentials::UsernamePassword {
                    username,
                    password,
                    oauth_refresh_token: None,
                })?;
            }
            _ => {}
        }
        // The caller bounds the wait, so the client's own limit must not come first.
        let timeout = self.timeout + Duration::from_secs(1);
        let backend = http::reqwest::Options {
            configure_client: Some(Box::new(move |client| Ok(client.timeout(timeout)))),
            ..Default::default()
        };
        let backend = Some(Arc::new(Mutex::new(backend)) as _);
        let options = Box::new(http::Options {
            backend,
            ..Default::default()
        });
        let connection = remote.to_connection_with_transport(transport);
        Ok(connection
            .with_transport_options(options)
            .with_credentials(|_| Ok(None)))
    }

    /// Has the user's ssh command fail instead of asking, and end by itself if we give up on it.
    fn without_prompts(&self, mut options: ssh::connect::Options) -> ssh::connect::Options {
        let mut command = options.ssh_command().to_owned();
        let text = command.to_string_lossy().into_owned();
        let program = if options.disallow_shell {
            Some(&*text)
        } else {
            text.split(' ').next()
        };
        let guess =
            || ssh::ProgramKind::from(program.unwrap_or_default().as_ref() as &std::ffi::OsStr);
        let kind = options.kind.unwrap_or_else(guess);
        let seconds = self.timeout.as_secs();
        let flags = match kind {
            ssh::ProgramKind::Ssh => format!(
                " -o BatchMode=yes -o ConnectTimeout={seconds} -o ServerAliveInterval={seconds}"
            ),
            ssh::ProgramKind::Plink => " -batch".to_owned(),
            _ => return options,
        };
        if std::mem::take(&mut options.disallow_shell) {
            command = format!("'{}'", text.replace('\'', r"'\''")).into();
        }
        command.push(flags);
        ssh::connect::Options {
            command: Some(command),
            kind: Some(kind),
            ..options
        }
    }

    /// Asks git's credential helpers, which know more stores than gix does.
    fn stored_login(&self, git: &gix::Repository) -> Option<(String, String)> {
        let remote = self.remote_of(git, &[]).ok()?;
        let url = remote
            .url(Direction::Fetch)
            .filter(|url| url.scheme == Scheme::Https)?;
        let mut child = Command::new("git")
            .args(["-c", "credential.interactive=false", "credential", "fill"])
            .envs([
                ("GIT_TERMINAL_PROMPT", "0"),
                ("GIT_ASKPASS", ""),
                ("GCM_INTERACTIVE", "never"),
            ])
            .env("GIT_DIR", &self.store)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .ok()?;
        let user = self.remote.login.as_ref().map(|(user, _)| user);
        let user = user.filter(|user| !user.contains(char::is_control));
        let user = user.map_or(String::new(), |user| format!("username={user}\n"));
        let _ = write!(child.stdin.take()?, "url={}\n{user}\n", url.to_bstring());
        let answer = String::from_utf8(child.wait_with_output().ok()?.stdout).ok()?;
        let field = |key| {
            answer
                .lines()
                .find_map(|line| line.strip_prefix(key))
                .map(str::to_owned)
        };
        field("username=").zip(field("password="))
    }
}

impl<E: std::error::Error + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        let error: &(dyn std::error::Error + 'static) = &error;
        let text = foreword_base::text::printable(&causes(error)).into_owned();
        let says = |words: &[&str]| words.iter().any(|word| text.contains(word));
        let chain = || std::iter::successors(Some(error), |error| error.source());
        let last = || {
            chain()
                .last()
                .map(|it| foreword_base::text::printable(&it.to_string()).into())
        };
        let kinds: Vec<_> = (chain().filter_map(|it| it.downcast_ref::<std::io::Error>()))
            .map(std::io::Error::kind)
            .collect();
        // An ssh client and an HTTP server tell their reasons only in words.
        if says(&[
            "No credentials were returned",
            "HTTP status 403",
            "HTTP status 401",
        ]) {
            Self::Refused
        } else if says(&[
            "HTTP status 404",
            "is a valid git directory",
            "'smart' protocol",
        ]) {
            Self::NoRepository
        } else if kinds.contains(&ErrorKind::ConnectionRefused)
            || says(&[
                "(Connect)",
                "dns error",
                "tcp connect",
                "connect to host",
                "resolve hostname",
            ])
        {
            Self::Unreachable(last().unwrap_or_default())
        } else {
            Self::Other(text)
        }
    }
}
