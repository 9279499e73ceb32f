"""The stages that download the datasets, parse them and split them."""
