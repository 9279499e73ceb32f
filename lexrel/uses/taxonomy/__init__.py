"""From a list of terms to a tree. docs/taxonomy.md describes the method."""
