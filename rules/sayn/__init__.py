"""The checks of SAYN projects. They load when such a project is checked."""
