"""Who handed in which files, in each platform's download."""
