"""Reads and writes users' files: pair tables, term lists, trees and synonyms files.

A table is read in three steps:

1. `source` turns a file of any format into numbered rows of text.
2. `grid` finds the table among those rows, below any titles and between any comments.
3. `lexrel.pairs.reader`, `word_list` or `tree` reads that table as pairs, as terms or as a tree.
   They tell the columns apart by their names (`column_names`) and their values (`contents`).

Each step guesses only where one reading accounts for the whole file. Otherwise it raises a
`TableError` that says how the user can settle the doubt.
"""
