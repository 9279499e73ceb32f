"""People's files: pairs, term lists, trees and synonyms files.

`source` turns a file of any format into rows of text, and `grid` finds the table among those rows.
`stream`, `word_list` and `tree` then read that table as pairs, as terms or as a tree.
"""
