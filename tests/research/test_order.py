"""A protocol must come before its results, whatever the dates and names say."""

import shutil

import pytest

HINDSIGHT = "prediction: twice as fast\nfalsifier: slower\nmetric: p50\nunit: a replay\nheadroom: 62%\n"


def same_commit(study):
    study.plan()
    study.measure()
    study.run("commit")


def never_committed(study):
    study.plan()
    study.measure()


def later_edit(study):
    study.honest()
    study.plan(protocol=HINDSIGHT)
    study.run("commit")


def uncommitted_edit(study):
    study.honest()
    study.plan(protocol=HINDSIGHT)


def backdated(study):
    study.measure()
    study.run("commit")
    study.plan()
    study.git("add", "-A")
    study.machine.env["GIT_COMMITTER_DATE"] = "2001-01-01T00:00:00"
    study.git("commit", "-qm", "Protocol", "--date", "2001-01-01T00:00:00")


def renamed_experiment(study):
    study.honest()
    study.plan("h2", HINDSIGHT)
    study.run("commit")
    shutil.rmtree(study.folder / "experiments/h1")
    study.measure("h2", study.results + '{"source": "more.log", "scope": "real"}\n')
    study.run("commit")


def renamed_results(study):
    draft = study.write("experiments/h1/draft.txt", study.results)
    study.run("commit")
    study.plan()
    study.run("commit")
    draft.unlink()
    study.measure()
    study.run("commit")


def results_taken_out_and_put_back(study):
    study.honest()
    (study.folder / "experiments/h1/results.jsonl").unlink()
    study.plan(protocol=HINDSIGHT)
    study.run("commit")
    study.measure()
    study.run("commit")


def parallel_branches(study):
    study.git("checkout", "-qb", "side")
    study.measure()
    study.run("commit")
    study.git("checkout", "-q", "main")
    study.plan()
    study.run("commit")
    study.git("merge", "-qm", "Join", "side")


CHEATS = (
    *(same_commit, never_committed, later_edit, uncommitted_edit, backdated, renamed_experiment),
    *(renamed_results, results_taken_out_and_put_back, parallel_branches),
)


@pytest.mark.parametrize("cheat", CHEATS)
def test_a_cheated_order_is_refused_and_cannot_conclude(study, cheat):
    cheat(study)
    assert "protocol.md: the" in study.run("check", code=1)
    study.run("verdict", "cache", "S1", "met", "--evidence", "findings.md")
    before = study.files()
    assert "protocol.md" in study.run("conclude", code=1)
    assert study.files() == before


def test_honest_changes_are_no_cheating(study):
    study.plan(protocol=HINDSIGHT)
    study.write("experiments/h1/results.jsonl", "")
    study.run("commit")
    study.honest()
    study.measure(results=study.results * 2)
    study.plan("replication")
    study.run("commit")
    study.measure("replication")
    study.run("commit")
    (study.folder / "experiments/h1").rename(study.folder / "experiments/first")
    study.run("commit")
    study.plan("first", "\ufeff" + study.protocol.replace("\n", "\r\n\r\n"))
    study.run("check", "--strict")


def test_an_unreadable_history_is_a_warning(study):
    study.honest()
    shutil.rmtree(study.workspace / ".git/objects")
    assert "unproved" in study.run("check")
    study.run("check", "--strict", code=1)
