"""Git must ignore every secrets file.

These are dlt's `secrets.toml` and `*.secrets.toml`, and SAYN's `settings.yaml`.
A pattern `secrets.toml` does not cover a profile's own file, and no pattern
covers a file that is already tracked. An untracked file that holds no secret
yet is a warning.

```diff dlt .gitignore
-/secrets.toml
+*secrets.toml
```
"""

import posixpath
import shlex
from collections.abc import Iterator

from prodgate.model import Level, Origin, Problem, Project, project_rule
from prodgate.secrets import secrets_in


@project_rule("secrets-file-exposed", Level.ERROR, id="PG302", security=True)
def check(project: Project) -> Iterator[Problem]:
    for file in project.exposed:
        if file.for_secrets:
            name = posixpath.basename(file.source.path)
            untrack = (
                f", and run `git rm --cached {shlex.quote(file.source.path)}`"
                if file.tracked
                else ""
            )
            yield Problem(
                f"{name} is meant for secrets, but git {'tracks' if file.tracked else 'does not ignore'} it",
                at=Origin(file.source),
                help=f"add `{name}` to .gitignore{untrack}",
                minor=not file.tracked and not any(secrets_in(file)),
            )
