"""The small network, and how it learns from its teacher."""
