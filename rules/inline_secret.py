"""No file that git would commit may hold a secret.

Whoever can read the repository, or its history, can use the secret. Every
configuration, dotenv and dependency file and all pipeline code is searched,
whichever profile is checked. In a template, whose name has the word `example`,
`sample`, `template` or `dist`, only a recognisable token counts. This rule is
never baselined, since that would hide a new secret at the same key.

The markers of other scanners, such as `# pragma: allowlist secret`,
`# gitleaks:allow` and `# nosec`, suppress it on their line.

```diff dlt .dlt/config.toml
 [sources.crm]
 base_url = "https://crm.example.com"
-password = "Summer2024!"
```
"""

from collections.abc import Iterator

from prodgate.model import Level, Problem, Project, project_rule
from prodgate.secrets import secrets_in

from ._common import name_of


@project_rule(
    "inline-secret", Level.ERROR, id="PG301", security=True, precedence=3, baselined=False
)
def check(project: Project) -> Iterator[Problem]:
    for file in project.exposed:
        state = "git does not ignore"
        if file.tracked:
            state = "git tracks"
        for origin, kind in secrets_in(file):
            what = "this line"
            if origin.key:
                what = name_of(origin)
            yield Problem(
                f"{what} holds {kind}, in a file that {state}",
                at=origin,
                help=f"{project.secrets_advice}. "
                "If it was ever committed, rotate it: deleting does not erase history",
            )
