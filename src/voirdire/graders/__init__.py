"""Graders, behind one protocol."""
