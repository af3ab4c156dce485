"""Trains classifiers, and predicts the test rows."""
