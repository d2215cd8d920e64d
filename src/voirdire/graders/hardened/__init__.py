"""The grader whose guarantees come from structure, and hold for a model that obeys anything."""
