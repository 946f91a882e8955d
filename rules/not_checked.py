"""What cannot be known without running code is said so.

prodgate follows constants, single assignments, imports inside the project and
declared variables. It does not guess at the rest: a pass covers only what was
checked.

```diff dlt load.py
 import dlt
 from helpers import pick

-dlt.pipeline("orders", destination=pick()).run([])
+dlt.pipeline("orders", destination="postgres").run([])
```
"""

from collections.abc import Iterator

from prodgate.model import Computed, Level, Problem, Profile, rule

from ._common import not_checked


@rule("not-checked", Level.ERROR, id="PG901")
def check(profile: Profile) -> Iterator[Problem]:
    for computed in profile.facts(Computed):
        if computed.detail is None:
            yield not_checked(profile, computed, computed.name, computed.fix)
