"""What only the fusion family uses."""
