"""Readers for each format of vector file, and the detection of a file's format."""
