"""The bundled maps."""
