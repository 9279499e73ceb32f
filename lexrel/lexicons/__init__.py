"""Books that become pairs."""
