//! What the user can do with memory: remember, recall, forget, sync, list, import and export.
//!
//! Each operation takes an open [`Memory`] and a plain request, and returns a typed result whose
//! `Display` is the command's text and whose `Serialize` is its `--json`. In remote mode the
//! operations include the team server. None of them prints or prompts.

mod code;
mod code_hits;
mod datasets;
mod documents;
mod forget;
mod list;
mod open;
mod project;
mod recall;
mod remask;
mod remember;
mod render;
mod rules;
mod share;
mod shared_notes;
mod sync;
mod team;
mod transcripts;
mod transfer;
mod write;

pub(crate) use code::anchor_by_name;
pub use code_hits::CodeHit;
pub use datasets::{DatasetList, Switched, list_datasets, switch_dataset};
pub use documents::RememberedFiles;
pub use forget::{ForgetIn, ForgetPlan, ForgetRequest, Forgotten, plan_forget};
pub use list::{ListRequest, Listed, list};
pub use open::{Memory, published_view};
pub use recall::{RecallRequest, Recalled, recall};
pub use remember::{RememberRequest, Remembered, Subject, remember};
pub use rules::{PinnedRule, Rules, pin_rule, rules};
pub use share::{SharedSession, share};
pub use shared_notes::{NotesToTrust, SharedNote, SharedNotes};
pub use sync::{Synced, sync};
pub use transcripts::{ImportedSessions, count_transcripts, import_rejections, import_transcripts};
pub use transfer::{Imported, ImportedVocabulary, export, import, import_vocabulary};
