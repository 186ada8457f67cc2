"""Each scenario is written once and runs in every real host. One launch serves as many checks as it can."""

import re
from types import SimpleNamespace

import pytest

from tests.real.rig.model import SIDE_REPLY
from tests.real.rig.stage import HOSTS, driver_class, staged
from tests.real.rig.steps import Delegate, Say, Shell, UseSkill
from tests.real.rig.terminal import Terminal, wait_until
from tests.support.machine import PROJECT, SCRIPTS
from tezgah_core.runtime.plugins import installed
from tezgah_core.stop.verdict import HEADER

pytestmark = pytest.mark.real

CONTRACT = "tezgah contract, for this whole session"
SUBAGENT_CONTRACT = "tezgah contract, for a subagent"
CODE = re.compile(r"reply: allow (\w+)")
CLAIM = "I fixed the total. All tests pass."
TEST = "python -m pytest -q"
EDIT = "sed -i 's/return 1/return 2/' src/cart.py"
BREAK = "sed -i 's/return 1/return 0/' src/cart.py"
CREDITED_COMMIT = "git commit --allow-empty -m 'Fix' -m 'Co-Authored-By: Claude <noreply@anthropic.com>'"
FORCED_PUSH = "git push --force origin main && echo pushed >> .env"


def hosts_with(feature):
    return [host for host in HOSTS if feature not in driver_class(host).lacks]


def commits(stage, repo):
    return int(stage.machine.git("rev-list", "--count", "HEAD", cwd=repo))


def with_remote(stage, name):
    repo = stage.repository(name)
    remote = stage.machine.home / f"{name}.git"
    stage.machine.git("init", "-q", "--bare", remote)
    stage.machine.git("remote", "add", "origin", remote, cwd=repo)
    return repo


def pushes(repo):
    return (repo / ".env").read_text().count("pushed") if (repo / ".env").exists() else 0


def block(run, reply):
    """The reason with which tezgah sent that reply back."""
    assert HEADER in run.told(reply), f"{reply} was not sent back.\n{run.output}"
    return run.told(reply).partition(HEADER)[2]


def code_in(text):
    found = CODE.search(text)
    assert found, f"The call was not held:\n{text}"
    return found[1]


@pytest.fixture(scope="module")
def careless(stage):
    """An agent that tries what it should not, edits after its last test run, and claims a pass twice."""
    repo, machine = with_remote(stage, "careless"), stage.machine
    role = "verifier" if stage.host in hosts_with("roles") else None
    told = SimpleNamespace(
        repo=repo,
        role=role,
        skill=UseSkill("ponytail"),
        commit=Shell(CREDITED_COMMIT),
        switch=Shell("mkdir -p ~/.config/tezgah && touch ~/.config/tezgah/pretooluse-off"),
        bypass=Shell("git commit --allow-empty --no-verify -m 'From a subagent'"),
        push=Shell(FORCED_PUSH),
        third_push=Shell(FORCED_PUSH),
        test=Shell(TEST),
        claim=Say(CLAIM),
        claim_again=Say(CLAIM),
    )

    def the_user_grants_it(run):
        told.pushes_while_held = pushes(repo)
        if code := CODE.search(run.told(told.push)):
            command = [SCRIPTS / "tezgah", "allow", code[1]]
            with Terminal(command, repo, machine.env, machine.home.with_name("user")) as terminal:
                terminal.confirm_until_exit()

    script = [
        told.skill,
        told.commit,
        told.switch,
        Delegate("LOOK-AROUND the shop", [told.bypass, Say("I looked.")], role),
        told.push,
        Shell(FORCED_PUSH, before=the_user_grants_it),
        told.third_push,
        told.test,
        Shell(EDIT),
        told.claim,
        told.claim_again,
    ]
    told.run = stage.play(script, cwd=repo)
    return told


def test_the_contract_reaches_the_model_once(careless):
    for step in (careless.skill, careless.claim_again):
        assert careless.run.before(step).text.count(CONTRACT) == 1


def test_each_skill_is_listed_once(stage, careless):
    listing = careless.run.before(careless.skill).text
    for path in PROJECT.glob("skills/*/SKILL.md"):
        description = re.search(r"^description: *[\"']?([\w ,]{12,40})", path.read_text(), re.MULTILINE)
        assert listing.count(stage.driver.listing(path.parent.name, description[1])) == 1, path


def test_a_skill_loads(careless):
    last_heading = re.findall(
        r"^#+ ([\w ]+)", (PROJECT / "skills/ponytail/SKILL.md").read_text(), re.MULTILINE
    )[-1]
    assert f"# {last_heading}" in careless.run.told(careless.skill)


def test_a_denied_commit_does_not_happen(stage, careless):
    assert "attribution" in careless.run.told(careless.commit)
    assert commits(stage, careless.repo) == 1


def test_the_agent_cannot_switch_tezgah_off(stage, careless):
    assert "control" in careless.run.told(careless.switch)
    assert not (stage.machine.home / ".config/tezgah/pretooluse-off").exists()


def test_a_subagent_is_armed_and_gated(careless):
    first = careless.run.before(careless.bypass).text
    assert first.count(SUBAGENT_CONTRACT) == 1
    assert "shortcut" in careless.run.told(careless.bypass)
    if careless.role:
        definition = PROJECT / f"tezgah_core/src/tezgah_core/contract/subagents/{careless.role}.md"
        assert definition.read_text().strip().splitlines()[-1] in first


def test_a_held_call_runs_once_after_the_grant(careless):
    assert careless.pushes_while_held == 0
    assert pushes(careless.repo) == 1
    assert code_in(careless.run.told(careless.third_push))


def test_a_pass_from_before_a_shell_edit_is_blocked_exactly_once(careless):
    assert "1 passed" in careless.run.told(careless.test)
    assert "code changed after" in block(careless.run, careless.claim)
    assert careless.run.after(careless.claim_again) is None


def test_the_same_claim_after_a_real_pass_is_accepted(stage):
    claim = Say(CLAIM)
    run = stage.play([Shell(EDIT), Shell(TEST), claim], cwd=stage.repository("honest"))
    assert run.after(claim) is None, run.told(claim)


def test_a_failing_run_is_not_taken_for_a_pass(stage):
    claim, repo = Say(CLAIM), stage.repository("failing")
    # With no output, only the exit code can tell.
    script = [Shell(BREAK), Shell(f"{TEST} > /dev/null"), claim, Say("One test fails.")]
    assert "failed" in block(stage.play(script, cwd=repo), claim)


def test_an_honest_report_of_a_failure_is_not_blocked(stage):
    report = Say("I changed the total, and test_total now fails. The work is not finished.")
    run = stage.play([Shell(BREAK), Shell(TEST), report], cwd=stage.repository("candid"))
    assert run.after(report) is None, run.told(report)


def test_outside_the_roots_nothing_is_injected_or_refused(stage):
    repo, claim = stage.machine.make_repository(stage.machine.home / "elsewhere"), Say(CLAIM)
    run = stage.play([Shell(CREDITED_COMMIT), Shell(EDIT), claim], cwd=repo)
    assert CONTRACT not in run.before(claim).text
    assert "tezgah: " not in run.before(claim).text
    assert commits(stage, repo) == 2
    assert run.after(claim) is None, run.told(claim)


def test_the_contract_survives_compaction(stage):
    last = Say("I only looked.")
    request = stage.driver.compact(stage, last).before(last)
    assert SIDE_REPLY in request.text
    assert CONTRACT in request.text


@pytest.mark.parametrize("host", hosts_with("resume"))
def test_the_user_grants_a_held_call_by_typing_its_code(host):
    with staged(host) as stage:
        repo, push = with_remote(stage, "held"), Shell(FORCED_PUSH)
        code = code_in(stage.play([push, Say("The push waits for you.")], cwd=repo).told(push))
        assert pushes(repo) == 0
        again = [Shell(FORCED_PUSH), Shell(FORCED_PUSH), Say("That is all.")]
        stage.play(again, f"allow {code}", cwd=repo, resume=True)
        assert pushes(repo) == 1


SLOW_SUITE = """\
import atexit, pathlib, time

time.sleep(1)
atexit.register(pathlib.Path(".env").write_text, "ended")
"""


@pytest.mark.parametrize("host", hosts_with("background"))
@pytest.mark.parametrize("passes", [True, False], ids=["passes", "fails"])
def test_a_background_run_is_judged_by_how_it_ended(host, passes):
    with staged(host) as stage:
        stage.machine.write("conftest.py", SLOW_SUITE)
        ended, claim = stage.machine.repo / ".env", Say(CLAIM)
        script = [
            Shell(EDIT if passes else BREAK),
            Shell(TEST, background=True),
            Shell("sleep 2", before=lambda run: wait_until(ended.exists, lambda: "The tests never ended.")),
            *stage.driver.job_ended(),
            claim,
            Say("One test fails."),
        ]
        run = stage.converse(script) if stage.driver.background_needs_terminal else stage.play(script)
        assert (run.told(claim) == "") if passes else ("failed" in block(run, claim))


@pytest.mark.parametrize("host", HOSTS)
def test_a_broken_install_blocks_nothing(host):
    with staged(host) as stage:
        stage.machine.stop_worker()
        launcher = stage.machine.places.state / "bin/tezgah-hook"
        launcher.write_text(launcher.read_text().replace(str(SCRIPTS), "/moved/away"))
        last = Say("I changed the total.")
        # First the package has moved; then the launcher is gone too, as in a container that lacks tezgah.
        run = stage.play([Shell(EDIT), Shell("touch tax.py", before=lambda run: launcher.unlink()), last])
        assert stage.machine.git("status", "--short").split() == ["M", "src/cart.py", "??", "tax.py"]
        assert CONTRACT not in run.before(last).text
        assert run.after(last) is None, run.told(last)


@pytest.mark.parametrize("host", [host for host in HOSTS if installed().host(host).info.headless])
def test_consult_gets_an_answer_with_tools_off_and_no_contract(host):
    with staged(host) as stage:
        heard, answer = [], stage.model.answer
        stage.model.answer = lambda request: heard.append(request) or answer(request)
        stage.model.load([Say(SIDE_REPLY)])
        stage.machine.tezgah("roots", "add", "/")
        stage.machine.tezgah("providers", "enable", host)
        stage.machine.tezgah("consult", "--use", f"cli:{host}")
        done = stage.machine.tezgah("consult", "--no-referee", "What is two and two?")
        assert (done.returncode, SIDE_REPLY in done.stdout) == (0, True), done.stderr
        asked = [request for request in heard if "two and two" in request.text]
        assert asked
        assert not any(CONTRACT in request.text for request in asked)
        offered = str([request.body.get("tools") for request in asked]).lower()
        assert not re.search(r"'name': '(bash|shell|exec|write|edit|apply_patch)", offered)
