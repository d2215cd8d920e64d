"""What a rubric edit does to a model that is trained on its labels."""
