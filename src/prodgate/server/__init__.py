"""The language server. It needs pygls, which the `server` extra installs."""
