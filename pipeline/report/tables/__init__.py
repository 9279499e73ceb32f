"""The tables of the report, with one module for each subject."""
