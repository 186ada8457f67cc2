"""Respells a script in the part of bash's syntax that tree-sitter reads correctly and in linear time.

Heredoc bodies are lifted out and leave a redirect from a marker. Comments and line continuations go, escapes
become quotes and backticks become `$(...)`. The meaning stays the same.
"""

from __future__ import annotations

import re

from attrs import define, field, frozen

from tezgah_core.shell.limits import Budget

MARKER = "__lifted_heredoc_"

_EXPANSION = r"\\[\s\S]?|`|\$\(\(|\$\(|\$\{|\$[A-Za-z_]\w*+|\$[\d#?$!@*-]"
_WORD_START = r"(?<![^\s;&|(])"
_CODE = re.compile(
    rf"""{_EXPANSION}|\$['"]?|\(\(|<<<|<<|<>|\|\|?|['"()#\n\r\v\f]"""
    rf"|{_WORD_START}(?:\[\[?|\]\]?|-|case|esac)(?![^\s;&|)])|{_WORD_START}=[=~]"
    rf"|{_WORD_START}! (?= *+(?:{{|if|for|while|until|case)\s)"
    rf"|{_WORD_START}time +(?=[{{(!]|(?:for|while|if) )",
    re.ASCII,
)
_QUOTED = re.compile(rf'{_EXPANSION}|["$]', re.ASCII)
_BRACED = re.compile(rf"""{_EXPANSION}|['"}}]""", re.ASCII)
_ARITHMETIC = re.compile(rf"""{_EXPANSION}|['"()]""", re.ASCII)
_DOCUMENT = re.compile(_EXPANSION, re.ASCII)
_RESTS = {
    "'": re.compile(r"[^']*+'"),
    "$'": re.compile(r"(?:[^'\\]++|\\[\s\S])*+'"),
    "`": re.compile(r"(?:[^`\\]++|\\[\s\S])*+`"),
}
_DELIMITER = re.compile(r"""(-?)[ \t]*+((?:[^\s;&|<>()'"\\]|\\.|'[^'\n]*+'|"[^"\n]*+"){1,200}+)""")
_RESPELLED = {
    "! ": "! : | ",
    "-": "'-'",
    "<>": ">>",
    "$": "'$'",
    "[": "'['",
    "]": "']'",
    "\r": "'\r'",
    "\v": "'\v'",
    "\f": "'\f'",
}


class _UnclosedError(Exception):
    """A quote or a bracket never ends."""


@frozen
class Expansion:
    """The source of `$name`, `${...}` or `$(...)` within a heredoc."""

    source: str


@define
class Heredoc:
    delimiter: str
    quoted: bool
    strips_tabs: bool
    pieces: list[str | Expansion] = field(factory=list)


def respell(text: str, heredocs: list[Heredoc], budget: Budget) -> tuple[str, bool]:
    """Also says whether that is all of it: like bash, this keeps the lines before one that never closes."""
    scanner = _Scanner(text, heredocs, budget)
    try:
        scanner.code(nested=False)
    except _UnclosedError:
        return "".join(scanner.out[: scanner.whole_lines]), False
    return "".join(scanner.out), True


class _Scanner:
    def __init__(self, text: str, heredocs: list[Heredoc], budget: Budget) -> None:
        self.text = text
        self.heredocs = heredocs
        self.budget = budget
        self.at = 0
        self.out: list[str] = []
        self.whole_lines = 0
        self.waiting: list[Heredoc] = []
        self.in_test = False

    def next(self, pattern: re.Pattern[str]) -> str | None:
        """Copies the text up to the next token."""
        found = pattern.search(self.text, self.at)
        start, end = found.span() if found else (len(self.text), len(self.text))
        if start > self.at:
            self.out.append(self.text[self.at : start])
        self.at = end
        self.budget.spend_tokens()
        return found[0] if found else None

    def code(self, *, nested: bool) -> None:
        open_cases = 0
        while (token := self.next(_CODE)) is not None:
            if token == ")" and nested and not open_cases:
                self.out.append(token)
                return
            if token == "\n":
                self.out.append(token)
                self.lift_bodies(nested=nested)
                self.whole_lines = self.whole_lines if nested else len(self.out)
            elif token == "|":
                self.budget.spend_pipe()
                self.out.append(token)
            elif token in ("case", "esac"):
                opens = token == "case" and re.match(r" +\S+ +in\s", self.text[self.at : self.at + 200])
                open_cases = open_cases + 1 if opens else max(0, open_cases - (token == "esac"))
                self.out.append(token)
            else:
                self.code_token(token)
        if nested:
            raise _UnclosedError

    def code_token(self, token: str) -> None:
        if token[0] == "\\":
            escaped = token[1:] or "\\"
            if escaped != "\n":
                self.out.append('"\'"' if escaped == "'" else f"'{escaped}'")
        elif token == "#":
            self.hash_sign()
        elif token == "<<":
            self.open_heredoc()
        elif token in ("[[", "]]"):
            self.in_test = token == "[["
            self.out.append(token)
        elif token in ("==", "=~"):
            self.out.append(token if self.in_test else f"'{token}'")
        elif token in _RESPELLED:
            self.out.append(_RESPELLED[token])
        elif not token.startswith("time"):
            self.enter(token)

    def hash_sign(self) -> None:
        if self.out and self.out[-1][-1] not in " \t\n;&|(":
            self.out.append("'#'")
        else:
            end = self.text.find("\n", self.at)
            self.at = end if end >= 0 else len(self.text)

    def enter(self, token: str) -> None:
        """Copies a token and, if it opens something, all of that."""
        if token in ("'", "$'"):
            self.out.append(token + self.rest_of(token))
        elif token == "`":
            inner = re.sub(r"\\([$`\\])", r"\1", self.rest_of(token)[:-1])
            with self.budget:
                source, closed = respell(inner, self.heredocs, self.budget)
            if not closed:
                raise _UnclosedError
            self.out.append(f"$( {source if source.strip() else ':'})")
        elif token in ('"', '$"'):
            self.out.append('"')
            self.until(_QUOTED, '"')
        else:
            self.out.append(token)
            if token[-1] in "({" and token[0] != "\\":
                with self.budget:
                    self.bracketed(token)

    def bracketed(self, opening: str) -> None:
        if opening == "${":
            self.until(_BRACED, "}")
        elif opening.endswith("(("):
            self.until(_ARITHMETIC, ")")
            self.until(_ARITHMETIC, ")")
        else:
            self.code(nested=True)

    def until(self, pattern: re.Pattern[str], closing: str) -> None:
        while (token := self.next(pattern)) != closing:
            if token is None:
                raise _UnclosedError
            if token == "(":
                self.out.append(token)
                with self.budget:
                    self.until(_ARITHMETIC, ")")
            elif token == "$" or (token == "'" and "'" not in self.text[self.at : self.at + 200]):
                self.out.append("\\" + token)
            elif token != "\\\n":
                self.enter(token)
        self.out.append(closing)

    def rest_of(self, quote: str) -> str:
        found = _RESTS[quote].match(self.text, self.at)
        if found is None:
            raise _UnclosedError
        self.at = found.end()
        return found[0]

    def open_heredoc(self) -> None:
        found = _DELIMITER.match(self.text, self.at)
        if found is None:
            raise _UnclosedError
        self.at = found.end()
        self.budget.spend_command()
        delimiter = re.sub(r"""\\(.)|'([^']*)'|"([^"]*)\"""", r"\1\2\3", found[2])
        heredoc = Heredoc(delimiter, quoted=delimiter != found[2], strips_tabs=bool(found[1]))
        self.out.append(f"<{MARKER}{len(self.heredocs)}")
        self.heredocs.append(heredoc)
        self.waiting.append(heredoc)

    def lift_bodies(self, *, nested: bool) -> None:
        for heredoc in self.waiting:
            indent = r"\t*+" if heredoc.strips_tabs else ""
            after = r"(?![^\n)])" if nested else r"(?![^\n])"
            last_line = re.compile(rf"\n{indent}{re.escape(heredoc.delimiter)}{after}")
            found = last_line.search(self.text, self.at - 1)
            body = self.text[self.at : found.start() + 1] if found else self.text[self.at :]
            self.at = found.end() if found else len(self.text)
            self.at += self.text.startswith("\n", self.at)
            if heredoc.strips_tabs:
                body = re.sub(r"\n\t++", "\n", body.lstrip("\t"))
            expands = not heredoc.quoted and any(special in body for special in "$`\\")
            heredoc.pieces = _Scanner(body, self.heredocs, self.budget).pieces() if expands else [body]
        self.waiting.clear()

    def pieces(self) -> list[str | Expansion]:
        """The text and expansions of a heredoc whose delimiter is not quoted."""
        pieces: list[str | Expansion] = []
        while True:
            token = self.next(_DOCUMENT)
            pieces += self.out
            self.out.clear()
            if token is None:
                return pieces
            if token[0] == "\\":
                pieces.append({"\\\n": "", "\\$": "$", "\\`": "`", "\\\\": "\\"}.get(token, token))
                continue
            start = self.at - len(token)
            try:
                self.enter(token)
            except _UnclosedError:
                return [*pieces, self.text[start:]]
            pieces.append(Expansion("".join(self.out)))
            self.out.clear()
