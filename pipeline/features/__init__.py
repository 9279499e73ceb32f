"""The stages that turn words, pairs and the corpus into vectors."""
