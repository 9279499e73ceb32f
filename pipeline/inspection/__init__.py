"""Shows the settings that each model ends up with, and finds those that have no effect."""
