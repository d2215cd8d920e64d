"""A grader of the user's own: a function, a command, a URL or a prompt."""
