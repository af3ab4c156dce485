"""Reads users' files. `settle` decides how from their first rows, and `rows` then reads them."""
