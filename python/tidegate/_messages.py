"""The library's messages name flags, which here are keyword arguments."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

from tidegate._native import InputError

# What follows a flag in a message as its value, and not as the rest of the sentence.
_LITERAL = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?\b|'[^']*'"
_WORD = r"(?:none|all|cpu|cuda|point|comma|(?:day|month|year)-first)\b"
# A flag follows a space or a bracket, whereas a user's own name is in quotes.
_FLAG = re.compile(rf"(?<![^\s(])--(?:set (\w+)=(\w+)|([a-z][-a-z]*)(?: ({_LITERAL})| ({_WORD}))?)")


def _keyword(flag: re.Match[str]) -> str:
    key, setting, name, literal, word = flag.groups()
    if name == "set":
        return "a keyword argument"
    word = setting or word
    value = {"true": "True", "false": "False"}.get(word, repr(word)) if word else literal
    keyword = (key or name).replace("-", "_")
    return f"`{keyword}={value}`" if value else f"`{keyword}`"


def with_keywords(message: str) -> str:
    return _FLAG.sub(_keyword, message)


@contextmanager
def errors_with_keywords() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.args = (with_keywords(str(error)),)
        raise


def log_notes(notes: list[str]) -> None:
    for note in notes:
        logging.getLogger("tidegate").warning("note: %s", with_keywords(note))
