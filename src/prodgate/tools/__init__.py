"""The tools whose projects prodgate understands."""

from prodgate.tools import dlt, etlantic, sayn
from prodgate.tools.protocol import Catalogue, Reader, Resolution, Tool

__all__ = ["TITLES", "TOOLS", "Catalogue", "Reader", "Resolution", "Tool"]

TOOLS: tuple[Tool, ...] = (etlantic, dlt, sayn)
TITLES = {tool.NAME: tool.TITLE for tool in TOOLS}
