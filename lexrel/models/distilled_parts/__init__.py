"""The parts of the ready model."""
