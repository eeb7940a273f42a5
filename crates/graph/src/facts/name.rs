//! Names that compare across files without a shared table.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};

/// A name's 64-bit FNV-1a hash, which stands for the name in every lookup.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Key(pub u64);

const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0100_0000_01b3;

impl Key {
    /// The name under which a scope binds its glob imports and spreads.
    pub const GLOB: Self = Self::of("*");

    #[inline]
    pub const fn of(text: &str) -> Self {
        Self(FNV_OFFSET_BASIS).then(text)
    }

    /// The key of this name with `text` appended.
    #[inline]
    pub const fn then(self, text: &str) -> Self {
        let bytes = text.as_bytes();
        let mut hash = self.0;
        let mut index = 0;
        while index < bytes.len() {
            hash = (hash ^ bytes[index] as u64).wrapping_mul(FNV_PRIME);
            index += 1;
        }
        Self(hash)
    }
}

/// A name with its key. Names are compared by their keys alone.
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

/// The namespaces in which a name is bound or looked up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Space(u32);

bitflags! {
    impl Space: u32 {
        const VALUE = 1;
        const TYPE = 1 << 1;
        const MACRO = 1 << 2;
        /// Fields, in a language where a field and a method may share a name.
        const FIELD = 1 << 3;
        /// Functions that take a receiver, in such a language.
        const METHOD = 1 << 4;
        /// The components that a framework offers to the tags of all templates.
        const COMPONENT = 1 << 5;
        /// Generic types, in a language where `Task`, `Task<A>` and `Task<A, B>` are three types.
        /// Each number of type parameters has one of these bits.
        const GENERIC_TYPES = 0xffff << 8;
    }
}

impl Space {
    /// That of the types with this many type parameters, in a language that tells them apart so.
    pub fn of_type_with(parameter_count: usize) -> Self {
        match parameter_count {
            0 => Self::TYPE,
            count => Self(1 << (7 + count.min(16))),
        }
    }
}
