# The default workflow. Entries under `workflow:` in headrace.yaml replace lines of it, state by state.
#
# `blocked` and `failed/*` each name a family of states. Items end as `done` or `cancelled`.
# What a person does (cancel, kill, tell, a merge by hand) needs no exit here, and a hold is not a state.

# The item needs a team: it is new and unrouted, or it has come back from a failure.
- state: triage-request
  routed_by: assignee
  consumer: triage
  cadence: every 15 minutes
  exits_to: ready | blocked
  max_age: 1d

# Its next stage starts when its team has a free worker.
- state: ready
  routed_by: assignee
  consumer: dev-claim-loop
  cadence: every 15 minutes
  exits_to: picked-up | triage-request | checking | blocked
  max_age: 7d

# An agent is at work on one stage.
- state: picked-up
  routed_by: assignee
  consumer: keeper
  cadence: every 30 seconds
  exits_to: ready | checking | blocked | failed/*
  max_age: 6h

# Its head is tested by the product's checks and by the forge's.
- state: checking
  routed_by: assignee
  consumer: checker
  cadence: every 5 minutes
  exits_to: gate | ready | blocked | failed/*
  max_age: 6h

# Everything is green. Only a person can approve it.
- state: gate
  routed_by: assignee
  consumer: gatekeeper
  cadence: every 5 minutes
  exits_to: approved | checking | ready | blocked/decision
  max_age: 2d

# It lands when its turn comes and the merged result is green.
- state: approved
  routed_by: assignee
  consumer: merger
  cadence: every 5 minutes
  exits_to: done | checking | ready | blocked/decision | failed/merge
  max_age: 1d

# One state for each step that can fail. `headrace retry` ends the rest early.
- state: failed/*
  routed_by: assignee
  consumer: failed-recycler
  cadence: hourly
  exits_to: triage-request after 4h idle
  on_third_failure: park for a decision
  max_age: 1d

# Another item must land first. If that one is cancelled, a person decides.
- state: blocked/issue
  routed_by: assignee
  consumer: unblocker
  cadence: hourly
  exits_to: ready | blocked/decision
  max_age: 7d

# The agent asked for something that `headrace grant` gives.
- state: blocked/permission
  routed_by: assignee
  consumer: unblocker
  cadence: hourly
  exits_to: ready
  max_age: 1d

# A question is open until `headrace answer` settles it.
- state: blocked/decision
  routed_by: assignee
  consumer: unblocker
  cadence: hourly
  exits_to: ready | triage-request | checking
  max_age: 2d

# After three failures, nothing more is tried until a person retries or cancels.
- state: parked
  routed_by: assignee
  consumer: unblocker
  cadence: hourly
  exits_to: triage-request
  max_age: 2d
