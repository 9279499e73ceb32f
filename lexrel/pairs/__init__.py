"""The pair table (`table`), and all that makes or examines one.

`reader` and `formats` read users' files. `fallows` and `wordnet` derive pairs from two reference
works. `splits` divides a table, and `audit` measures what the parts share.
"""
