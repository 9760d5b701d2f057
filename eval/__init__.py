"""Runs footplant on a folder of clips, and measures the files that it writes. See README.md."""
