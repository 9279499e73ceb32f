"""What the ready model is made from: a lexicon, vectors, an encoder and training pairs."""
