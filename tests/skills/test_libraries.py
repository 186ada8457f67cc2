import json

import pytest
from attrs import evolve

from tezgah_core.libraries import shelf
from tezgah_core.libraries.catalog import catalog
from tezgah_core.libraries.fetching import fetch
from tezgah_core.sdk.errors import TezgahError

GAPS = "pm-ai-shipping/skills/intended-vs-implemented"
TREE = "pm-product-discovery/skills/opportunity-solution-tree"
FILES = {
    "LICENSE": "MIT\n",
    f"{GAPS}/SKILL.md": "\ufeff---\r\nname: twin\r\ndescription: >\r\n  Compare documents.\r\n---\r\n",
    f"{GAPS}/references/çek list.md": "a\n\0b",
    f"{TREE}/SKILL.md": "---\nname: twin\nnot a field\n---\n# Interviewing customers\n",
    "pm-other/skills/pricing/SKILL.md": "# Pricing\n",
}


@pytest.fixture
def clone(machine):
    return machine.make_repository(machine.home / "pm skills", FILES)


def add(machine, clone, *options):
    return machine.tezgah("skills", "add", "pm-frameworks", "--from", clone, *options)


def library_state(machine):
    rows = json.loads(machine.tezgah("skills", "list", "--json").stdout)
    return next(row["library"] for row in rows if row["name"] == "pm-frameworks")


def test_the_pinned_commit_is_read_whatever_the_clone_holds_now(machine, clone):
    (clone / GAPS / "link.md").symlink_to("/etc/hostname")
    machine.git("add", "-A", cwd=clone)
    machine.git("commit", "-qm", "Link", cwd=clone)
    pinned = evolve(
        catalog()["pm-frameworks"].sources[0], revision=machine.git("rev-parse", "HEAD", cwd=clone)
    )
    machine.write(clone / "LICENSE", "Changed\n")
    machine.git("commit", "-qam", "Later", cwd=clone)
    fetched = fetch(pinned, machine.env, [clone], None)
    expected = {name: text.encode() for name, text in FILES.items() if "pricing" not in name}
    assert {str(path): content for path, content in fetched.files.items()} == expected


def test_with_no_copy_the_sources_own_address_is_fetched(machine, clone):
    pinned = evolve(
        catalog()["pm-frameworks"].sources[0], revision=machine.git("rev-parse", "HEAD", cwd=clone)
    )
    machine.git("config", "--global", f"url.{clone}.insteadOf", pinned.url)
    assert fetch(pinned, machine.env, [], None).revision == pinned.revision


def test_a_copy_without_the_pin_is_refused_and_the_earlier_one_stays(machine, clone):
    assert add(machine, clone, "--revision", "HEAD").returncode == 0
    done = add(machine, clone)
    assert done.returncode == 1
    assert catalog()["pm-frameworks"].sources[0].revision in done.stderr
    assert library_state(machine) == "2 entries, not the pin"


def test_a_copy_without_a_licence_is_refused(machine, clone):
    machine.git("rm", "-q", "LICENSE", cwd=clone)
    machine.git("commit", "-qm", "Drop", cwd=clone)
    with pytest.raises(TezgahError, match="no licence"):
        fetch(catalog()["pm-frameworks"].sources[0], machine.env, [clone], "HEAD")


def test_a_library_is_added_searched_verified_and_removed(machine, clone):
    search = ("skills", "search", "--library", "pm-frameworks", "--json")
    assert library_state(machine) == "not added"
    assert "tezgah skills add pm-frameworks" in machine.tezgah(*search, "code").stderr
    assert "2 entries" in add(machine, clone, "--revision", "main").stdout
    (hit,) = json.loads(machine.tezgah(*search, 'comparing "documents" AND (').stdout)
    assert hit["name"] == "intended-vs-implemented"
    assert json.loads(machine.tezgah(*search, "customer interviews").stdout)[0]["path"].endswith(
        f"{TREE}/SKILL.md"
    )
    assert machine.tezgah(*search, "pricing").returncode == 1
    machine.write(hit["path"], "edited")
    assert library_state(machine).endswith("1 altered")
    machine.tezgah("skills", "remove", "pm-frameworks")
    assert not shelf.folder_of(machine.places, "pm-frameworks").exists()


def test_with_no_library_the_skills_themselves_are_searched(machine):
    assert machine.tezgah("skills", "search", "reward", "episodes").stdout.startswith("rl-env")
