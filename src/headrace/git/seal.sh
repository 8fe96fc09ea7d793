# Seals plain work: the agent is on its branch, and has only added to what it was given.
# That is most work, and this takes less time than seal.py takes to start. At any other sign, seal.py takes over.
set -eu
workspace=$1 out=$2 commit=$3 base_commit=$4 branch=$5 message=$6 sealed=$7
shift 7 # what is left is the command that starts seal.py

git() {
    command git -c core.hooksPath=/dev/null -c core.fsmonitor=false -c commit.gpgSign=false "$@"
}

absent() {
    for path; do [ ! -e "$path" ] && [ ! -L "$path" ] || return; done
}

seal() {
    unset GIT_COMMON_DIR GIT_OBJECT_DIRECTORY GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_NAMESPACE GIT_CONFIG_PARAMETERS CDPATH
    export GIT_DIR="$workspace/.git" GIT_WORK_TREE="$workspace" GIT_INDEX_FILE="$workspace/.git/headrace-index"
    export GIT_NO_REPLACE_OBJECTS=1 GIT_AUTHOR_NAME=headrace GIT_AUTHOR_EMAIL=headrace@localhost
    export GIT_COMMITTER_NAME=headrace GIT_COMMITTER_EMAIL=headrace@localhost
    cd "$workspace"
    absent "$out"/* .git/headrace-* .git/MERGE_HEAD
    read -r at <.git/HEAD
    [ "$at" = "ref: refs/heads/$branch" ]

    : >.git/headrace-sealed # its time dates the commit, so that a second seal gives the same head
    cp -p .git/index "$GIT_INDEX_FILE"
    git add --all
    absent .git/lfs/objects
    tree=$(git write-tree)
    set -- $(git rev-parse 'HEAD^{commit}' 'HEAD^{tree}')
    head=$1
    [ "$head" = "$commit" ] || git merge-base --is-ancestor "$commit" "$head"
    if [ "$tree" != "$2" ]; then
        date="$(date -r .git/headrace-sealed +%s) +0000"
        head=$(GIT_AUTHOR_DATE=$date GIT_COMMITTER_DATE=$date git commit-tree -p "$head" -m "$message" "$tree")
    fi
    # No conflict's marker, and no submodule that has moved.
    git diff-tree -r --quiet --no-textconv --ignore-submodules=none -G'^(<{7}|>{7}|Subproject commit) ' "$base_commit" "$head"

    added=false
    if [ "$head" != "$commit" ]; then
        added=true
        git update-ref "$sealed" "$head"
        git bundle create --quiet "$out/work.bundle" "$sealed" --not "$commit" "$base_commit"
    fi
    printf '{"added": %s, "unresolved": [], "stray_submodules": []}' $added >"$out/work.json"
}

# A shell ignores `set -e` to the left of `||`, so the status is read on a line of its own.
set +e
(set -e; seal) 2>/dev/null
[ $? -eq 0 ] || exec "$@"
