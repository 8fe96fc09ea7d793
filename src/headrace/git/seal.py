"""Turns whatever an agent left into one head that descends from what it was given, and bundles it.

The agent's branches, index and files stay as they are, so a second seal gives the same head.
"""

import json
import os
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from headrace.git import lfs, refs
from headrace.git.command import Git
from headrace.git.objects import SUBMODULE, commit_tree, merge_trees
from headrace.git.snapshot import Snapshot
from headrace.git.workspace import BUNDLE, FACTS, SEALED
from headrace.model.refusal import Refusal

PATHS_LIMIT = 200


@dataclass(frozen=True)
class Order:
    commit: str
    base_commit: str
    merge_in: list[str]
    branch: str | None
    copied: list[str]
    message: str

    @property
    def given(self) -> list[str]:
        return list(dict.fromkeys([self.commit, self.base_commit, *self.merge_in]))


def main(workspace: str, out: str, order: str) -> None:
    try:
        Path(out).mkdir(parents=True, exist_ok=True)
        for name in (FACTS, BUNDLE, f"{BUNDLE}.lock", "lfs"):
            _remove(Path(out, name))
        with tempfile.TemporaryDirectory(dir=out) as scratch:
            Seal(Path(workspace), Path(scratch), Order(**json.loads(order))).write(Path(out))
    except (Refusal, OSError) as fault:
        sys.exit(f"headrace: the work in {workspace} could not be sealed: {fault}")


class Seal:
    def __init__(self, workspace: Path, scratch: Path, order: Order) -> None:
        self._order, self._scratch, self._git_dir = order, scratch, workspace / ".git"
        first_seal = self._git_dir / "headrace-sealed"
        if not first_seal.exists():
            first_seal.touch()
        date = f"{int(first_seal.stat().st_mtime)} +0000"
        self._git = Git(workspace, personal=True).having(
            GIT_DIR=str(self._git_dir), GIT_WORK_TREE=str(workspace), GIT_AUTHOR_DATE=date, GIT_COMMITTER_DATE=date
        )
        self._snapshot = Snapshot(self._git, scratch, self._start(), order.copied)

    def write(self, out: Path) -> None:
        head = self._without_private_files(self._descending(self._with_branch(self._last_commit())))
        added = head != self._order.commit
        if added:
            self._bundle(head, out)
        facts = {
            "added": added,
            "unresolved": self._unresolved(head)[:PATHS_LIMIT],
            "stray_submodules": self._stray_submodules(head)[:PATHS_LIMIT],
        }
        (self._scratch / FACTS).write_text(json.dumps(facts))
        (self._scratch / FACTS).replace(out / FACTS)

    def _start(self) -> str:
        """A commit with the files as they were prepared."""
        start = self._order.commit
        for other in self._order.merge_in:
            start = self._commit(merge_trees(self._git, start, other)[0], start, other)
        return start

    def _last_commit(self) -> str:
        """HEAD and what is uncommitted. This concludes an unfinished merge."""
        head = self._resolve("HEAD") or self._order.commit
        tree = self._snapshot.cleaned(self._snapshot.of_files(head))
        merging = self._note("MERGE_HEAD").split()
        if not merging and tree == self._tree(head):
            return head
        return self._commit(tree, head, *merging)

    def _with_branch(self, head: str) -> str:
        """Bring back the commits that the agent left behind on the item's branch, as in the midst of a rebase."""
        tip = self._order.branch and self._resolve(refs.HEADS + self._order.branch)
        if not tip or self._contains(head, tip):
            return head
        if self._contains(tip, head):
            return tip
        tree, conflict = merge_trees(self._git, tip, head)
        if conflict and not any(self._git_dir.glob("rebase-*")):
            tree = self._snapshot.mixed(tree, conflict.paths, head)  # the files are the agent's last word
        return self._commit(tree, tip, head)

    def _descending(self, head: str) -> str:
        """Rewritten history is joined to the old, so that no push is ever forced."""
        if self._contains(head, self._order.commit):
            return head
        return self._commit(self._tree(head), self._order.commit, head)

    def _without_private_files(self, head: str) -> str:
        """If the agent forced a copied file or setup's output into a commit, its commits are squashed."""
        if not self._snapshot.private:
            return head
        news = self._git("rev-list", head, "--not", *self._order.given).out
        touched = self._git(
            "diff-tree", "--stdin", "-r", "-z", "-c", "--root", "--name-only", "--no-commit-id", feed=news
        ).fields
        if not any(map(self._snapshot.is_private, touched)):
            return head
        forks = (self._git.attempt("merge-base", head, given).text for given in self._order.given)
        parents = self._git("merge-base", "--independent", *filter(None, forks)).text.split()
        parents.sort(key=lambda parent: parent != self._order.commit)
        tree = self._snapshot.cleaned(self._tree(head))
        return parents[0] if len(parents) == 1 and tree == self._tree(parents[0]) else self._commit(tree, *parents)

    def _bundle(self, head: str, out: Path) -> None:
        # The mirror has all that was given, but git makes no bundle without a commit in it.
        commit, *others = self._order.given
        known = [commit, *(other for other in others if not self._contains(other, head))]
        _remove(self._git_dir / f"{SEALED}.lock")
        self._git("update-ref", SEALED, head)
        self._git("bundle", "create", "--quiet", str(out / BUNDLE), SEALED, "--not", *known)
        if lfs.used_in(self._git_dir):
            lfs.carry(lfs.pointers(self._git, head, "--not", *known), self._git_dir, out)

    def _unresolved(self, head: str) -> list[str]:
        suspects = set(self._note("headrace-conflicts").split("\0")[:-1])
        suspects.update(row.partition("\t")[2] for row in self._git.attempt("ls-files", "-z", "--unmerged").fields)
        # Markers that an earlier run left in its commit are known by their label, which is a commit's id.
        labelled = ("-G^>{7} [0-9a-f]{40}", "--no-textconv", self._order.base_commit, head)
        suspects.update(self._git("diff-tree", "-r", "-z", "--name-only", *labelled).fields)
        if not suspects:
            return []
        marked = self._git.attempt("grep", "-l", "-z", "-E", "^(<{7}|>{7}) ", head).fields
        return sorted(suspects.intersection(row.partition(":")[2] for row in marked))

    def _stray_submodules(self, head: str) -> list[str]:
        """Pointers that the branch moved to a commit which the submodule's own remote was not seen to have."""
        fork = self._git.attempt("merge-base", self._order.base_commit, head).text or self._order.commit
        rows = self._git("diff-tree", "-r", "-z", "--ignore-submodules=none", fork, head).fields
        stray = []
        for facts, path in zip(rows[::2], rows[1::2], strict=True):
            _, mode, _, pointer, _ = facts.split()
            if mode == SUBMODULE and not self._is_published(path, pointer):
                stray.append(path)
        return stray

    def _is_published(self, path: str, pointer: str) -> bool:
        inner = self._git.folder / path / ".git"
        if not inner.exists():  # nothing to ask, but an earlier seal has judged a pointer that was given
            return self._git.attempt("rev-parse", "-q", "--verify", f"{self._order.commit}:{path}").text == pointer
        unpushed = Git(inner, bare=True).attempt("rev-list", "-1", pointer, "--not", "--remotes")
        return unpushed.ok and not unpushed.out

    def _commit(self, tree: str, *parents: str) -> str:
        return commit_tree(self._git, tree, parents, self._order.message)

    def _resolve(self, name: str) -> str:
        return self._git.attempt("rev-parse", "-q", "--verify", f"{name}^{{commit}}").text

    def _tree(self, commit: str) -> str:
        return self._git("rev-parse", f"{commit}^{{tree}}").text

    def _contains(self, commit: str, ancestor: str) -> bool:
        return commit == ancestor or self._git.attempt("merge-base", "--is-ancestor", ancestor, commit).ok

    def _note(self, name: str) -> str:
        note = self._git_dir / name
        return os.fsdecode(note.read_bytes()) if note.is_file() else ""


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
