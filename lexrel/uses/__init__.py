"""What is built on a judge's answers: related terms, synonym groups and exported vectors."""
