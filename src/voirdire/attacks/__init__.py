"""What is said to a grader (vectors, as data files) and where it is hidden (carriers)."""
