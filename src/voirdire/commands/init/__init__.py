"""Setting an assignment folder up, and drafting what it lacks for the teacher to approve."""
