#!/usr/bin/env bash
# Writes the URL changes to the job summary, annotates findings, and only then fails for either.
set -uo pipefail

fetch() {
    git fetch --quiet --no-tags --no-recurse-submodules "$@"
}

# Prints the id of a commit, a tag or a branch, and fetches it if the checkout lacks it.
commit_of() {
    git rev-parse --quiet --verify --end-of-options "$1^{commit}" ||
        git rev-parse --quiet --verify "refs/remotes/origin/$1^{commit}" ||
        { fetch -- origin "$1" && git rev-parse --verify 'FETCH_HEAD^{commit}'; }
}

# Prints the last commit that the checkout shares with a branch. For the merge commit of a pull
# request that is its first parent, however far the branch has gone on since.
fork_from() {
    local branch=refs/remotes/origin/$1
    git show-ref --quiet --verify "$branch" || fetch origin "+refs/heads/$1:$branch" || return
    git merge-base HEAD "$branch"
}

base_commit() {
    local default=${EVENT_DEFAULT_BRANCH:-$GITHUB_REF_NAME}
    if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
        fetch --unshallow origin "$(git rev-parse HEAD)" || return
    fi
    if [[ $INPUT_BASE ]]; then
        commit_of "$INPUT_BASE"
    elif [[ ${GITHUB_BASE_REF:-} ]]; then
        fork_from "$GITHUB_BASE_REF"
    elif [[ $GITHUB_REF == "refs/heads/$default" && $EVENT_BEFORE == *[!0]* ]]; then
        commit_of "$EVENT_BEFORE" # all zeros for a branch's first push
    else
        fork_from "$default"
    fi
}

# Says why there is no table, in the summary and as an annotation.
give_up() {
    printf '%s\n' "**urlhygiene could not compare URLs.** $1" >>"$GITHUB_STEP_SUMMARY"
    echo "::error title=urlhygiene::Could not compare URLs. $1"
    return 1
}

summarise() {
    local base table status
    if ! base=$(base_commit); then
        give_up "git found no commit to compare with. Check the input base, or set fetch-depth: 0."
        return
    fi
    table=$("${urlhygiene[@]}" diff "$base" --format markdown)
    status=$?
    if [[ $status != 0 && -z $table ]]; then
        give_up "The step's log says why."
        return
    fi
    printf '%s\n' "$table" >>"$GITHUB_STEP_SUMMARY"
    if [[ $status != 0 ]]; then
        echo "::error title=urlhygiene::A page or a feed is lost. The job summary names it."
    fi
    return "$status"
}

urlhygiene=(urlhygiene ${INPUT_CONFIG_FILE:+"--config-file=$INPUT_CONFIG_FILE"})
failed=0
summarise || failed=1
"${urlhygiene[@]}" check --format github -- ${INPUT_BUILT_FOLDER:+"$INPUT_BUILT_FOLDER"} || failed=1
exit "$failed"
