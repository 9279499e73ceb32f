"""The formats of people's vector files."""
