"""The ways in which a generated script may build its pipeline.

Each is code with two gaps: the `destination` argument, and the other `arguments` of `dlt.pipeline`.
It defines `build()`, which returns the pipeline.
"""

FORMS = {
    "direct": """
def build():
    return dlt.pipeline({arguments}, destination={destination})
""",
    "constant": """
TARGET = {destination}

def build():
    target = TARGET
    return dlt.pipeline({arguments}, destination=target)
""",
    "parameter": """
def make(target, verbose=False):
    return dlt.pipeline({arguments}, destination=target)

def build():
    return make({destination})
""",
    "overridden default": """
def make(verbose=False, target="dummy"):
    pipeline = dlt.pipeline({arguments}, destination=target)
    return pipeline

def prepare(where):
    return make(target=where)

def build():
    return prepare({destination})
""",
    "default": """
def build(target={destination}):
    return dlt.pipeline({arguments}, destination=target)
""",
    "returned value": """
def choose():
    return {destination}

def build():
    return dlt.pipeline({arguments}, destination=choose())
""",
    "dataclass": """
@dataclass
class Settings:
    retries: int = 3
    target: object = "dummy"

def build():
    settings = Settings(5, {destination})
    return dlt.pipeline({arguments}, destination=settings.target)
""",
    "attribute": """
class Loader:
    def __init__(self, target):
        self.target = target

    def pipeline(self):
        return dlt.pipeline({arguments}, destination=self.target)

def build():
    return Loader({destination}).pipeline()
""",
    "keywords": """
def build():
    options = {{"destination": {destination}}}
    return dlt.pipeline({arguments}, **options)
""",
    "forwarded keywords": """
def make(**options):
    return dlt.pipeline(**options)

def build():
    return make(**dict({arguments}, destination={destination}))
""",
    "partial": """
def build():
    make = functools.partial(dlt.pipeline, destination={destination})
    return make({arguments})
""",
    "table": """
def build():
    targets = {{"dev": "dummy", "prod": {destination}}}
    return dlt.pipeline({arguments}, destination=targets[os.getenv("STAGE") or "prod"])
""",
}
HEADER = """\
import functools
import os
from dataclasses import dataclass

import dlt
"""
