"""What C, C++ and Java have in common."""
