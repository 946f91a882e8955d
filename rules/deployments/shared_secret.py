"""One secret that feeds two fields of a login, as after a line was copied and not changed."""

from collections.abc import Iterator

from prodgate.model import KeyPath, Problem, Profile, Related, Setting, check, words


@check("invalid-value")
def shared_secret(profile: Profile) -> Iterator[Problem]:
    if profile.run is None:
        return
    logins = {setting.path[:-1] for setting in profile.facts(Setting) if setting.secret}
    fed: dict[tuple[KeyPath, str], dict[str, Setting]] = {}
    for setting in profile.facts(Setting):
        variable = setting.node.origin.variable or ""
        secret = profile.run.secret_names.get(variable)
        if secret and setting.path[:-1] in logins:
            fed.setdefault((setting.path[:-1], secret), {}).setdefault(variable, setting)

    for (_, secret), by_variable in fed.items():
        # The field that the secret is named after is the one that it belongs to.
        first, *others = sorted(by_variable.values(), key=lambda each: _rank(each, secret))
        for other in others:
            if other.path == first.path:
                continue
            yield Problem(
                f"`{other.path[-1]}` is fed from the same secret as `{first.path[-1]}`",
                other.node.origin,
                "give it a secret of its own, unless the two values are really the same",
                minor=True,
                related=[Related(first.node.origin, "the same secret is used here")],
            )


def _rank(setting: Setting, secret: str) -> tuple[bool, int]:
    field = str(setting.path[-1]).lower()
    is_named_after_it = any(len(word) > 2 and word in field for word in words(secret))
    return not is_named_after_it, setting.node.origin.start
