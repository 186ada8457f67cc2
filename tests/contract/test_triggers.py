"""The patterns were mended after each batch, so this guards against regressions and measures nothing new."""

from pathlib import Path

import pytest

from tezgah_core.contract.rulebook import built_in_rules
from tezgah_core.contract.triggers import Wording

BATCHES = sorted(Path(__file__).with_name("prompts").glob("*.tsv"))


def armed(prompt):
    wording = Wording(prompt)
    return {rule.name for rule in built_in_rules() if rule.conditional and wording.arms(rule)}


@pytest.mark.parametrize("batch", BATCHES, ids=lambda path: path.stem)
def test_recall_and_precision(batch):
    rows = [line.split("\t") for line in batch.read_text(encoding="utf-8").splitlines()[1:]]
    wanted = {(text, name) for names, text in rows for name in names.split(",") if name != "-"}
    found = {(text, name) for _, text in rows for name in armed(text.replace("\\n", "\n"))}
    assert len(rows) == 100
    assert len(wanted & found) >= 0.95 * len(wanted), wanted - found
    assert len(wanted & found) >= 0.95 * len(found), found - wanted


@pytest.mark.parametrize(
    "prompt", ["LİTERATÜR TARAMASI YAP", "literatur taramasi yap", "Literatu\u0308r tara"]
)
def test_turkish_is_read_however_it_is_typed(prompt):
    assert armed(prompt) == {"research"}


def test_pasted_material_arms_nothing_and_hides_no_request():
    pasted = "```\n" + "who calls the literature in parallel\n" * 500 + "```\n> make it better\n"
    assert armed(f"{pasted}Fix `improve()` in research/papers.py") == set()
    assert armed(f"{pasted}Who calls total?") == {"graph"}
    assert armed("log line\n" * 500_000 + "Who calls total?") == {"graph"}
