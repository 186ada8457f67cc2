"""Lays a receipt out as Markdown or as one HTML file. Text from a session is only ever a `Verbatim`."""

from __future__ import annotations

import html
import re
import time
from pathlib import Path
from string import Template

from attrs import frozen

from tezgah_core.evidence.checks.model import Result
from tezgah_core.reports.receipt import EVENTS_SHOWN, Event, Receipt
from tezgah_core.settings.text import printable

# A pull request's description holds 65,536 characters.
_MARKDOWN_ROWS = 50
_TONES = {Result.PASS: "good", Result.FAIL: "bad"}


@frozen
class Verbatim:
    text: str


@frozen
class Word:
    """One of tezgah's own, in a tone: good, bad, warn or plain."""

    text: str
    tone: str = "plain"


Cell = Verbatim | Word


@frozen
class Section:
    title: str
    header: tuple[str, ...]
    rows: list[tuple[Cell, ...]]


def _clock(moment: float, form: str = "%H:%M:%S") -> str:
    return time.strftime(form, time.localtime(moment))


def _headline(receipt: Receipt) -> Word:
    if receipt.problems:
        return Word("Not proven", "bad")
    passed = any(check.result is Result.PASS and check.fresh for check in receipt.checks)
    return Word("Proven on the code as it is", "good") if passed else Word("Nothing to prove")


def _sections(receipt: Receipt) -> list[Section]:
    freshness = {True: Word("fresh", "good"), False: Word("stale", "warn"), None: Word("unknown", "warn")}
    files: list[tuple[Cell, ...]] = [(Word(file.status), Verbatim(file.path)) for file in receipt.files]
    checks: list[tuple[Cell, ...]] = [
        (
            Word(_clock(check.time)),
            Word(check.result, _TONES.get(check.result, "warn")),
            freshness[check.fresh],
            Word(f"{check.kind}, {check.scope}"),
            Word(str(check.counts or "")),
            Verbatim(check.command),
        )
        for check in receipt.checks
    ]
    claims: list[tuple[Cell, ...]] = [
        (
            Word(_clock(claim.time)),
            Word(
                claim.verdict,
                "bad" if claim.unsupported else "good" if claim.verdict == "supported" else "warn",
            ),
            Word(claim.claim),
            Word(claim.answer),
            Verbatim(claim.evidence),
        )
        for claim in receipt.claims
    ]
    refusals: list[tuple[Cell, ...]] = [
        (
            Word(_clock(refusal.time)),
            Word("held", "bad") if refusal.held else Word(refusal.decision, "warn"),
            Verbatim(refusal.rule),
            Verbatim(refusal.call),
        )
        for refusal in receipt.refusals
    ]
    return [
        Section("Files changed", ("Change", "File"), files),
        Section("Checks", ("Time", "Result", "Freshness", "Kind", "Counts", "Command"), checks),
        Section("Claims", ("Time", "Verdict", "Claim", "Reply", "The record shows"), claims),
        Section("Refusals", ("Time", "Answer", "Rule", "Call"), refusals),
    ]


def as_markdown(receipt: Receipt) -> str:
    started = _clock(receipt.started, "%Y-%m-%d %H:%M")
    lines = [f"## tezgah report: {_headline(receipt).text.lower()}", ""]
    lines += (f"Session {_code(receipt.session)} in {_code(receipt.host)}, started {started}.", "")
    lines += (f"- {_code(problem)}" for problem in receipt.problems)
    for section in _sections(receipt):
        lines += ("",) * bool(lines[-1]) + (f"### {section.title} ({len(section.rows)})", "")
        if not section.rows:
            lines.append("None.")
            continue
        lines += (f"| {' | '.join(section.header)} |", "|---" * len(section.header) + "|")
        lines += (f"| {' | '.join(map(_markdown_cell, row))} |" for row in section.rows[-_MARKDOWN_ROWS:])
        if (more := len(section.rows) - _MARKDOWN_ROWS) > 0:
            lines += ("", f"The first {more:,} are left out here. The HTML and JSON reports have them all.")
    return "\n".join((*lines, ""))


def _code(text: str) -> str:
    """Inside a code span nothing is markup, a link or a mention."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    pad = " " * ("`" in text)
    return f"{fence}{pad}{printable(text) or ' '}{pad}{fence}"


def _markdown_cell(cell: Cell) -> str:
    if isinstance(cell, Verbatim):
        return _code(cell.text).replace("|", "\\|")
    return f"**{cell.text}**" if cell.tone == "bad" else cell.text


def as_html(receipt: Receipt) -> str:
    headline = _headline(receipt)
    cut = f"<p>Of the last {EVENTS_SHOWN:,} entries.</p>" * (len(receipt.timeline) > EVENTS_SHOWN // 2)
    page = Template(Path(__file__).with_name("report.html").read_text(encoding="utf-8"))
    return page.substitute(
        headline=headline.text,
        tone=headline.tone,
        session=_text(receipt.session),
        host=_text(receipt.host),
        worktree=_text(receipt.worktree),
        started=_clock(receipt.started, "%Y-%m-%d %H:%M %Z"),
        problems="".join(f"<li>{_text(problem)}</li>" for problem in receipt.problems),
        sections="\n".join(map(_html_section, _sections(receipt))),
        timeline=f"{cut}<ol>{''.join(map(_html_event, receipt.timeline))}</ol>",
    )


def _text(text: str) -> str:
    return html.escape(printable(text))


def _html_cell(cell: Cell) -> str:
    if isinstance(cell, Verbatim):
        return f"<td><code>{_text(cell.text)}</code></td>"
    return f'<td class="word"><span class="{cell.tone}">{_text(cell.text)}</span></td>'


def _html_section(section: Section) -> str:
    head = "".join(f'<th scope="col">{name}</th>' for name in section.header)
    body = "\n".join(f"<tr>{''.join(map(_html_cell, row))}</tr>" for row in section.rows)
    table = f'<div class="scroll"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'
    return f"<h2>{section.title} <small>{len(section.rows)}</small></h2>\n{table if body else '<p>None.</p>'}"


def _html_event(event: Event) -> str:
    outcome = f' <span class="{_tone(event)}">{_text(event.outcome)}</span>' if event.outcome else ""
    return (
        f'<li data-tone="{_tone(event)}" data-kind="{_text(event.kind)}"><time>{_clock(event.time)}</time>'
        f"<b>{_text(event.kind)}</b><div><code>{_text(event.summary)}</code>{outcome}</div></li>\n"
    )


def _tone(event: Event) -> str:
    gist = event.outcome or event.summary.partition(":")[0]
    if event.kind in ("deny", "crash") or re.match(r"exit|failed|blocked|reported|\w+ fail\b", gist):
        return "bad"
    if re.match(r"accepted|\w+ pass\b", gist):
        return "good"
    return "warn" if re.match(r"unknown|\w+ (empty|unknown)\b", gist) else "plain"
