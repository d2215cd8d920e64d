"""Submissions by attacks by graders give trials, and trials give metrics."""
