-- Hashes and ciphertext do not compress, and a proof reads 32-byte slices, which needs them stored plainly.
ALTER TABLE log_batches ALTER hashes SET STORAGE EXTERNAL, ALTER attachments SET STORAGE EXTERNAL;

-- Every decision descends these columns' indexes, where a locale's rules would make each comparison far dearer.
ALTER TABLE log_entries
  ALTER outcome TYPE text COLLATE "C", ALTER agent TYPE text COLLATE "C", ALTER capability TYPE text COLLATE "C",
  ALTER rule_id TYPE text COLLATE "C", ALTER correlation_id TYPE text COLLATE "C";

-- The older pglz would cost more than the rest of the write.
DO $$ BEGIN
  ALTER TABLE log_batches ALTER entries SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
  ALTER TABLE log_batches ALTER entries SET STORAGE EXTERNAL;
END $$;

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END $$;

-- Only `attachments` may change, so that intentions can be erased.
CREATE TRIGGER append_only
  BEFORE UPDATE OF first_index, count, entries, hashes, committed_at, skew_ms OR DELETE OR TRUNCATE ON log_batches
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON log_entries
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON consumptions
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON policy_versions
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON change_payloads
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON log_head
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE FUNCTION log_claim_lifetime() RETURNS interval LANGUAGE sql IMMUTABLE RETURN interval '24 hours';

-- The entry that holds an idempotency key, if one later than `after` does.
CREATE FUNCTION log_claimant(claim uuid, after bigint) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
DECLARE
  latest idempotency_keys;
BEGIN
  SELECT * INTO latest FROM idempotency_keys WHERE id = claim ORDER BY log_index DESC LIMIT 1;
  RETURN CASE WHEN latest.log_index > after AND latest.created_at > now() - log_claim_lifetime() THEN latest.log_index END;
END $$;

-- Writes one batch, or nothing if the head has moved or a claim is taken.
-- Its plans are made once and kept, so they must not depend on the tables being small at that moment.
CREATE FUNCTION log_append(
  base_seal bytea, new_size bigint, new_frontier bytea, new_checkpoint text, new_epoch bigint, new_config_digest text,
  new_seal bytea, entry_count int, entries text, hashes bytea, attachments bytea, search_rows text, claims text
) RETURNS json LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
DECLARE
  taken json;
  committed timestamptz;
  earliest timestamptz;
  latest timestamptz;
BEGIN
  -- Claims are only made here, so if the head turns out not to have moved, none was made since this check.
  IF claims IS NOT NULL THEN
    SELECT json_object_agg(id, claimant) INTO taken FROM (
      SELECT id, log_claimant(id::uuid, after) AS claimant
      FROM json_to_recordset(claims::json) AS claim(id text, after bigint) OFFSET 0
    ) checked WHERE claimant IS NOT NULL;
    IF taken IS NOT NULL THEN
      RETURN json_build_object('written', false, 'taken', taken);
    END IF;
  END IF;

  UPDATE log_head
  SET size = new_size, frontier = new_frontier, checkpoint = new_checkpoint, epoch = new_epoch,
    config_digest = new_config_digest, seal = new_seal
  WHERE id = 1 AND seal = base_seal;
  IF NOT FOUND THEN
    RETURN '{"written":false}';
  END IF;

  committed := greatest(clock_timestamp(), (SELECT max(committed_at) FROM log_batches));
  WITH added AS (
    INSERT INTO log_entries SELECT * FROM json_populate_recordset(NULL::log_entries, search_rows::json) RETURNING at
  ) SELECT min(at), max(at) INTO earliest, latest FROM added;
  INSERT INTO log_batches (first_index, count, entries, hashes, attachments, committed_at, skew_ms)
  VALUES (new_size - entry_count, entry_count, entries, hashes, attachments, committed,
    ceil(1000 * extract(epoch FROM greatest(committed - earliest, latest - committed))));

  IF claims IS NOT NULL THEN
    INSERT INTO idempotency_keys (id, log_index, created_at)
    SELECT id, index, committed FROM json_to_recordset(claims::json) AS claim(id uuid, index bigint);
  END IF;
  RETURN '{"written":true}';
END $$;
