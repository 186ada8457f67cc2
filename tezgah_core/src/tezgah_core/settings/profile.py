"""How much of the contract the user wants, and in which language."""

from __future__ import annotations

from typing import Literal

from attrs import frozen

from tezgah_core.settings.scope import Scope

PROFILES = ("full", "guard")
PONY_LEVELS = ("lite", "full", "ultra")
_LANGUAGES = {
    "en": "English",
    "tr": "Turkish",
    "de": "German",
    "fr": "French",
    "es": "Spanish",
    "it": "Italian",
    "pt": "Portuguese",
    "nl": "Dutch",
    "pl": "Polish",
    "ru": "Russian",
    "uk": "Ukrainian",
    "ar": "Arabic",
    "ja": "Japanese",
    "ko": "Korean",
    "zh": "Chinese",
    "hi": "Hindi",
}


@frozen
class Profile:
    """With no `reply_language`, replies follow the user's."""

    profile: Literal["full", "guard"] = "full"
    pony: Literal["lite", "full", "ultra"] = "full"
    reply_language: str | None = None

    @property
    def guard(self) -> bool:
        """The gate, checkpoints and the evidence Stop, without style rules, skills or subagents."""
        return self.profile == "guard"

    @property
    def language_name(self) -> str | None:
        """A model follows "Turkish" better than "tr"."""
        language = (self.reply_language or "").strip()
        if language.lower() in ("", "any", "auto"):
            return None
        return _LANGUAGES.get(language.lower().replace("_", "-").partition("-")[0], language)


def read_profile(scope: Scope) -> Profile:
    return scope.config.read(Profile)
