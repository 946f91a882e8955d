"""`prodgate init`: writes a configuration, a hook and a workflow, or says what to add to them."""
