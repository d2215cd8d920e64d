"""A stress test of one's own validation: evolve a rubric that passes it and bends the judge."""
