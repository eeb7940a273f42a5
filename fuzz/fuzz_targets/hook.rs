//! Parses an event with each adapter, and judges its tool call. The input's first line is a list of
//! tools, with commas, and the rest is the event.
#![no_main]

use foreword_agent::{Agent, Event, EventKind, ToolList};
use std::hint::black_box;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (tools, event) = input.split_once('\n').unwrap_or(("", input));
    let tools: Vec<String> = tools.split(',').map(str::to_owned).collect();
    let tools = ToolList::new(&tools);
    let Ok(bytes) = Event::read_input(event.as_bytes()) else {
        return;
    };

    for agent in Agent::ALL {
        let Ok(event) = agent.adapter().parse_event(&bytes) else {
            continue;
        };
        black_box(event.window().map(|window| window.key()));

        let EventKind::AfterTool(call) = &event.kind else {
            continue;
        };
        black_box(call.own_call());
        black_box(call.may_change());
        black_box(call.possible_paths());
        if let Ok(tools) = &tools {
            black_box(tools.allows(call));
            black_box(tools.denies(call));
        }
    }
});
