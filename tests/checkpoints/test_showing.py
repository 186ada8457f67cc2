import json

TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
KEY_LINE = "MIIEowIBAAKCAQEAu1SU1LfVLPHCozMxH2Mo4lgOEePzNm0tRgeLezV6ffAt0gun"
PEM = "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----\n"


def test_checkpoints_are_listed_with_the_call_that_followed(tree):
    tree.call("rm README.md")
    tree.sh("touch mine.py")
    rows = json.loads(tree.tezgah("checkpoints", "--json"))
    assert [(row["id"], row["call"], row["changed"]) for row in rows] == [
        (1, "rm README.md", ["README.md"]),
        (2, None, ["mine.py"]),
        (3, None, []),
    ]
    assert "(a change outside any call)" in tree.tezgah("checkpoints")


def test_a_diff_is_one_that_git_can_apply(tree):
    tree.call("sed -i s/1/2/ src/cart.py; rm README.md")
    tree.call("printf 'no newline' > new.py")
    assert "cart.py" not in tree.tezgah("diff")
    patch = tree.machine.write(tree.machine.home / "all.patch", tree.tezgah("diff", 1))
    tree.machine.git("apply", "--reverse", patch)
    assert tree.machine.git("status", "--porcelain") == ""


def test_no_secret_and_no_ignored_file_is_shown(tree):
    tree.machine.write("key.txt", PEM.format("\n".join([KEY_LINE] * 20)))
    tree.sh("echo plain-words-before > .env")
    end = tree.begin(f"echo plain-words-after > .env; echo {TOKEN} > token.py; sed -i 11s/M/N/ key.txt")
    tree.sh(f"echo plain-words-after > .env; echo {TOKEN} > token.py; sed -i 11s/M/N/ key.txt; touch {TOKEN}")
    end()
    diffs = "".join(tree.tezgah("diff", *words) for words in ([], ["1"], ["--json"]))
    assert "token.py" in diffs
    assert "plain-words" not in diffs
    others = (
        tree.tezgah("checkpoints")
        + tree.tezgah("checkpoints", "--json")
        + tree.tezgah("rollback", "--dry-run")
    )
    assert TOKEN not in diffs + others
    assert KEY_LINE[1:] not in diffs


def test_names_and_content_cannot_drive_the_terminal(tree):
    end = tree.begin("python3 make.py")
    tree.machine.write("a\x1b[2Jb\n.py", "\x1b]0;title\x07\n")
    tree.machine.write("blob.bin", b"\0\1\2")
    end()
    shown = "".join(tree.machine.tezgah(*words).stdout for words in (["diff"], ["checkpoints"], ["rollback"]))
    assert shown.count("a\\x1b[2Jb\\n.py") == 3
    assert "\x1b" not in shown
    assert "binary, 0 -> 3 bytes" in shown
