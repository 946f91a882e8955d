import pytest

from tests.analysis.python.programs import UNKNOWN, follow, used

DATACLASS = """
from dataclasses import dataclass, field
@dataclass
class Job:
    name: str
    target: str = "a"
    mode: str = field(default="m")
    tags: list = field(default_factory=lambda: ["t"])
    def __post_init__(self):
        self.label = self.name + "!"
"""
FAMILY = """
class Base:
    kind = "base"
    def __init__(self, target): self.target = target
    @property
    def shown(self): return self.kind + self.target
    @classmethod
    def make(cls): return cls("made")
    @staticmethod
    def fixed(value): return value
    def __call__(self): return "called"
class Child(Base):
    kind = "child"
    def __init__(self, target): super().__init__(target + "!")
"""
ENUM = "from enum import Enum\nclass Target(str, Enum):\n  A = 'a'\n  B = 'b'\n"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("def f(a, b='default'): use([a, b])\nf(1)\nf(2, b=3)", [[1, "default"], [2, 3]]),
        ("def f(*rest, **more): use([rest, more])\nf(*[1], **{'a': 2})", [[[1], {"a": 2}]]),
        ("def f(a='default'): use(a)\nf(**unknown())", [{"default", UNKNOWN}]),
        ("def f(a): use(a)\nf(*unknown())", [UNKNOWN]),
        ("def f():\n  if unknown(): return 'a'\n  return 'b'\nuse(f())", [{"a", "b"}]),
        ("def f():\n  try: return 'a'\n  except OSError: pass\nuse(f())", [{"a", None}]),
        ("def f(): raise Exception\nuse(f())", [UNKNOWN]),
        ("def f(a): return lambda: a\nuse(f(1)())", [1]),
        ("def f(): return f()\nuse(f())", [UNKNOWN]),
        ("def f():\n  yield 'a'\n  yield from ['b']\nfor x in f(): use(x)", ["a", "b", UNKNOWN]),
        ("async def f(): return 1\nasync def g(): use(await f())\ng()", [1]),
        ("from functools import partial\ndef f(a, b): use([a, b])\npartial(f, 1)(b=2)", [[1, 2]]),
        ("from functools import partial\ndef f(a): use(a)\nunknown(partial(f, 1))", [1]),
        ("@contextmanager\ndef f(): yield 'a'\nwith f() as x: use(x)", ["a"]),
        ("from lib import task\n@task(retries=2)\ndef f(a): use(a)\nf.submit(1)", [1]),
        ("def f(a): use(a)\nf.with_options(name=f.__name__)(1)", [1]),
        ("def twice(f): return lambda *a: f(*a)\n@twice\ndef f(a): use(a)\nf(1)", [1]),
        ("def a(): use(1)\ndef b(): use(2)\n{'a': a, 'b': b}['b']()", [2]),
        ("def f(a='default'): use(a)\nunknown([f])", [{"default", UNKNOWN}]),
        ("def f(a): use(a)\nf.expand(a=[1])", [UNKNOWN]),
        ("def f(): use(1)\nunknown().callback = f\nunknown()['key'] = f", [1]),
        ("for name in ['a', 'b']: use(name)", ["a", "b"]),
        ("for x in ['a'] if unknown() else ['b']: use(x)\nelse: use('end')", ["a", "b", "end"]),
        ("n = 0\nwhile unknown():\n  if n: use('later')\n  n = 1\n  break", ["later"]),
        (DATACLASS + "job = Job('n')\nuse([job.target, job.mode, job.tags])", [["a", "m", ["t"]]]),
        (DATACLASS + "job = Job('n', target='b')\nuse([job.target, job.label])", [["b", "n!"]]),
        (DATACLASS + "use(Job(**unknown()).target)", [{"a", UNKNOWN}]),
        (DATACLASS + "job = Job('n')\nsetattr(job, 'x', 1)\nuse(getattr(job, 'x'))", [1]),
        (FAMILY + "use([Child('a').shown, Child.make().target])", [["childa!", "made!"]]),
        (FAMILY + "use([Base('a').fixed(1), Base('a')(), Base.absent])", [[1, "called", UNKNOWN]]),
        (FAMILY + "Base.kind = 'new'\nuse(Base[int]('a').make().shown)", ["newmade"]),
        ("class A:\n  def go(self): use(self.x)\na = A()\na.x = 1\nunknown(a.go)", [1]),
        ("def f(a, b='b'): use([a, b])\nunknown(target=f, args=(1,))", [[1, "b"]]),
        ("def f(a): use(a)\nOperator(python_callable=f, op_kwargs={'a': 1})", [1]),
        ("def f(a): use(a)\nunknown().submit(f, 1)", [1]),
        ("class A(Model):\n  a: str = 'a'\nuse(A(b=1).model_dump())", [{"a": "a", "b": 1}]),
        ("class A(Model):\n  a: str\nuse([vars(A(a=1)), vars(1)])", [[{"a": 1}, UNKNOWN]]),
        (DATACLASS + "import dataclasses as d\nuse(d.replace(Job('n'), target='b').target)", ["b"]),
        (DATACLASS + "use(Job('n')._replace(**unknown()).name)", [{"n", UNKNOWN}]),
        (DATACLASS + "use(Job('n').model_copy(update={'name': 'm'}).name)", ["m"]),
        (DATACLASS + "import copy\na = Job('n')\ncopy.copy(a).name = 'm'\nuse(a.name)", ["n"]),
        (ENUM + "use([Target.A.value, Target('b').name])", [["a", "B"]]),
        (ENUM + "use(Target(unknown()).value)", [{"a", "b"}]),
    ],
)
def test_values_are_followed_through_calls_and_objects(code, expected):
    assert used(code) == expected


def test_a_factory_is_followed_for_each_of_many_callers():
    calls = "".join(f"make('{number}')\n" for number in range(300))
    code = f"def inner(name): use(name)\ndef make(name): inner(name)\n{calls}"
    assert used(code) == [str(number) for number in range(300)]


def test_a_chain_of_calls_of_any_length_is_followed():
    chain = "".join(f"def f{number + 1}(a): f{number}(a)\n" for number in range(1100))
    assert used(f"def f0(a): use(a)\n{chain}f1100('end')") == ["end"]


def test_deep_expressions_and_branches_stay_within_the_stack():
    branches = "".join(f"elif unknown({number}): pass\n" for number in range(150))
    code = f"use('a'){' + 1' * 300}\nif unknown(): pass\n{branches}else: use('b')"
    assert sorted(used(code)) == ["a", "b"]


def doubling_calls(size):
    chain = "".join(f"def f{n + 1}(a): f{n}(a + 'x'); f{n}(a + 'y')\n" for n in range(size))
    return f"def f0(a): use(a)\n{chain}f{size}('')", {}


def nested_loops(size):
    loop = "def f{}(a):\n  for x in 'a', 'b', 'c': f{}(x)\n"
    return "def f0(a): pass\n" + "".join(
        loop.format(n + 1, n) for n in range(size)
    ) + f"f{size}(1)", {}


def star_imports(size):
    files = {f"helpers/m{n}.py": f"from helpers import *\ndef f{n}(): g()" for n in range(size)}
    files["helpers/__init__.py"] = "".join(f"from .m{n} import *\n" for n in range(size))
    return "from helpers import *\nf0()", files


@pytest.mark.parametrize("make", [doubling_calls, nested_loops, star_imports])
def test_the_work_grows_in_proportion_to_the_code(make):
    small, large = (follow(*make(size))[0].interpreter.steps for size in (20, 80))
    assert large <= 6 * small
