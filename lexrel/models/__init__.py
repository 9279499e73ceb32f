"""One file for each family of models, with any helpers of its own in `<family>_parts`."""
