"""Python, through a private copy of this interpreter."""
