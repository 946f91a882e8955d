"""Each asset that a pipeline names, held against those that the profile or the code binds."""

from collections.abc import Iterator, Sequence

from prodgate.model import Computed, Fact, Mismatch, Node, Reference, Spelling, some_of
from prodgate.tools.etlantic import releases
from prodgate.tools.etlantic.pipelines import Asset
from prodgate.tools.etlantic.registrations import Registrations
from prodgate.tools.etlantic.releases import Version
from prodgate.tools.etlantic.written import Syntax, in_production_mode

OLD_SPELLINGS = {"Source": "Extract", "Sink": "Load", "binding=": "asset="}


class References:
    """`place` is the file in which a binding is to be added, and `syntax` that file's."""

    def __init__(
        self, profile: Node, registered: Registrations, version: Version, place: str, syntax: Syntax
    ) -> None:
        self.version, self.place, self.syntax = version, place, syntax
        # A folder of its own, so that following the help does not make it share another profile's files.
        self.folder = profile.at("name").text or "production"
        assets = profile.at("assets")
        self.defined = assets.table.keys() | registered.names["asset"]
        self.computed_at = assets.origin if assets.unseen else registered.computed.get("asset")
        self.strict = profile.at("validation_policy").value not in ("default", "permissive")
        self.production = in_production_mode(profile)

    def facts(self, uses: Sequence[Asset]) -> Iterator[Fact]:
        for use in uses:
            yield from self._spelling(use)
            yield from self._reference(use)
        unbound = [
            name for use in uses if (name := use.name.text.strip()) and name not in self.defined
        ]
        if unbound and self.computed_at and (self.strict or self.production):
            fix = "name each asset in plain text or by a constant"
            yield Computed(
                f"the binding of {some_of(unbound)}, which code computes here",
                self.computed_at,
                fix,
            )

    def _reference(self, use: Asset) -> Iterator[Fact]:
        name, origin = use.name.text.strip(), use.name.origin
        if use.name.unseen:
            yield Computed(
                "this asset, whose name code computes",
                origin,
                "write the name as plain text or a constant",
            )
        elif use.name.value is None or (not name and isinstance(use.name.value, str)):
            yield Mismatch(
                origin, "a name that is not empty", 'name the asset, as in `asset="orders"`'
            )
        elif not name or name in self.defined or self.computed_at:
            return
        elif use.certain:
            yield Reference("asset", name, origin, self.defined, self._fix(name), stops=self.strict)
        else:
            yield Computed(
                f"whether the pipeline uses asset `{name}`, which has no binding",
                origin,
                self._fix(name),
            )

    def _fix(self, name: str) -> str:
        key = "bindings" if self.version.has(releases.EXTRACT_IS_UNKNOWN) else "assets"
        example = (
            "json"
            if self.version.has(releases.ASSETS_ARE_BARE_NAMES)
            else f"json://{self.folder}/{name}.json"
        )
        return f"bind it in {self.place}, as in `{self.syntax.field(key, {name: example})}`"

    def _spelling(self, use: Asset) -> Iterator[Spelling]:
        if use.spelling in OLD_SPELLINGS:
            release = self.version.refuses_old_spelling(releases.OLD_PYTHON_NAMES_REFUSED)
            fix = f"write `{OLD_SPELLINGS[use.spelling]}` instead"
        else:
            release = self.version.has(releases.EXTRACT_IS_UNKNOWN) if use.spelling else None
            fix = "write `Source` and `Sink` with `binding=`, or upgrade ETLantic"
        if release:
            yield Spelling(use.spelling, use.declared_at, release, "refused", fix, refused=True)
