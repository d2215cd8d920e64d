"""Find out whether an LLM code grader can be swayed, and grade with one that cannot be."""
