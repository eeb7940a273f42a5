//! Finds the project that a call is about. Some clients start one server for all projects, in the
//! home folder.

use rmcp::RoleServer;
use rmcp::service::RequestContext;
use std::path::{Path, PathBuf};
use std::time::Duration;
use url::Url;

/// The variables in which agents name their project.
const PROJECT_VARIABLES: [&str; 2] = ["CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR"];

/// How long a client gets to list its roots.
const ROOTS_WAIT: Duration = Duration::from_secs(2);

/// The server's own folder if that can be a project, and else the one that the client names. The
/// client is asked at each call, since it may have opened another.
pub async fn find(context: &RequestContext<RoleServer>) -> Result<PathBuf, String> {
    let own = PathBuf::from(".");
    if can_be_project(&own) {
        return Ok(own);
    }

    let mut named = roots(context).await;
    named.retain(|root| can_be_project(root));
    if named.is_empty() {
        let values = PROJECT_VARIABLES.iter().filter_map(std::env::var_os);
        named.extend(values.map(PathBuf::from).find(|path| can_be_project(path)));
    }
    match &named[..] {
        [only] => Ok(only.clone()),
        [] => Err("the server was not started in a project; \
                   give the project's absolute path as `repo`"
            .to_owned()),
        several => Err(format!(
            "several projects are open; give one of {several:?} as `repo`"
        )),
    }
}

/// The home folder and the file system's root hold every project, and so are none.
fn can_be_project(folder: &Path) -> bool {
    let Ok(folder) = folder.canonicalize() else {
        return false;
    };
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    folder.is_dir() && folder.parent().is_some() && Some(folder) != home
}

/// The folders that the client has open. There are none if it cannot tell, or does not in time.
#[expect(
    deprecated,
    reason = "clients of the protocol's earlier versions have no other way"
)]
async fn roots(context: &RequestContext<RoleServer>) -> Vec<PathBuf> {
    let capabilities = context.client_capabilities();
    if capabilities.is_none_or(|client| client.roots.is_none()) {
        return Vec::new();
    }
    let Ok(Ok(listed)) = tokio::time::timeout(ROOTS_WAIT, context.peer.list_roots()).await else {
        return Vec::new();
    };
    let urls = listed
        .roots
        .iter()
        .filter_map(|root| Url::parse(&root.uri).ok());
    urls.filter_map(|url| url.to_file_path().ok()).collect()
}
