"""What a key says about its value, judged by whole words in any spelling convention."""

import re
from enum import IntEnum
from functools import lru_cache

from prodgate.model import KeyPath, words


class Strength(IntEnum):
    """How much a value must look like a secret before its key makes it one."""

    NONE = 0
    HINT = 1  # only generated text: `key`, `auth`, `signature`
    TOKEN = 2  # anything but a name: `token`, `secret`
    PASSWORD = 3  # anything written out: `password`, `api_key`, `client_secret`


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PASSWORDS = _set(
    "password passwd passphrase passcode pwd pw pswd storepass keypass requirepass masterauth rootpw bindpw "
    "passwort wachtwoord senha contrasena"
)
_TOKENS = _set("token secret pass bearer jwt psk")
_HINTS = _set(
    "key credential credentials creds auth authorization signature sig salt pepper cookie session sessionid "
    "pat hmac sas seed otp totp license licence userinfo community"
)
# Words that make the `key`, `token` or `secret` after them a credential.
_CREDENTIAL_KINDS = _set(
    "api secret private access account encryption signing master client app application consumer auth "
    "license licence subscription shared fernet hmac webhook refresh bearer jwt sas admin service security bot"
)
# Of those, the ones whose `key` may as well be a column: `account_key = "customer_no"`.
_ENTITIES = _set("account client app application consumer subscription service master")
# First words of a key that is a switch: `rotate_password`.
_VERBS = _set(
    "use require rotate mask hide show no has is ask prompt save enable allow skip reset generate send"
)
# Words after which `pass` is short for password.
_LOGINS = _set(
    "db pg database sql mysql postgres redis mongo smtp imap mail email ftp sftp ssh ldap proxy user admin root auth"
)
# Words that make the `key` or `token` after them harmless.
_HARMLESS_KINDS = _set(
    "primary foreign merge partition sort sorting cluster clustering unique natural surrogate business row "
    "range hash dist distribution shard sharding dedup dedupe deduplication idempotency cache object "
    "public publishable pub host kms ssh replication incremental cursor lookup join group message record "
    "page next continuation pagination sync resume delta start last state checkpoint watermark request "
    "pad eos bos unk sep cls mask stop project issue site language blob file data entity event "
    "sheet spreadsheet worksheet document bucket"
)
# Last words of a key that describes a secret instead of holding it.
_DESCRIPTORS = _set(
    "name names id ids arn path paths file filename dir url uri endpoint env var variable ref reference type "
    "kind method mode scheme header param parameter field column col prefix suffix location provider store "
    "backend manager source version length size count limit ttl expiry expiration expires timeout seconds "
    "policy rotation format algorithm alg hash digest checksum fingerprint thumbprint label hint description "
    "command cmd pattern regex template scope scopes audience issuer user username account role region key "
    "alias identifier guid uuid sha etag purpose address contract symbol mint sid prompt chars charset selector"
)
_NEUTRAL_ENDINGS = _set(
    "value val b base raw str string text plain plaintext pem der json hex v prod production dev test "
    "staging live old new default current previous primary secondary backup data content contents word"
)
_ORDINARY = _set(
    "host hostname server port database dbname db user username account schema warehouse role catalog project "
    "dataset table name type drivername driver dialect region location bucket url uri endpoint path file dir "
    "level mode format layout strategy prefix suffix override sslmode authenticator email subdomain domain "
    "tenant organization org workers timeout count size limit date timezone environment refresh provider"
)
_HOLDERS = _set("secrets passwords tokens keys")
_SCHEMA_PARENTS = _set(
    "columns column fields mapping mappings map rename renames aliases labels hints masking masks types schema"
)
_GLUED = re.compile(
    r"(.+?)(password|passwd|passphrase|secret|token)|(db|pg)(pass|pwd)"
    r"|.*(api|access|secret|private|account|auth|app)(key)"
)
_ANY = _PASSWORDS | _TOKENS | _HINTS


@lru_cache(maxsize=4096)
def _words(key: str) -> tuple[str, ...]:
    found: list[str] = []
    for word in words(key[-200:]):
        glued = _GLUED.fullmatch(word)
        found += filter(None, glued.groups()) if glued else [word]
    return tuple(found)


@lru_cache(maxsize=4096)
def strength(path: KeyPath) -> Strength:
    keys = [key for key in path if isinstance(key, str)][-10:]
    if not keys:
        return Strength.NONE
    names = [word for word in _words(keys[-1].replace("s3", "bucket")) if not word.isdigit()]
    while names and names[-1] in _NEUTRAL_ENDINGS:
        names.pop()
    parents = [(_words(key) or ("",))[-1] for key in keys[:-1]]
    if not names:
        return strength(tuple(keys[:-1])) or Strength(bool(_HOLDERS.intersection(parents[-2:])))
    if own := _of_words(names):
        return (
            Strength.HINT
            if names[0] in _VERBS or _SCHEMA_PARENTS.intersection(parents[-1:])
            else own
        )
    return (
        Strength.HINT
        if names[-1] not in _DESCRIPTORS and _lies_under_secret(parents, names)
        else Strength.NONE
    )


def _lies_under_secret(parents: list[str], names: list[str]) -> bool:
    """As in `tokens.crm`, or in a dotted property such as `account.key.HOST` that was split into tables."""
    if _HOLDERS.intersection(parents[-1:]) or [*parents, *names][-2:] == ["user", "info"]:
        return True
    ends = (end for end, word in enumerate(parents, 1) if word not in _HOLDERS)
    return any(_of_words(parents[:end]) >= Strength.TOKEN for end in ends)


def _of_words(names: list[str]) -> Strength:
    last, before = names[-1], names[-2] if len(names) > 1 else ""
    last = last[:-1] if last in _HOLDERS else last
    if last in _PASSWORDS or (last == "pass" and (not before or before in _LOGINS)):
        return Strength.PASSWORD
    if last in ("key", "token", "secret") and before in _CREDENTIAL_KINDS:
        if "public" in names or "page" in names:
            return Strength.HINT
        return Strength.TOKEN if last == "key" and before in _ENTITIES else Strength.PASSWORD
    if last in ("key", "token") and before in _HARMLESS_KINDS:
        return Strength.NONE
    if last in _TOKENS:
        return Strength.TOKEN
    if last in _HINTS or (last == "code" and before in _CREDENTIAL_KINDS):
        return Strength.HINT
    return Strength.NONE if last in _DESCRIPTORS else _of_qualified(names)


def _of_qualified(names: list[str]) -> Strength:
    """A secret's word followed by one that we do not know, as in `password_readonly` or `api_key_crm`."""
    if _PASSWORDS.intersection(names[-2:-1]):
        return Strength.TOKEN
    earlier = (
        _of_words(names[:length]) for length in range(1, len(names)) if names[length - 1] in _ANY
    )
    return Strength.HINT if any(found >= Strength.TOKEN for found in earlier) else Strength.NONE


def names_a_secret(path: KeyPath) -> bool:
    return strength(path) >= Strength.TOKEN


def last_word(path: KeyPath) -> str:
    key = next((key for key in reversed(path) if isinstance(key, str)), "")
    return (_words(key) or ("",))[-1]


def is_harmless(path: KeyPath) -> bool:
    """Whether the key is known to name an ordinary setting."""
    return last_word(path) in _ORDINARY and not strength(path)
