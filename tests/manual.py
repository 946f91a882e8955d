"""The pages of the manual, for tests that hold the product to them."""

import re

from tests.scratch import REPOSITORY


def page(name):
    return (REPOSITORY / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page(name))
