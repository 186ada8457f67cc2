"""In Chromium, beside axe-core, and on stylesheets from npm."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.support.programs import need, need_package

pytestmark = pytest.mark.real

CLEAN = Path(__file__).with_name("page.html").read_text()
FAULTS = """
#title { font-weight: normal; }
#intro { color: #333; font-size: 15px; }
#veil { background: rgb(from var(--ink) r g b / 0.55); }
#faded { opacity: 0.5; }
#spinner { animation: turn 1s infinite; margin-top: 7px; }
#plain { padding: 0; }
#other:focus-visible { box-shadow: none; }
"""
PLANTED = {
    *(("contrast", selector) for selector in ("#title", "#veiled", "#small")),
    ("palette", "#intro"),
    ("type-scale", "#intro"),
    ("type-scale", "#intro > a:nth-child(1)"),
    ("reduced-motion", "#spinner"),
    ("spacing-rhythm", "#spinner"),
    ("tap-target", "#plain"),
    ("focus-visible", "#other"),
    ("state-coverage", ""),
}


def checked(machine, html):
    machine.write("site.css", re.search(r"(?s)<style>(.*)</style>", CLEAN)[1])
    assert machine.tezgah("design", "derive").returncode == 0
    page = machine.write("index.html", html)
    measured = machine.tezgah("design", "measure", page, "--browser", need("chromium", system=True))
    assert measured.returncode == 0, measured.stderr
    done = machine.tezgah("design", "check", "--measured", "-", "--json", stdin=measured.stdout)
    return done.returncode, json.loads(done.stdout)


def axe_ratios(page):
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=need("chromium", system=True)).new_page()
        tab.goto(page.as_uri())
        tab.add_script_tag(path=need_package("axe-core") / "axe.min.js")
        found = tab.evaluate("axe.run({runOnly: ['color-contrast']})")["violations"]
    nodes = (node for violation in found for node in violation["nodes"])
    return {node["target"][0]: node["any"][0]["data"]["contrastRatio"] for node in nodes}


def test_the_clean_twin_has_no_fault(machine):
    code, found = checked(machine, CLEAN)
    assert (code, found["violations"], found["unjudged"]) == (0, [], [])
    assert axe_ratios(machine.repo / "index.html") == {}


def test_each_planted_fault_is_found_and_contrast_agrees_with_axe(machine):
    code, found = checked(machine, CLEAN.replace("/* FAULTS */", FAULTS).replace(' aria-busy="true"', ""))
    assert (code, {(one["rule"], one["selector"]) for one in found["violations"]}) == (1, PLANTED)
    contrasts = (one for one in found["violations"] if one["rule"] == "contrast")
    ours = {one["selector"]: float(one["message"].partition(":")[0]) for one in contrasts}
    assert ours == pytest.approx(axe_ratios(machine.repo / "index.html"), abs=0.03)


@pytest.mark.parametrize(
    ("package", "colour", "sizes"),
    [("bootstrap", "#0d6efd", {14, 16, 20}), ("tailwindcss", "#fb2c36", {12, 16, 128})],
)
def test_derive_reads_a_real_framework(machine, package, colour, sizes):
    done = machine.tezgah(
        "design", "derive", "--repo", need_package(package), "--out", "contract.md", "--json"
    )
    tokens = json.loads(done.stdout)["tokens"]
    assert colour in tokens["colors"].values()
    assert sizes <= set(tokens["type_scale"])
    assert min(tokens["type_scale"]) >= 10
    assert tokens["space_unit"] in (2, 4)
