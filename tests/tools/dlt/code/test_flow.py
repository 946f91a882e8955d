from tests.tools.dlt.cases import Case, each

BODY = "dlt.pipeline('orders', destination='postgres').run([])"
MAIN = "\nif __name__ == '__main__':\n    "
NEEDS = ["error missing-value load.py:2"]
CASES = {
    "a script's function that nothing calls": Case(code=f"def demo(): {BODY}{MAIN}pass"),
    "a function reached through another": Case(
        NEEDS, f"def load(): {BODY}\ndef main(): load(){MAIN}main()"
    ),
    "functions that only call each other": Case(
        code=f"def a(): b(); {BODY}\ndef b(): a(){MAIN}pass"
    ),
    "unless the script calls one of them": Case(
        ["error missing-value load.py:3"],
        f"def a(): b(); dlt.secrets.get('a')\ndef b(): a(); {BODY}{MAIN}a()",
    ),
    "a chain of any length": Case(
        NEEDS,
        f"def f0(): {BODY}\n"
        + "".join(f"def f{n + 1}(): f{n}()\n" for n in range(1100))
        + f"{MAIN}f1100()",
    ),
    "an inner function is not reached by its name alone": Case(
        code=f"def demo():\n  def load(): {BODY}{MAIN}print(json.load)"
    ),
    "a library's function may be called from anywhere": Case(NEEDS, f"def handler(): {BODY}"),
    "unless the project's only call of it never runs": Case(
        code=f"def helper(): {BODY}\n@dlt.source\ndef unused(): helper()"
    ),
    "so may a decorated one": Case(
        ["error missing-value load.py:3"], f"@task\ndef load(): {BODY}{MAIN}pass"
    ),
    "and a method": Case(
        ["error missing-value load.py:3"], f"class Job:\n  def go(self): {BODY}{MAIN}pass"
    ),
    "a function imported under another name": Case(
        NEEDS,
        f"def load_all(): {BODY}{MAIN}pass",
        files={"job.py": "from load import load_all as go\ngo()"},
    ),
    "tests are not pipeline code": Case(files={"tests/test_load.py": f"import dlt\n{BODY}"}),
    "a file that this Python cannot parse": Case(["warning not-checked load.py:2"], "def (:"),
    "the cases of a match are alternatives": Case(
        ["warning not-checked load.py:3"],
        f"match target():\n  case 'prod': {BODY}\n  case _: {BODY.replace('postgres', 'duckdb')}",
    ),
    "pipelines in one branch are not": Case(
        ["error missing-value load.py:3"],
        f"if due():\n  {BODY}\n  {BODY.replace('postgres', 'duckdb')}",
    ),
}


@each(CASES)
def test_only_code_that_may_run_needs_anything(case, scratch):
    case.check(scratch)
