"""From words and text to vectors."""
