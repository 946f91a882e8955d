"""Decides what may be printed: a value is hidden unless its key or its shape is harmless."""

import re
from collections.abc import Iterator
from functools import lru_cache

from prodgate.model import KeyPath, Node, Sensitivity, Span, dotted
from prodgate.secrets.detector import find_secret
from prodgate.secrets.free_text import (
    MASK,
    mask_spans,
    may_label_secret,
    unsafe_spans,
)
from prodgate.secrets.keys import (
    KeyStrength,
    is_command,
    is_harmless,
    last_key,
    last_word,
    names_a_secret,
    resembles_secret,
    strength,
)
from prodgate.secrets.logins import logins_in
from prodgate.secrets.placeholders import is_placeholder
from prodgate.secrets.randomness import looks_random, may_be_random
from prodgate.secrets.references import is_only_references
from prodgate.secrets.shapes import looks_chosen
from prodgate.secrets.tokens import find_token

_LONGEST_COUNT = 6
_LONGEST_SHORT_SETTING = 6
_LONGEST_SHOWN = 4000
_HOST_KEYS = ("host", "hostname", "server")
_DATABASE_FILE = r"[\w./\\${} :-]{1,300}\.(?:duckdb|db|sqlite3?)|:memory:|:pipeline:"
_COLUMN_OR_FILE = r"id|[a-z]+(?:_[a-z]+)+|[\w./~-]+\.(?:json|pem|p8|ya?ml|toml)"
_SWITCH_COUNT_OR_FILE = r"(?i:true|false)|\d{1,3}|[a-z_./*-]+\.(?:toml|ya?ml|json|py|sql|csv)"
_PHRASE = r"[^\W\d]+(?: [^\W_]+){2,}"
_WORD_AND_NUMBER = r"[^\W\d_]{4,}\d{2,}"
_LONG_WORD = re.compile(r"[\w+/=%~-]{10,}")
_GLUED_PAIR = re.compile(r"(?<![\w.-])([\w.-]{1,80}[=:])([^\s`]+)")
_NAME_WITH_SPACE = r"(?<=[`.])([\w-]{1,80}) ([^`]{1,300})(?=`(?!\w))"
# Without its comma, `env_var('DB_PASSWORD' 'default')` joins the default to the name.
_JOINED_DEFAULT = re.compile(r"(PASSWORD|PASS|PWD?|SECRET|TOKEN|KEY)[A-Z]?[a-z][^\s`\"']{3,}")
_WORD_WITH_SYMBOL = r"(?<![\w!#$%^&*])\w{1,100}[!#%^&*][\w!#$%^&*]{0,100}"


def is_hidden(node: Node, field: Sensitivity, path: KeyPath = (), label: str = "") -> bool:
    """Whether any part of a scalar must be masked.

    `path` is where the value ended up, if that is not where it was written. `label` is the name
    that a neighbouring value gives it.
    """
    return bool(hidden_spans(node, field, str(node.value), path, label))


def hidden_spans(
    node: Node, field: Sensitivity, written: str, path: KeyPath = (), label: str = ""
) -> list[Span]:
    """The parts to mask of `written`, which is a scalar's text or a stretch of it."""
    value = node.value
    if value is None or isinstance(value, bool) or value == "" or node.unseen:
        return []
    text = str(value)
    path = path or node.origin.key
    whole = [(0, len(written))]
    if len(written) > _LONGEST_SHOWN:
        return whole
    if _is_reference_or_placeholder(text):
        return []
    if field is not Sensitivity.NAME and _is_hidden_by_key(node, field, path, label):
        return whole
    if not isinstance(value, str):
        return []
    is_known = field in (Sensitivity.NAME, Sensitivity.PLAIN) or _is_known_key(path, label)
    spans = unsafe_spans(written, expected=is_known and not is_command(path))
    if spans:
        return _widened(spans, written, path)
    if find_token(text) or find_secret(path, value, field):
        return whole
    return []


def _widened(spans: list[Span], written: str, path: KeyPath) -> list[Span]:
    """Of a command or a script the harmless words are shown. Other text may be one secret."""
    if is_command(path) or "\n" in written or (not path and " " in written):
        return spans
    name = re.match(r"[\w-]+=", written)
    if name and name.end() <= spans[0][0]:
        return [(name.end(), len(written))]
    return [(0, len(written))]


def _is_known_key(path: KeyPath, label: str) -> bool:
    return is_harmless(path) or is_harmless((label,))


def _is_reference_or_placeholder(text: str) -> bool:
    if may_be_random(text):
        return False
    if text[0] in "<[." and is_placeholder(text) and not looks_chosen(text):
        return True
    return is_only_references(text)


def _is_hidden_by_key(node: Node, field: Sensitivity, path: KeyPath, label: str) -> bool:
    """Whether the name of a value, or the place where it is kept, speaks for a secret."""
    origin = node.origin
    text = str(node.value)
    level = max(strength(origin.key), strength(path), strength((origin.variable or "",)))
    if level >= KeyStrength.TOKEN:
        return not _is_count(node.value, origin.key)
    if label and may_label_secret(label) and not text.startswith("--"):
        return True
    if "@" in text and last_word(path) in _HOST_KEYS:
        return True
    is_database_file = re.fullmatch(_DATABASE_FILE, text)
    if field is Sensitivity.SECRET:
        # The credentials of a database in a file are that file's path.
        return not (is_database_file and last_word(path) == "credentials")
    if is_database_file or _is_known_key(path, label):
        return False
    if resembles_secret(last_key(path)):
        return True
    is_short_setting = field is Sensitivity.PLAIN and len(text) <= _LONGEST_SHORT_SETTING
    if level is KeyStrength.HINT and not is_short_setting:
        return _is_confidential(node) or not re.fullmatch(_COLUMN_OR_FILE, text)
    return _is_hidden_under_unknown_key(node, field, path)


def _is_hidden_under_unknown_key(node: Node, field: Sensitivity, path: KeyPath) -> bool:
    text = str(node.value)
    if field is Sensitivity.PLAIN:
        return bool(re.fullmatch(_WORD_AND_NUMBER, text))
    if not isinstance(node.value, str):
        return _is_confidential(node) and len(text) > _LONGEST_COUNT
    if _is_confidential(node):
        return not re.fullmatch(_SWITCH_COUNT_OR_FILE, text)
    return bool(path and not is_command(path) and re.fullmatch(_PHRASE, text))


def _is_confidential(node: Node) -> bool:
    """Whether a value comes from a variable or a secrets file."""
    source = node.origin.source
    return bool(node.origin.variable or (source and source.confidential))


def _is_count(value: object, key: KeyPath) -> bool:
    """As in `max_tokens = 4096`."""
    is_small_number = type(value) is int and len(str(value)) <= _LONGEST_COUNT
    return is_small_number and last_word(key) in ("tokens", "keys", "secrets")


def mask_key(path: KeyPath) -> str:
    """A dotted key. After a slip, such as a missing colon, a key can hold a password."""
    parts = []
    for part in map(str, path):
        if part.startswith("{") or (" " in part and not part.startswith("<")):
            parts.append(mask_spans(part, unsafe_spans(part)))
        else:
            parts.append(part)
    return mask_text(dotted(tuple(parts)))


@lru_cache(maxsize=256)
def mask_text(text: str) -> str:
    """Masks a name, or a message of ours that quotes names, in case one of them is a secret."""
    text = _JOINED_DEFAULT.sub(rf"\g<1>{MASK}", text)
    if "@" in text:
        text = mask_spans(text, _login_spans(text))
    if "=" in text or ":" in text:
        text = _GLUED_PAIR.sub(_mask_pair, text)
    if "`" in text:
        text = re.sub(_NAME_WITH_SPACE, _mask_after_name, text)
    if not set("!#%^&*").isdisjoint(text):
        text = re.sub(_WORD_WITH_SYMBOL, _mask_chosen, text)
    if looks_random(text) or "AKIA" in text or "ASIA" in text:
        text = _LONG_WORD.sub(_mask_generated, text)
    return text


def _login_spans(text: str) -> Iterator[Span]:
    """In a message, a login is masked with its user. It ends before a space or a backtick."""
    for readings in logins_in(text):
        for login in readings:
            written = text[slice(*login.span)]
            is_our_example = written.isupper()  # `USER:PASSWORD@`
            if is_our_example or login.scheme in ("abfss", "wasbs") or re.search(r"[\s`]", written):
                continue
            if written and not is_only_references(login.password or ""):
                yield login.span


def _mask_pair(pair: re.Match[str]) -> str:
    if names_a_secret((pair[1],)) and not pair[2].startswith(("'", '"', "$", "*", "<")):
        return pair[1] + MASK
    return pair[0]


def _mask_after_name(pair: re.Match[str]) -> str:
    if strength((pair[1],)) is KeyStrength.PASSWORD and not pair[2].startswith("="):
        return f"{pair[1]} {MASK}"
    return pair[0]


def _mask_chosen(word: re.Match[str]) -> str:
    is_numbered_name = re.fullmatch(r"\w+#\d", word[0])
    if looks_chosen(word[0]) and not is_numbered_name:
        return MASK
    return word[0]


def _mask_generated(word: re.Match[str]) -> str:
    if looks_random(word[0]) or find_token(word[0]):
        return MASK
    return word[0]
