"""An audit in the terminal, on a page and in tables."""
