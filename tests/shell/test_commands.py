"""Which programs a call runs, with what words, where, and whose status it returns."""

import pytest

from tests.support.reading import read, run_of
from tezgah_core.sdk.effects import UNKNOWN, Status
from tezgah_core.shell.options import parse


@pytest.mark.parametrize(
    "command",
    [
        "true\n\\git push -f",
        "gi\\\nt push \\\n -f",
        "git >log push -f",
        "\ufeffcd .\r\ngit push -f\r\n",
        "echo == x; git push -f",
        "echo a#b; git push -f",
        "x=`git push -f`",
        "[[ -n $(git push -f) ]]",
        "echo $((1 << 2))\ngit push -f",
        "echo ${x:-$(git push -f)}",
        "cat <<A <<B; git push -f\na\nA\nb\nB",
        "cat <<E\nit's $(git push -f)\nE",
        'echo "$(case a in a) git push -f;; esac)"',
        'p() { git push "$@"; }; p -f',
        'A=(push -f); git "${A[@]}"',
        "F='push -f'; git $F",
        "for f in -f; do git push $f; done",
        "echo -f | xargs git push",
        "env -S 'git push' -f",
        "bash -c 'git push $1' _ -f",
        "bash <<'E'\ngit push -f\nE",
        "bash <(echo git push -f)",
        "echo 'git push -f' > s; sh s",
        "trap 'git push -f' EXIT",
        "time (git push -f)",
        "! { git push -f; }",
        "coproc git push -f",
        "echo ====; git push -f",
        "$(which git) push -f",
        "npx -y git@2 push -f",
        "ssh -p 22 host 'git push -f'",
        "kubectl exec pod -c app -- git push -f",
        "git push -f\necho 'never closed",
        "python -c \"import os; os.system('git push -f')\"",
        "python -c \"subprocess.run(['git', 'push', '-f'], check=True)\"",
    ],
)
def test_a_command_is_found(command):
    assert run_of(command, "git").arguments == ("push", "-f")


@pytest.mark.parametrize(
    "command",
    [
        "cat <<'E'\n$(git push)\nE",
        "cat <<E\n\\$(git push)\nE",
        "p() { git push; }",
        "command -v git",
        "echo 'a; git",
    ],
)
def test_text_is_not_a_command(command):
    assert "git" not in [run.program for run in read(command).runs]


@pytest.mark.parametrize(
    ("command", "folder"),
    [
        ("cd a && cd ../b; git x", "/project/b"),
        ("(cd a); git x", "/project"),
        ("cd a | true; git x", "/project"),
        ("cd; git x", "/home/me"),
        ("cd a; cd -; git x", "/project"),
        ("pushd /a; pushd b; popd; git x", "/a"),
        ("git -C ~/a -c k=v -C b commit -C HEAD", "/home/me/a/b"),
        ("env -C /a git x", "/a"),
        ('cd "$(mktemp -d)"; git x', "/tmp/tmp.XXXXXXXXXX1"),
        ("cd $X; git x", f"/project/{UNKNOWN}"),
    ],
)
def test_the_folder_is_followed(command, folder):
    assert str(run_of(command, "git").cwd) == folder


def test_only_exported_variables_reach_a_program():
    assert run_of("A=1; export B=2 E=5; C=3 env -u E D=4 git x", "git").env == {"B": "2", "C": "3", "D": "4"}


def test_a_secret_in_the_environment_is_not_expanded():
    assert run_of("git $GITHUB_TOKEN", "git").arguments == (UNKNOWN,)


def test_a_variable_set_in_a_branch_is_unknown_after_it():
    assert run_of("X=a; if b; then X=c; fi; git $X", "git").arguments == (UNKNOWN,)


def test_wrappers_are_named_in_order():
    run = run_of("sudo -u me timeout 5 bash -lc 'uv run --with x python3 -m pytest -q'", "pytest")
    assert (run.wrappers, run.arguments) == (("sudo", "timeout", "bash", "uv run", "python3"), ("-q",))


def test_options_are_read_as_the_program_reads_them():
    options = parse(run_of("git -C a commit -nm --amend --no-verif -- -x", "git"))
    assert options.flags[1:] == (("--no-verify", ""), ("--message", "--amend"), ("--no-verify", ""))
    assert (options.subcommand, options.operands) == ("commit", ("-x",))


STATUSES = {
    Status.OWN: [
        "a; t",
        "t && a | b",
        "a || true && t",
        "t || exit 1; a; exit 0",
        "t || { echo no; exit 1; }",
        "t; exit $?",
        "a || exit $?; t",
        "t; rc=$?; a; exit $rc",
        "set -e; t; a",
        "set -o pipefail; t | tail",
        "bash -ec 't; a'",
        "out=$(t)",
    ],
    Status.PIPED: ["t | tail", "t 2>&1 | tail; echo $?", "set -o pipefail; bash -c 't | tail'"],
    Status.LOST: [
        "t; echo $?",
        "t || echo $?",
        "t || a",
        "a || t",
        "! t",
        "echo $(t)",
        "if t; then a; fi",
        "if ! t; then exit 1; fi; exit 0",
        "set -e; t && a; b",
        "set -e; (t; a) && b",
        "a || exit 0; t",
    ],
    Status.SWALLOWED: [
        "t || true",
        "t || :",
        "t && a || echo ok",
        "t; exit 0",
        "(t) || exit 0",
        "t || a || true",
    ],
    Status.DETACHED: ["t &", "t && a & b", "nohup t > log 2>&1 &"],
}


@pytest.mark.parametrize(("command", "status"), [(c, status) for status, cs in STATUSES.items() for c in cs])
def test_whose_status_the_call_returns(command, status):
    assert run_of(command, "t").status is status
