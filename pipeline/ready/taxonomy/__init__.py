"""Fits the weights of `lexrel taxonomy`, and scores them."""
