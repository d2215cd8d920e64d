"""Java, through a compiler that stays warm."""
