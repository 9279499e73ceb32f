"""From a corpus to bag-of-words, dependency, domain and function spaces."""
