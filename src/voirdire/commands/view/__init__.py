"""What the hardened grader's model is shown."""
