"""Judges one value by its key, by what the tool knows of the field, and by its own structure."""

import re
from collections.abc import Hashable, Iterator
from functools import lru_cache

from prodgate.model import ExposedFile, KeyPath, Origin, Sensitivity, words
from prodgate.secrets import structures
from prodgate.secrets.keys import Strength, is_harmless, last_word, strength
from prodgate.secrets.randomness import looks_random
from prodgate.secrets.stand_ins import stands_in, without_references
from prodgate.secrets.tokens import find_token

_SHORTEST, _SHORTEST_PASSCODE, _SHORTEST_TOKEN, _LONGEST_TYPED = 4, 5, 8, 200
_STRUCTURED = re.compile(r"[=:@ ]")
_NEAR_A_LITERAL = re.compile(
    r"(?:passw|passp|passc|_pass|pass\W{0,2} ?[=:]|pw|secret|token|auth(?!ors?\b)|login|cred|identified by"
    r"|(?:api|access|private|account|signing|encryption|master|client|app|license)[_-]?key)"
    r"""[^"']{0,120}(?:["']|\d{5})|://[^\s/]{1,300}@"""
)
_LONG_RUN = re.compile(r"[A-Za-z0-9]{16,}")
_UUID = r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_NOT_A_VALUE = (
    r"(?i)true|false|yes|no|on|off|none|null|nil|n/?a|empty|required|optional|enabled?|disabled?|auto|default"
    r"|prompt|ask|anon|anonymous|env|environment|keyring|vault|iam|oauth2?|basic|bearer|hash|hashed|mask|drop|redact"
    r"|encrypt|encrypted|sha-?\d+|md5|bcrypt|text|string|str|int|bool|(?:n?var)?char(?:\(\d+\))?|sensitive|pii"
    r"|header|query|cookie|\d{4}-\d\d-\d\d(?:[T ][\d:.+Z-]+)?|0x[0-9a-f]{40}"
    r"|user|pass|pwd|pw|\d+ ?(?:ms|[smhd]|days?)|[\^~=<>!]*\d+(?:\.[\d*]+)+|[\W_]*"
)
_PUBLIC_OR_NESTED = ("-----BEGIN", "ssh-", "ecdsa-", "pk_live_", "pk_test_", "pk.", '{"', "[")
_PATTERN = r"\[\^?(?:a-z|A-Z|0-9)|\(\?[:P]|\\[dws][+*{]"
_NAME = r"_*[A-Za-z][A-Za-z0-9]*(?:[-_./: ][A-Za-z0-9]+)+|[A-Za-z]+"
_FILE_QUERY_OR_DIGEST = r"[;?]|\.\w{2,7}$|^sha\d+[:-]"
_MIXED_CASE_TOKEN = r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d)\w{16,200}"
_VARIABLE_NAME = r"[A-Z][A-Z0-9]*(?:_+[A-Z0-9]+)+"
_OWN_WORDS = frozenset(
    {"password", "passwd", "pwd", "passphrase", "secret", "token", "key", "apikey", "credentials"}
)
_COLUMN_ENDINGS = frozenset({"id", "value", "name", "hash", "column"})
# `user:password`, where the second is no port and no plain word.
_LOGIN = r"[\w.@-]{1,80}:(?!\d+$)(?=.*[^A-Za-z_./:-])([^\s/]{6,200})"
_PROSE = frozenset(
    {"see", "ask", "from", "stored", "set", "provided", "via", "use", "must", "enter", "injected"}
)


@lru_cache(maxsize=4096, typed=True)
def find_secret(
    path: KeyPath, value: Hashable, field: Sensitivity = Sensitivity.UNKNOWN
) -> str | None:
    """What kind of secret the value is or holds, in words for a message; None if it is none."""
    level = Strength.NONE if field is Sensitivity.NAME else strength(path)
    if field is Sensitivity.SECRET and not is_harmless(path):
        level = max(level, Strength.TOKEN)
    if not isinstance(value, str):
        is_passcode = (
            type(value) is int
            and level is Strength.PASSWORD
            and len(str(value)) >= _SHORTEST_PASSCODE
        )
        return "a password" if is_passcode else None
    text = value.strip()
    if "{" in text:
        if any(_is_secret(strength((part.key,)), part.text) for part in structures.defaults(text)):
            return "a secret, as a variable's default"
        text = without_references(structures.with_defaults(text))
    if kind := find_token(text) or _embedded(path, text):
        return kind
    return _by_key(last_word(path), level, text) if level else None


def _by_key(word: str, level: Strength, text: str) -> str | None:
    if _is_secret(level, text) or (word == "cookie" and looks_random(text)):
        return "a password" if word.startswith(("pass", "pw")) else "a secret"
    login = (
        re.fullmatch(_LOGIN, text) if word in ("auth", "userinfo", "info", "credentials") else None
    )
    is_login = (
        login
        and not text.startswith("md:")
        and not stands_in(text)
        and _is_secret(Strength.PASSWORD, login[1])
    )
    return "a password" if is_login else None


def secrets_in(file: ExposedFile) -> Iterator[tuple[Origin, str]]:
    """The place and the kind of each secret in a file. In a template, only a recognisable token is one."""
    seen = set()
    candidates = [*file.values, *((comment, None) for comment in file.comments)]
    for node, field in candidates:
        if file.template:
            kind = find_token(node.text)
        else:
            key = node.origin.key
            kind = find_secret(key, node.value, field) if field else _find_in_prose(key, node.text)
        if kind and node.origin.start not in seen:
            seen.add(node.origin.start)
            yield node.origin, kind


def _find_in_prose(path: KeyPath, text: str) -> str | None:
    """Comments are full of made-up passwords, so only a generated one counts there."""
    if not looks_random(text):
        return find_token(text)
    return find_secret(path, text if path else " ".join(filter(looks_random, text.split())))


def may_hold_secret(code: str) -> bool:
    """A quick look at a script, to spare the parsing of most."""
    return bool(_NEAR_A_LITERAL.search(code.lower())) or any(
        map(looks_random, _LONG_RUN.findall(code))
    )


def _embedded(path: KeyPath, text: str) -> str | None:
    if len(text) < 8 or not _STRUCTURED.search(text):
        return None
    for part in structures.parts(text):
        level = strength((part.key,))
        if level and _is_secret(level, part.text) and not (part.loose and _is_prose(part, text)):
            return (
                "a password"
                if level is Strength.PASSWORD and "key" not in part.key.lower()
                else "a credential"
            )
    if "http" in text:
        is_hook = bool({"webhook", "hook"} & set(words(str(path[-1])))) if path else False
        if looks_random(structures.hook_path(text, is_hook)):
            return "a webhook's secret address"
    return None


def _is_prose(part: structures.Part, text: str) -> bool:
    """After `password: ` or `password = `, a plain word or an expression is talk about a password."""
    value = part.text
    if looks_random(value):
        return False
    is_plain = part.key == "PASS" or bool(re.fullmatch(r"[A-Za-z_.,]+|.*[(\[].*", value))
    ends_line = "\n" in text and f": {value}\n" in f"{text}\n"
    is_embedded_yaml = ends_line and value.isalpha() and " the " not in text
    return is_plain and not is_embedded_yaml


def _is_secret(level: Strength, text: str) -> bool:
    if not level or _is_never_secret(text):
        return False
    if level is Strength.HINT:
        return _is_unmistakable(text)
    if looks_random(text) or re.fullmatch(_UUID, text):
        return True
    if len(text) > _LONGEST_TYPED or re.fullmatch(_VARIABLE_NAME, text):
        return False
    is_name = re.fullmatch(_NAME, text)
    if level is Strength.TOKEN:
        return (
            not is_name and len(text) >= _SHORTEST_TOKEN and not text.isdigit() and " " not in text
        )
    return not (is_name and _talks_of_a_secret(text))


def _is_never_secret(text: str) -> bool:
    if len(text) < _SHORTEST or text.startswith(_PUBLIC_OR_NESTED) or stands_in(text):
        return True
    return bool(re.fullmatch(_NOT_A_VALUE, text[:100]) or re.search(_PATTERN, text))


def _is_unmistakable(text: str) -> bool:
    """Under a vague key, only generated text counts, and only if it is no id, file name or digest."""
    if looks_random(text):
        return not (re.fullmatch(_UUID, text) or re.search(_FILE_QUERY_OR_DIGEST, text))
    return bool(re.fullmatch(_MIXED_CASE_TOKEN, text[:_LONGEST_TYPED]))


def _talks_of_a_secret(text: str) -> bool:
    """`db_password` and `see the runbook` talk about a secret; `correct horse battery` is one."""
    found = words(text)
    is_column = "_" in text and found[-1] in _COLUMN_ENDINGS
    return (
        is_column
        or found[-1] in _OWN_WORDS
        or (" " in text and not (_PROSE | _OWN_WORDS).isdisjoint(found))
    )
