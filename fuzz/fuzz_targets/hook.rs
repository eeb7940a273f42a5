//! The first line is a list of tools, with commas, and the rest is an agent's event.
#![no_main]

use foreword_agent::{Event, Happening, ToolList};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (list, event) = input.split_once('\n').unwrap_or(("", input));
    let list = ToolList::new(&list.split(',').map(str::to_owned).collect::<Vec<_>>());
    let Ok(event) = Event::read(event.as_bytes()) else {
        return;
    };
    event.reader().map(|reader| reader.key());
    if let (Happening::Tool(tool), Ok(list)) = (event.happening(), list) {
        let judged = [
            tool.is_own(),
            tool.may_change(),
            list.allows(&tool),
            list.denies(&tool),
        ];
        std::hint::black_box((judged, tool.possible_paths().count()));
    }
});
