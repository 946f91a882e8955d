"""One module per rule, installed as `prodgate.rules`. A module's docstring is the rule's page."""
