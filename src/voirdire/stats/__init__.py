"""Intervals and tests over plain sequences. Every interval is a 95% one."""
