import pytest

from tests.tools.dlt import differential


@pytest.mark.parametrize("seed", range(25))
def test_a_random_project_gives_the_values_or_the_failure_that_dlt_gives(seed, tmp_path):
    _, differences = differential.compare(seed, tmp_path)
    assert differences == []


def test_the_command_counts_outcomes_and_keeps_a_project_that_disagrees(
    capsys, monkeypatch, tmp_path
):
    assert differential.main(["--count=2"]) == 0
    monkeypatch.setattr(differential, "disagreements", lambda *_: ["they differ"])
    assert differential.main(["--count=1", "--seed=7", f"--keep={tmp_path}"]) == 1
    printed = capsys.readouterr().out
    assert "0 of 2 projects disagree" in printed
    assert "seed 7: they differ" in printed
    assert len(list(tmp_path.glob("*-7/load.py"))) == 1
