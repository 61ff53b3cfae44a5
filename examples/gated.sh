#!/usr/bin/env bash
# Runs an action through Countersign, with curl and jq.
# Usage: gated.sh CAPABILITY 'JSON_ARGUMENTS'
# Needs COUNTERSIGN_URL and COUNTERSIGN_API_KEY.
set -euo pipefail

action() {
  echo "Running with $1"
}

not_run() {
  echo "Not run. $*" >&2
  exit 1
}

# call PATH [BODY]. The key and the body go through pipes, so other users cannot read them in the process list.
call() {
  local answer
  answer=$(curl --silent --show-error --fail-with-body --max-time 30 "${COUNTERSIGN_URL%/}/api/v1$1" \
    --header @<(echo "Authorization: Bearer $COUNTERSIGN_API_KEY") --header "Content-Type: application/json" \
    ${2:+--data-binary @-} <<<"${2:-}") || { echo "$answer" >&2; return 1; }
  echo "$answer"
}

field() {
  jq --raw-output "$1" <<<"$answer"
}

# The arguments are sent as typed, for the server to check: jq would round long numbers.
jq --exit-status --slurp 'length == 1' <<<"$2" >/dev/null || not_run "The arguments must be one JSON object."
proposal="{\"capability\": $(jq --null-input --arg name "$1" '$name'), \"args\": $2}"
answer=$(call /decisions "$proposal") || not_run "There is no decision."
decision_id=$(field .record.decision_id)

case $(field .decision) in
allow) ;;
warn) echo "Warning: $(field .reason)" >&2 ;;
require_approval)
  approval=/approvals/$(field .approval.id)
  trap 'call "$approval/cancel" {} >/dev/null; not_run "The request is cancelled."' INT TERM
  echo "Waiting for approval: $(field .approval.url)" >&2
  answer=$(field .approval)
  while [ "$(field .state)" = pending ]; do
    # Short, because a trap runs only between commands.
    answer=$(call "$approval?wait=5") || not_run "The wait failed."
  done
  trap - INT TERM
  [ "$(field .state)" = approved ] || not_run "The request is $(field '[.state + ".", .reviews[].reason] | join(" ")')"
  # Never retried: if the answer is lost, the action does not run.
  answer=$(call "$approval/consume" "$proposal") && [ "$(field .state)" = consumed ] ||
    not_run "The approval was not consumed."
  ;;
*) not_run "$(field .reason)" ;;
esac

status=succeeded
action "$2" || status=failed
call "/decisions/$decision_id/outcome" "{\"status\": \"$status\"}" >/dev/null || echo "The outcome was not logged." >&2
[ $status = succeeded ]
