"""The commands that test one set of committed scores against another, and train nothing."""
