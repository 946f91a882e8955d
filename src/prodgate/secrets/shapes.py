"""Tells words that people use as names from words that they choose as passwords."""

import re

from prodgate.secrets.randomness import may_be_random

_SHORTEST_PASSWORD = 6
_SYMBOL = r"[!#$%^&*?~@+]"
# Symbols in their everyday uses: an address, a version, a glob, a home folder, a date, a selector.
_EVERYDAY_SYMBOL = (
    r"@(?=[a-z][\w-]*\.[a-z]|v\d|main$|master$|latest$)|^[*~+@?&!]+(?=[a-z/._]|$)|(?<=[/._-])\*+"
    r"|\*+(?=[/._-])|%[YmdHMSs](?![a-z])|(?<=[a-z])\+(?=[a-z]|$)|[?&](?=\w+$)|\+(?=\d\d:)"
)
_FILE_HOST_OR_PATH = r".*/.*|.+\.[a-z][a-z0-9]{1,7}(?::\d+)?"
_CLASS_IN_MODULE = r"(?:\w+(?:\.\w+)+|\w*pipeline\w*):[A-Za-z]+"
_NUMBERED_NAME = (
    r"(?i)(?:python|psycopg|sqlite|base|sha|oauth|ubuntu|alpine|node|float|int|uint|latin|arm|amd"
    r"|west|east|north|south|central|northeast|southeast|value|log)\d{1,3}|utf8mb4|aarch64"
)


def looks_chosen(word: str) -> bool:
    """Whether a word is built as password rules demand, like `CopperMaple43!`."""
    if len(word) < _SHORTEST_PASSWORD or not any(map(str.isalpha, word)):
        return False
    kinds = [
        any(map(str.islower, word)),
        any(map(str.isupper, word)),
        any(map(str.isdigit, word)),
        bool(re.search(_SYMBOL, word)),
    ]
    return sum(kinds) >= 3 or "!" in word


def may_be_password(word: str) -> bool:
    """Whether a word should be hidden even where an ordinary value is expected."""
    if may_be_random(word):
        return True
    return any(map(looks_chosen, re.split(r"[/:.]", re.sub(_EVERYDAY_SYMBOL, "/", word))))


def is_password_for_name(name: str) -> bool:
    """Whether what stands for a variable's name is more likely a password, as `walrus67` is."""
    if "_" in name or re.fullmatch(_NUMBERED_NAME, name):
        return False
    return looks_chosen(name) or bool(re.fullmatch(r"[a-z]{4,}\d{2,}", name))


def is_plain_word(word: str) -> bool:
    """Whether a word is harmless by its shape alone: a name, host, path, version or number."""
    if may_be_password(word):
        return False
    word = re.sub(_EVERYDAY_SYMBOL, "/", word)
    if not any(map(str.isalnum, word)):
        return True
    if re.search(_SYMBOL, word):
        return False
    if re.fullmatch(_FILE_HOST_OR_PATH, word) or re.fullmatch(_CLASS_IN_MODULE, word):
        return True
    return not looks_chosen(word) and all(map(_is_plain_run, re.findall(r"[^\W_]+", word)))


def _is_plain_run(run: str) -> bool:
    if len(run) < _SHORTEST_PASSWORD:
        return True
    if run.isalpha():
        return run[1:] in (run[1:].lower(), run[1:].upper())
    return bool(re.fullmatch(_NUMBERED_NAME, run))
