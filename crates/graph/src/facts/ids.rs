//! The indices into a file's facts, and the moments on its clock.

use crate::ids::id;

id! {
    /// A definition's index in its file. Parents come before their children.
    DefId
}
id! {
    /// An expression's index in its file.
    ExprId
}
id! {
    /// A text's index in its file. Equal texts have one id.
    TextId
}
id! {
    /// A binding's index in its file. It changes when the builder finishes, which sorts bindings.
    BindingId
}
id! {
    /// An import's index in its file.
    ImportId
}
id! {
    /// A reference's index in its file.
    RefId
}

impl DefId {
    /// The definition that stands for the file itself.
    pub const FILE: Self = Self(0);
}

/// A moment on a file's clock.
pub type Tick = u32;

/// Later than every moment.
pub const NEVER: Tick = Tick::MAX;
