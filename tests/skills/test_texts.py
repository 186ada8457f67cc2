import re

import pytest

from tests.support.machine import PROJECT
from tezgah_core.contract.kit import skills
from tezgah_core.libraries.catalog import catalog
from tezgah_core.workspace.frontmatter import read_document

SKILLS = {skill.name: skill for skill in skills()}


def test_all_names_and_descriptions_fit_their_budget():
    assert len(SKILLS) == 17
    assert (
        sum(len(f"tezgah:{name}: {skill.description}\n".encode()) for name, skill in SKILLS.items()) <= 2_800
    )


@pytest.mark.parametrize("name", sorted(SKILLS.keys() - {"tezgah-contract"}))
def test_a_skill_says_when_to_use_it_and_has_steps_and_an_example(name):
    document = read_document(SKILLS[name].folder / "SKILL.md")
    assert document.text("name") == name
    assert ". Use when " in document.text("description")
    assert "\n## Steps" in document.body
    assert "\n## Example" in document.body
    assert set(re.findall(r"[Tt]he ([a-z-]+) skill", document.body)) <= SKILLS.keys()


def test_each_library_has_its_skill_and_the_manual_names_every_skill():
    manual = (PROJECT / "docs/skills.md").read_text()
    assert catalog().keys() <= SKILLS.keys()
    assert [name for name in SKILLS if f"`{name}`" not in manual] == []
