"""Each command: its function, its run, its result and its document."""
