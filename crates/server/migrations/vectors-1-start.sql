CREATE EXTENSION IF NOT EXISTS vector;

CREATE TABLE foreword.vectors (
    shelf integer NOT NULL,
    place integer NOT NULL,
    model bigint NOT NULL,
    embedding vector NOT NULL,
    PRIMARY KEY (shelf, place),
    FOREIGN KEY (shelf, place) REFERENCES foreword.memories ON DELETE CASCADE
);
