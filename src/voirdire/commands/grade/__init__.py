"""Marking a class with the hardened grader."""
