"""C and C++, through gcc."""
