"""The bundled JSON Schemas, installed as `prodgate.schemas`."""
