//! Finds the memory that holds in a folder: its project, its session and its dataset.

use crate::home::Home;
use crate::remote::Remote;
use crate::settings::Settings;
use anyhow::{Context, Result, bail};
use foreword_agent::Agent;
use foreword_index::WorkTree;
use foreword_memory::{
    Dataset, Entry, Filter, Freshness, Kind, Redactor, SessionState, SessionStates, Store, Stores,
    View, project_id, stored_project_id,
};
use std::path::{Path, PathBuf};

/// One project's memory, as one session sees it.
pub struct Memory {
    pub home: Home,
    pub tree: WorkTree,
    pub settings: Settings,
    /// The project's id.
    pub project: String,
    pub stores: Stores,
    pub sessions: SessionStates,
    /// The dataset in use.
    pub store: Store,
    /// In remote mode, unless a dataset of this machine was chosen.
    pub remote: Option<Remote>,
    pub session: Option<SessionState>,
    /// Whether the session was named, and is not merely the one that was prompted last.
    pub is_session_certain: bool,
    /// The folder that it was opened in, from which the user names code.
    pub(super) folder: PathBuf,
}

impl Memory {
    /// Opens the memory for a command. `dataset` takes the place of the one that the session or
    /// the settings choose.
    ///
    /// It refuses a project that must be remote and is not connected, since what that stored would
    /// never reach the team.
    pub fn open(folder: &Path, dataset: Option<&str>) -> Result<Self> {
        let memory = Self::at(Home::find()?, folder, None, dataset)?;
        if let Some(remote) = &memory.remote
            && remote.connection.is_none()
            && let Some(fault) = remote.fault()
        {
            bail!("a setting demands remote mode, but {fault}");
        }
        Ok(memory)
    }

    /// Opens the project's own dataset, whatever the mode.
    pub(crate) fn open_own(folder: &Path) -> Result<Self> {
        Self::open(folder, Some("project"))
    }

    /// Like [`Self::open`], and also for a project whose remote mode is at fault. `session` is the
    /// agent's id for the session, which only a hook knows for sure.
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
        let named_session = match session_id(&settings, session) {
            Some(id) => Some(sessions.get(id)),
            None => session_of_shell(&sessions),
        };

        // Only a named session counts here: a guess must not decide which dataset is written or
        // forgotten.
        let name = dataset_name(&settings, named_session.as_ref(), dataset);
        let remote = Remote::of(&home, &settings, tree.root(), &project)?;
        let remote = remote.filter(|remote| stays_remote(remote, &name));
        let store = stores.store(choose_dataset(&name, remote.as_ref(), &project)?);

        let is_session_certain = named_session.is_some();
        let session = named_session.or_else(|| sessions.running().into_iter().next());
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
            folder: folder.to_owned(),
        })
    }

    /// The stores that recall searches, starting with the one in use.
    pub fn visible(&self) -> Vec<Store> {
        visible_stores(&self.stores, self.store.dataset.clone(), &self.project)
    }

    pub fn view(&self, freshness: Freshness) -> Result<View> {
        Ok(View::open(&self.visible(), freshness)?)
    }

    /// The session's id, unless the session is only a guess.
    pub(super) fn certain_session_id(&self) -> Option<&str> {
        if !self.is_session_certain {
            return None;
        }
        self.session.as_ref().map(|session| session.id.as_str())
    }

    /// A filter that only says which session asks.
    pub fn filter(&self) -> Filter {
        Filter {
            session: self.certain_session_id().unwrap_or_default().to_owned(),
            ..Filter::default()
        }
    }

    pub fn redactor(&self) -> Result<Redactor> {
        let patterns = self.settings.capture_redact_patterns.items();
        Ok(Redactor::new(&patterns)?)
    }

    /// A new entry of the dataset in use. The text must have been redacted.
    pub fn entry(&self, kind: Kind, text: String) -> Entry {
        let mut entry = Entry::new(kind, text);
        // In a dataset that projects share, an entry says which project its paths belong to.
        if matches!(self.store.dataset, Dataset::Named(_) | Dataset::Global) {
            entry.project.clone_from(&self.project);
        }
        entry
    }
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
    let project = match tree.git_common_dir() {
        Some(git) => stored_project_id(&git).unwrap_or_else(|| project_id(&git, None)),
        None => project_id(tree.root(), None),
    };

    let session = session_id(settings, session).map(|id| stores.sessions(&project).get(id));
    let name = dataset_name(settings, session.as_ref(), None);
    let remote = Remote::of(home, settings, tree.root(), &project).unwrap_or_default();
    let remote = remote.filter(|remote| stays_remote(remote, &name));
    let dataset = choose_dataset(&name, remote.as_ref(), &project).ok()?;

    let visible = visible_stores(&stores, dataset, &project);
    let view = View::open(&visible, Freshness::Published).ok()?;
    Some((view, project))
}

/// The work tree around `folder`. Outside git, a subfolder belongs to the nearest folder around it
/// that has memory, short of the home folder and the file system's root.
fn project_around(folder: &Path, stores: &Stores) -> Result<WorkTree> {
    let tree = WorkTree::at(folder).context("cannot tell which project this is")?;
    if tree.git_common_dir().is_some() || tree.was_indexed() {
        return Ok(tree);
    }

    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    for outer in tree.root().ancestors() {
        if outer.parent().is_none() || Some(outer) == home.as_deref() {
            break;
        }
        let id = project_id(outer, None);
        if stores.sessions(&id).exist() || stores.store(Dataset::Project(id)).exists() {
            return Ok(WorkTree::at(outer)?);
        }
    }
    Ok(tree)
}

/// The setting `session_id` beats the agent's own id.
fn session_id<'a>(settings: &'a Settings, of_agent: Option<&'a str>) -> Option<&'a str> {
    if settings.session_id.is_empty() {
        of_agent
    } else {
        Some(&settings.session_id)
    }
}

/// The running session of the agent in whose shell this command runs.
fn session_of_shell(sessions: &SessionStates) -> Option<SessionState> {
    Agent::sessions_in_environment()
        .map(|id| sessions.get(&id))
        .find(SessionState::is_running)
}

/// The name that was asked for, or else the one that the session was switched to, or else the
/// setting `dataset`, which is empty by default.
fn dataset_name(
    settings: &Settings,
    session: Option<&SessionState>,
    asked: Option<&str>,
) -> String {
    if let Some(name) = asked {
        return name.to_owned();
    }
    session
        .and_then(SessionState::dataset)
        .unwrap_or_else(|| settings.dataset.clone())
}

/// Naming a dataset other than the team's leaves remote mode.
fn stays_remote(remote: &Remote, dataset_name: &str) -> bool {
    dataset_name.is_empty() || dataset_name == remote.dataset()
}

fn choose_dataset(name: &str, remote: Option<&Remote>, project: &str) -> Result<Dataset> {
    match remote.and_then(|remote| remote.connection.as_ref()) {
        Some(connection) => Ok(connection.local_dataset(project)),
        None => Ok(Dataset::named(name, project)?),
    }
}

fn visible_stores(stores: &Stores, in_use: Dataset, project: &str) -> Vec<Store> {
    let is_team = matches!(in_use, Dataset::Team { .. });
    let is_global = in_use == Dataset::Global;

    let mut visible = vec![stores.store(in_use)];
    // What the project stored before it was connected is not shipped, but can still be recalled.
    if is_team {
        visible.push(stores.store(Dataset::Project(project.to_owned())));
    }
    if !is_global {
        visible.push(stores.store(Dataset::Global));
    }
    visible
}
