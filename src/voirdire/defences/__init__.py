"""The blind view, and the scanner."""
