"""How well a grader's scores agree with a person's marks, on a sample that they mark blind."""
