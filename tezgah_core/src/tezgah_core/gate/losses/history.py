"""git commands that lose commits for good. What stays in a reflog counts as recoverable."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence

from tezgah_core.gate.case import GateCase
from tezgah_core.gate.paths import is_scratch
from tezgah_core.gate.repository import Repository
from tezgah_core.sdk.effects import UNKNOWN, Run, Status
from tezgah_core.shell.options import Options, parse

_TRUNKS = ("main", "master", "trunk", "develop")
_AT_ONCE = ("now", "all", "0")


class Step:
    """One git command, with the ones that the same call runs before it."""

    def __init__(self, case: GateCase, run: Run, options: Options) -> None:
        self.run, self.options = run, options
        self.repository = None if run.remote else Repository.around(run.cwd, case.env)
        self.earlier = list(itertools.takewhile(lambda pair: pair[0] is not run, case.git_runs))

    def follows(self, *subcommands: str) -> list[Options]:
        """Those earlier commands that must have succeeded for this one to run."""
        return [
            seen for run, seen in self.earlier if seen.subcommand in subcommands and run.status is Status.OWN
        ]


def history_losses(case: GateCase) -> Iterator[str]:
    for run, options in case.git_runs:
        judge = _JUDGES.get(options.subcommand)
        if judge and not options.has("--dry-run", "--help"):
            step = Step(case, run, options)
            if judge is _push or (step.repository and not is_scratch(step.repository.root, case.scope)):
                yield from judge(step)


def _push(step: Step) -> Iterator[str]:
    options = step.options
    refspecs = options.operands[1:]
    if options.has("--force") or any(word.startswith("+") for word in refspecs):
        yield "a forced push overwrites commits on the remote (`--force-with-lease` runs unasked)"
    elif options.has("--mirror", "--prune"):
        yield "this push deletes the remote's branches that are not here"
    deleted = refspecs if options.has("--delete") else [word[1:] for word in refspecs if word.startswith(":")]
    for name in filter(None, deleted):
        if not _kept_after_remote_deletion(step, options.operands[0], name.removeprefix("refs/heads/")):
            yield f"this deletes {name} on the remote, and it is not known to be merged"


def _kept_after_remote_deletion(step: Step, remote: str, name: str) -> bool:
    if name in _TRUNKS or not step.repository:
        return False
    if _merged_first(step, name) or (UNKNOWN in name and _fed_merged(step.run)):
        return True
    refs = (
        f"refs/remotes/{remote}/{name}",
        f"refs/heads/{name}",
        f"refs/tags/{name.removeprefix('refs/tags/')}",
    )
    known = next((ref for ref in refs if step.repository.commit(ref)), None)
    return known is not None and not _unmerged(step.repository, [known], going=refs)


def _branch(step: Step) -> Iterator[str]:
    options, names = step.options, step.options.operands
    if options.has("-M", "-C") or (options.has("--move", "--copy") and options.has("--force")):
        current = step.repository.ask("branch", "--show-current").strip() if step.repository else ""
        names = names[-1:] if names[-1:] != (names[0] if names[1:] else current,) else ()
    elif not (options.has("-D") or (options.has("--delete") and options.has("--force"))):
        return
    if not options.has("--remotes"):
        yield from _deleted(step, "refs/heads/", [name for name in names if not _merged_first(step, name)])


def _tag(step: Step) -> Iterator[str]:
    return _deleted(step, "refs/tags/", step.options.operands if step.options.has("--delete") else ())


def _update_ref(step: Step) -> Iterator[str]:
    for name in step.options.operands[:1] if step.options.has("-d") else ():
        if name.startswith(("refs/heads/", "refs/tags/", "refs/stash")):
            yield from _deleted(step, "", [name])


def _deleted(step: Step, folder: str, names: Sequence[str]) -> Iterator[str]:
    if not (step.repository and names):
        return
    refs = [folder + name for name in names]
    if any(UNKNOWN in name for name in names):
        refs = [] if _fed_merged(step.run) else step.repository.refs(folder or "refs/heads/")
        current = step.repository.ask("symbolic-ref", "--quiet", "HEAD").strip()
        refs = [ref for ref in refs if ref != current]
    if lost := _unmerged(step.repository, refs, going=refs):
        yield f"this deletes {lost.removeprefix(folder)}, which has commits that no other branch has"


def _unmerged(repository: Repository, refs: Sequence[str], going: Sequence[str]) -> str | None:
    """The first of `refs` whose commit only refs in `going` reach."""
    for ref in refs:
        commit = repository.commit(ref)
        if commit and not set(repository.refs("--contains", commit)) - {*going, "refs/stash"}:
            return ref
    return None


def _merged_first(step: Step, name: str) -> bool:
    return any(name in options.operands for options in step.follows("merge"))


def _fed_merged(run: Run) -> bool:
    """`git branch --merged | xargs git branch -D`."""
    source = run.fed_by
    while source and source.program != "git":
        source = source.fed_by
    return source is not None and parse(source).has("--merged")


def _stash(step: Step) -> Iterator[str]:
    named = step.options.operands
    if step.options.subcommand == "stash drop":
        applied = any(options.operands == named for options in step.follows("stash apply"))
        # What this very call stashed is in the checkpoint before it.
        stashed = any(
            options.subcommand in ("stash", "stash push", "stash save") for _, options in step.earlier
        )
        if applied or (stashed and named in ((), ("stash@{0}",))):
            return
    if step.repository and step.repository.commit("refs/stash"):
        yield "this deletes stashed work, which no checkpoint holds"


def _reflog(step: Step) -> Iterator[str]:
    ages = step.options.values("--expire", "--expire-unreachable")
    if step.options.subcommand != "reflog expire" or any(age.partition(".")[0] in _AT_ONCE for age in ages):
        yield "this erases the reflog, by which lost commits are found again"


def _filter_repo(step: Step) -> Iterator[str]:
    if not step.options.has("--analyze", "--version"):
        yield "`git filter-repo` rewrites the history and erases the old one"


_JUDGES: dict[str, Callable[[Step], Iterator[str]]] = {
    "push": _push,
    "branch": _branch,
    "tag": _tag,
    "update-ref": _update_ref,
    "stash drop": _stash,
    "stash clear": _stash,
    "reflog expire": _reflog,
    "reflog drop": _reflog,
    "filter-repo": _filter_repo,
}
