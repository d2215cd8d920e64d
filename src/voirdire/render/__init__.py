"""Stored records to the terminal, pages and files. Never calls a model."""
