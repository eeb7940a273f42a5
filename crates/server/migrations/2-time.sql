-- Lists are in the order of time, in which an import does not arrive. Milliseconds since 1970.
ALTER TABLE foreword.memories ADD time bigint NOT NULL DEFAULT 0;
UPDATE foreword.memories SET time = coalesce(
    1000 * extract(epoch FROM substring(entry FROM '"time":"([1-9][^"]+)"')::timestamptz), 0
);
-- A copy of an earlier release that is still running must fail, and not store a wrong time.
ALTER TABLE foreword.memories ALTER time DROP DEFAULT;
DROP INDEX foreword.memories_shelf_place_idx;
CREATE INDEX ON foreword.memories (shelf, time, place);
CREATE INDEX ON foreword.memories (shelf, time, place) WHERE pinned;
