"""Speed, each figure beside its baseline in one run. `make bench` runs them all."""
