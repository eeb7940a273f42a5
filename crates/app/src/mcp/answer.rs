//! Answers one call of a tool, by the same code as the command of that name.

use crate::code::ask::ask;
use crate::code::index::{IndexRequest, index};
use crate::memory::{
    ForgetRequest, Memory, RecallRequest, Recalled, RememberRequest, Subject, plan_forget, recall,
    remember,
};
use crate::open::Target;
use crate::reporter::Reported;
use anyhow::Result;
use foreword_agent::mcp::{Call, Forget, Recall, Remember, Reply, Request};
use foreword_graph::map::BUDGETS;
use foreword_question::Question;
use serde_json::Value;
use std::path::Path;

/// Works in the current folder, unless the call names a URL.
pub fn answer(call: Call) -> Result<Reply> {
    let target = Target {
        repo: call.url.map(Into::into),
        rev: None,
    };
    match call.request {
        Request::Question(question) => answer_question(question, &target),
        Request::Index => {
            let request = IndexRequest {
                target,
                ..IndexRequest::default()
            };
            Ok(Reply::of(index(request)?))
        }
        Request::Remember(note) => answer_remember(note),
        Request::Recall(search) => answer_recall(search, call.near),
        Request::Forget(chosen) => answer_forget(chosen),
    }
}

fn answer_question(mut question: Question, target: &Target) -> Result<Reply> {
    // A folded map still spans the whole file, which one that is cut at its end does not.
    if let Question::Map(map) = &mut question {
        map.budget = Some(*BUDGETS.end());
    }
    let answer = ask(&question, target)?;
    Ok(Reply {
        is_error: answer.is_not_found,
        ..Reply::of(answer)
    })
}

fn answer_remember(note: Remember) -> Result<Reply> {
    // As on the command line, one tag may be a list with commas.
    let tags = note.tags.iter().flat_map(|tags| tags.split(','));
    let request = RememberRequest {
        subject: Subject::Text(note.text),
        tags: tags.map(str::to_owned).collect(),
        on: Vec::from_iter(note.on),
        pin: note.pin,
        replaces: note.replaces,
        ..RememberRequest::default()
    };
    let remembered = remember(&open_memory()?, request, &mut Reported)?;
    Ok(Reply {
        shown_ids: Vec::from_iter(remembered.id().map(str::to_owned)),
        ..Reply::of(remembered)
    })
}

fn answer_recall(search: Recall, near: Option<Value>) -> Result<Reply> {
    let mut request = RecallRequest::new(search.query);
    request.tags = search.tags;
    if let Some(limit) = search.limit {
        request.limit = limit;
    }
    if let Some(near) = near {
        request.near = serde_json::from_value(near)?;
    }

    let recalled = recall(&open_memory()?, request, &mut Reported)?;
    if recalled.is_empty() {
        return Ok(Reply::of(Recalled::NO_MATCH));
    }
    Ok(Reply {
        shown_ids: recalled.ids().map(str::to_owned).collect(),
        ..Reply::of(recalled)
    })
}

/// The plan's listing is not shown, since what is forgotten must not return to the context.
fn answer_forget(chosen: Forget) -> Result<Reply> {
    let memory = open_memory()?;
    let request = ForgetRequest {
        ids: chosen.ids,
        ..ForgetRequest::default()
    };
    let plan = plan_forget(&memory, request, &mut Reported)?;
    Ok(Reply::of(plan.apply(&mut Reported)?))
}

/// The server names a session's dataset in the environment, where it counts as the setting.
fn open_memory() -> Result<Memory> {
    Memory::open(Path::new("."), None)
}
