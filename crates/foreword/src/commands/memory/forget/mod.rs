//! `foreword forget`

mod team;

use super::{heading, not_found, promote};
use crate::commands::Outcome;
use crate::input::{confirmed, read_text};
use anyhow::{Context, Result, ensure};
use foreword_app::memory::{Memory, Scope};
use foreword_app::output;
use foreword_app::remote::Connection;
use foreword_app::summary::memories;
use foreword_memory::{Dataset, Entry, Error, Needle, Plan, Quotes, Selection, Store, one_line};
use serde_json::json;
use std::collections::{BTreeSet, HashSet};
use std::io::IsTerminal;
use std::path::Path;
use team::Team;

const SHOWN: usize = 20;
const LINE_BYTES: usize = 100;
const MAX_NEEDLE_BYTES: u64 = 64 << 10;
const OUT_OF_REACH: &str = "Out of reach: the agent's own transcripts and context, your shell's \
    history, exports, backups, and disk blocks that are not yet reused. Revoke a secret that leaked.";

const OUT_OF_TEAMS_REACH: &str =
    "So are teammates' machines and private sessions, and a database's write-ahead log.";

/// Remove memories, with what was derived from them and the answers that quote them
#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// All that holds this text; with -, it is read from stdin and never shown
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    matching: Option<String>,
    /// Keep the entries, and replace only the matching text
    #[arg(long, requires = "matching")]
    mask: bool,
    /// All of this session
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// All with this tag
    #[arg(long)]
    tag: Option<String>,
    /// The whole dataset in use; --dataset alone means the same
    #[arg(long, conflicts_with_all = ["ids", "matching", "session", "tag"])]
    all: bool,
    #[command(flatten)]
    scope: Scope,
    /// Look in all datasets of all projects
    #[arg(long, conflicts_with_all = ["dataset", "global"])]
    all_projects: bool,
    /// Only show what would go
    #[arg(long)]
    dry_run: bool,
    /// Do not ask
    #[arg(long, short)]
    yes: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// The stores to go through, each with whether the selection applies in it. In the others, only
/// what quotes the chosen entries goes. Each comes with what would go there.
type Reach = Vec<(Store, bool, Plan)>;

pub fn run(args: Args) -> Result<Outcome> {
    let is_narrowed = !args.ids.is_empty()
        || args.matching.is_some()
        || args.session.is_some()
        || args.tag.is_some();
    ensure!(
        is_narrowed || args.all || args.scope.dataset.is_some(),
        "say what to forget: ids, --matching, --session, --tag, --dataset or --all"
    );
    let memory = args.scope.open()?;
    let matching = args.matching.as_deref().map(text_to_match).transpose()?;
    let mut selection = Selection {
        ids: args.ids.clone(),
        matching: matching.as_deref().map(Needle::new).transpose()?,
        session: args.session.clone(),
        tag: args.tag.clone(),
        mask: args.mask,
    };
    let searched = match args.all_projects {
        true => {
            let mut all = memory.stores.all()?;
            all.retain(|it| it.dataset != memory.store.dataset);
            [all, vec![memory.store.clone()]].concat()
        }
        false if is_narrowed && args.scope.dataset.is_none() => {
            within_sight(&memory, args.scope.global)?
        }
        false => vec![memory.store.clone()],
    };
    if let Some(needle) = &mut selection.matching {
        searched
            .iter()
            .try_for_each(|store| needle.find_parts(store))?;
    }
    let mut quotes = Quotes::default();
    let team = memory
        .remote
        .as_ref()
        .map(|it| Team::ask(it, &selection, matching, &mut quotes));
    let (reach, mut plan) = plan(&memory, searched, &selection, &mut quotes)?;
    let team_dataset = team.as_ref().and_then(|team| team.add_to(&mut plan));
    if let Some(id) = args
        .ids
        .iter()
        .find(|id| plan.chosen.iter().all(|it| it.id != **id))
    {
        team.map(|team| team.preview).transpose()?;
        return Err(not_found(Error::NoSuchId(id.clone())));
    }
    let shown = |entry: &Entry| {
        let secret = selection
            .matching
            .as_ref()
            .filter(|_| args.mask || args.matching.as_deref() == Some("-"));
        secret
            .and_then(|it| it.mask(entry))
            .unwrap_or_else(|| entry.clone())
    };
    let (verb, done) = if args.mask {
        ("mask the text in", "Masked the text in")
    } else {
        ("forget", "Forgot")
    };
    let listing = format!(
        "This will {verb} {}{}:\n{}",
        count(&plan),
        datasets(&reach, team_dataset),
        lines(&plan, shown)
    );
    if args.dry_run {
        let [chosen, related] =
            [&plan.chosen, &plan.related].map(|it| it.iter().map(shown).collect::<Vec<_>>());
        if args.json {
            output::json(&json!({"chosen": chosen, "related": related}))
        } else {
            output::print(&listing)
        }?;
        return Ok(Outcome::Success);
    }
    if !plan.chosen.is_empty() && !args.json {
        output::notice(&listing);
    }
    if !plan.chosen.is_empty() && !args.yes && !confirmed()? {
        output::notice("Nothing was forgotten.");
        return Ok(Outcome::Failed);
    }
    if !plan.chosen.is_empty() {
        mute(&memory, &plan)?;
    }
    memory.stores.remove_pages()?;
    let mut outboxes = team::withdraw(&reach, args.mask)?;
    let there = team
        .map(|team| team.carry_out(&memory, &mut outboxes))
        .transpose();
    let mut gone = Plan::default();
    // The chosen entries go last, so that an interrupted run can be repeated.
    for (store, _, plan) in reach.iter().filter(|(_, _, plan)| !plan.related.is_empty()) {
        store.writer()?.forget_related(plan)?;
    }
    for (store, is_searched, first) in reach.iter().filter(|(store, ..)| store.exists()) {
        let mut writer = store.writer()?;
        let plan = writer.forget(is_searched.then_some(&selection), &quotes)?;
        promote(&mut writer);
        gone.chosen.extend(plan.chosen);
        let counted: HashSet<_> = first.related.iter().map(|it| it.id.clone()).collect();
        gone.related.extend_from_slice(&first.related);
        gone.related.extend(
            plan.related
                .into_iter()
                .filter(|it| !counted.contains(&it.id)),
        );
    }
    selection
        .matching
        .as_ref()
        .map_or(Ok(()), |needle| scrub_logs(&memory, needle))?;
    let there = there.context(
        "it is forgotten on this machine; what this machine shipped follows at the next sync, and \
         for the rest run this again",
    )?;
    team::check_told(&memory, &reach)?;
    let (chosen, related) = (gone.chosen.len(), gone.related.len());
    let mut json = json!({"forgotten": chosen, "related": related, "out_of_reach": OUT_OF_REACH});
    let text = match there.map(|it| (it.forgotten, it.related)) {
        None | Some((0, _)) if chosen == 0 => "No memory matches.".to_owned(),
        None => format!("{done} {}.\n{OUT_OF_REACH}", count(&gone)),
        Some((forgotten, related)) => {
            json["team"] = json!({"forgotten": forgotten, "related": related});
            let (here, there) = (count(&gone), with_related(forgotten, related));
            format!(
                "{done} {here} here, and {there} on the team server.\n{OUT_OF_REACH}\n{OUT_OF_TEAMS_REACH}"
            )
        }
    };
    if args.json {
        output::json(&json)
    } else {
        output::print(&text)
    }?;
    Ok(Outcome::Success)
}

/// What recall sees, and the dataset that this session wrote to before it was switched.
fn within_sight(memory: &Memory, is_global: bool) -> Result<Vec<Store>> {
    let mut stores = memory.visible();
    let left = Dataset::named(&memory.settings.dataset, &memory.project)?;
    // A session may also have been switched away from the team's.
    let team = Connection::of(&memory.home, &memory.project)?.map(|it| it.outbox(&memory.project));
    for dataset in [left].into_iter().chain(team).filter(|_| !is_global) {
        if stores.iter().all(|it| it.dataset != dataset) {
            stores.push(memory.stores.store(dataset));
        }
    }
    Ok(stores)
}

fn text_to_match(text: &str) -> Result<String> {
    Ok(match text {
        "-" if std::io::stdin().is_terminal() => {
            rpassword::prompt_password("Text to forget (not shown): ")?
        }
        "-" => read_text(Path::new("-"), MAX_NEEDLE_BYTES)?,
        text => text.to_owned(),
    })
}

fn plan(
    memory: &Memory,
    searched: Vec<Store>,
    selection: &Selection,
    quotes: &mut Quotes,
) -> Result<(Reach, Plan)> {
    let mut is_global = false;
    for store in &searched {
        is_global |= store.choose(selection, quotes)? && store.dataset == Dataset::Global;
    }
    let mut others = if is_global {
        memory.stores.all()?
    } else {
        Vec::new()
    };
    others.retain(|other| searched.iter().all(|it| it.dataset != other.dataset));
    let stores = searched.into_iter().map(|it| (it, true));
    let (mut reach, mut all) = (Reach::new(), Plan::default());
    for (store, is_searched) in stores.chain(others.into_iter().map(|it| (it, false))) {
        let plan = store.plan(is_searched.then_some(selection), quotes)?;
        all.chosen.extend_from_slice(&plan.chosen);
        all.related.extend_from_slice(&plan.related);
        reach.push((store, is_searched, plan));
    }
    Ok((reach, all))
}

fn datasets(reach: &Reach, team: Option<&str>) -> String {
    let touched = reach
        .iter()
        .filter(|(_, _, it)| it.chosen.len() + it.related.len() > 0);
    let names = touched.map(|(store, ..)| store.dataset.name());
    let names: BTreeSet<_> = names.chain(team).collect();
    match &Vec::from_iter(names)[..] {
        [] => String::new(),
        [name] => format!(" in the dataset {name}"),
        names => format!(" in the datasets {}", names.join(", ")),
    }
}

fn count(plan: &Plan) -> String {
    with_related(plan.chosen.len(), plan.related.len())
}

fn with_related(chosen: usize, related: usize) -> String {
    let related = (related > 0).then(|| format!(" and {related} derived from or quoting them"));
    memories(chosen) + &related.unwrap_or_default()
}

fn lines(plan: &Plan, shown: impl Fn(&Entry) -> Entry) -> String {
    let entries = plan.chosen.iter().chain(&plan.related);
    let more = entries
        .clone()
        .count()
        .checked_sub(SHOWN + 1)
        .map(|more| format!("  and {} more", more + 1));
    let lines = entries
        .take(SHOWN)
        .map(shown)
        .map(|it| format!("  {}  {}", heading(&it), one_line(&it.text, LINE_BYTES)));
    lines.chain(more).collect::<Vec<_>>().join("\n")
}

/// Stops capture for the rest of each turn that is likely to say the text again: the turn that
/// asked, and those that said it or were told it.
fn mute(memory: &Memory, plan: &Plan) -> Result<()> {
    let mut open = memory.sessions.running();
    open.retain(|session| session.is_in_turn());
    let entries = || plan.chosen.iter().chain(&plan.related);
    let asker = memory
        .session
        .as_ref()
        .filter(|_| memory.is_session_certain)
        .map(|it| &it.id);
    for session in &open {
        let has_asked = asker.map_or(open.len() == 1, |id| *id == session.id);
        if has_asked
            || entries().any(|it| it.session == session.id)
            || session.was_told(entries().map(|it| &*it.id))
        {
            session.mute()?;
        }
    }
    Ok(())
}

fn scrub_logs(memory: &Memory, needle: &Needle) -> Result<()> {
    for path in [
        memory.home.hook_log(),
        memory.home.hook_log().with_extension("log.old"),
    ] {
        let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap_or_default()).into_owned();
        if needle.is_in(&text) {
            std::fs::write(&path, &*needle.masked(&text))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
    }
    Ok(())
}
