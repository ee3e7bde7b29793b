"""Translations. Each file gives its language's phrases, and the rule that picks among plural forms."""

import json
from pathlib import Path
from typing import Any

LANGUAGES: dict[str, dict[str, Any]] = {
    path.stem: json.loads(path.read_bytes()) for path in sorted(Path(__file__).with_name("languages").glob("*.json"))
}


def say(language: str, phrase: str) -> str:
    return LANGUAGES[language]["phrases"].get(phrase, phrase)


def counted(language: str, noun: str, number: int) -> str:
    form = eval(LANGUAGES[language]["plural"], {"n": number})
    return f"{number} {LANGUAGES[language]['nouns'][noun][form]}"
