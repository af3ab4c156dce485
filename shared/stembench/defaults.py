"""Defaults that the command line shows before it loads anything else."""

STORE = ".stembench"
TEMPLATE = "stembench"
