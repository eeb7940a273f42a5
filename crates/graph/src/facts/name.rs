//! Names that compare across files without a shared table.

use bytemuck::{Pod, Zeroable};

/// A name's 64-bit FNV-1a hash, which stands for the name in every lookup.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Key(pub u64);

impl Key {
    /// The name under which a scope binds its glob imports and spreads.
    pub const GLOB: Self = Self::of("*");

    #[inline]
    pub const fn of(text: &str) -> Self {
        Self(0xcbf2_9ce4_8422_2325).then(text)
    }

    /// The key of this name with `text` appended.
    #[inline]
    pub const fn then(self, text: &str) -> Self {
        let (bytes, mut hash, mut index) = (text.as_bytes(), self.0, 0);
        while index < bytes.len() {
            hash = (hash ^ bytes[index] as u64).wrapping_mul(0x0100_0000_01b3);
            index += 1;
        }
        Self(hash)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub key: Key,
    pub text: &'a str,
}

impl<'a> Name<'a> {
    #[inline]
    pub const fn new(text: &'a str) -> Self {
        Self {
            key: Key::of(text),
            text,
        }
    }
}

impl PartialEq for Name<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}
