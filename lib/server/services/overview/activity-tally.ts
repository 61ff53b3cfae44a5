// The overview's part of the tally statement. Each figure is counted by itself, by the hour and by the day, so that a
// period's rows grow with the number of rules and agents, not with their product or with the log.
import { WAIT_BANDS } from "@/lib/contracts/overview";

/** Common table expressions over the tally's `fresh` decisions and the other entries from $1 and before $2. */
export const ACTIVITY_TALLY = `
  steps AS MATERIALIZED (
    SELECT index, type, at, request FROM log_entries
    WHERE index >= $1::bigint AND index < $2::bigint AND EXISTS (SELECT FROM moved)
      AND type IN ('vote', 'approval_expired', 'approval_consumed', 'outcome')),
  approval_steps AS MATERIALIZED (
    SELECT steps.*, approvals.id, state, approvals.rule_id, requested_at, decided_at, story.last_vote, story.is_reported
    FROM steps CROSS JOIN LATERAL (
      SELECT min(index) AS opened, max(index) FILTER (WHERE type = 'vote') AS last_vote,
        bool_or(type = 'outcome') AS is_reported
      FROM log_entries WHERE request = steps.request) story
    JOIN approvals ON log_index = story.opened WHERE type <> 'outcome'),
  verdicts AS (SELECT * FROM approval_steps WHERE index = last_vote AND decided_at IS NOT NULL),
  facts (at, facet, key) AS (
    SELECT at, outcome, '' FROM fresh
    UNION ALL SELECT at, 'agent', agent FROM fresh
    UNION ALL SELECT at, 'rule', rule_id FROM fresh WHERE rule_id <> ''
    UNION ALL SELECT at, ending, key FROM (
      SELECT at, rule_id, CASE state WHEN 'rejected' THEN 'rejected' ELSE 'approved' END AS ending FROM verdicts
      UNION ALL SELECT at, rule_id, CASE WHEN decided_at IS NULL THEN 'expired' ELSE 'unused' END
      FROM approval_steps WHERE type = 'approval_expired') endings, unnest(ARRAY['', rule_id]) key
    UNION ALL SELECT at, 'wait',
      width_bucket(extract(epoch FROM at - requested_at), ARRAY[${WAIT_BANDS.join()}]::numeric[])::text FROM verdicts),
  hourly AS (SELECT date_bin('1 hour', at, 'epoch') AS hour, facet, key, count(*) FROM facts GROUP BY 1, 2, 3),
  activity AS (
    INSERT INTO activity_counts AS old (span, bucket, facet, key, count)
    SELECT span, date_bin(('1 ' || span)::interval, hour, 'epoch'), facet, key, sum(count)
    FROM hourly, unnest(ARRAY['hour', 'day']) span GROUP BY 1, 2, 3, 4
    ON CONFLICT (span, bucket, facet, key) DO UPDATE SET count = old.count + excluded.count),
  consumed AS (
    INSERT INTO unreported_actions (request, approval_id, log_index, consumed_at)
    SELECT request, id, index, at FROM approval_steps WHERE type = 'approval_consumed' AND NOT is_reported
    ON CONFLICT DO NOTHING),
  reported AS (
    DELETE FROM unreported_actions WHERE request = ANY (ARRAY(SELECT request FROM steps WHERE type = 'outcome')))`;
