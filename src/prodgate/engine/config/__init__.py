"""What the user has configured: prodgate.toml, rules, suppressions and baselines."""
