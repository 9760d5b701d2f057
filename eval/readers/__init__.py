"""Readers of motion files. They share no code with footplant's own."""
