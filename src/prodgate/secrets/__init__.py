"""What is a secret, and how to keep it out of every output."""

from prodgate.secrets.detector import find_secret, may_hold_secret, secrets_in
from prodgate.secrets.free_text import MASK, mask_spans, unsafe_spans
from prodgate.secrets.keys import names_a_secret
from prodgate.secrets.known import KnownSecrets, WrittenSecrets
from prodgate.secrets.labels import label_beside
from prodgate.secrets.logins import rest_of_password
from prodgate.secrets.markers import allows_next_line, is_allowed_by_marker
from prodgate.secrets.masking import hidden_spans, is_hidden, mask_key, mask_text
from prodgate.secrets.placeholders import has_placeholder, is_left_blank, unexpanded_reference
from prodgate.secrets.shapes import is_password_for_name
from prodgate.secrets.structures import with_defaults

__all__ = [
    "MASK",
    "KnownSecrets",
    "WrittenSecrets",
    "allows_next_line",
    "find_secret",
    "has_placeholder",
    "hidden_spans",
    "is_allowed_by_marker",
    "is_hidden",
    "is_left_blank",
    "is_password_for_name",
    "label_beside",
    "mask_key",
    "mask_spans",
    "mask_text",
    "may_hold_secret",
    "names_a_secret",
    "rest_of_password",
    "secrets_in",
    "unexpanded_reference",
    "unsafe_spans",
    "with_defaults",
]
