"""Results, claims and probes."""
