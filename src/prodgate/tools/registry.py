"""The list of tools. It is the only module that knows them all."""

from prodgate.tools.dbt.tool import DBT
from prodgate.tools.dlt.tool import DLT
from prodgate.tools.etlantic.tool import ETLANTIC
from prodgate.tools.sayn.tool import SAYN

TOOLS = (ETLANTIC, DLT, SAYN, DBT)
TITLES = {tool.name: tool.title for tool in TOOLS}
