"""Takes the measurements from real pages, in Chromium. It clicks nothing."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tezgah_core.sdk.errors import MisuseError
from tezgah_core.sdk.native import Environment
from tezgah_core.workspace.design.model import FORMAT

if TYPE_CHECKING:
    from playwright.sync_api import CDPSession, JSHandle, Page

ELEMENT_LIMIT = 5_000
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge")
_FORCED = {"hover": ["hover"], "active": ["hover", "active"]}


def measure(addresses: Sequence[str], env: Environment, *, width: int, browser: str | None) -> dict[str, Any]:
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError as fault:
        raise MisuseError(
            "measuring needs Playwright, the `browser` extra. "
            f"Run `{sys.executable} -m pip install playwright`."
        ) from fault
    urls = [_url(address) for address in addresses]
    with sync_playwright() as playwright:
        candidates = (browser,) if browser else (playwright.chromium.executable_path, *_BROWSERS)
        program = next(filter(None, (shutil.which(name, path=env.get("PATH")) for name in candidates)), None)
        if program is None:
            raise MisuseError("no Chromium was found. Install it, or name Chrome's program with --browser.")
        try:
            with playwright.chromium.launch(executable_path=program) as chromium:
                pages = ((chromium.new_page(viewport={"width": width, "height": 900}), url) for url in urls)
                components = [component for page, url in pages for component in _components(page, url)]
        except Error as fault:
            raise MisuseError(f"the page could not be measured: {fault.message.splitlines()[0]}") from fault
    return {"version": FORMAT, "width": width, "components": components}


def _url(address: str) -> str:
    if address.startswith(("http://", "https://", "file://")):
        return address
    if Path(address).is_file():
        return Path(address).resolve().as_uri()
    raise MisuseError(f"{address!r} is no file, and no address that starts with http:// or https://.")


def _components(page: Page, url: str) -> list[dict[str, Any]]:
    response = page.goto(url, wait_until="load")
    if response and response.status >= 400:
        raise MisuseError(f"{url} answered with status {response.status}. Is it the right address?")
    _wait_for_content(page)
    script = Path(__file__).with_name("survey.js").read_text(encoding="utf-8").rstrip().removesuffix(";")
    survey = page.evaluate_handle(script, ELEMENT_LIMIT)
    if (count := survey.evaluate("survey => survey.count")) > ELEMENT_LIMIT:
        raise MisuseError(
            f"{url} has {count:,} elements to judge, over {ELEMENT_LIMIT:,}. Measure less data."
        )
    page.evaluate("document.activeElement?.blur()")
    components: list[dict[str, Any]] = survey.evaluate("survey => survey.describe()")
    # After a key press the browser shows focus as it does for a keyboard.
    page.keyboard.press("Shift")
    for component, focused in zip(components, survey.evaluate("survey => survey.focused()"), strict=True):
        if focused:
            component["focused"] = focused
            component["states"].append("focus")
        else:
            # What takes no focus cannot be faulted for how it shows it.
            component["styles"].pop("outline-style")
    _observe_pointer_states(page, survey, components)
    page.emulate_media(reduced_motion="reduce")
    for component, calm in zip(components, survey.evaluate("survey => survey.calm()"), strict=True):
        component["calm"] = calm
    return components


def _wait_for_content(page: Page) -> None:
    """An app draws itself after its own requests. One that keeps polling is measured as it stands."""
    from playwright.sync_api import TimeoutError as PatienceError

    with suppress(PatienceError):
        page.wait_for_load_state("networkidle", timeout=5_000)


def _observe_pointer_states(page: Page, survey: JSHandle, components: list[dict[str, Any]]) -> None:
    named = {
        component["name"]: index
        for index, component in reversed(list(enumerate(components)))
        if component["kind"] == "interactive"
        and not component["anonymous"]
        and "default" in component["states"]
    }
    tools = page.context.new_cdp_session(page)
    for method in ("DOM.enable", "CSS.enable"):
        tools.send(method)
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    for index in named.values():
        found = tools.send("DOM.querySelector", {"nodeId": root, "selector": components[index]["selector"]})
        if found["nodeId"]:
            components[index]["states"] += _changed_by_pointer(tools, found["nodeId"], survey, index)


def _changed_by_pointer(tools: CDPSession, node: int, survey: JSHandle, index: int) -> Iterator[str]:
    """A state is forced, not performed, and counts if the element then looks different."""
    looks = "(survey, index) => survey.looks(index)"
    before = survey.evaluate(looks, index)
    for state, classes in _FORCED.items():
        tools.send("CSS.forcePseudoState", {"nodeId": node, "forcedPseudoClasses": classes})
        if (after := survey.evaluate(looks, index)) != before:
            yield state
        before = after
    tools.send("CSS.forcePseudoState", {"nodeId": node, "forcedPseudoClasses": []})
