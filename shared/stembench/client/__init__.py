"""Talks to a cluster from the user's machine: uploads, submits and follows."""
