"""One module for each table of docs/results.md, and one for the table of a user's own clips."""
