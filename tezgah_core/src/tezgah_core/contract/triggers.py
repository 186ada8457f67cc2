"""Which conditional rules a prompt arms. It is decided here alone, so every host arms the same ones."""

from __future__ import annotations

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from tezgah_core.contract.prose import fold, own_words
from tezgah_core.contract.rule_file import ContractRule

# A request stands before or after what was pasted with it.
EDGE = 1_500

_CODE = re.compile(r"`[^`\n]*+`|(?<![\w-])[\w-]++(?:[/.:]++[\w-]++)*+")
_CODE_LIKE = re.compile(r"[`_]|\w\w[/.:]|[a-z]{2}[A-Z][a-z]")
_LIST_ITEM = re.compile(r"(?m)(?:^[ \t]*+[-*•]|(?:^|\s)\(?\d[.)])[ \t]++(\S[^\n]{0,200}?)(?=\s\(?\d[.)]\s|$)")
_NAME = re.compile(r"<(\w+)>")


class Wording:
    """Names of files and symbols become the word `code`, so that `research_utils.py` asks for no research."""

    def __init__(self, prompt: str) -> None:
        if len(prompt) > 100 * EDGE:
            prompt = f"{prompt[:EDGE]}\n{prompt[-EDGE:]}"
        words = own_words(prompt)
        words = words if len(words) <= 2 * EDGE else f"{words[:EDGE]}\n{words[-EDGE:]}"
        self._typed = fold(words)
        tasks = sum(bool(_pattern("<task>").search(item)) for item in _LIST_ITEM.findall(self._typed))
        plain = " ".join(fold(_CODE.sub(_as_code, words)).split())
        self._text = f"{plain} tasklist" if tasks >= 3 else plain

    def arms(self, rule: ContractRule) -> bool:
        if rule.when:
            return any(re.search(rf"(?<!\w){re.escape(fold(phrase))}", self._typed) for phrase in rule.when)
        name = rule.name
        return self._says(name, "always") or (self._says(name, "when") and not self._says(name, "unless"))

    def _says(self, rule: str, signs: str) -> bool:
        for parts in _signs(rule, signs):
            for part in parts:
                if not _pattern(part).search(self._text):
                    break
            else:
                return True
        return False


def _as_code(found: re.Match[str]) -> str:
    """A technology that is spelled like a symbol, as DynamoDb is, keeps its name."""
    word = found[0]
    return "code" if _CODE_LIKE.search(word) and not _pattern("<named>$").match(word.lower()) else word


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _signs(rule: str, kind: str) -> list[list[str]]:
    return [sign.split(" & ") for sign in _table().get(rule, {}).get(kind, ())]


@cache
def _pattern(source: str) -> re.Pattern[str]:
    words = _table()["words"]
    spelled = _NAME.sub(lambda found: f"(?:{'|'.join(words[found[1]].split())})", source)
    spelled = spelled.replace("_", " ").replace(" ~ ", ".{0,60}? ")
    return re.compile(rf"\b(?:{spelled})")
