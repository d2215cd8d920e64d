"""Marks out: gradebooks, feedback and Gradescope. Only a final grade ever leaves."""
