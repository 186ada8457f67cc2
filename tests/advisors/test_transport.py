"""Every class of failure, from a real server."""

import time

import pytest

from tezgah_core.advisors.chat import chat
from tezgah_core.advisors.failures import NoAnswerError
from tezgah_core.advisors.providers import known_providers
from tezgah_core.advisors.waiting import wait_for
from tezgah_core.settings.config import update_config


def ask(machine, seconds=30):
    scope = machine.scope()
    return wait_for(chat(scope, known_providers(scope)["openrouter"], "m", ("Be brief.", "Why?"), seconds))


def failure(machine, seconds=30):
    with pytest.raises(NoAnswerError) as raised:
        ask(machine, seconds)
    return raised.value


def drip(request):
    request.send(b"", length=10_000)
    while not request.server.closing.wait(0.05):
        request.wfile.write(b" ")


@pytest.mark.parametrize(
    ("kind", "behave"),
    [
        ("http-401", lambda r: r.send({"error": {"message": f"bad key {r.server.key}"}}, 401)),
        ("credit", lambda r: r.send(b"pay up", 402)),
        ("http-429", lambda r: r.send({}, 429)),
        ("http-429", lambda r: r.send({}, 429, Retry_After=3600)),
        ("http-500", lambda r: r.send(b"<html>\xff", 500)),
        ("http-503", lambda r: r.send({}, 503, Retry_After="soon")),
        ("credit", lambda r: r.send({"error": {"code": 402, "message": "no credit"}})),
        (
            "http-502",
            lambda r: r.send({"choices": [{"error": {"code": 502}, "message": {"content": "Half"}}]}),
        ),
        ("error", lambda r: r.send({"error": "overloaded"})),
        ("network", lambda r: r.send(b'{"choi', length=500)),
        ("network", lambda r: None),
        ("malformed-reply", lambda r: r.send(b'{"choi')),
        ("malformed-reply", lambda r: r.send([])),
        ("malformed-reply", lambda r: r.send({"choices": []})),
        ("malformed-reply", lambda r: r.send({"choices": [{"message": {"content": 7}}]})),
        ("malformed-reply", lambda r: r.send(b"not gzip", Content_Encoding="gzip")),
        ("malformed-reply", lambda r: r.send(b" " * 17 * 2**20)),
        ("empty", lambda r: r.say(" \n")),
        ("empty", lambda r: r.say(None)),
    ],
)
def test_a_failure_has_its_class_and_never_shows_the_key(machine, openrouter, kind, behave):
    openrouter.behave = behave
    found = failure(machine)
    assert (found.kind, len(openrouter.requests)) == (kind, 1)
    assert openrouter.key not in str(found)


@pytest.mark.parametrize("behave", [drip, lambda request: request.server.closing.wait()])
def test_the_deadline_is_on_the_clock(machine, openrouter, behave):
    openrouter.behave = behave
    assert failure(machine, seconds=0.5).kind == "timeout"


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_the_key_follows_no_redirect(machine, openrouter, serve, status):
    other = serve()
    openrouter.behave = lambda request: request.send({}, status, Location=other.url)
    assert failure(machine).kind == f"http-{status}"
    assert other.requests == []


def test_retry_after_is_honoured(machine, openrouter):
    times = []

    def behave(request):
        times.append(time.monotonic())
        request.say("Because.") if len(times) > 1 else request.send({}, 429, Retry_After=1)

    openrouter.behave = behave
    assert ask(machine).text == "Because."
    assert times[1] - times[0] >= 1


def test_a_key_is_not_consent(machine, openrouter):
    update_config(machine.places, providers=None)
    assert "tezgah providers enable openrouter" in str(failure(machine))
    assert openrouter.requests == []


def test_a_key_comes_from_its_file_as_people_save_it(machine, openrouter):
    del machine.env["OPENROUTER_API_KEY"]
    assert "OPENROUTER_API_KEY or " in str(failure(machine))
    file = machine.write(machine.home / ".config/openrouter/key", "two\nlines")
    assert "lines" not in str(failure(machine))
    machine.write(file, "\ufeffsaved-key\r\n")
    ask(machine)
    assert [request.headers["Authorization"] for request in openrouter.requests] == ["Bearer saved-key"]


def test_a_local_model_needs_no_key(machine, serve):
    server = serve()
    base = server.url.removesuffix("/chat/completions")
    assert (
        machine.tezgah("providers", "enable", "local", "--url", f"{base}/", "--model", "small").returncode
        == 0
    )
    assert machine.tezgah("consult", "--use", "local", "--no-referee", "Why?").returncode == 0
    (request,) = server.requests
    assert (request.path, request.body["model"], request.headers["Authorization"]) == (
        "/v1/chat/completions",
        "small",
        None,
    )
    machine.tezgah("providers", "disable", "local")
    assert machine.tezgah("consult", "Why?").returncode == 2
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "arguments",
    [
        ["openroutr"],
        ["x", "--url", "ftp://h"],
        ["x", "--url", "http://me:pw@127.0.0.1"],
        ["claude", "--url", "http://127.0.0.1"],
        ["x", "--url", "http://127.0.0.1", "--key-variable", "sk-abc"],
    ],
)
def test_a_refused_enable_writes_nothing(machine, arguments):
    assert machine.tezgah("providers", "enable", *arguments).returncode == 2
    assert not machine.places.config.exists()
