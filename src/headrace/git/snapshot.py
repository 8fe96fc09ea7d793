"""The tree of a workspace's files, less what `setup` and `copy` put there."""

import shutil
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from headrace.git.baseline import Baseline, blob_of
from headrace.git.command import Git, terminated


class Snapshot:
    """It works on a copy of the index, so the agent's own stays as it was, locked or not."""

    def __init__(self, git: Git, scratch: Path, given: str, copied: Collection[str]) -> None:
        self._scratch = scratch
        self._git = git.having(GIT_INDEX_FILE=str(scratch / "index"), GIT_LITERAL_PATHSPECS="1")
        self._given = given
        self._copied = set(copied)
        self._baseline = Baseline.of(git.folder)
        self.private = self._copied.union(self._baseline.untracked)

    def of_files(self, head: str) -> str:
        index = self._git.folder / ".git/index"
        if index.is_file():
            shutil.copy2(index, self._scratch / "index")  # with its time, by which git tells a racy edit
        if not index.is_file() or not self._git.attempt("ls-files", "--unmerged").ok:
            (self._scratch / "index").unlink(missing_ok=True)
            self._git("read-tree", head)
        self._add()
        for path, left in self._baseline.edited.items():
            if not _beneath(path, self._copied):
                self._take_edit(path, left, head)
        return self._git("write-tree").text

    def cleaned(self, tree: str) -> str:
        """`tree`, with every private path as it was given."""
        if not self.private:
            return tree
        changed = self._git("diff-tree", "-r", "-z", "--name-only", self._given, tree).fields
        return self.mixed(tree, [path for path in changed if self.is_private(path)], self._given)

    def mixed(self, tree: str, paths: Collection[str], source: str) -> str:
        """`tree`, with these paths as they are in `source`."""
        if not paths:
            return tree
        self._git("read-tree", tree)
        self._git("reset", "-q", source, "--pathspec-from-file=-", "--pathspec-file-nul", feed=terminated(paths))
        return self._git("write-tree").text

    def is_private(self, path: str) -> bool:
        return _beneath(path, self.private)

    def _add(self) -> None:
        # A repository that the agent made inside the workspace is no submodule unless the agent adds it as one.
        others = self._git("ls-files", "-z", "--others", "--exclude-standard").fields
        self._git("add", "--update")
        files = [path for path in others if not path.endswith("/") and not self.is_private(path)]
        if files:
            self._git("update-index", "--add", "--remove", "--replace", "-z", "--stdin", feed=terminated(files))

    def _take_edit(self, path: str, left: str | None, head: str) -> None:
        """Of a file that both setup and the agent edited, keep the agent's edit. If the two overlap, keep both."""
        now = blob_of(self._git, path)
        staged = self._staged(path)
        if now == left == (staged[1] if staged else None):  # the index has lost the mark that hid setup's edit
            self._git("reset", "-q", head, "--", path)
        if now == left or not staged or staged[1] == now:
            return
        if now is None:
            self._git("update-index", "--force-remove", "--", path)
            return
        if left is not None:
            versions = {"staged": staged[1], "left": left, "now": now}
            for name, blob in versions.items():
                (self._scratch / name).write_bytes(self._git("cat-file", "blob", blob).out)
            merged = self._git.attempt("merge-file", "--stdout", *(str(self._scratch / name) for name in versions))
            if merged.ok:
                now = self._git("hash-object", "-w", "--stdin", feed=merged.out).text
        self._git("update-index", "--cacheinfo", staged[0], now, path)

    def _staged(self, path: str) -> list[str]:
        """Its mode and blob in the index."""
        return self._git("ls-files", "-z", "--stage", "--", path).text.split()[:2]


def _beneath(path: str, tops: Collection[str]) -> bool:
    return bool(tops) and (path in tops or any(str(folder) in tops for folder in PurePosixPath(path).parents))
