"""The formats of people's pair files."""
