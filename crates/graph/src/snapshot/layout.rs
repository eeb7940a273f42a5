//! The records that a snapshot stores. Any bit pattern is a valid record, so opening checks only
//! the header and the section table, and every index is checked where it is used.

use crate::{DefFlags, FileFlags, FileId, ImportFlags, SymbolId};
use bytemuck::{Pod, Zeroable};
use foreword_base::Span;

pub const MAGIC: [u8; 8] = *b"foreword";

/// Raised when the bytes are laid out differently.
pub const LAYOUT_VERSION: u32 = 2;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    pub magic: [u8; 8],
    pub layout_version: u32,
    /// Raised when the same files give different facts or edges.
    pub content_version: u32,
    pub length: u64,
    /// XXH3-128 of all that follows the header.
    pub checksum: [u8; 16],
}

/// Spans of text point into the string section; other spans into the array of their name.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct FileRecord {
    pub hash: [u8; 16],
    pub path: Span,
    pub language: Span,
    pub problem: Span,
    pub symbols: Span,
    pub imports: Span,
    pub importers: Span,
    pub lines: u32,
    pub size: u32,
    pub flags: FileFlags,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct SymbolRecord {
    pub body_hash: u64,
    pub signature_hash: u64,
    pub qualified: Span,
    pub params: Span,
    pub qualifier: Span,
    pub edges: Span,
    pub incoming: Span,
    /// The plain name is this many bytes at the end of the qualified one.
    pub name_len: u32,
    pub file: FileId,
    pub parent: SymbolId,
    pub first_line: u32,
    pub name_line: u32,
    pub last_line: u32,
    pub flags: DefFlags,
    pub kind: u8,
    pub visibility: u8,
    pub reserved: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct EdgeRecord {
    pub source: SymbolId,
    pub line: u32,
    pub kind: u32,
    pub target: SymbolId,
}

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct ImportRecord {
    pub specifier: Span,
    pub package: Span,
    pub file: FileId,
    pub target: FileId,
    pub origin: u32,
    pub line: u32,
    pub flags: ImportFlags,
}

/// Sorted by file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ReexportRecord {
    pub name: Span,
    pub file: FileId,
    pub module: SymbolId,
    pub globbed: FileId,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct UnresolvedRecord {
    pub name: Span,
    pub source: SymbolId,
    pub line: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EndpointRecord {
    pub method: Span,
    pub path: Span,
    pub framework: Span,
    pub source: SymbolId,
    pub line: u32,
    pub handler: SymbolId,
    /// For a request, the index of the route that it matches.
    pub route: u32,
    pub flags: crate::routes::EndpointFlags,
}
