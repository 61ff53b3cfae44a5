"""Runs an action through Countersign, with the standard library alone.

Usage: python3 gated.py CAPABILITY 'JSON_ARGUMENTS'
Needs COUNTERSIGN_URL and COUNTERSIGN_API_KEY.
"""

import json
import os
import sys
import urllib.error
import urllib.request


class NotRun(Exception):
    """The gate said no, or gave no answer."""


def call(path: str, body: dict | None = None) -> dict:
    request = urllib.request.Request(
        os.environ["COUNTERSIGN_URL"].rstrip("/") + "/api/v1" + path,
        None if body is None else json.dumps(body, allow_nan=False).encode(),
        {"Content-Type": "application/json"},
    )
    request.add_unredirected_header("Authorization", "Bearer " + os.environ["COUNTERSIGN_API_KEY"])
    try:
        with urllib.request.urlopen(request, timeout=30) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        raise NotRun(f"{error}: {error.read().decode()}") from error
    except (OSError, ValueError) as error:
        raise NotRun(f"Countersign gave no answer: {error}") from error


def use_approval(approval: dict, proposal: dict) -> None:
    path = "/approvals/" + approval["id"]
    try:
        print("Waiting for approval:", approval["url"], file=sys.stderr)
        while approval["state"] == "pending":
            approval = call(path + "?wait=20")
    except KeyboardInterrupt:
        call(path + "/cancel", {})
        raise
    if approval["state"] != "approved":
        reasons = [review["reason"] for review in approval["reviews"] if review["reason"]]
        raise NotRun(" ".join([f"The request is {approval['state']}.", *reasons]))
    # Never retried: if the answer is lost, the action does not run.
    if call(path + "/consume", proposal)["state"] != "consumed":
        raise NotRun("The approval was not consumed.")


def gated(capability: str, args: dict, action):
    """Calls action(args) if the gate lets it, on a copy of the arguments that the gate saw."""
    proposal = json.loads(json.dumps({"capability": capability, "args": args}))
    answer = call("/decisions", proposal)
    if answer["decision"] == "require_approval":
        use_approval(answer["approval"], proposal)
    elif answer["decision"] == "warn":
        print("Warning:", answer["reason"], file=sys.stderr)
    elif answer["decision"] != "allow":
        raise NotRun(answer["reason"])

    outcome_path = f"/decisions/{answer['record']['decision_id']}/outcome"
    status = "failed"
    try:
        result = action(proposal["args"])
        status = "succeeded"
        return result
    finally:
        try:
            call(outcome_path, {"status": status})
        except NotRun as error:
            print("The outcome was not logged.", error, file=sys.stderr)


if __name__ == "__main__":
    try:
        gated(sys.argv[1], json.loads(sys.argv[2]), lambda args: print("Running with", json.dumps(args)))
    except NotRun as refusal:
        sys.exit(f"Not run. {refusal}")
