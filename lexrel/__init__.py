"""Tell how two words relate: opposite, alike, or one a kind of the other."""
