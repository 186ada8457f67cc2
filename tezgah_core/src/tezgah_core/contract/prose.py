"""A prompt as the user's own words, in one spelling."""

from __future__ import annotations

# People type Turkish with and without its letters, and `str.lower` gets İ and I wrong for it.
_PLAIN = str.maketrans("İIıŞşĞğÜüÖöÇçÂâÎîÛû’", "iiissgguuooccaaiiuu'", "\u0307\u0327\u0306\u0308")


def fold(text: str) -> str:
    return text.translate(_PLAIN).lower()


def own_words(prompt: str) -> str:
    """Without fenced code and quoted lines, which are material and not requests."""
    outside = prompt.replace("\r\n", "\n").split("```")[::2]
    return "\n".join(line for line in "\n".join(outside).split("\n") if not line.lstrip().startswith(">"))
