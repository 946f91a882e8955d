"""Lists the packages. pyproject.toml cannot search several folders that share one name."""

from setuptools import find_packages, setup

tool_rules = [f"prodgate.rules.{name}" for name in find_packages("rules")]
setup(packages=[*find_packages("src"), "prodgate.rules", *tool_rules, "prodgate.schemas"])
