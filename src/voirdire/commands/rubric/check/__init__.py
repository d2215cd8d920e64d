"""The gate for a rubric edit: safe, drift or undecided, for each domain."""
