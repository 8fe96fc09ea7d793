"""What the GitHub stand-in knows of one repository. Its branches are in a real bare repository."""

import itertools
import os
import subprocess
import time
from dataclasses import dataclass, field

from headrace.model.times import rfc3339

AUTHOR = {"NAME": "Test", "EMAIL": "test@example.invalid"}
GIT_ENV = {
    "PATH": os.environ["PATH"],
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_PARAMETERS": "'maintenance.auto=false'",
    "GIT_TERMINAL_PROMPT": "0",
    **{f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in AUTHOR.items()},
}


def git(folder, *args, check=True):
    """Its output, or None if it failed and may."""
    done = subprocess.run(["git", "-C", folder, *args], env=GIT_ENV, capture_output=True, text=True)
    assert not (check and done.returncode), done.stderr
    return None if done.returncode else done.stdout.strip()


def user(login):
    return {"login": login}


@dataclass
class Thread:
    """An issue, or a pull request if it has a branch."""

    number: int
    title: str
    body: str
    author: str
    created_at: str
    updated_at: str
    edited_at: str | None = None
    closed_at: str | None = None
    labels: list = field(default_factory=list)
    assignees: list = field(default_factory=list)
    events: list = field(default_factory=list)
    comments: list = field(default_factory=list)
    reviews: list = field(default_factory=list)
    lines: list = field(default_factory=list)
    branch: str | None = None
    base: str | None = None
    head: str | None = None
    merge_commit: str | None = None
    merged_by: str | None = None

    @property
    def state(self):
        return "closed" if self.closed_at else "open"


class Repository:
    def __init__(self, url, folder):
        self.url = url
        self.folder = folder
        self.archived = False
        self.rights = {"owner": "admin", "bot": "write"}
        self.threads = {}
        self.statuses = {}  # commit, then context
        self.runs = {}  # by commit
        self.logs = {}  # by job
        self.classic = {}  # by branch
        self.rules = {}  # by branch
        self.ids = itertools.count(1)
        self._seconds = itertools.count(int(time.time()))

    def now(self):
        return rfc3339(next(self._seconds))

    def tip(self, ref):
        return git(self.folder, "rev-parse", "--verify", "--quiet", ref, check=False)

    def contains(self, commit, ancestor):
        return git(self.folder, "merge-base", "--is-ancestor", ancestor, commit, check=False) is not None

    def open(self, author, title, body, **more):
        number, now = max(self.threads, default=0) + 1, self.now()
        self.threads[number] = Thread(number, title, body, author, now, now, **more)
        return self.threads[number]

    def touch(self, thread):
        thread.updated_at = self.now()
        return thread.updated_at

    def record(self, thread, actor, event, **more):
        thread.events.append({"event": event, "actor": user(actor), "created_at": self.touch(thread), **more})

    def label(self, thread, actor, name, on=True):
        if on != (name in thread.labels):
            (thread.labels.append if on else thread.labels.remove)(name)
            self.record(thread, actor, "labeled" if on else "unlabeled", label={"name": name})

    def edit(self, thread, body=None, state=None):
        now = self.touch(thread)
        if body is not None:
            thread.body, thread.edited_at = body, now
        if state is not None:
            thread.closed_at = now if state == "closed" else None

    def comment(self, thread, author, body):
        now = self.touch(thread)
        comment = {"id": next(self.ids), "user": user(author), "body": body, "created_at": now, "updated_at": now}
        thread.comments.append(comment)
        return comment

    def follow(self, pull):
        """Notice pushes. Only one to the default branch marks a pull request as merged."""
        if pull.branch and pull.state == "open":
            pull.head = self.tip(pull.branch) or pull.head
            if pull.base == "main" and self.contains("main", pull.head):
                pull.merge_commit, pull.closed_at = self.tip("main"), self.touch(pull)
        return pull

    def standing(self, pull):
        """GitHub's `mergeable_state`."""
        classic = self.classic.get(pull.base, {})
        checks = classic.get("required_status_checks", {})
        if checks.get("strict") and not self.contains(pull.head, pull.base):
            return "behind"
        passed = {name for name, status in self.statuses.get(pull.head, {}).items() if status["state"] == "success"}
        last = {each["user"]["login"]: each["state"] for each in pull.reviews if each["state"] != "COMMENTED"}
        approvals = sum(state == "APPROVED" and login in self.rights for login, state in last.items())
        needed = classic.get("required_pull_request_reviews", {}).get("required_approving_review_count", 0)
        return "clean" if passed >= set(checks.get("contexts", ())) and approvals >= needed else "blocked"

    def merge(self, pull, actor, method, message):
        """False in a conflict."""
        base = self.tip(pull.base)
        if (tree := git(self.folder, "merge-tree", "--write-tree", base, pull.head, check=False)) is None:
            return False
        parents = ("-p", base, "-p", pull.head) if method == "merge" else ("-p", base)
        pull.merge_commit = git(self.folder, "commit-tree", tree, *parents, "-m", f"{message} (#{pull.number})")
        git(self.folder, "update-ref", f"refs/heads/{pull.base}", pull.merge_commit, base)
        pull.merged_by, pull.closed_at = actor, self.touch(pull)
        return True

    def as_issue(self, thread):
        pull = {"pull_request": {"merged_at": thread.merge_commit and thread.closed_at}} if thread.branch else {}
        return self._shared(thread, "issues") | pull

    def as_pull(self, pull, whole=True):
        simple = self._shared(self.follow(pull), "pull") | {
            "head": {"ref": pull.branch, "sha": pull.head, "repo": {"id": 1}},
            "base": {"ref": pull.base, "repo": {"id": 1}},
            "merged_at": pull.merge_commit and pull.closed_at,
            "merge_commit_sha": pull.merge_commit or "f" * 40,  # a trial merge
        }
        if not whole:
            return simple
        state = self.standing(pull) if pull.state == "open" else "unknown"
        return simple | {"merged_by": pull.merged_by and user(pull.merged_by), "mergeable_state": state}

    def _shared(self, thread, kind):
        return {
            "number": thread.number,
            "html_url": f"{self.url}/{kind}/{thread.number}",
            "title": thread.title,
            "body": thread.body or None,
            "user": user(thread.author),
            "state": thread.state,
            "labels": [{"name": name} for name in thread.labels],
            "assignees": [user(login) for login in thread.assignees],
            "created_at": thread.created_at,
            "updated_at": thread.updated_at,
            "closed_at": thread.closed_at,
        }
