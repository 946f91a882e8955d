"""The one table of the ways in which dlt's releases behave differently.

Fields that come and go are not here: the generated schema marks those.
"""

from enum import Enum, auto


class Feature(Enum):
    """A behaviour that older releases lack."""

    PIPELINES_SECTION = auto()  # `[pipelines.NAME]` and `[pipelines]` are read
    INNER_RESOURCE_DEFAULTS = auto()  # plain defaults of a resource in a function are looked up
    NAMED_DESTINATIONS = auto()  # `destination.NAME.destination_type` is read
    WORKSPACES = auto()  # `.dlt/.workspace` makes dlt read profile files
    PROFILE_VARIABLE = auto()  # `WORKSPACE__PROFILE` selects the profile
    SHORT_SOURCE_SECTION = auto()  # `sources.NAME` is searched after `sources.SECTION`
    DICT_BESIDE_STRING = auto()  # a dictionary of credentials in code does not hide a string


# The first minor release of dlt 1 that has each feature.
SINCE = {
    Feature.PIPELINES_SECTION: 6,
    Feature.INNER_RESOURCE_DEFAULTS: 11,
    Feature.NAMED_DESTINATIONS: 18,
    Feature.WORKSPACES: 18,
    Feature.PROFILE_VARIABLE: 23,
    Feature.SHORT_SOURCE_SECTION: 23,
    Feature.DICT_BESIDE_STRING: 30,
}
