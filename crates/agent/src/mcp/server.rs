//! The MCP session over stdio, and what the server decides before and after a child's work.

use super::call::{Call, Reply, Request};
use super::child::ask_child;
use super::project;
use super::tools::LocalTool;
use crate::AGENT_VARIABLE;
use crate::agent::Agent;
use foreword_base::text::whole_lines;
use foreword_question::{Arguments, MAX_ANSWER_BYTES};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;
use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use tokio::process::Command;

const MAX_ARGUMENT_BYTES: usize = 64 << 10;

/// Clients put this into the model's context, also those that load a tool only when it is sought.
const INSTRUCTIONS: &str = "\
To find code, call `search`: it ranks functions for a few words, a question or a whole issue.
`show` prints a symbol's definition, `callers` its callers, and `review` what your changes broke.
`recall` searches notes and earlier sessions, and `remember` stores a decision.";

pub struct Server {
    /// The program that answers a [`Call`], when it is given `child_arguments`.
    pub program: PathBuf,
    pub child_arguments: &'static [&'static str],
    /// Whether `repo` may be a git URL.
    pub allows_urls: bool,
    /// Whether the client is told what the tools are for.
    pub gives_instructions: bool,
    pub host: Box<dyn Host>,
}

/// What the server needs from the application in its own process. `folder` is a project's.
pub trait Host: Send + Sync {
    /// Is told which agent the client is.
    fn work_for(&self, agent: Agent);

    /// Whether the hook has shown this memory to a running session.
    fn hook_has_shown(&self, folder: &Path, id: &str) -> bool;

    /// The dataset that the calling session was switched to.
    fn session_dataset(&self, folder: &Path) -> Option<String>;

    /// The memories nearest to `query`, if a model is set. It takes too long to load in each
    /// child. This may block. An error is a warning for the agent, and the recall goes on.
    fn near_in_meaning(&self, folder: &Path, query: &str) -> Result<Option<Value>, String>;
}

struct Handler {
    server: Arc<Server>,
    /// The memories that replies have shown.
    shown_ids: Mutex<HashSet<String>>,
    agent: OnceLock<Agent>,
}

/// Where a call works.
struct Location {
    /// The child's current folder.
    folder: PathBuf,
    url: Option<String>,
}

impl Server {
    /// Serves stdin and stdout until the client closes them.
    pub fn run(self) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let served = runtime.block_on(self.serve());
        // A read of stdin may still block, and must not keep the process.
        runtime.shutdown_background();
        served
    }

    async fn serve(self) -> io::Result<()> {
        let handler = Handler {
            server: Arc::new(self),
            shown_ids: Mutex::default(),
            agent: OnceLock::new(),
        };
        let session = match handler.serve(rmcp::transport::stdio()).await {
            Ok(session) => session,
            Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
            Err(error) => return Err(io::Error::other(error)),
        };
        session.waiting().await.map_err(io::Error::other)?;
        Ok(())
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let info = ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("foreword", env!("CARGO_PKG_VERSION")));
        if !self.server.gives_instructions {
            return info;
        }
        info.with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = LocalTool::all().map(|tool| tool.describe(self.server.allows_urls));
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if let Some(client) = context.client_info() {
            self.recognise_agent(&client.name);
        }
        let Some(tool) = LocalTool::named(&request.name) else {
            return Err(ErrorData::invalid_params("there is no such tool", None));
        };

        let arguments = request.arguments.unwrap_or_default();
        let project = project::find(&context).await;
        let result = match self.call(tool, arguments, project).await {
            Ok(text) => CallToolResult::success(content(text)),
            Err(text) => CallToolResult::error(content(text)),
        };
        Ok(result.into())
    }
}

impl Handler {
    fn recognise_agent(&self, client_name: &str) {
        let client_name = client_name.to_lowercase();
        for agent in Agent::ALL {
            if client_name.starts_with(&agent.to_string()) {
                self.server.host.work_for(*self.agent.get_or_init(|| agent));
                return;
            }
        }
    }

    /// The text of a success, or of an error.
    async fn call(
        &self,
        tool: LocalTool,
        mut arguments: Arguments,
        project: Result<PathBuf, String>,
    ) -> Result<String, String> {
        check_texts(&arguments)?;
        let Location { folder, url } = self.locate(tool, arguments.remove("repo"), project)?;
        let request = tool.read(arguments).map_err(|error| error.to_string())?;
        if let Request::Forget(forget) = &request {
            self.refuse_unseen(&forget.ids, &folder)?;
        }

        let mut near = None;
        let mut warning = None;
        if let Request::Recall(recall) = &request {
            match self.near_in_meaning(&folder, &recall.query).await {
                Ok(found) => near = found,
                Err(cause) => warning = Some(cause),
            }
        }

        let command = self.child_command(tool, &folder);
        let Reply {
            text,
            is_error,
            shown_ids,
        } = ask_child(command, &Call { request, url, near })
            .await
            .map_err(|error| format!("cannot run foreword: {error}"))?;
        if is_error {
            return Err(text);
        }
        self.shown_ids().extend(shown_ids);
        match warning {
            Some(warning) => Ok(format!("{text}\n{warning}")),
            None => Ok(text),
        }
    }

    /// Reads the argument `repo`. A relative path starts at the project, which only an absolute one
    /// or a URL can do without.
    fn locate(
        &self,
        tool: LocalTool,
        repo: Option<Value>,
        project: Result<PathBuf, String>,
    ) -> Result<Location, String> {
        let repo = match repo {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(repo)) => repo,
            Some(_) => return Err("`repo` must be of type string".to_owned()),
        };
        let start = project.as_deref().unwrap_or(Path::new("."));
        let folder = start.join(&repo);

        if folder.is_dir() {
            if Path::new(&repo).is_relative() {
                project?;
            }
            return Ok(Location { folder, url: None });
        }
        if !self.server.allows_urls || tool.is_about_memory() {
            let refusal = "`repo` is not a folder. For code at a git URL, the user must set \
                           `mcp_urls = true` in foreword's config.toml";
            return Err(refusal.to_owned());
        }
        Ok(Location {
            folder: start.to_owned(),
            url: Some(repo),
        })
    }

    /// An agent may forget only what it has been shown, by this server or by the hook.
    fn refuse_unseen(&self, ids: &[String], folder: &Path) -> Result<(), String> {
        for id in ids {
            let was_shown_here = self.shown_ids().contains(id);
            if !was_shown_here && !self.server.host.hook_has_shown(folder, id) {
                return Err(format!(
                    "the id {id:?} has not been shown in this session; recall it first"
                ));
            }
        }
        Ok(())
    }

    async fn near_in_meaning(&self, folder: &Path, query: &str) -> Result<Option<Value>, String> {
        let server = self.server.clone();
        let folder = folder.to_owned();
        let query = query.to_owned();
        tokio::task::spawn_blocking(move || server.host.near_in_meaning(&folder, &query))
            .await
            .map_err(|error| error.to_string())?
    }

    fn child_command(&self, tool: LocalTool, folder: &Path) -> Command {
        let mut command = Command::new(&self.server.program);
        command
            .args(self.server.child_arguments)
            .current_dir(folder);
        if let Some(agent) = self.agent.get() {
            command.env(AGENT_VARIABLE, agent.to_string());
        }
        if tool.is_about_memory()
            && let Some(dataset) = self.server.host.session_dataset(folder)
        {
            command.env("FOREWORD_DATASET", dataset);
        }
        command
    }

    fn shown_ids(&self) -> MutexGuard<'_, HashSet<String>> {
        self.shown_ids
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

/// Refuses an argument whose strings are too long together, or hold a NUL as no command's can.
fn check_texts(arguments: &Arguments) -> Result<(), String> {
    for (name, value) in arguments {
        let items = match value {
            Value::Array(items) => items.as_slice(),
            single => std::slice::from_ref(single),
        };
        let text: String = items.iter().filter_map(Value::as_str).collect();
        if text.len() > MAX_ARGUMENT_BYTES || text.contains('\0') {
            let kib = MAX_ARGUMENT_BYTES >> 10;
            return Err(format!("`{name}` must be text, and within {kib} KiB"));
        }
    }
    Ok(())
}

fn content(mut text: String) -> Vec<ContentBlock> {
    if text.len() > MAX_ANSWER_BYTES {
        text.truncate(whole_lines(&text, MAX_ANSWER_BYTES).len());
        text += "\n… cut here; ask a narrower question";
    }
    vec![ContentBlock::text(text)]
}
