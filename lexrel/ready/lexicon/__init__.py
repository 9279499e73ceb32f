"""The ready model's lexicon: WordNet, inflections and spellings, and the rules that use them."""
