"""`rubric check --assignment`: how marks shift between two grading rubrics."""
