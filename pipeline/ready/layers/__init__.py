"""Fits the three layers that weigh the ready model's evidence, and picks the network to ship."""
