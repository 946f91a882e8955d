from tests.tools.etlantic.projects import ORDERS, project, script


def test_a_pipeline_is_found_in_a_script_that_never_names_etlantic(scratch):
    helpers = script("def read(name):\n    return Extract(name)")
    job = """
        from helpers import read
        from pipeline import Orders
        class Refunds(Orders):
            x = read("refunds")
    """
    scratch.write(project(files={"helpers.py": helpers, "job.py": job}))
    scratch.expect(['error unresolved-binding: read("refunds")'], "--live")


def test_only_a_script_that_may_matter_is_reported_as_unparsable(scratch):
    files = {
        "job.py": script(f"{ORDERS}def ("),
        "other.py": "class Model(Base):\ndef (",
        "empty.py": "",
    }
    files["child.py"] = "from base import Pipeline\nclass Child(Pipeline):\ndef ("
    found = [
        (finding["rule"], finding["file"])
        for finding in scratch.write(project(files=files)).findings("--live")
    ]
    assert found == [("parse-error", "child.py"), ("parse-error", "job.py")]


def test_a_class_of_the_project_called_profile_is_no_profile(scratch):
    files = {
        "models.py": "class Profile: ...",
        "users.py": 'import models\nmodels.Profile(name="alice", age=3)',
    }
    scratch.write(files | {"job.py": script(ORDERS)}).stage()
    assert [one["profile"] for one in scratch.json("validate")["checked"]] == ["production"]
