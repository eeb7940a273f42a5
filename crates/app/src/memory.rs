//! From a folder to the memory that holds there.

use crate::home::Home;
use crate::remote::Remote;
use crate::settings::Settings;
use anyhow::{Context, Result, bail};
use foreword_graph::snapshot::Snapshot;
use foreword_index::WorkTree;
use foreword_memory::{
    Dataset, Entry, Filter, Freshness, Kind, Redactor, Retention, Session, Sessions, Store, Stores,
    View, Writer, project_id, stored_project_id,
};
use std::path::Path;

/// The variables in which agents tell their shell commands of the session.
const SESSION_VARIABLES: [&str; 2] = ["CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID"];

pub struct Memory {
    pub home: Home,
    pub tree: WorkTree,
    pub settings: Settings,
    pub project: String,
    pub stores: Stores,
    pub sessions: Sessions,
    /// The dataset in use.
    pub store: Store,
    /// In remote mode, unless a dataset of this machine was chosen.
    pub remote: Option<Remote>,
    pub session: Option<Session>,
    /// Whether the session was named, and is not merely the one that was prompted last.
    pub is_session_certain: bool,
}

/// The flags that choose a dataset.
#[derive(clap::Args, Default)]
pub struct Scope {
    /// Use this dataset in place of the project's own
    #[arg(long, value_name = "NAME")]
    pub dataset: Option<String>,
    /// Use the dataset that reaches all projects
    #[arg(long, conflicts_with = "dataset")]
    pub global: bool,
}

/// What one promotion did.
#[derive(Default, serde::Serialize)]
pub struct Synced {
    /// How many journals had grown.
    pub promoted: usize,
    pub expired: usize,
    /// How many entries followed their code.
    pub moved: usize,
    /// How many reached the team server.
    pub shipped: usize,
}

impl Scope {
    pub fn open(&self) -> Result<Memory> {
        let dataset = if self.global {
            Some("global")
        } else {
            self.dataset.as_deref()
        };
        let memory = Memory::at(Home::find()?, Path::new("."), None, dataset)?;
        // What such a project stored would never reach the team.
        match memory
            .remote
            .as_ref()
            .filter(|it| it.connection.is_none())
            .and_then(Remote::fault)
        {
            Some(fault) => bail!("a setting demands remote mode, but {fault}"),
            None => Ok(memory),
        }
    }

    /// The project's own dataset, whatever the mode.
    pub fn own() -> Self {
        Self {
            dataset: Some("project".into()),
            global: false,
        }
    }
}

impl Memory {
    /// `session` is the agent's id for it, which only a hook knows for sure.
    pub fn at(
        home: Home,
        folder: &Path,
        session: Option<&str>,
        dataset: Option<&str>,
    ) -> Result<Self> {
        let stores = Stores::new(home.memory.clone());
        let tree = project_around(folder, &stores)?;
        let settings = Settings::of(&home, &tree)?;
        let project = project_id(tree.root(), tree.git_common_dir().as_deref());
        let sessions = stores.sessions(&project);
        let told = || {
            SESSION_VARIABLES
                .iter()
                .filter_map(|it| std::env::var(it).ok())
                .map(|id| sessions.get(&id))
                .find(Session::is_running)
        };
        let named = session_named(&settings, session)
            .map(|id| sessions.get(id))
            .or_else(told);
        let is_session_certain = named.is_some();
        // A guess at the session must not decide which dataset is written or forgotten.
        let mut remote = Remote::of(&home, &settings, tree.root(), &project)?;
        let store = stores.store(dataset_of(
            &settings,
            named.as_ref(),
            dataset,
            &project,
            &mut remote,
        )?);
        let session = named.or_else(|| sessions.running().into_iter().next());
        Ok(Self {
            home,
            tree,
            settings,
            project,
            stores,
            sessions,
            store,
            remote,
            session,
            is_session_certain,
        })
    }

    pub fn visible(&self) -> Vec<Store> {
        visible(&self.stores, self.store.dataset.clone(), &self.project)
    }

    pub fn view(&self, freshness: Freshness) -> Result<View> {
        Ok(View::open(&self.visible(), freshness)?)
    }

    pub fn filter(&self) -> Filter {
        let session = self.session.as_ref().filter(|_| self.is_session_certain);
        Filter {
            session: session.map(|it| it.id.clone()).unwrap_or_default(),
            ..Filter::default()
        }
    }

    pub fn redactor(&self) -> Result<Redactor> {
        Ok(Redactor::new(
            &self.settings.capture_redact_patterns.items(),
        )?)
    }

    /// A new entry of the dataset in use. The text must have been redacted.
    pub fn entry(&self, kind: Kind, text: String) -> Entry {
        let is_shared = matches!(self.store.dataset, Dataset::Named(_) | Dataset::Global);
        Entry {
            project: if is_shared {
                self.project.clone()
            } else {
                String::new()
            },
            ..Entry::new(kind, text)
        }
    }

    /// Expires, promotes, and follows code that has moved. `is_asked` checks ages at once.
    pub fn sync(
        &self,
        writer: &mut Writer,
        snapshot: Option<&Snapshot>,
        is_asked: bool,
    ) -> Result<Synced> {
        let retention = Retention {
            days: self.settings.capture_days,
            bytes: self.settings.capture_size.saturating_mul(1 << 20),
        };
        let expired = writer.expire(retention, is_asked)?;
        let promoted = writer.promote()?;
        let moved = snapshot.map_or(Ok(0), |it| {
            writer.follow_code(it, self.tree.root(), &self.project)
        })?;
        if moved > 0 {
            writer.promote()?;
        }
        Ok(Synced {
            promoted,
            expired,
            moved,
            shipped: 0,
        })
    }
}

/// Outside git, a subfolder belongs to the nearest folder around it that has memory, short of the
/// home folder.
fn project_around(folder: &Path, stores: &Stores) -> Result<WorkTree> {
    let tree = WorkTree::at(folder).context("cannot tell which project this is")?;
    if tree.git_common_dir().is_some() || tree.was_indexed() {
        return Ok(tree);
    }
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    let has_memory = |folder: &&Path| {
        let id = project_id(folder, None);
        stores.sessions(&id).exist() || stores.store(Dataset::Project(id)).exists()
    };
    let mut around = tree
        .root()
        .ancestors()
        .take_while(|it| it.parent().is_some() && Some(*it) != home.as_deref());
    Ok(around
        .find(has_memory)
        .map(WorkTree::at)
        .transpose()?
        .unwrap_or(tree))
}

fn session_named<'a>(settings: &'a Settings, by_agent: Option<&'a str>) -> Option<&'a str> {
    Some(settings.session_id.as_str())
        .filter(|id| !id.is_empty())
        .or(by_agent)
}

/// Naming a dataset other than the team's leaves remote mode.
fn dataset_of(
    settings: &Settings,
    session: Option<&Session>,
    flag: Option<&str>,
    project: &str,
    remote: &mut Option<Remote>,
) -> Result<Dataset> {
    let switched = session.and_then(Session::dataset);
    let name = flag.or(switched.as_deref()).unwrap_or(&settings.dataset);
    remote.take_if(|remote| !name.is_empty() && name != remote.dataset());
    match remote
        .as_ref()
        .and_then(|remote| remote.connection.as_ref())
    {
        Some(connection) => Ok(connection.outbox(project)),
        None => Ok(Dataset::named(name, project)?),
    }
}

/// The dataset in use, the global one, and beside a team's the project's own from before.
fn visible(stores: &Stores, dataset: Dataset, project: &str) -> Vec<Store> {
    let own = matches!(dataset, Dataset::Team { .. }).then(|| Dataset::Project(project.into()));
    let global = (dataset != Dataset::Global).then_some(Dataset::Global);
    [dataset]
        .into_iter()
        .chain(own)
        .chain(global)
        .map(|it| stores.store(it))
        .collect()
}

/// What is published of the memory that holds in a work tree, with the project's id. Unlike
/// [`Memory::at`], it writes nothing and lists no sessions.
pub fn published_view(
    home: &Home,
    tree: &WorkTree,
    settings: &Settings,
    session: Option<&str>,
) -> Option<(View, String)> {
    let stores = Stores::new(home.memory.clone());
    let git = tree.git_common_dir();
    let project = git.as_deref().and_then(stored_project_id);
    let project =
        project.unwrap_or_else(|| project_id(git.as_deref().unwrap_or(tree.root()), None));
    let session = session_named(settings, session).map(|id| stores.sessions(&project).get(id));
    let mut remote = Remote::of(home, settings, tree.root(), &project).unwrap_or_default();
    let dataset = dataset_of(settings, session.as_ref(), None, &project, &mut remote).ok()?;
    let view = View::open(&visible(&stores, dataset, &project), Freshness::Published).ok()?;
    Some((view, project))
}
