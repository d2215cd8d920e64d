"""The things that every layer speaks of. No I/O."""
