"""Reading the files that people save, and writing files that are safe to open."""
