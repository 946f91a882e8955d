"""Recognises the login of a database that a developer starts for trials."""

import re

from prodgate.model import Node, is_development_name
from prodgate.secrets.known import secrets_of
from prodgate.secrets.randomness import looks_random

# What the documentation of popular images tells everyone to use.
_STOCK_PASSWORDS = ("admin", "airflow", "minio123", "minioadmin", "mysql", "postgres", "root")
_THIS_MACHINE = r"localhost|127\.0\.0\.1|host\.docker\.internal"
# A variable's default that has no dot names a service of a Compose file.
_SERVICE = r"""(?i:host)\w*["'], *["'][a-z_-]+["']"""
_OTHER_MACHINE = (
    r"(?i)(?:host|server|account)\w*\W{1,6}[\w-]+\.(?!getenv|environ)[\w-]|(?:://|\S@)[\w-]+\.[\w-]"
    r"|\w\.(?:cloud|com|internal|io|net|org)\b"
)
_CHARACTERS_AROUND = 300


def is_stock_login(node: Node) -> bool:
    """Whether a password is a well-known one, or was typed for trials on this machine.

    It is never true beside the name of another machine.
    """
    origin = node.origin
    passwords = list(secrets_of(origin.key, node.text, is_kept_secret=False))
    if origin.source is None or not passwords:
        return False
    start = max(0, origin.start - _CHARACTERS_AROUND)
    around = origin.source.text[start : origin.end + _CHARACTERS_AROUND]
    around, local_hosts = re.subn(f"{_THIS_MACHINE}|{_SERVICE}", "local", around)
    is_for_development = is_development_name(" ".join([origin.path, *map(str, origin.key)]))
    for password in passwords:
        if password in _STOCK_PASSWORDS:
            continue
        if not local_hosts:
            return False
        is_user = re.search(rf"(?i:user|username)\W{{1,6}}{re.escape(password)}\b", around)
        if not is_user and (not is_for_development or looks_random(password)):
            return False
    return not re.search(_OTHER_MACHINE, around)
