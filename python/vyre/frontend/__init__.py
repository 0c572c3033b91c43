"""Translates a function's syntax tree to the text of a work-level program."""
