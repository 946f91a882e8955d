from tests.projects import ONE_WARNING, within


def test_a_finding_is_one_escaped_workflow_command(scratch):
    scratch.write(within("a,b:100%", ONE_WARNING)).stage()
    command, *summary = scratch.run("validate", "--format", "github").stdout.splitlines()
    assert command == (
        "::warning file=a%2Cb%3A100%25/.dlt/config.toml,line=2,endLine=2,col=1,endColumn=7,"
        "title=PG104 unknown-key::a,b:100%25/.dlt/config.toml:2: "
        "unknown key `wokers` has no effect%0Ahelp: did you mean `workers`?"
    )
    assert summary[-2].startswith("Passed: 1 warning")
