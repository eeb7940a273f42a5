//! Gives each symbol a qualified name that is unique in its file and holds no position.
//!
//! The name is the chain of owners, joined by dots. Namesakes get what tells them apart in angle
//! brackets before the last segment: `Cart.<Display>.fmt`, `<cfg(unix)>.open`, `<2>.retry`.

use super::{Builder, Def, Key};
use crate::Kind;
use rustc_hash::FxHashMap;
use std::fmt::Write;

/// Each symbol repeats its owners, so a longer chain is replaced by its hash.
pub(crate) const MAX_OWNER_BYTES: usize = 256;

impl Builder {
    pub(super) fn qualify_names(&mut self) {
        let count = self.defs.len();
        let is_named = |def: &Def| def.kind.is_symbol() && def.kind != Kind::File;
        // An `impl` shares its type's plain name, so that its methods read `Type.method`.
        let mut plain = vec![Key::of(""); count];
        let mut namesakes = FxHashMap::<Key, u32>::default();
        for (index, def) in self
            .defs
            .iter()
            .enumerate()
            .filter(|(_, def)| is_named(def))
        {
            plain[index] = plain[def.owner.index()].then(".").then(self.text(def.name));
            *namesakes.entry(plain[index]).or_default() += u32::from(def.kind != Kind::Impl);
        }
        let mut taken = FxHashMap::<Key, u32>::default();
        let mut name = String::new();
        for index in 1..count {
            let def = self.defs[index];
            if !is_named(&def) {
                continue;
            }
            name.clear();
            let mut marks = Vec::new();
            let mut owner = self.def(def.owner);
            let shared = namesakes[&plain[index]] > 1;
            let block = (owner.kind == Kind::Impl).then_some(owner);
            if let Some(block) = block {
                owner = self.def(block.owner);
                marks.extend(shared.then(|| self.text(block.qualifier)));
            }
            for part in [Some(owner.qualified), block.map(|block| block.name)]
                .into_iter()
                .flatten()
            {
                if part.get().is_some() {
                    name.push_str(self.text(part));
                    name.push('.');
                }
            }
            if name.len() > MAX_OWNER_BYTES {
                name = format!("<{:016x}>.", Key::of(&name).0);
            }
            marks.extend((def.kind == Kind::Impl).then_some("impl"));
            marks.extend((shared || def.kind == Kind::Impl).then(|| self.text(def.qualifier)));
            marks.retain(|mark| !mark.is_empty());
            let mut mark = marks.join(" ");
            let key = Key::of(&name)
                .then(&mark)
                .then(">")
                .then(self.text(def.name));
            let seen = taken.entry(key).or_default();
            *seen += 1;
            if *seen > 1 {
                let _ = write!(mark, "{}{seen}", if mark.is_empty() { "" } else { " " });
            }
            if !mark.is_empty() {
                let _ = write!(name, "<{mark}>.");
            }
            name.push_str(self.text(def.name));
            self.defs[index].qualified = self.intern_whole(&name);
        }
    }
}
