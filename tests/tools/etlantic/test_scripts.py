from tests.tools.etlantic.projects import (
    ORDERS,
    findings,
    script,
    write,
)


def test_a_pipeline_is_found_in_a_script_that_never_names_etlantic(scratch):
    helpers = script("def read(name):\n    return Extract(name)")
    job = "from helpers import read\nfrom pipeline import Orders\nclass Refunds(Orders):\n    x = read('refunds')"
    (finding,) = findings(write(scratch, files={"helpers.py": helpers, "job.py": job}))
    assert (finding["rule"], finding["file"], finding["line"]) == ("unresolved-binding", "job.py", 4)


def test_only_a_script_that_may_matter_is_reported_as_unparsable(scratch):
    files = {"job.py": script(f"{ORDERS}def ("), "other.py": "class Model(Pipeline):\ndef (", "empty.py": ""}
    assert [(f["rule"], f["file"]) for f in findings(write(scratch, files=files))] == [("not-checked", "job.py")]
