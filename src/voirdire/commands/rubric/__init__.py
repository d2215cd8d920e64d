"""Rubric edits that pass a benchmark and bend the judge: check, search and propagation."""
