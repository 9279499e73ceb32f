"""The ready model's settings and scores, from sets that it never trains on."""
