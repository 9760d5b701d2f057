"""Writes FBX files for the samples, the tests and the benchmark. It shares no code with the library's reader."""
