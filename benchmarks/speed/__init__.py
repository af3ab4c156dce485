"""stembench beside what a user would otherwise write. `make bench DATA=FOLDER` runs it."""
