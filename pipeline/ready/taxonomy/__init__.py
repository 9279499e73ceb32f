"""The weights of `lexrel taxonomy`, and its scores."""
