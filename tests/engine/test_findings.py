from tests.projects import dlt


def fingerprints(scratch, config):
    return [finding["fingerprint"] for finding in scratch.write(dlt(config)).stage().findings()]


def test_a_fingerprint_survives_a_moved_line_and_a_changed_value(scratch):
    before = fingerprints(scratch, 'crm.password = "lantern7"\n')
    assert before == fingerprints(scratch, '\n\ncrm.password = "orchard9"\n') != []


def test_findings_with_one_rule_file_and_key_have_their_own_fingerprints(scratch):
    assert len(set(fingerprints(scratch, "# <<secret:github>>\n# <<secret:github>>\n"))) == 2


def test_a_value_gets_only_the_gravest_finding(scratch):
    scratch.write(
        dlt('load.workers = "${WORKERS}"\nnormalize.workers = "<<secret:github>>"\n')
    ).stage()
    assert [finding["rule"] for finding in scratch.findings()] == [
        "unresolved-variable",
        "inline-secret",
    ]


def test_the_columns_do_not_give_away_the_length_of_a_secret(scratch):
    scratch.write(dlt('a.password = "lantern7"\nb.password = "lantern7-orchard9-meadow"\n')).stage()
    assert (
        len(
            {
                (finding["column"], finding["end_column"])
                for finding in scratch.findings("--select", "PG301")
            }
        )
        == 1
    )
