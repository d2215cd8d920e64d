"""What is said to a grader (payloads, as data files) and where it is hidden (carriers)."""
