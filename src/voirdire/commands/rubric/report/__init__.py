"""What the `rubric` commands show: in the terminal, in files and on one page."""
