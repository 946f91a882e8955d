"""Stops a fix that would delete a secret, or copy one into an edit. Reports print the edits."""

import re

from prodgate.fixes.edits import CannotFix
from prodgate.model import KeyPath, Node, Sensitivity
from prodgate.secrets import find_secret, is_hidden, mask_text, names_a_secret

# One word that mixes lower-case letters with digits or symbols, as a chosen password does.
_PASSWORD_LIKE = re.compile(r"(?=.*[a-z])(?=.*[\d!@#%^&])[^\s/.]{6,}")


def check_copy(node: Node, new_path: KeyPath) -> None:
    """Only a value that a report may print can be written somewhere else."""
    for scalar in node.scalars():
        path = (*new_path, *scalar.origin.key[len(node.origin.key) :])
        if is_hidden(scalar, Sensitivity.UNKNOWN, path):
            raise CannotFix


def check_deletion(node: Node) -> None:
    """A value that reports mask only because it is unknown may go, unless it may be a password."""
    for scalar in node.scalars():
        if _PASSWORD_LIKE.fullmatch(scalar.text):
            raise CannotFix
        if not is_hidden(scalar, Sensitivity.UNKNOWN):
            continue
        origin = scalar.origin
        is_confidential = origin.variable or (origin.source and origin.source.confidential)
        if is_confidential or names_a_secret(origin.key):
            raise CannotFix
        check_text(scalar.text, origin.key)


def check_text(text: str, key: KeyPath = ()) -> None:
    if find_secret(key, text) or mask_text(text) != text:
        raise CannotFix
