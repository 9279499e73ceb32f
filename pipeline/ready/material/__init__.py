"""What the ready model is made from: a lexicon, word vectors and training pairs."""
