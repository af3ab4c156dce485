"""Reads users' files, cleans and splits them, and applies each method."""
