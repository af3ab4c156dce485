"""Finds what a store holds in vain, and deletes it."""
