//! The routes that the code serves and the requests that it sends.

use super::layout::EndpointRecord;
use super::{File, Snapshot, Symbol};
use crate::routes::{EndpointFlags, UNKNOWN_PART};

#[derive(Clone, Copy)]
pub struct Endpoint<'a> {
    /// Its place among the snapshot's endpoints.
    pub index: usize,
    snapshot: &'a Snapshot<'a>,
    record: &'a EndpointRecord,
    source: Symbol<'a>,
}

impl Snapshot<'_> {
    /// Routes and requests, by the file that registers or sends them.
    pub fn endpoints(&self) -> impl Iterator<Item = Endpoint<'_>> + Clone {
        (0..self.endpoints.len()).filter_map(|index| self.endpoint(index))
    }

    /// The routes whose handler is in `file`, without reading the symbols of the others.
    pub(super) fn routes_handled_in<'s>(
        &'s self,
        file: File<'s>,
    ) -> impl Iterator<Item = Endpoint<'s>> + Clone {
        let symbols = self
            .files
            .get(file.id.index())
            .map_or(0..0, |file| file.symbols.range());
        let handled = self
            .endpoints
            .iter()
            .enumerate()
            .filter(move |(_, record)| symbols.contains(&record.handler.index()));
        handled.filter_map(|(index, _)| self.endpoint(index))
    }

    fn endpoint(&self, index: usize) -> Option<Endpoint<'_>> {
        let record = self.endpoints.get(index)?;
        Some(Endpoint {
            index,
            snapshot: self,
            record,
            source: self.symbol(record.source)?,
        })
    }
}

impl<'a> Endpoint<'a> {
    /// In capitals. `*` is any method or an unknown one, and `WS` a WebSocket.
    pub fn method(self) -> &'a str {
        self.snapshot.text(self.record.method)
    }

    /// A route's full path in its framework's spelling, or a request's URL without its query.
    pub fn path(self) -> &'a str {
        self.snapshot.text(self.record.path)
    }

    pub fn framework(self) -> &'a str {
        self.snapshot.text(self.record.framework)
    }

    /// The symbol that registers the route or sends the request.
    pub fn source(self) -> Symbol<'a> {
        self.source
    }

    /// In the source's file.
    pub fn line(self) -> u32 {
        self.record.line
    }

    /// None for a request, and for a route that a library handles.
    pub fn handler(self) -> Option<Symbol<'a>> {
        self.snapshot.symbol(self.record.handler)
    }

    pub fn is_request(self) -> bool {
        self.record.flags.contains(EndpointFlags::CLIENT)
    }

    /// Whether a part of the path is unknown, or a prefix may be missing.
    pub fn is_partial(self) -> bool {
        self.record.flags.contains(EndpointFlags::UNMOUNTED) || self.path().contains(UNKNOWN_PART)
    }

    /// The route that a request matches.
    pub fn route(self) -> Option<Endpoint<'a>> {
        self.snapshot.endpoint(self.record.route as usize)
    }
}
