import json

import pytest

from tests.support.agent import Agent
from tezgah_core.workspace.research.model import DIMENSIONS

REVIEW = {"scores": dict.fromkeys(DIMENSIONS, 4), "findings": []}
FINDING = {"severity": "minor", "target": "findings.md", "quote": "Open questions", "status": "open"}
FIXTURE = '{"source": "x", "scope": "fixture", "input": "ten made-up queries", "ms": [80, 41]}\n'
FINDINGS = "## What we know\n## Patterns\n- It helps\n## Lessons\n## Open questions\n"


def claims(**changes):
    return lambda study: study.write("claims.jsonl", {"id": "C1", **study.claim, **changes})


def file(name, content):
    return lambda study: study.write(name, content)


def both(*steps):
    return lambda study: [step(study) for step in steps]


def results(text):
    return file("experiments/h1/results.jsonl", text)


def removed(name):
    return lambda study: (study.folder / name).unlink()


REFUSED = {
    "log.md: the file is missing": removed("log.md"),
    '"Lessons" is missing': file("findings.md", FINDINGS.replace("Lessons", "Morals")),
    "state.json:2: invalid JSON": file("state.json", "{\n,}"),
    "claims.jsonl:3: invalid JSON": file("claims.jsonl", "\n\n{oops}\n"),
    "`phase` is 'later'": lambda study: study.set_state(phase="later"),
    "newer than": lambda study: study.set_state(rules=99),
    "needs baseline, locked_at": lambda study: study.set_state(phase="inner", evaluation={"metric": "p50"}),
    "h2/protocol.md: the file is missing": file("experiments/h2/analysis.md", "x"),
    "no analysis": removed("experiments/h1/analysis.md"),
    "`unit:` is missing": lambda study: study.plan("h2", study.protocol.replace("unit: a replay", "unit:")),
    "repeats the prediction": lambda study: study.plan(
        "h2", study.protocol.replace("under a tenth", "A third faster.")
    ),
    "no `statement`": claims(statement=" "),
    "no `falsification`": claims(falsification=None),
    "does not exist": claims(proof="experiments/h9/results.jsonl"),
    "../../../../../origin.txt, which": claims(kind="code", proof=["../../../../../origin.txt"]),
    "a note under literature/": claims(kind="literature"),
    "no earlier claim": claims(supersedes="C0"),
    "`status` is 'true'": claims(status="true"),
    "all of its rows come from fixtures": both(results(FIXTURE), claims()),
    "has no row": file("literature/paper.md", "x"),
    "is not in literature/": file("literature/INDEX.jsonl", {"note": "paper.md", "class": "formal"}),
    "from 1 to 5": file("to_human/review.json", {"scores": {**REVIEW["scores"], "falsifiability": 6}}),
    "quote of finding 1": file(
        "to_human/review.json", {**REVIEW, "findings": [{**FINDING, "quote": "Never"}]}
    ),
}
WARNED = {
    "git ignores it": both(file(".gitignore", "notes.md"), file("experiments/h1/notes.md", "x")),
    "no `source`": results('{"scope": "real"}'),
    "no `scope`": results('{"source": "x"}'),
    "describes the fixture": results('{"source": "x", "scope": "fixture"}'),
    "the number 39": claims(statement="It falls from 80 to 39 ms"),
    "no result rows": both(
        lambda study: study.plan("h2"), claims(statement="Faster", proof="experiments/h2")
    ),
    "no `kind`": claims(kind=None),
    "some of its rows": both(lambda study: study.measure(results=study.results + FIXTURE), claims()),
    "cites no claim": file("findings.md", FINDINGS),
    "`quality`": both(
        file("literature/blog.md", "x"), file("literature/INDEX.jsonl", {"note": "blog.md", "class": "grey"})
    ),
    "review.json: the line is concluded without it": lambda study: study.set_state(phase="concluded"),
    "no limits": both(lambda study: study.set_state(phase="concluded"), file("to_human/report.md", "Yes.")),
}


@pytest.mark.parametrize("words", REFUSED)
def test_check_refuses(study, words):
    study.honest()
    REFUSED[words](study)
    assert words in study.run("check", code=1)


@pytest.mark.parametrize("words", WARNED)
def test_check_warns_and_strict_refuses(study, words):
    study.honest()
    WARNED[words](study)
    assert words in study.run("check")
    assert json.loads(study.run("check", "--strict", "--json", code=1))["ok"] is False


def test_a_line_goes_from_init_to_conclude(study, machine):
    study.plan()
    saving = ("source", "cache", "h1", "--run", "first", "--file", "-")
    assert "commit the protocol first" in study.run(*saving, stdin="x", code=1)
    study.run("commit", "cache", "-m", "Protocol")
    study.run(*saving, stdin="before 80.2 after 41.4\n")
    study.write("experiments/h1/analysis.md", "As predicted.")
    assert "C1" in study.run(
        "claim", stdin=json.dumps({**study.claim, "proof": "see experiments/h1/raw/first.log."})
    )
    study.write("findings.md", FINDINGS.replace("helps", "helps (C1)"))
    study.write("to_human/review.json", {**REVIEW, "findings": [FINDING]})
    study.write("to_human/report.md", "Yes.\n\n## Limits\nOne day.\n")
    assert "S1 has no verdict" in study.run("conclude", code=1)
    study.run("verdict", "cache", "S1", "met", "--evidence", "C9", code=1)
    study.run("verdict", "cache", "S1", "met", "--evidence", "C1")
    study.run("conclude")
    assert study.run("check", "--strict") == "cache: clean\n"
    [line] = json.loads(study.run("status", "--json"))
    assert (line["shelf"], line["phase"], line["success"][0]["verdict"]) == ("done", "concluded", "met")
    assert (study.git("status", "--short"), machine.git("status", "--short")) == ("", "")


def test_files_as_people_save_them_read_the_same(study):
    study.honest()
    study.run("claim", stdin="\ufeff" + json.dumps(study.claim))
    for path, content in study.files().items():
        path.write_bytes(b"\xef\xbb\xbf\r\n" + content.replace(b"\n", b"\r\n\r\n"))
    assert "C2" in study.run("claim", stdin=json.dumps(study.claim))
    study.run("check", "--strict")


@pytest.mark.parametrize(("tail", "ids"), [('{"id": "C1", "stat', ["C1"]), ('{"id": "C1"}', ["C1", "C2"])])
def test_a_torn_tail_goes_and_a_whole_row_stays(study, tail, ids):
    study.honest()
    path = study.write("claims.jsonl", tail)
    study.run("claim", stdin=json.dumps(study.claim))
    assert [json.loads(row)["id"] for row in path.read_text().splitlines()] == ids


def test_a_refused_command_writes_nothing(study):
    before = study.files()
    study.run("claim", stdin=json.dumps(study.claim), code=1)
    study.run("claim", stdin="[", code=1)
    study.run("init", "Bad Slug", "--ask", "x", code=2)
    study.run("init", "second", "--ask", "x", code=1)
    study.run("close", "--limit", "No data", code=1)
    study.run("check", "absent", code=2)
    assert study.files() == before


def test_a_second_line_needs_a_reason_and_a_sound_first_one(study):
    opening = ("init", "second", "--ask", "x", "--allow-open", "The user asked")
    study.write("findings.md", "")
    assert "mend cache" in study.run(*opening, code=1)
    study.write("findings.md", FINDINGS)
    study.run(*opening)
    study.run("close", "cache", "--limit", "No data", "--ack")
    assert "cache (done, closed)" in study.run("status")


def test_source_asks_orx_for_the_log(study, machine, monkeypatch):
    study.plan()
    study.run("commit")
    assert "--file" in study.run("source", "cache", "h1", "--run", "r1", code=1)
    machine.write(machine.home / "bin/orx", '#!/bin/sh\necho "$@"\n').chmod(0o755)
    monkeypatch.setenv("PATH", f"{machine.home}/bin:{machine.env['PATH']}")
    study.run("source", "cache", "h1", "--run", "r1")
    assert (study.folder / "experiments/h1/raw/r1.log").read_text() == "logs r1\n"


def test_migrate_shelves_an_older_line_and_keeps_its_order(study):
    study.write("state.json", {"question": "Is it faster?", "phase": "bootstrap", "mine": 1})
    claims(kind=None)(study)
    study.plan()
    old = study.folder.rename(study.workspace / "research/cache")
    for name, text in (("analysis.md", "Fine."), ("results.jsonl", study.results)):
        (old / "experiments/h1" / name).write_text(text)
        study.git("add", "-A")
        study.git("commit", "-qm", name)
    assert "moves to open/" in study.run("migrate", "--dry-run")
    assert old.exists()
    study.run("migrate")
    study.run("check", "cache", "--strict")
    assert json.loads((study.folder / "state.json").read_text())["mine"] == 1
    assert study.run("migrate") == "Nothing to migrate.\n"


def test_a_session_hears_of_a_broken_line(study, machine):
    assert "with errors" not in Agent(machine).start().text
    study.write("state.json", "{")
    assert "Research line with errors: cache" in Agent(machine, "s2").start().text
