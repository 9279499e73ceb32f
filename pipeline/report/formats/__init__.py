"""The outputs that need code of their own: LaTeX, CSV and the blocks of the README."""
