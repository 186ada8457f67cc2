"""Which commands are checks, and how they came out."""

import json
from pathlib import Path

import pytest

from tests.evidence.runners import OUTPUTS, RUNNERS
from tezgah_core.evidence.checks.recognition import recognise_by_tables
from tezgah_core.evidence.checks.results import Step, judge_steps
from tezgah_core.evidence.checks.tables import load_tables
from tezgah_core.runtime.plugins import installed
from tezgah_core.sdk.actions import RunShell
from tezgah_core.sdk.events import Outcome, Session, ToolCall
from tezgah_core.shell.reader import read_call

ROOT = Path("/shop")
REAL = [(runner, ending) for runner in RUNNERS for ending in ("pass", "fail", "empty")]


def judged(command, code=0, output=""):
    tables = load_tables(installed())
    runs = read_call(ToolCall(Session("", ROOT), "", "", (RunShell(command),)), {}).runs
    steps = [Step.of(run, recognise_by_tables(tables, run, ROOT)) for run in runs]
    return list(judge_steps(tables, steps, Outcome.exited(code, output)).values())


def real(runner, ending):
    return json.loads((OUTPUTS / f"{runner}.json").read_text("utf-8"))[ending]


@pytest.mark.parametrize(("runner", "ending"), REAL)
@pytest.mark.parametrize("hidden_by", ["", " 2>&1 | tail -80", " || true"])
def test_real_output_gives_the_result_even_when_the_status_is_hidden(runner, ending, hidden_by):
    sample = real(runner, ending)
    [run] = judged(sample["command"] + hidden_by, 0 if hidden_by else sample["exit"], sample["output"])
    assert (run.check.kind, run.check.scope, run.result) == ("test", "whole", ending)
    if ending != "empty" and runner != "go":
        assert (run.counts.passed, run.counts.failed) == {"pass": (3, 0), "fail": (2, 1)}[ending]


@pytest.mark.parametrize(("runner", "ending"), REAL)
def test_an_unknown_script_is_the_test_that_its_output_shows(runner, ending):
    output = real(runner, ending)["output"].replace("\n", "\r\n")
    [run] = judged("./bin/everything", 0, output)
    assert (run.check.kind, run.result) == ("test", ending)


@pytest.mark.parametrize("command", ["cat run.log", "tail -50 run.log", "echo done", "git show HEAD:run.log"])
def test_a_printed_summary_is_no_check(command):
    assert judged(command, 0, real("pytest", "pass")["output"]) == []


KINDS = {
    "test whole": """
        pytest -x tests/; uv run pytest -n 4; python3.12 -m unittest discover -s tests; tox; make test;
        python manage.py test; npm test; npm run test -- --run; pnpm -r test; yarn jest --ci; bun test;
        deno test; go test -count=1 ./...; cargo nextest run; cargo +nightly test; ./mvnw clean verify;
        ./gradlew check; sbt test; dotnet test Shop.sln; bundle exec rake; bundle exec rspec spec;
        vendor/bin/phpunit; php artisan test; swift test; mix test; ctest -j 4; just test;
        bash scripts/run_tests.sh; coverage run -m pytest; go test -v ./... -timeout 30s;
        npx vitest run --coverage; poetry run pytest -v --cov=src""",
    "test subset": """
        pytest -k total; pytest tests/test_cart.py::test_total; npx jest cart; npm test -- cart.test.ts;
        go test ./internal/order; go test ./... -run Refund; cargo test price; mvn test -Dtest=CartTest;
        ./gradlew test --tests CartTest; dotnet test --filter Cart; rspec spec/cart_spec.rb;
        npm run test:unit""",
    "lint whole": """
        ruff check .; black --check .; npx eslint .; npm run lint; cargo clippy -- -D warnings;
        go vet ./...; golangci-lint run; bundle exec rubocop; mix credo; swiftlint; make lint;
        pre-commit run --all-files""",
    "types whole": """
        mypy src; pyright; npx tsc --noEmit -p .; pnpm typecheck; vendor/bin/phpstan analyse""",
    "build whole": """
        make; cargo build --release; go build ./...; npm run build; mvn package -DskipTests;
        dotnet build; cmake --build build; swift build; mix compile""",
    "": """
        pytest --version; pytest --co; pip install pytest; npm ci; npm install jest; which pytest;
        ruff format .; make clean; make -n test; cargo add test; echo pytest; git commit -m 'npm test';
        go mod tidy; grep -r test .; npm install --save-dev eslint; yarn add vitest; npm view jest;
        test -f x; mvn dependency:tree""",
}


@pytest.mark.parametrize(
    ("command", "expected"),
    [(command.strip(), expected) for expected, commands in KINDS.items() for command in commands.split(";")],
)
def test_kind_and_scope(command, expected):
    assert " ".join(f"{run.check.kind} {run.check.scope}" for run in judged(command)) == expected


@pytest.mark.parametrize(
    ("command", "code", "output", "results"),
    [
        ("ruff check . && pytest", 1, "All checks passed!\n1 failed in 0.1s", ["pass", "fail"]),
        ("ruff check . && pytest", 1, "Found 2 errors.", ["fail", "unknown"]),
        ("mypy src; pytest", 0, "3 passed in 0.1s", ["unknown", "pass"]),
        ("npx tsc | head", 0, "", ["unknown"]),
        ("set -o pipefail; npx tsc | head", 0, "", ["pass"]),
        ('npx tsc; echo "exit $?"', 0, "exit 2", ["fail"]),
        ("pytest; echo '3 passed in 0.1s'", 0, "3 passed in 0.1s", ["unknown"]),
        ("pytest", None, "3 passed in 0.1s", ["unknown"]),
        ("pytest", 137, "..", ["unknown"]),
        ("pytest", 127, "bash: pytest: command not found", ["empty"]),
        ("pytest --cov", 1, "FAIL Required test coverage of 90%\n3 passed in 0.1s", ["fail"]),
    ],
)
def test_whose_status_it_is(command, code, output, results):
    assert [run.result for run in judged(command, code, output)] == results


def test_every_built_in_pattern_compiles_and_no_table_is_left_out():
    tables = load_tables(installed())
    assert not tables.problems
    assert all(summary.expression.pattern for summary in tables.summaries)
