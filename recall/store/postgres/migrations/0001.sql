-- rows.py explains handles and the packed arrays. A table with a column `shard` is spread over
-- the shards, if there are any. Clients write only `sources`, `drawers` and `pushes`; triggers
-- keep the rest, so that a plain DELETE FROM sources leaves nothing behind.

CREATE TABLE model(
    name text NOT NULL, unrelated_cosine float8 NOT NULL, dimensions int NOT NULL,
    is_the_one boolean PRIMARY KEY DEFAULT true CHECK (is_the_one)
);
CREATE SEQUENCE blocks;
CREATE TABLE grants(
    role text NOT NULL,
    wing text,  -- null for every wing
    may_push boolean NOT NULL DEFAULT false
);

CREATE TABLE sources(
    shard smallint NOT NULL, handle bigint PRIMARY KEY, home bigint NOT NULL, key bigint NOT NULL,
    digest bigint NOT NULL, drawers int NOT NULL, embedded int NOT NULL, length bigint NOT NULL,
    opening bigint NOT NULL,  -- its first drawer past any front matter
    pusher text NOT NULL, wing text NOT NULL, kind text NOT NULL, room text NOT NULL, agent text,
    origin text NOT NULL, title text NOT NULL, aliases text NOT NULL, labels bigint[] NOT NULL,
    names text[] NOT NULL,
    UNIQUE (home, key), UNIQUE (handle, wing)
);
CREATE INDEX ON sources(wing, room);

CREATE TABLE drawers(
    shard smallint NOT NULL, handle bigint PRIMARY KEY, id bigint NOT NULL,
    source bigint NOT NULL, source_end bigint NOT NULL, source_length bigint NOT NULL,
    speaker_code bigint NOT NULL, day int NOT NULL, length int NOT NULL, aside boolean NOT NULL,
    follows_question boolean NOT NULL, wing text NOT NULL, kind text NOT NULL, embedding halfvec,
    heading text NOT NULL, date text, line_start int, line_end int, turn int, speaker text,
    page int, text text NOT NULL, terms bigint[] NOT NULL,
    FOREIGN KEY (source, wing) REFERENCES sources(handle, wing) ON DELETE CASCADE
) WITH (toast_tuple_target = 8160);
CREATE INDEX ON drawers(id, wing);
CREATE INDEX ON drawers(source);
CREATE INDEX ON drawers(wing);

-- With the wing in the index, not even EXPLAIN ANALYZE counts another wing's rows for a term.
CREATE TABLE postings(
    shard smallint NOT NULL, term bigint NOT NULL, block bigint NOT NULL, size int NOT NULL,
    wing text NOT NULL, kind text NOT NULL, entries bigint[] NOT NULL
) WITH (toast_tuple_target = 8160);
CREATE INDEX ON postings(term, wing, block);

CREATE TABLE names(
    shard smallint NOT NULL, source bigint NOT NULL REFERENCES sources ON DELETE CASCADE,
    opening bigint NOT NULL, wing text NOT NULL,
    name text COLLATE "C" NOT NULL, reversed text COLLATE "C" NOT NULL
);
CREATE INDEX ON names(source);
CREATE INDEX ON names(name, wing);
CREATE INDEX ON names(reversed, wing);

CREATE TABLE totals(
    shard smallint NOT NULL, wing text, room text, sources bigint NOT NULL,
    worded bigint NOT NULL,  -- sources with any term
    drawers bigint NOT NULL, embedded bigint NOT NULL, length bigint NOT NULL,
    PRIMARY KEY (wing, room)
);

CREATE TABLE pushes(shard smallint NOT NULL, home bigint NOT NULL, finished timestamptz NOT NULL);

-- Hashes do not compress. Samples of the text would outlive its deletion.
ALTER TABLE postings ALTER entries SET STORAGE EXTERNAL, ALTER entries SET STATISTICS 0,
    ALTER term SET STATISTICS 0;
ALTER TABLE names ALTER name SET STATISTICS 0, ALTER reversed SET STATISTICS 0;
ALTER TABLE sources ALTER title SET STATISTICS 0, ALTER aliases SET STATISTICS 0,
    ALTER names SET STATISTICS 0, ALTER origin SET STATISTICS 0, ALTER labels SET STATISTICS 0;
ALTER TABLE drawers ALTER terms SET STORAGE EXTERNAL, ALTER terms SET STATISTICS 0,
    ALTER embedding SET STATISTICS 0, ALTER heading SET STATISTICS 0, ALTER text SET STATISTICS 0,
    ALTER speaker SET STATISTICS 0;

-- A shard is sent a whole top-k only for a single table, so the joins are views. They are left
-- joins on keys, which the planner drops from a query that has no use for them.
CREATE VIEW passages WITH (security_invoker) AS
    SELECT drawers.*, room, agent, origin, title, aliases, labels
    FROM drawers LEFT JOIN sources ON sources.handle = source;

CREATE VIEW matches WITH (security_invoker) AS
    SELECT found.*, day, speaker_code, room, agent, origin, labels
    FROM (
        SELECT shard, term, wing, kind, (block << 24) | (entry >> 24) AS handle,
            ((entry >> 8) & 65535)::float8 AS length, (entry & 255)::float8 AS count
        FROM (SELECT *, unnest(entries) AS entry FROM postings) AS unpacked
    ) AS found
    LEFT JOIN drawers ON drawers.handle = found.handle LEFT JOIN sources ON sources.handle = source;


-- What follows from the sources and drawers.

CREATE FUNCTION posting(handle bigint, length int, counted_term bigint) RETURNS bigint IMMUTABLE
    RETURN ((handle & 16777215) << 24) | (length::bigint << 8) | (counted_term & 255);

CREATE FUNCTION post_drawers() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT SET work_mem = '128MB' AS $$ BEGIN
    INSERT INTO postings
        SELECT shard, it >> 8, handle >> 24, count(*), wing, kind,
            array_agg(posting(handle, length, it))
        FROM changed, unnest(terms) AS it GROUP BY 1, 2, 3, wing, kind ORDER BY 2;
    RETURN NULL;
END $$;

CREATE FUNCTION unpost_drawers() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT SET enable_seqscan = off AS $$ BEGIN
    MERGE INTO postings AS kept USING (
        SELECT it >> 8 AS term, wing, handle >> 24 AS block,
            array_agg(posting(handle, length, it)) AS entries
        FROM changed, unnest(terms) AS it GROUP BY 1, 2, 3
    ) AS lost ON (kept.term, kept.wing, kept.block) = (lost.term, lost.wing, lost.block)
    WHEN MATCHED AND NOT EXISTS (SELECT unnest(kept.entries) EXCEPT SELECT unnest(lost.entries))
        THEN DELETE
    WHEN MATCHED THEN UPDATE SET (size, entries) = (
        SELECT count(*), array_agg(it)
        FROM (SELECT unnest(kept.entries) EXCEPT SELECT unnest(lost.entries)) AS rest(it)
    );
    RETURN NULL;
END $$;

CREATE FUNCTION list_sources() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $$
DECLARE
    sign int := CASE TG_OP WHEN 'INSERT' THEN 1 ELSE -1 END;
BEGIN
    INSERT INTO names SELECT shard, handle, opening, wing, it, reverse(it)
        FROM changed, unnest(names) AS it WHERE sign = 1;
    INSERT INTO totals
        SELECT shard, wing, room, sum(sign), sum(sign * (length > 0)::int), sum(sign * drawers),
            sum(sign * embedded), sum(sign * length)
        FROM changed GROUP BY shard, wing, room
        ON CONFLICT (wing, room) DO UPDATE SET sources = totals.sources + excluded.sources,
            worded = totals.worded + excluded.worded, drawers = totals.drawers + excluded.drawers,
            embedded = totals.embedded + excluded.embedded, length = totals.length + excluded.length;
    DELETE FROM totals WHERE sources = 0;
    RETURN NULL;
END $$;

-- A trigger, because that is how a pusher who is not the owner, or is behind the coordinator, can
-- have it done. The graph is built in one go, which is several times as fast as growing it.
CREATE FUNCTION tune() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT
SET maintenance_work_mem = '512MB' SET max_parallel_maintenance_workers = 0 AS $$
DECLARE
    known float8 := (SELECT reltuples FROM pg_class WHERE oid = 'drawers'::regclass);
    dimensions int;
BEGIN
    IF to_regclass('nearness') IS NULL AND (SELECT sum(embedded) FROM totals) > 2000 THEN
        SELECT vector_dims(embedding) INTO dimensions FROM drawers WHERE embedding NOTNULL LIMIT 1;
        IF dimensions <= 4000 THEN
            EXECUTE format(
                'CREATE INDEX nearness ON drawers'
                ' USING hnsw ((embedding::halfvec(%s)) halfvec_cosine_ops)'
                ' WITH (ef_construction = 200)',  -- with the default, some walks get stuck
                dimensions
            );
        END IF;
    END IF;
    IF abs((SELECT sum(drawers) FROM totals) - known) > known / 10 THEN
        ANALYZE sources, drawers, postings, names, totals;
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER added AFTER INSERT ON drawers REFERENCING NEW TABLE AS changed
    EXECUTE FUNCTION post_drawers();
CREATE TRIGGER removed AFTER DELETE ON drawers REFERENCING OLD TABLE AS changed
    EXECUTE FUNCTION unpost_drawers();
CREATE TRIGGER added AFTER INSERT ON sources REFERENCING NEW TABLE AS changed
    EXECUTE FUNCTION list_sources();
CREATE TRIGGER removed AFTER DELETE ON sources REFERENCING OLD TABLE AS changed
    EXECUTE FUNCTION list_sources();
CREATE TRIGGER finished AFTER INSERT ON pushes FOR EACH ROW EXECUTE FUNCTION tune();
-- Or anyone could set them on a table of their own, to write here with the owner's rights.
REVOKE ALL ON FUNCTION post_drawers, unpost_drawers, list_sources, tune FROM PUBLIC;


-- Access. Every role may ask; only the owner, and roles that `grants` names, get rows.

ALTER TABLE grants ENABLE ROW LEVEL SECURITY;
CREATE POLICY reading ON grants FOR SELECT
    USING (role IN (SELECT rolname FROM pg_roles WHERE pg_has_role(oid, 'USAGE')));

ALTER TABLE totals ENABLE ROW LEVEL SECURITY;
CREATE POLICY reading ON totals FOR SELECT
    USING (wing IN (SELECT wing FROM grants) OR EXISTS (SELECT FROM grants WHERE wing IS NULL));

CREATE FUNCTION readable() RETURNS text[] LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
    BEGIN RETURN ARRAY(SELECT DISTINCT wing FROM totals); END
$$;

ALTER TABLE sources ENABLE ROW LEVEL SECURITY;
CREATE POLICY reading ON sources FOR SELECT USING (wing = ANY ((SELECT readable())::text[]));
CREATE POLICY adding ON sources FOR INSERT WITH CHECK (
    pusher = current_user
    AND EXISTS (SELECT FROM grants WHERE may_push AND (wing IS NULL OR wing = sources.wing))
);
CREATE POLICY removing ON sources FOR DELETE USING (
    pusher IN (SELECT rolname FROM pg_roles WHERE pg_has_role(oid, 'USAGE'))
    AND wing = ANY ((SELECT readable())::text[])
);

ALTER TABLE drawers ENABLE ROW LEVEL SECURITY;
CREATE POLICY reading ON drawers FOR SELECT USING (wing = ANY ((SELECT readable())::text[]));
CREATE POLICY adding ON drawers FOR INSERT WITH CHECK (
    (SELECT pusher FROM sources WHERE sources.handle = source) = current_user
    AND EXISTS (SELECT FROM grants WHERE may_push AND (wing IS NULL OR wing = drawers.wing))
);

ALTER TABLE postings ENABLE ROW LEVEL SECURITY;
CREATE POLICY reading ON postings FOR SELECT USING (wing = ANY ((SELECT readable())::text[]));

ALTER TABLE names ENABLE ROW LEVEL SECURITY;
CREATE POLICY reading ON names FOR SELECT USING (wing = ANY ((SELECT readable())::text[]));

ALTER TABLE model ENABLE ROW LEVEL SECURITY;
CREATE POLICY reading ON model FOR SELECT USING (EXISTS (SELECT FROM grants));
CREATE POLICY adding ON model FOR INSERT WITH CHECK (EXISTS (SELECT FROM grants WHERE may_push));

ALTER TABLE pushes ENABLE ROW LEVEL SECURITY;
CREATE POLICY adding ON pushes FOR INSERT WITH CHECK (EXISTS (SELECT FROM grants WHERE may_push));

GRANT SELECT ON model, grants, sources, drawers, postings, names, totals, pushes, passages, matches
    TO PUBLIC;
GRANT INSERT ON model, sources, drawers, pushes TO PUBLIC;
GRANT DELETE ON sources TO PUBLIC;
GRANT USAGE ON blocks TO PUBLIC;
