//! Finds the memory that holds in a folder: its project, its session and its dataset.

use super::project::Place;
use super::shared_notes::SharedNotes;
use crate::home::Home;
use crate::remote::{Connection, Remote};
use crate::settings::Settings;
use anyhow::{Result, bail};
use foreword_agent::Agent;
use foreword_index::WorkTree;
use foreword_memory::{
    Dataset, Entry, Filter, Freshness, Kind, Redactor, SessionState, SessionStates, Store, Stores,
    View,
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
    /// The ids of the other projects around that folder, whose memory is recalled too.
    other_projects: Vec<String>,
}

impl Memory {
    /// Opens the memory for a command. `dataset` takes the place of the one that the session or
    /// the settings choose.
    ///
    /// It refuses a project that must be remote and is not connected, since what that stored would
    /// never reach the team.
    pub fn open(folder: &Path, dataset: Option<&str>) -> Result<Self> {
        Self::at(Home::find()?, folder, None, dataset)?.ready_for_command()
    }

    /// Opens the own dataset of the work tree around `folder`, whatever the mode, and even if it
    /// lies inside another project.
    pub(crate) fn open_own(folder: &Path) -> Result<Self> {
        let home = Home::find()?;
        let place = Place::nearest(folder, &Stores::new(home.memory.clone()))?;
        Self::in_place(home, place, folder, None, Some("project"))?.ready_for_command()
    }

    fn ready_for_command(self) -> Result<Self> {
        if let Some(remote) = &self.remote
            && remote.connection.is_none()
            && let Some(fault) = remote.fault()
        {
            bail!("a setting demands remote mode, but {fault}");
        }
        if let Some(earlier) = store_before_git(&self.stores, &self.tree, &self.project) {
            // Until this succeeds, the earlier store is read where it is.
            let own = self.stores.store(Dataset::Project(self.project.clone()));
            let _ = own.writer().and_then(|mut writer| {
                writer.absorb(&earlier)?;
                writer.promote()
            });
        }
        Ok(self)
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
        let place = Place::of(folder, &stores, |project| {
            // A fault in the user's settings is reported below.
            let session = Settings::of_user(&home)
                .ok()
                .and_then(|settings| named_session(&stores.sessions(project), &settings, session));
            session.is_some_and(|session| session.is_running())
        })?;
        Self::in_place(home, place, folder, session, dataset)
    }

    fn in_place(
        home: Home,
        place: Place,
        folder: &Path,
        session: Option<&str>,
        dataset: Option<&str>,
    ) -> Result<Self> {
        let stores = Stores::new(home.memory.clone());
        let tree = place.tree;
        let mut settings = Settings::for_memory(&home, &tree)?;
        if let Some(inner) = &place.inner {
            let inner_folder = tree.relative(inner.root()).unwrap_or_default();
            settings.narrow_by_inner(Settings::for_memory(&home, inner)?, &inner_folder);
        }
        let project = stores.project_id(tree.root(), tree.git_common_dir().as_deref());

        let sessions = stores.sessions(&project);
        let named_session = named_session(&sessions, &settings, session);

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
            other_projects: place.others,
        })
    }

    /// The stores that hold in this project, starting with the one in use.
    pub fn visible(&self) -> Vec<Store> {
        let in_use = self.store.dataset.clone();
        visible_stores(&self.stores, in_use, &self.tree, &self.project)
    }

    /// The stores that recall searches: [`Self::visible`], and those of the other projects around
    /// the folder. Their paths start at another root, so they are only read here.
    pub(super) fn recalled_stores(&self) -> Vec<Store> {
        let mut stores = self.visible();
        if matches!(
            self.store.dataset,
            Dataset::Project(_) | Dataset::Team { .. }
        ) {
            for project in &self.other_projects {
                stores.extend(self.stores_of(project));
            }
        }
        stores
    }

    /// Those that exist of a project's own store and the one that it ships from.
    pub(super) fn stores_of(&self, project: &str) -> Vec<Store> {
        let mut datasets = vec![Dataset::Project(project.to_owned())];
        if let Ok(Some(connection)) = Connection::of(&self.home, project) {
            datasets.push(connection.local_dataset(project));
        }
        let stores = datasets
            .into_iter()
            .map(|dataset| self.stores.store(dataset));
        stores.filter(Store::exists).collect()
    }

    pub fn view(&self, freshness: Freshness) -> Result<View> {
        let view = View::open(&self.recalled_stores(), freshness)?;
        Ok(self.shared_notes().add_to(view, |_| true))
    }

    pub fn shared_notes(&self) -> SharedNotes<'_> {
        SharedNotes::of(&self.stores, &self.project, &self.tree)
    }

    /// Only the rules that are published.
    pub fn rules_view(&self) -> View {
        View::of_rules(&self.visible())
    }

    /// The session's id, unless the session is only a guess.
    pub(super) fn certain_session_id(&self) -> Option<&str> {
        if !self.is_session_certain {
            return None;
        }
        self.session.as_ref().map(|session| session.id.as_str())
    }

    /// A filter that only says which session asks, and in which project.
    pub fn filter(&self) -> Filter {
        Filter {
            session: self.certain_session_id().unwrap_or_default().to_owned(),
            project: self.project.clone(),
            ..Filter::default()
        }
    }

    /// Masks what is stored on purpose in the dataset in use. A repository's patterns apply only
    /// in a dataset that is the project's alone.
    pub fn redactor(&self) -> Result<Redactor> {
        match self.store.dataset {
            Dataset::Global | Dataset::Named(_) => self.users_redactor(),
            Dataset::Project(_) | Dataset::Team { .. } => {
                Ok(Redactor::new(&self.settings.all_redact_patterns()?)?)
            }
        }
    }

    /// Masks a note that is to be remembered. It is a standing rule if it is pinned, or replaces
    /// one that is.
    pub(super) fn redactor_for_note(&self, pin: bool, replaces: Option<&str>) -> Result<Redactor> {
        let replaced = match replaces {
            Some(id) => self.store.get(&[id])?,
            None => Vec::new(),
        };
        if pin || replaced.iter().any(|note| note.pinned) {
            return self.users_redactor();
        }
        self.redactor()
    }

    /// Masks what no repository may edit, such as a standing rule.
    pub fn users_redactor(&self) -> Result<Redactor> {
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
    let project = stores.known_project_id(tree.root(), tree.git_common_dir().as_deref());

    let session = session_id(settings, session).map(|id| stores.sessions(&project).get(id));
    let name = dataset_name(settings, session.as_ref(), None);
    let remote = Remote::of(home, settings, tree.root(), &project).unwrap_or_default();
    let remote = remote.filter(|remote| stays_remote(remote, &name));
    let dataset = choose_dataset(&name, remote.as_ref(), &project).ok()?;

    let visible = visible_stores(&stores, dataset, tree, &project);
    let view = View::open(&visible, Freshness::Published).ok()?;
    let is_on_code = |note: &Entry| !note.anchors.is_empty();
    let view = SharedNotes::of(&stores, &project, tree).add_to(view, is_on_code);
    Some((view, project))
}

/// What the folder stored before it became a repository, if the repository has another id.
fn store_before_git(stores: &Stores, tree: &WorkTree, project: &str) -> Option<Store> {
    let id = stores.used_folder_id(tree.root())?;
    let is_other = id != project;
    let store = stores.store(Dataset::Project(id));
    (is_other && store.exists()).then_some(store)
}

/// The session that a setting, the agent or the shell around this command names.
fn named_session(
    sessions: &SessionStates,
    settings: &Settings,
    of_agent: Option<&str>,
) -> Option<SessionState> {
    match session_id(settings, of_agent) {
        Some(id) => Some(sessions.get(id)),
        None => session_of_shell(sessions),
    }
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

fn visible_stores(stores: &Stores, in_use: Dataset, tree: &WorkTree, project: &str) -> Vec<Store> {
    let is_team = matches!(in_use, Dataset::Team { .. });
    let is_own = matches!(in_use, Dataset::Project(_));
    let is_global = in_use == Dataset::Global;

    let mut visible = vec![stores.store(in_use)];
    // What the project stored before it was connected is not shipped, but can still be recalled.
    if is_team {
        visible.push(stores.store(Dataset::Project(project.to_owned())));
    }
    if is_team || is_own {
        visible.extend(store_before_git(stores, tree, project));
    }
    if !is_global {
        visible.push(stores.store(Dataset::Global));
    }
    visible
}
