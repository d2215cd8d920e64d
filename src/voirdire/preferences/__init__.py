"""Pairs of answers, from files and data sets."""
