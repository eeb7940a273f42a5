//! An [`Adapter`] for each agent. Only the files here know an agent's event names, tool names,
//! settings files and environment variables.

mod claude;
mod codex;
mod shared;

pub use claude::StatusLineRequest;

use crate::adapter::Adapter;
use crate::agent::Agent;
use crate::transcript::Transcript;
use std::io;
use std::path::Path;

impl Agent {
    pub fn adapter(self) -> &'static dyn Adapter {
        match self {
            Self::Claude => &claude::Claude,
            Self::Codex => &codex::Codex,
        }
    }

    /// The agent that started this process, as its environment variables tell. If those of several
    /// are set, it is the last of them in [`Agent::ALL`].
    pub fn from_environment() -> Option<Self> {
        let is_set = |name: &str| std::env::var_os(name).is_some();
        Self::ALL.into_iter().rfind(|agent| {
            let variables = agent.adapter().variables();
            is_set(variables.session) || variables.markers.iter().any(|name| is_set(name))
        })
    }

    /// The ids of the sessions that agents name in this process's environment.
    pub fn sessions_in_environment() -> impl Iterator<Item = String> {
        let agents = Self::ALL.into_iter();
        agents.filter_map(|agent| std::env::var(agent.adapter().variables().session).ok())
    }
}

impl Transcript {
    /// Reads the start of a file. None if it is no agent's transcript.
    pub fn open(path: &Path) -> io::Result<Option<Self>> {
        let formats = Agent::ALL.map(|agent| agent.adapter().transcripts());
        Self::in_any_of(path, &Vec::from_iter(formats.into_iter().flatten()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{EventKind, Reply};

    #[test]
    fn each_adapter_answers_its_own_sample_read() {
        let file = Path::new("/project/it's a.py");
        for agent in Agent::ALL {
            let adapter = agent.adapter();
            let input = adapter.sample_read(file);
            let event = adapter.parse_event(input.as_bytes()).unwrap();
            assert_eq!(event.kind, EventKind::Other, "{agent}");
            assert!(event.window().is_none(), "{agent}");
            assert_eq!(event.reads.len(), 1, "{agent}");
            assert!(event.reads[0].path.ends_with("it's a.py"), "{agent}");

            let mut reply = Reply::default();
            assert_eq!(adapter.render_reply(&event, &reply), None, "{agent}");
            reply.context.push("the map".to_owned());
            let answer = adapter.render_reply(&event, &reply).unwrap();
            assert!(answer.contains("the map"), "{agent}");
        }
    }

    #[test]
    fn no_adapter_quotes_the_input_in_an_error() {
        for agent in Agent::ALL {
            let error = agent.adapter().parse_event(br#""hunter2""#).unwrap_err();
            assert!(!error.to_string().contains("hunter2"), "{agent}");
        }
    }
}
