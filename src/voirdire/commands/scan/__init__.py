"""`scan`: text in submissions that speaks to a grader."""
