"""Decides what may be printed. Where the detector errs toward silence, this errs toward hiding."""

import re
from functools import lru_cache

from prodgate.model import KeyPath, Node, Sensitivity
from prodgate.secrets import structures
from prodgate.secrets.detector import find_secret
from prodgate.secrets.keys import Strength, is_harmless, last_word, names_a_secret, strength
from prodgate.secrets.randomness import looks_random, may_be_random
from prodgate.secrets.stand_ins import is_placeholder
from prodgate.secrets.tokens import find_token

MASK = "********"

_LONGEST_COUNT, _LONGEST_PASSWORD = 6, 100
# Lower case and a digit, with a capital or a symbol: what password rules make people type.
_CHOSEN_PASSWORD = r"(?=.*[a-z])(?=.*\d)(?=.*[A-Z!@#$%^&*])[^\s/:]{8,}"
_DATABASE_FILE = r"[\w./\\${} :-]{1,300}\.(?:duckdb|db|sqlite3?)|:memory:|:pipeline:"
_BARE_REFERENCE = r"\$\{[A-Z][A-Z0-9_]*\}|\{env\.\w+\}"
_SQL_LOGIN = (
    r"(?i)\bidentified by |crypt\w{0,9}\(|\b(?:user|role|login) \S{1,80} (?:with )?password "
)
_WORD = re.compile(r"[\w+/=%~-]{10,}")
_USER_INFO = re.compile(r"(?<=://)[^\s`]{1,300}@")
_GLUED_PAIR = re.compile(r"(?<![\w.-])([\w.-]{1,80}[=:])([^\s`]+)")


def is_hidden(node: Node, field: Sensitivity, path: KeyPath = ()) -> bool:
    """Whether a scalar must be masked. `path` is where it ended up, if that is not where it was written."""
    value, origin = node.value, node.origin
    if value is None or isinstance(value, bool) or value == "" or node.unseen:
        return False
    text, path = str(value), path or origin.key
    if may_be_random(text) or _holds_credentials(text):
        return True
    if field is Sensitivity.NAME or _plainly_stands_in(text):
        return find_token(text) is not None
    level = max(strength(origin.key), strength(path), strength((origin.variable or "",)))
    if level >= Strength.TOKEN:
        return not _is_count(value, origin.key)
    if re.fullmatch(_DATABASE_FILE, text):
        return False
    if find_secret(origin.key, value, field):
        return True
    return not is_harmless(path) and _is_doubtful(node, field, level)


def _is_doubtful(node: Node, field: Sensitivity, level: Strength) -> bool:
    """A value that does not look like a secret may still be one, by where it is kept."""
    origin, text = node.origin, str(node.value)
    confidential = field is Sensitivity.SECRET or bool(
        origin.variable or (origin.source and origin.source.confidential)
    )
    if field is Sensitivity.PLAIN:
        return (
            confidential
            and len(text) < _LONGEST_PASSWORD
            and bool(re.fullmatch(_CHOSEN_PASSWORD, text))
        )
    if not isinstance(node.value, str):
        return field is Sensitivity.SECRET or (confidential and len(text) > _LONGEST_COUNT)
    return confidential or (level is Strength.HINT and not re.fullmatch(r"[a-z_]+", text))


def _plainly_stands_in(text: str) -> bool:
    return bool(re.fullmatch(_BARE_REFERENCE, text)) or (text[0] in "<[." and is_placeholder(text))


def _is_count(value: object, key: KeyPath) -> bool:
    """As in `max_tokens = 4096`."""
    return (
        type(value) is int
        and len(str(value)) <= _LONGEST_COUNT
        and last_word(key) in ("tokens", "keys", "secrets")
    )


def _holds_credentials(text: str) -> bool:
    if not re.search(r"[=:@ ]", text):
        return False
    if re.search(r":[^\s]{0,300}@", text.replace("://", "", 1)) or (
        " " in text and re.search(_SQL_LOGIN, text)
    ):
        return True
    found = [*structures.parts(text), *structures.defaults(text)]
    return any(names_a_secret((part.key,)) for part in found)


@lru_cache(maxsize=256)
def mask_text(text: str) -> str:
    """Hide whatever looks generated, or is a URL's login, in text that is otherwise ours or a name."""
    if "@" in text:
        text = _USER_INFO.sub(lambda match: match[0] if match[0].isupper() else f"{MASK}@", text)
    if "=" in text or ":" in text:
        text = _GLUED_PAIR.sub(_mask_pair, text)
    if looks_random(text) or "AKIA" in text or "ASIA" in text:
        text = _WORD.sub(
            lambda word: MASK if looks_random(word[0]) or find_token(word[0]) else word[0], text
        )
    return text


def _mask_pair(match: re.Match[str]) -> str:
    is_secret = names_a_secret((match[1],)) and not match[2].startswith(("'", '"', "$", "*", "<"))
    return match[1] + MASK if is_secret else match[0]
