"""How much one call may ask of the reader. Below these limits its time is linear."""

from __future__ import annotations

from attrs import define

SCRIPT_CHARACTERS = 128 * 2**10
DEPTH = 32
COMMANDS = 5_000
PIPES = 500
PARSE_SECONDS = 0.5
TOKENS = 100_000
CODE_TOKENS = 20_000
EXPANDED_CHARACTERS = 64 * 2**20
PATCH_FILE_BYTES = 2**20


class OverLimitError(Exception):
    """Worded for the agent: which limit the call passed, and what to do instead."""

    def __init__(self, problem: str) -> None:
        super().__init__(
            f"this call {problem}, which is too much to check. "
            "Put the script or the text in a file with the edit tool, then use that file."
        )


@define
class Budget:
    """What a call has used so far, over all its nested shells, loops and functions."""

    script: int = 0
    depth: int = 0
    commands: int = 0
    pipes: int = 0
    tokens: int = 0
    expanded: int = 0

    def spend_script(self, characters: int) -> None:
        self.script += characters
        if self.script > SCRIPT_CHARACTERS:
            raise OverLimitError(f"has over {SCRIPT_CHARACTERS // 2**10} KiB of shell text outside heredocs")

    def spend_command(self) -> None:
        self.commands += 1
        if self.commands > COMMANDS:
            raise OverLimitError(f"has over {COMMANDS:,} commands")

    def spend_pipe(self) -> None:
        self.pipes += 1
        if self.pipes > PIPES:
            raise OverLimitError(f"has over {PIPES} pipes")

    def spend_tokens(self, count: int = 1) -> None:
        self.tokens += count
        if self.tokens > TOKENS:
            raise OverLimitError(f"has over {TOKENS:,} words, quotes and expansions")

    def spend_text(self, characters: int) -> None:
        self.expanded += characters
        if self.expanded > EXPANDED_CHARACTERS:
            raise OverLimitError(f"expands to over {EXPANDED_CHARACTERS // 2**20} MiB of text")

    def __enter__(self) -> None:
        """One level of nesting."""
        self.depth += 1
        if self.depth > DEPTH:
            raise OverLimitError(f"nests over {DEPTH} levels deep")

    def __exit__(self, *_: object) -> None:
        self.depth -= 1
