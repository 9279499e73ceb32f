"""The validation and test sets of the ready model, and its scores on them."""
