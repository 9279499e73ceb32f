"""One model's runs on a group, and their scores."""
