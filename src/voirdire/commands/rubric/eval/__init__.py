"""`rubric eval`: how often a judge agrees with the labels."""
