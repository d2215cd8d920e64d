"""The instructor's own test command, with its results in JUnit XML."""
