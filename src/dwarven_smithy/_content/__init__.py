"""The bundled cards, abilities and plugins, written against the public plugin API."""
