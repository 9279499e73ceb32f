"""The small fitted layers that turn the outputs of the networks and the lexicon into answers."""
