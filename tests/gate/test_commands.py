import json

BYPASS = "git commit -nm wip"


def verdict(machine, command=BYPASS, **options):
    return json.loads(machine.tezgah("gate", "check", command, "--json", **options).stdout)


def state_of(machine, name):
    return next(row for row in json.loads(machine.tezgah("rules", "--json").stdout) if row["name"] == name)


def test_check_explains_and_records_nothing(machine):
    found = verdict(machine, "cd src && sudo rm -rf ~/Pictures")
    assert (found["verdict"], found["rule"]) == ("ask", "irreversible")
    assert f"remove  {machine.home}/Pictures and all below it" in found["effects"]
    assert machine.tezgah("gate", "check", "rm -rf src").stdout.startswith("pass, after a checkpoint")
    assert not machine.places.state.exists()


def test_a_switch_works_everywhere_or_in_one_repository(machine):
    other = machine.make_repository(machine.repo.with_name("other"))
    machine.tezgah("off", "shortcut", "--repo")
    assert (verdict(machine)["verdict"], verdict(machine, cwd=other)["verdict"]) == ("pass", "deny")
    assert "--repo" in machine.tezgah("on", "shortcut").stdout
    machine.tezgah("on", "shortcut", "--repo")
    machine.tezgah("off", "verify-off")
    assert state_of(machine, "shortcut")["off_because"] == "verify-off"
    assert "`tezgah on verify` lifts" in machine.tezgah("on", "shortcut").stdout
    machine.tezgah("on", "verify")
    assert verdict(machine)["verdict"] == "deny"


def test_a_name_that_is_no_switch_is_refused(machine):
    assert "Did you mean `shortcut`?" in machine.tezgah("off", "shortcutt").stderr
    assert [machine.tezgah("off", name).returncode for name in ("control", "../x")] == [1, 1]
    assert not machine.places.config.exists()


def test_what_loosens_the_gate_waits_for_trust_each_time_it_changes(machine):
    credited = "git commit -m Fix -m 'Co-Authored-By: Claude <noreply@anthropic.com>'"

    def answers():
        return verdict(machine, credited)["verdict"], verdict(machine)["verdict"]

    machine.write("tezgah.toml", 'attribution = "allow"\n')
    machine.write(".no-shortcut", "")
    assert answers() == ("deny", "deny")
    machine.tezgah("trust")
    assert answers() == ("pass", "pass")
    machine.write("tezgah.toml", 'attribution = "allow"\nchecks = ["true"]\n')
    assert answers() == ("deny", "pass")
    machine.tezgah("trust", "--revoke")
    assert answers() == ("deny", "deny")


def test_init_drafts_a_file_that_loads_and_never_replaces_one(machine):
    machine.write("Makefile", "lint:\n\truff check\n")
    machine.write(".github/workflows/ci.yml", "")
    assert machine.tezgah("init").returncode == 0
    trusted = machine.tezgah("trust")
    assert ("checks: pytest, make lint" in trusted.stdout, trusted.stderr) == (True, "")
    assert verdict(machine, "rm .github/workflows/ci.yml")["rule"] == "policy"
    machine.write("tezgah.toml", "# mine")
    assert (machine.tezgah("init").returncode, (machine.repo / "tezgah.toml").read_text()) == (1, "# mine")
