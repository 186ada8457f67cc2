"""Just enough of Python, JavaScript, Ruby and Perl to see a call and the literal text in its arguments."""

from __future__ import annotations

import re
from itertools import islice

from tezgah_core.sdk.effects import UNKNOWN
from tezgah_core.shell.escapes import unescape
from tezgah_core.shell.limits import CODE_TOKENS, Budget
from tezgah_core.shell.tables import word_set

_TRIPLE = "|".join(rf"{q * 3}(?:[^{q}\\]++|\\[\s\S]|{q}(?!{q * 2}))*+(?:{q * 3})?" for q in "'\"")
_SINGLE = "|".join(rf"{q}(?:[^{q}\\\n]++|\\[\s\S])*+{q}?" for q in "'\"")
_REST = rf"[rRbBfFu]{{0,2}}(?:{_TRIPLE}|{_SINGLE})|`(?:[^`\\]++|\\[\s\S])*+`?|[$\w]++|[=!<>]=|\S|\n"
_LONGEST_EXPRESSION = 200


class Code:
    """`variables` is filled by whoever walks the tokens. An expression is a range of them."""

    def __init__(self, source: str, comment: str, home: str, budget: Budget) -> None:
        found = re.finditer(rf"{comment}[^\n]*+|{_REST}", source)
        self.tokens = [token[0] for token in islice(found, CODE_TOKENS) if not token[0].startswith(comment)]
        self.whole = next(found, None) is None
        self.variables: dict[str, str] = {}
        self.partner: dict[int, int] = {}
        self._home = home
        self._budget = budget
        opened = []
        for at, token in enumerate(self.tokens):
            if token in ("(", "[", "{"):
                opened.append(at)
            elif token in (")", "]", "}") and opened:
                self.partner[at] = opened.pop()
                self.partner[self.partner[at]] = at

    def token(self, at: int) -> str:
        return self.tokens[at] if 0 <= at < len(self.tokens) else ""

    def until(self, start: int, *ends: str) -> range:
        at = start
        while at < min(len(self.tokens), start + _LONGEST_EXPRESSION) and self.tokens[at] not in ends:
            at = max(at, self.partner.get(at, at)) + 1
        return range(start, at)

    def arguments(self, name: int) -> list[range]:
        """Ruby and Perl may leave out the brackets."""
        start = name + 1 + (self.token(name + 1) == "(")
        ends = (",", ")") if start > name + 1 else (",", ";", "\n", "}", "or")
        found = [self.until(start, *ends)]
        while self.token(found[-1].stop) == "," and len(found) < 8:
            found.append(self.until(found[-1].stop + 1, *ends))
        return [argument for argument in found if argument]

    def receiver(self, name: int) -> range:
        """What stands before the dot of a method call."""
        at = name
        while self.token(at - 1) == "." and at > max(1, name - _LONGEST_EXPRESSION):
            at -= 2
            if self.tokens[at] == ")":
                at = self.partner.get(at, at)
                at -= self.token(at - 1).isidentifier()
        return range(at, max(at, name - 1))

    def strings(self, span: range) -> list[str]:
        return [
            self.value(range(at, at + 1)) for at in span[:_LONGEST_EXPRESSION] if is_string(self.tokens[at])
        ]

    def value(self, span: range) -> str:
        """The literals and known variables in order, with UNKNOWN for all else."""
        tokens = self.tokens[span.start : min(span.stop, span.start + _LONGEST_EXPRESSION)]
        joins = not word_set("inline", "joining").isdisjoint(tokens)
        # What is read from a file is unknown, whatever names the file.
        reads = [at for at, token in enumerate(tokens) if token in word_set("inline", "reading")]
        tokens = tokens[reads[-1] :] if reads else tokens
        parts: list[str] = []
        for token in tokens:
            part = "/" if token == "/" or (token == "," and joins) else self._part(token)
            if part and (part != UNKNOWN or parts[-1:] != [UNKNOWN]):
                parts.append(part)
        self._budget.spend_text(sum(map(len, parts)) + 100 * len(tokens))
        return "".join(parts)

    def _part(self, token: str) -> str:
        if token in self.variables:
            return self.variables[token]
        if token.strip("'\"") in word_set("inline", "home") and token not in ("'home'", '"home"'):
            return self._home
        if is_string(token):
            return _literal(token)
        silent = token in word_set("inline", "transparent") or token in word_set("inline", "environment")
        return UNKNOWN if not silent and (token[0].isalnum() or token[0] in "_$") else ""


def is_string(token: str) -> bool:
    return token.endswith(("'", '"', "`"))


def _literal(token: str) -> str:
    quoted = token.lstrip("rRbBfFu")
    prefix = token[: len(token) - len(quoted)].lower()
    size = 3 if quoted.startswith(("'''", '"""')) else 1
    text = quoted[size:-size]
    if "f" in prefix or quoted.startswith("`"):
        text = re.sub(r"\$?\{[^{}]*+\}", UNKNOWN, text)
    return text if "r" in prefix else unescape(text)
