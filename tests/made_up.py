"""Secrets that are made at run time and valid nowhere, so that none is ever committed."""

import base64
import json
import random
import re
import string
import textwrap

ALNUM = string.ascii_letters + string.digits
KINDS = (
    "password",
    "api_key",
    "aws_key_id",
    "aws_secret",
    "github",
    "slack",
    "stripe",
    "jwt",
    "pem",
)
# Repeated, each starts a match everywhere and completes none.
REPETITIVE = [
    "a",
    "a ",
    "a=",
    "a:",
    "://",
    "x://a:",
    "@",
    "${",
    "{{",
    "${a:-",
    "a.",
    "/a",
    "eyJ",
    "sk-",
    "-",
    '"',
    "curl ",
]
_HEX = "0123456789abcdef"
_PIECE = 6


class Secrets:
    """Replaces `<<secret:KIND>>` markers with seeded random values, and spots them again."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.parts = []

    def fill(self, text):
        return re.sub(r"<<secret:(\w+)>>", lambda marker: self.make(marker[1]), text)

    def appear_in(self, text):
        """Whether any six consecutive random characters of a secret are in the text."""
        return any(
            part[i : i + _PIECE] in text
            for part in self.parts
            for i in range(len(part) - _PIECE + 1)
        )

    def make(self, kind):
        makers = {
            "password": lambda: self.pick(18),
            "chosen": self._chosen,
            "word": self._word,
            "api_key": lambda: self.pick(32),
            "aws_key_id": lambda: "AKIA" + self.pick(16, string.ascii_uppercase + "234567"),
            "aws_secret": lambda: self.pick(40, ALNUM + "+/"),
            "github": lambda: "ghp_" + self.pick(36),
            "slack": lambda: (
                f"xoxb-{self.pick(12, '123456789')}-{self.pick(13, '123456789')}-{self.pick(24)}"
            ),
            "stripe": lambda: "sk_live_" + self.pick(24),
            "hex": lambda: self.pick(32, _HEX),
            "uuid": lambda: "-".join(self.pick(length, _HEX) for length in (8, 4, 4, 4, 12)),
            "jwt": self._jwt,
            "pem": self._pem,
        }
        return makers[kind]()

    def pick(self, length, alphabet=ALNUM):
        self.parts.append("".join(self.random.choices(alphabet, k=length)))
        return self.parts[-1]

    def _word(self):
        """A weak password: one word in lower case, which no output holds by chance."""
        syllables = [self.random.choice("bfgkmw") + self.random.choice("aou") for _ in range(4)]
        self.parts.append("".join(syllables))
        return self.parts[-1]

    def _chosen(self):
        """A password as a person makes one up, like `CopperMaple43!`."""
        words = self._word().title() + self._word().title()
        return f"{words}{self.random.randrange(10, 100)}{self.random.choice('!%*')}"

    def _jwt(self):
        parts = (
            json.dumps(part).encode()
            for part in ({"alg": "HS256", "typ": "JWT"}, {"sub": "loader"})
        )
        return ".".join(
            [
                *(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts),
                self.pick(43),
            ]
        )

    def _pem(self):
        """On one line, with escaped line ends, as it stands inside a quoted string."""
        label = "PRIVATE KEY-----"
        body = textwrap.wrap("MIIE" + self.pick(636), 64)
        return "\\n".join(["-----BEGIN " + label, *body, "-----END " + label, ""])
