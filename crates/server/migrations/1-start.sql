CREATE TABLE foreword.keys (
    hash text PRIMARY KEY,
    record text NOT NULL
);

-- A writer locks its shelf's row, so places are given out in the order of their commits.
CREATE TABLE foreword.shelves (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    dataset text NOT NULL,
    owner text NOT NULL,
    -- One more than the last place, and how many places still hold a memory.
    places integer NOT NULL DEFAULT 0,
    memories bigint NOT NULL DEFAULT 0,
    -- The places below this are in postings. A reader indexes the few above it.
    indexed integer NOT NULL DEFAULT 0,
    -- The first place of each segment of postings, and how many terms they hold in all.
    segments integer[] NOT NULL DEFAULT '{}',
    length bigint NOT NULL DEFAULT 0,
    index_version integer NOT NULL,
    UNIQUE (dataset, owner)
) WITH (fillfactor = 50);

-- name and thread start with the shelf's id. Each question then fits one index alone, and gets it
-- whatever the planner believes of a shelf's size.
CREATE TABLE foreword.memories (
    shelf integer NOT NULL,
    place integer NOT NULL,
    name text COLLATE "C" NOT NULL UNIQUE,
    thread text COLLATE "C",
    kind text NOT NULL,
    pinned boolean NOT NULL,
    entry text NOT NULL,
    PRIMARY KEY (shelf, place)
);
CREATE INDEX ON foreword.memories (thread, (kind IN ('tool', 'fix')), place) WHERE thread IS NOT NULL;
CREATE INDEX ON foreword.memories (shelf, place) WHERE pinned;

-- For the hash of a word or a link, the places in one segment that hold it, four bytes each.
CREATE TABLE foreword.postings (
    shelf integer NOT NULL,
    segment integer NOT NULL,
    key bigint NOT NULL,
    list bytea NOT NULL,
    PRIMARY KEY (shelf, segment, key)
);
ALTER TABLE foreword.postings ALTER list SET STORAGE EXTERNAL;

CREATE TABLE foreword.snapshots (
    dataset text NOT NULL,
    repo text NOT NULL,
    commit text NOT NULL,
    about text NOT NULL,
    bytes bytea NOT NULL,
    PRIMARY KEY (dataset, repo, commit)
);
