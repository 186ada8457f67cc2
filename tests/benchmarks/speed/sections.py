"""The rows of the table. Each section gets a home and a worker of its own."""

import json
import time
from pathlib import Path

from tests.benchmarks.speed.bench import in_p, median, row
from tests.benchmarks.speed.payloads import PROMPT, ClaudeStyle, Cursor, number, read_only_command
from tests.support.programs import TOOL_PATH, TOOLS
from tezgah_core.runtime.clients.command import ask
from tezgah_core.runtime.plugins import installed
from tezgah_core.sdk.samples import Scene

TITLES = {"claude": "Claude Code", "codex": "Codex", "cursor": "Cursor"}


def moments(bench, host, cwd=None, session=None):
    """The five everyday hooks of a command host."""
    say = (Cursor if host == "cursor" else ClaudeStyle)(host, cwd or bench.repo, session)
    gate, record = bench.wired(host, say.gate_event), bench.wired(host, say.record_event)
    prompt, start = bench.wired(host, say.prompt_event), bench.wired(host, say.start_event)

    def recorded():
        call = say.shell(read_only_command())
        bench.time(gate, call)
        return bench.time(record, say.result(call))

    works = {
        "gate, read-only call": lambda: bench.time(gate, say.shell(read_only_command())),
        "record, read-only call": recorded,
        "prompt": lambda: bench.time(prompt, say.prompt()),
        "session start": lambda: bench.time(start, say.start(), expect="tezgah"),
    }
    if host != "codex":
        line = bench.wired(host, "statusLine")
        works["redraw"] = lambda: bench.time(line, say.redraw(), expect="tezgah")
    return works


def hooks(bench):
    works = {
        f"{title}: {name}": work
        for host, title in TITLES.items()
        for name, work in moments(bench, host).items()
    }
    say, peers = ClaudeStyle("claude", bench.repo), TOOLS / "peers/node_modules/.bin"

    def peer(command, payload):
        return lambda: bench.time(["/bin/sh", "-c", f"{peers}/{command}"], payload())

    def reading():
        return say.shell(read_only_command())

    others = {
        "Peer cc-safety-net: gate": peer("cc-safety-net hook --coding-cli", reading),
        "Peer block-no-verify: gate": peer("block-no-verify", reading),
        "Peer ccstatusline: redraw": peer("ccstatusline", say.redraw),
    }
    samples = bench.interleave({**works, **others})
    yield in_p("P", samples, label="P: `python -c pass`")
    for name in works:
        yield in_p(name, samples, "1.3 P" if "start" in name else "1.0 P")
    for name in others:
        yield in_p(name, samples)


def javascript(bench):
    """Timed inside the runtime that each host uses, since the client lives in the host's process."""
    moments(bench, "claude")["prompt"]()
    for host, runtime in (("omp", "bun"), ("opencode", "bun"), ("dsh", "node")):
        made = bench.run(bench.scripts / "python", "-c", _CLIENT_SOURCE, host)
        script = bench.write(bench.home / f"{host}.mjs", made.stdout + _LOOP)
        samples = {"P": []}
        for _ in range(5):
            given = json.dumps([step for _ in range(bench.rounds // 2) for step in _steps(bench, host)])
            done = bench.run(runtime, script, stdin=given, env={"PATH": f"{TOOL_PATH}:{bench.env['PATH']}"})
            assert done.returncode == 0, done.stderr
            for name, values in json.loads(done.stdout).items():
                samples.setdefault(name, []).extend(values[5:])
            samples["P"] += [bench.bare_python() for _ in range(10)]
        for name in list(samples)[1:]:
            yield in_p(name, samples, "0.15 P", f"{host}: {name}")


def _steps(bench, host):
    scene = Scene(host, bench.repo, bench.home, f"t{number()}", read_only_command(), "src/cart.py", PROMPT)
    samples = installed().host(host).info.samples(scene)
    timed = {
        "prompt": samples.prompt,
        "gate, read-only call": samples.call,
        "record, read-only call": samples.passed,
        "redraw": samples.redraw,
    }
    return [(name, spec, payload) for name, steps in timed.items() for spec, payload in steps]


_CLIENT_SOURCE = """
import os, sys
from tezgah_core.runtime.launcher import javascript_client
from tezgah_core.runtime.plugins import installed
from tezgah_core.settings.places import Places
print(javascript_client(Places.of(os.environ), os.environ, installed().host(sys.argv[1]).info))
"""
_LOOP = Path(__file__).with_name("loop.mjs").read_text()


def checkpoints(bench):
    for size in (300, 5_000, 50_000):
        yield from _checkpoints_of(bench, size)


def _checkpoints_of(bench, size):
    files = {f"pkg{n // 500}/mod{n // 25}/file{n}.py": f"value = {n}\n" * 40 for n in range(size)}
    tree = bench.make_repository(bench.home / f"Projects/tree{size}", files)
    time.sleep(2)
    bench.git("status", cwd=tree)
    say = ClaudeStyle("claude", tree, f"tree{size}")
    gate, record, stop = (bench.wired("claude", event) for event in ("PreToolUse", "PostToolUse", "Stop"))
    bench.time(bench.wired("claude", "UserPromptSubmit"), say.prompt())
    time.sleep(size / 2_000)

    def edited():
        call = say.shell(f"sed -i s/a/b{number()}/ pkg0/mod0/file0.py")
        bench.time(gate, call)
        bench.write(tree / "pkg0/mod0/file0.py", f"value = {number()}\n")
        return bench.time(record, say.result(call))

    works = {
        "gate of a write": lambda: bench.time(gate, say.shell(f"touch new{number()}.py")),
        "record of a write": edited,
        "Stop": lambda: bench.time(stop, say.stop()),
    }
    status = {"G": lambda: bench.time(["git", "status", "--porcelain"], cwd=tree)}
    samples = bench.interleave({**works, **status}, bench.rounds // 3)
    p, g = median(samples["P"]), median(samples["G"])
    yield row(f"G: `git status`, {size:,} files", samples["G"], "")
    for name in works:
        against = f"P + {(median(samples[name]) - p) / g:.1f} G"
        yield row(f"{size:,} files: {name}", samples[name], against, "P + 3 G")
    if size == 50_000:
        samples = bench.interleave({"redraw": moments(bench, "claude", tree, say.session)["redraw"]})
        yield in_p("redraw", samples, "1.0 P", f"{size:,} files: redraw")


def _call_worker(bench, calls):
    """Through the socket alone: a hundred thousand processes would take too long."""
    say = ClaudeStyle("claude", bench.repo)
    moments(bench, "claude")["prompt"]()
    (address,) = bench.places.state.glob("run/*.sock")
    env = [f"{name}={value}".encode() for name, value in bench.env.items()]
    for _ in range(calls // 2):
        call = say.shell(read_only_command())
        for spec, payload in (("gate", call), ("record", say.result(call))):
            head = [f"claude {spec}".encode(), b"%d" % number(), bytes(bench.repo), *env]
            assert ask(str(address), head, json.dumps(payload).encode()) is not None


def full_ledger(bench):
    full = type(bench)(bench.home / "full", bench.scripts, bench.rounds)
    try:
        _call_worker(full, 100_000)
        empty_works, full_works = moments(bench, "claude"), moments(full, "claude")
        samples = bench.interleave({**empty_works, **{(name,): work for name, work in full_works.items()}})
    finally:
        full.tezgah("worker", "stop")
    for name in empty_works:
        against = f"{median(samples[name,]) / median(samples[name]):.2f} × empty"
        yield row(f"100,000 ledger rows: {name}", samples[name,], against, "1.2 ×")


def _large_works(bench, megabytes):
    say, gate = ClaudeStyle("claude", bench.repo), bench.wired("claude", "PreToolUse")
    library = sorted(Path(json.__file__).parents[1].glob("*.py"))
    text = "".join(path.read_text("utf-8") for path in library)[: 10**6].rpartition("\n")[0] + "\n"
    text *= megabytes

    def write():
        return bench.time(
            gate, say.call("Write", file_path=f"{bench.repo}/big.py", content=f"{text}#{number()}")
        )

    def heredoc():
        return bench.time(gate, say.shell(f"cat > big{number()}.py <<'THE_END'\n{text}THE_END"))

    return {f"Gate on a {megabytes} MB write": write, f"Gate on a {megabytes} MB heredoc": heredoc}


def large_calls(bench):
    small, large = _large_works(bench, 1), _large_works(bench, 10)
    samples = bench.interleave({**small, **large}, bench.rounds // 5)
    for one, ten in zip(small, large, strict=True):
        yield in_p(one, samples, "5 P")
        yield row(ten, samples[ten], f"{median(samples[ten]) / median(samples[one]):.1f} × 1 MB", "10 ×")


def cold_starts(bench):
    say, gate = ClaudeStyle("claude", bench.repo), bench.wired("claude", "PreToolUse")

    def first_call():
        spent = bench.time(gate, say.shell(read_only_command()))
        bench.tezgah("worker", "stop")
        time.sleep(0.2)
        return spent

    works = {
        "First call with no worker": first_call,
        "`tezgah --help`": lambda: bench.time([bench.scripts / "tezgah", "--help"], expect="hosts"),
        "`tezgah hosts list`": lambda: bench.time([bench.scripts / "tezgah", "hosts", "list"], expect="omp"),
    }
    samples = bench.interleave(works, bench.rounds // 4)
    for name in works:
        yield in_p(name, samples, "15 P")


def memory(bench):
    _call_worker(bench, 100_000)
    for work in [*_large_works(bench, 10).values(), *moments(bench, "claude").values()] * 3:
        work()
    time.sleep(5)
    pid = json.loads(bench.tezgah("worker", "status", "--json").stdout)["pid"]
    kilobytes = int(bench.run("ps", "-o", "rss=", "-p", pid).stdout)
    yield "Worker memory after 100,000 calls and six of 10 MB", f"{kilobytes / 1024:.0f} MB", "", "", "60 MB"
