import json

from tests.projects import ONE_ERROR, ONE_WARNING, dlt, within


def test_each_finding_is_a_code_quality_item(scratch):
    scratch.write(
        within("a", ONE_ERROR) | within("b", ONE_WARNING) | within("c", dlt('load.workers = "x"'))
    ).stage()
    items = json.loads(scratch.run("validate", "--format", "gitlab").stdout)
    assert [(item["check_name"], item["severity"]) for item in items] == [
        ("PMPLUG401", "critical"),
        ("PG104", "minor"),
        ("PG103", "major"),
    ]
    assert items[1]["location"] == {"path": "b/.dlt/config.toml", "lines": {"begin": 2}}
    assert [item["fingerprint"] for item in items] == [
        finding["fingerprint"] for finding in scratch.findings()
    ]
