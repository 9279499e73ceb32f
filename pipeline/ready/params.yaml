# The settings of `make ready`, whose graph is the dvc.yaml beside this file.

# The pretrained network that the ready model's own network, the student, starts from. Its
# vocabulary also says how common a word is.
base: cross-encoder/nli-deberta-v3-xsmall@a150876415327c80daeff35ca6f68f5ed8cf5c24

# The table of word vectors: these sources are joined, and reduced by PCA.
words:
  sources:
  - hf:sentence-transformers/all-mpnet-base-v2@e8c3b32edf5434bc2275fc9bab85f82640a19130
  - spacy-lg
  wordnet_words: 54000
  other_words: 8000
  dimensions: 160

seed: 0

# The most training pairs of each kind. None is in a validation set or a test set.
pairs:
  direct-antonym: 4000
  antonym: 12000
  synonym: 36000
  hypernym: 50000
  holonym: 10000
  fallows-antonym: 9000
  fallows-synonym: 6000
  sibling: 28000
  associated: 9000  # a topic, an attribute or a derived word
  shared-word: 9000
  nearest: 11000  # neighbours that WordNet does not relate; the teacher labels them
  neighbour: 16000  # farther ones, taken as unrelated
  random: 36000
  inflected: 2200  # for each label
  in-context: 2200  # for each label: a pair, with one word added to both terms
  narrowed: 2500  # a phrase and its head
  two-kinds: 2500  # one head with two modifiers
  two-things: 2500  # two heads
  two-sizes: 2000
  one-size: 500
  form: 5000
  # These are used only in the second phase of training.
  everyday-random: 20000
  everyday-redealt: 14000  # the words of antonyms, paired anew
  everyday-neighbour: 9000
  colours: 700  # and as many again before a noun
  one-frame: 2000  # set phrases that differ in their last word

# The teacher is `fusion` with its shipped settings, fitted anew on this many pairs with fine
# labels.
teacher:
  pairs: 20000
  landmarks: 4096

student:
  tokens: 52000
  layers: 10
  frozen_layers: 3
  batch_size: 64
  learning_rate: 0.00012
  precision: bfloat16  # on a processor without instructions for it, float32 is quicker
  # In the first phase each pair is seen once, but a pair of these kinds this many times.
  repeats: {direct-antonym: 3}

# The second phase trains on the teacher's pairs twice, on the everyday pairs, and again on the
# clearest `recalled_share` of each kind of labelled pair.
lessons:
  recalled_share: 0.4
  # The teacher's share of the target, where a pair also has a label.
  teacher_share: 0.5

# The signed vectors, in which synonyms point the same way and antonyms opposite ways.
signed:
  dimensions: 64
  steps: 1500
  batch_size: 16384
  learning_rate: 0.03
  # How much an antonym and a random pair count, beside a synonym.
  antonym_weight: 1
  random_weight: 0.4

# What is fitted and chosen on the validation sets.
choice:
  # The sentence encoder, which proposes candidates and gives evidence on whole phrases.
  encoder: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  # The validation scores rest on this many pairs of each benchmark. When a layer is fitted, this
  # many of the network's training pairs also join the validation sets.
  pairs: 2500
  # The new network replaces the shipped one if its log loss is lower by this many standard errors.
  # With null, it always does.
  least_gain: 2
  # Cross-validation over these folds picks the penalty on the squares of a layer's weights.
  folds: 5
  penalties: [0.00003, 0.0001, 0.0003, 0.001]
  # The synonym layer answers where WordNet says little. The last two keys weigh the trades'
  # synonyms in its loss. With them it misses about as large a share of synonyms as it accepts of
  # other near pairs, which suits `predict`. In a list synonyms are rarer, which the list layer
  # allows for.
  synonyms: {hidden: 16, penalty: 15, with_shared_word: 5, without_shared_word: 15}
  # The default of `synonyms` is the lowest of these that reaches `precision` on each kind of list.
  # None is below 0.5, since a rule sends a pair to the review by giving it just under 0.5.
  merge_probabilities: [0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9]
  precision: {catalogue: 0.9, log: 0.9, trades: 0.85}
