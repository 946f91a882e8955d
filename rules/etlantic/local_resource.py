"""Assets that ETLantic keeps in memory, where the profile does not plainly write to it."""

from collections.abc import Iterator

from prodgate.model import Problem, Profile, check
from prodgate.tools.etlantic.facts import LoadedProfile, UnfilledMemorySource


@check("local-resource")
def source_in_memory(profile: Profile) -> Iterator[Problem]:
    for source in profile.facts(UnfilledMemorySource):
        yield Problem(
            f"asset `{source.name}` has no rows: it is read from `{source.provider.text}`, "
            "which nothing fills",
            source.provider.origin,
            "point it at the real data",
        )


@check("local-resource")
def address_that_is_taken_for_memory(profile: Profile) -> Iterator[Problem]:
    for loaded in profile.facts(LoadedProfile):
        for name, binding in loaded.bindings.items():
            if binding.invalid_scheme:
                yield Problem(
                    f"asset `{name}` is kept in memory: its address starts with no valid scheme",
                    binding.provider.origin,
                    "write a provider's name before `://`, without spaces or underscores",
                )
