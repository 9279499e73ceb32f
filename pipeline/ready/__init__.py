"""The stages of `make ready`, which makes the models that ship in the package."""
