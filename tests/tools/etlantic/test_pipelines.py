import pytest

from tests.tools.etlantic.projects import project


def unbound(scratch, code, **files):
    """The level and asset of each finding for `Job`, under a profile that binds nothing."""
    scratch.write(
        project(code=code, assets={}, files={f"{name}.py": text for name, text in files.items()})
    )
    found = scratch.findings("--live", "pipeline.py:Job")
    return sorted(f"{f['level']} {''.join(f['message'].split('`')[1:2])}".strip() for f in found)


@pytest.mark.parametrize(
    "code",
    [
        "class Job(etl.Pipeline):\n    x: etl.Extract[Row] = etl.Extract[Row](' a ')",
        (
            "class Job(Pipeline):\n    NAME = 'a'\n    size: int\n"
            "    x = Load(None, NAME)\n    def f(self): Load(1, 'b')"
        ),
        "Typed = Extract[Row]\nclass Job(Pipeline):\n    x = Typed(asset='a')",
        "shared = Extract('a')\nclass Job(Pipeline):\n    x = shared\n    _hidden = Extract('b')",
        "class Mine(Extract): ...\nclass Job(Pipeline):\n    x = Mine[Row](asset='a')",
        "def read(name):\n    return Extract(asset=name)\nclass Job(Pipeline):\n    x = read('a')",
        "def read():\n    end = Extract('a')\n    return end\nclass Job(Pipeline):\n    x = read()",
        "class Job(Pipeline):\n    x = Extract('b')\n    x = Extract('a')",
        "class Base(Pipeline):\n    x = Extract('b')\nclass Job(Base):\n    x = Extract('a')",
        "class Base(Pipeline):\n    x = Extract('a')\nclass Job(Base):\n    x = None",
        "class Mixin:\n    y = Extract('b')\nclass Job(Mixin, Pipeline):\n    x = Extract('a')",
        (
            "class Child(Pipeline):\n    x = Extract('a')\n"
            "class Job(Pipeline):\n    c = Child.subpipeline()\n    d = c"
        ),
        """
        class Base(Pipeline):
            x = Extract('b')
        class Left(Base): ...
        class Middle(Base):
            x = Extract('a')
        class Right(Middle): ...
        class Job(Left, Right): ...
        """,
    ],
)
def test_a_class_has_the_members_that_etlantic_would_collect(scratch, code):
    assert unbound(scratch, code) == ["error a"]


def test_names_are_followed_through_other_modules(scratch):
    code = "from compat import *\nclass Job(Base):\n    x = Reader(NAME)"
    assert unbound(
        scratch, code, compat="from etlantic import Pipeline as Base, Extract as Reader\nNAME = 'a'"
    ) == ["error a"]


@pytest.mark.parametrize(
    "code",
    [
        "class Job(Pipeline):\n    if debug:\n        x = Extract('a')",
        "class Job(Pipeline):\n    x = Extract('a') if debug else None",
        (
            "def read():\n    if debug:\n        return 1\n"
            "    return Extract('a')\nclass Job(Pipeline):\n    x = read()"
        ),
        (
            "class Child(Pipeline): ...\nclass Job(Pipeline):\n"
            "    x, c = Extract('a'), Child.subpipeline()"
        ),
    ],
)
def test_a_member_that_code_may_skip_is_only_a_warning(scratch, code):
    assert unbound(scratch, code) == ["warning a"]


@pytest.mark.parametrize(
    "code",
    [
        "class Job(Pipeline):\n    x = Extract(name())",
        "class Job(Pipeline):\n    x = Extract(**options)",
        (
            "def read(name):\n    name += '_in'\n    return Extract(name)\n"
            "class Job(Pipeline):\n    x = read('a')"
        ),
        (
            "class Mine(Extract):\n    def __init__(self, n): ...\n"
            "class Job(Pipeline):\n    x = Mine('a')"
        ),
    ],
)
def test_a_source_whose_name_is_computed_is_a_warning(scratch, code):
    assert unbound(scratch, code) == ["warning"]


@pytest.mark.parametrize(
    "code",
    [
        "class Job(Pipeline):\n    x = Load(None, name())",
        "from library import Child\nclass Job(Pipeline):\n    c = Child.subpipeline()",
        "from library import Base\nclass Job(Base): ...",
        "from library import Job",
        "Job = Pipeline.from_dpcs('job.yaml')",
    ],
)
def test_an_unknown_sink_or_pipeline_is_an_error(scratch, code):
    assert unbound(scratch, code) == ["error"]


def test_a_cycle_of_classes_ends(scratch):
    code = (
        "class Base(Job, Pipeline):\n    again = Job.subpipeline()\n"
        "class Job(Base):\n    x = Extract('a')"
    )
    assert unbound(scratch, code) == ["error a"]


def test_a_very_long_line_of_ancestors_ends(scratch):
    chain = "".join(f"class C{n + 1}(C{n}): ...\n" for n in range(1200))
    code = f"class C0(Pipeline): ...\n{chain}class Job(C1200, Pipeline):\n    x = Extract('a')"
    assert unbound(scratch, code) == ["error a"]
