import json

import pytest
from click.testing import CliRunner

from tezgah_core.cli.main import tezgah
from tezgah_core.workspace.design.model import STATES

TOKENS = {"colors": ["#000", "white", "#888888"], "type_scale": [16, "1.25rem", "18pt"], "space_unit": 4}
CONTRACT = {"version": 1, "source": "site.css", "tokens": TOKENS, "states": STATES, "components": []}
STYLES = {
    "color": "hsl(0 0% 0%)",
    "backgroundColor": "oklch(100% 0 0)",
    "fontSize": "1rem",
    "padding": "4px 0.5rem",
}


def design(*arguments, stdin=None):
    return CliRunner().invoke(tezgah, ["design", *arguments], input=stdin, catch_exceptions=False)


def check(machine, styles=(), component=(), **contract):
    text = f"# Ours\n\n```json\n{json.dumps({**CONTRACT, **contract}, indent=1)}\n```\n"
    machine.write("contract.md", "\ufeff" + text.replace("\n", "\r\n"))
    button = {"name": "save", "kind": "interactive", "states": STATES["interactive"], **dict(component)}
    measured = json.dumps({"components": [{**button, "styles": {**STYLES, **dict(styles)}}]})
    done = design("check", "--contract", "contract.md", "--measured", "-", "--json", stdin=measured)
    found = json.loads(done.stdout)
    assert done.exit_code == bool(found["violations"])
    return {one["rule"] for one in found["violations"]}, {one["rule"] for one in found["unjudged"]}


@pytest.mark.parametrize(
    ("styles", "rule"),
    [
        ({"border": "1px solid red"}, "palette"),
        ({"outline-color": "rgb(1, 2, 90)"}, "palette"),
        ({"fontSize": "15px"}, "type-scale"),
        ({"margin": "0 auto -6px"}, "spacing-rhythm"),
        ({"gap": 5}, "spacing-rhythm"),
        ({"width": "1rem", "height": 30}, "tap-target"),
        ({"color": "#888"}, "contrast"),
        ({"color": "#888", "fontSize": "20px"}, "contrast"),
        ({"color": "rgba(0, 0, 0, 0.4)"}, "contrast"),
        ({"opacity": 0.4, "backgroundColor": "#000"}, None),
        ({"outline": "none"}, "focus-visible"),
        ({"outline": "0", "box-shadow": "none", "border": "1px solid transparent"}, "focus-visible"),
        ({"transition": "color 200ms ease"}, "reduced-motion"),
        ({"animationDuration": "1s"}, "reduced-motion"),
        ({"color": "#888", "fontSize": "24px"}, None),
        ({"color": "#888", "fontSize": "20px", "fontWeight": 700}, None),
        ({"outline": "none", "boxShadow": "0 0 0 2px #000"}, None),
        ({"fontSize": "15.6px", "width": "24px", "transition": "all 0s"}, None),
    ],
)
def test_styles(machine, styles, rule):
    assert check(machine, styles)[0] == {rule} - {None}


def test_the_contract_and_the_states(machine):
    assert check(machine, source="", tokens={}, states={})[0] == {
        "contract-source",
        "contract-palette",
        "state-set",
    }
    assert check(machine, component={"kind": "data"})[0] == {"state-coverage"}
    assert check(machine, components=[{"name": "card", "kind": "data"}])[0] == {"component-inventory"}
    assert check(machine, {"transition": "1s"}, tokens={**TOKENS, "reduced_motion": True})[0] == set()


def test_what_cannot_be_read_is_unjudged(machine):
    styles = {"color": "var(--ink)", "fontSize": "1.2em", "padding": "5%"}
    assert check(machine, styles) == (set(), {"palette", "contrast", "type-scale", "spacing-rhythm"})


@pytest.mark.parametrize(
    ("measured", "words"),
    [
        ("{\n\n]", "-:3: invalid JSON"),
        ('{"components": []}', "no component"),
        ('{"components": [{"name": "x", "styles": {"fontSize": "2em"}}]}', "no component"),
        ('{"components": [{}]}', "name"),
        ("[]", "components"),
    ],
)
def test_bad_measurements_exit_two(machine, measured, words):
    check(machine)
    done = design("check", "--contract", "contract.md", "--measured", "-", stdin=measured)
    assert done.exit_code == 2
    assert words in done.stderr


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.css",
            "/* --old: red; */ @layer x { :root { --b: 0,0,255; --brand: "
            "rgb(var(--b)); --fs-1: 14px; --gap: 8px } }",
        ),
        (
            "tailwind.config.js",
            "// 'red'\nexport default { content: ['tan'], theme: { extend: { colors: "
            "{ brand: { 500: '#00f' } },"
            " fontSize: { sm: ['0.875rem', { lineHeight: '20px' }] }, spacing: { 2: '8px' } } } }".replace(
                "'tan'", "'*.js'"
            ),
        ),
        ("tokens.json", '{"brand": {"$value": "blue"}, "font": {"size": {"s": "14px"}}, "space": [8, 16]}'),
    ],
)
def test_derive_reads_each_source_and_never_overwrites(machine, name, text):
    assert design("derive").exit_code == 2
    assert not (machine.repo / ".tezgah").exists()
    machine.write(f"web/{name}", text)
    tokens = json.loads(design("derive", "--json").stdout)["tokens"]
    assert ([*tokens["colors"].values()], tokens["type_scale"], tokens["space_unit"]) == (
        ["#0000ff"],
        [14],
        8,
    )
    mine = machine.write(".tezgah/design-contract.md", "mine")
    assert (design("derive").exit_code, mine.read_text()) == (1, "mine")
