"""The user's own prohibitions, pinned so that they outlive compaction and reach subagents."""

from __future__ import annotations

import re

from tezgah_core.contract.budget import KEPT
from tezgah_core.contract.prose import fold, own_words
from tezgah_core.evidence.redaction import excerpt
from tezgah_core.evidence.visit import Visit
from tezgah_core.sdk.extensions import Band
from tezgah_core.settings.text import printable

PINNED = 8
LENGTH = 160
# A longer prompt is mostly pasted material, whose prohibitions are not the user's.
PROMPT_LIMIT = 12_000

_KEY = "contract:constraints"
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\n")
_QUOTED = re.compile(r'"[^"]{0,400}+"|“[^”]{0,400}+”|`[^`]{0,400}+`')
_OPENS = r"(?:^|[,:(-] ?|\b(?:and|but|please|just|also|so|then|you) )"
_CONSTRAINT = re.compile(
    rf"{_OPENS}(?:do not|don'?t|never|must not|mustn'?t|must never|may not|should not|shouldn'?t)"
    r" (?!worry|know|mind|think|understand|forget|need|have to|care|see\b)"
    rf"|{_OPENS}(?:avoid|stay (?:out of|away from|off|within)|only (?:edit|touch|change|modify|use|work)) "
    r"|\b(?:ask|check with|confirm with|tell) me (?:first|before)|\bask (?:first|before)\b"
    r"|\bwithout (?:asking|my (?:ok|approval|permission)|touching|changing|modifying)"
    r"|\bleave .{1,60} (?:alone|untouched|as is)|\bunder no circumstances|\boff[- ]limits"
    r"|\bkeep .{1,60} (?:unchanged|intact|untouched)|^no (?:new|more) "
    r"|\b(?:asla|sakin|kesinlikle) .{0,80}m[ae](?:yin|yiniz)?\b|\b(?:sormadan|onayim olmadan|iznim olmadan)"
    r"|\b(?:once (?:bana )?sor|onayimi al)|\w\wm[ae]y[i]n(?:iz)?[.!;]?$"
    r"|\b(?:dokun|degistir|sil|et|yap|kullan|ekle|calistir|gonder|boz|elle|kaldir|at|kur)m[ae](?:[.!;,]|$)"
)


def pin_constraints(visit: Visit, prompt: str) -> None:
    if found := constraints_in(prompt):
        kept = [line for line in _pinned(visit) if line not in found]
        visit.remember(_KEY, "\n".join([*kept, *found][-PINNED:]))


def constraints_in(prompt: str) -> list[str]:
    if len(prompt) > PROMPT_LIMIT:
        return []
    sentences = (sentence.strip(" \t-*•") for sentence in _SENTENCE_END.split(own_words(prompt)))
    found = (
        printable(excerpt(sentence, LENGTH))
        for sentence in sentences
        if not sentence.endswith("?") and _CONSTRAINT.search(fold(_QUOTED.sub("it", sentence)))
    )
    return list(dict.fromkeys(found))


def constraints_band(visit: Visit) -> Band:
    lines = [f"- {line}" for line in _pinned(visit)]
    heading = "The user said earlier (each holds unless they lifted it since):"
    return Band("constraints", "\n".join((heading, *lines)) if lines else "", KEPT + 20)


def _pinned(visit: Visit) -> list[str]:
    return (visit.recall(_KEY) or "").splitlines()
