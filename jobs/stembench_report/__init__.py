"""Makes everything that a person reads, from stored results alone."""
