"""What is a secret, and how to keep it out of every output."""

from prodgate.secrets.detector import find_secret, may_hold_secret, secrets_in
from prodgate.secrets.keys import names_a_secret
from prodgate.secrets.masking import MASK, is_hidden, mask_text
from prodgate.secrets.stand_ins import has_placeholder, unexpanded_reference

__all__ = [
    "MASK",
    "find_secret",
    "has_placeholder",
    "is_hidden",
    "mask_text",
    "may_hold_secret",
    "names_a_secret",
    "secrets_in",
    "unexpanded_reference",
]
