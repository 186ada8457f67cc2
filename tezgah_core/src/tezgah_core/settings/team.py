"""A repository's `tezgah.toml`, as far as it applies here."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path

from attrs import evolve, frozen

from tezgah_core.settings.files import until_changed
from tezgah_core.settings.scope import Scope
from tezgah_core.settings.trust import is_trusted

NAME = "tezgah.toml"
CHECK_KINDS = ("test", "lint", "types", "build", "run")


class Stance(StrEnum):
    FORBID = "forbid"
    ALLOW = "allow"
    REQUIRE = "require"


@frozen
class Attribution:
    """`trailer` is what `REQUIRE` wants in each commit message."""

    stance: Stance = Stance.FORBID
    trailer: str = ""

    @classmethod
    def parse(cls, text: str) -> Attribution | None:
        word, _, trailer = text.strip().partition(" ")
        word, trailer = word.lower(), trailer.strip()
        if word not in set(Stance) or bool(trailer) != (word == Stance.REQUIRE) or not trailer.isprintable():
            return None
        return cls(Stance(word), trailer)


@frozen
class Restriction:
    """A protected glob or a forbidden command prefix, with its line in the file."""

    text: str
    line: int


@frozen
class TeamCheck:
    """With `paths` (globs), only a change to one of them makes its pass stale."""

    command: str
    kind: str = "test"
    paths: tuple[str, ...] = ()


@frozen
class Team:
    """`problems` are lines for the user. `untrusted` says that something waits for `tezgah trust`."""

    protected: tuple[Restriction, ...] = ()
    forbidden: tuple[Restriction, ...] = ()
    checks: tuple[TeamCheck, ...] = ()
    attribution: Attribution | None = None
    rule_files: tuple[Path, ...] = ()
    problems: tuple[str, ...] = ()
    untrusted: bool = False


@frozen
class AttributionSettings:
    attribution: str = Stance.FORBID.value


_NO_TEAM = Team()


@until_changed
def written_team(path: Path) -> Team:
    """All that the file says, trusted or not."""
    from tezgah_core.settings.team_file import parse_team

    return parse_team(path)


def load_team(scope: Scope) -> Team:
    """Restrictions apply at once. The rest is left out until the file and its rule files are trusted."""
    path = scope.root / NAME
    team = written_team(path) or _NO_TEAM
    loosens = team.attribution and team.attribution.stance is not Stance.FORBID
    if not (team.checks or team.rule_files or loosens):
        return team
    present = tuple(file for file in team.rule_files if file.is_file() and is_inside(file, scope.root))
    if not all(is_trusted(scope, file) for file in (path, *present)):
        waiting = (
            f"{path} is new or has changed. Its restrictions apply; its checks, attribution and rules "
            "wait until you have read it and run `tezgah trust`."
        )
        kept = None if loosens else team.attribution
        return Team(team.protected, team.forbidden, (), kept, (), (*team.problems, waiting), untrusted=True)
    missing = (
        f"{path}: `rules` names {file}, which is no file in this repository. Correct the path."
        for file in team.rule_files
        if file not in present
    )
    return evolve(team, rule_files=present, problems=(*team.problems, *missing))


def is_inside(file: Path, root: Path) -> bool:
    return file.resolve().is_relative_to(root)


def attribution_policy(scope: Scope) -> Attribution:
    """The team's, else the `attribution` key of the user's config, else forbid."""
    return load_team(scope).attribution or user_attribution(scope)


def user_attribution(scope: Scope) -> Attribution:
    config = scope.config
    policy = Attribution.parse(config.read(AttributionSettings).attribution)
    problem = (
        f'{config.path}: `attribution` must be "forbid", "allow" or "require TRAILER". It forbids until then.'
    )
    if policy is None and problem not in config.problems:
        config.problems.append(problem)
    return policy or Attribution()
