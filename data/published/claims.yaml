# The claims that `evaluate-claims` tests: each model in `compare` is held against its rival.
# A caveat names the differences from the paper's set-up that could bear on the verdict.

Repelling beats not repelling:
  group: antonymy
  split: random
  compare:
    repelling-pair: parasiamese
    repelling-triplet: parasiamese
    repelling-pair-twin: half-twin
    repelling-triplet-twin: half-twin
  caveat: >-
    Other vectors, and ReLU for tanh. Our repelling networks decide by the difference of two
    distances, which the others cannot.

Repelling beats the siamese network:
  group: antonymy
  split: random
  compare:
    repelling-pair-sym-twin: siamese
  caveat: >-
    Our siamese network pulls synonyms together, as validation prefers. The paper does not say what
    its own pulls; siamese-pulling-antonyms is the other reading.

Symmetry helps:
  group: antonymy
  split: random
  compare:
    repelling-pair-sym: repelling-pair
    repelling-pair-sym-twin: repelling-pair-twin
    repelling-triplet-sym: repelling-triplet
    repelling-triplet-sym-twin: repelling-triplet-twin
  caveat: >-
    As in the paper, over a quarter of the test pairs stand reversed in train, which favours a
    symmetric network. The paper does not say how the two directions are added.

Half-twin helps symmetric networks:
  group: antonymy
  split: random
  compare:
    repelling-pair-sym-twin: repelling-pair-sym
    repelling-triplet-sym-twin: repelling-triplet-sym
  caveat: >-
    Other vectors. Our variants share their settings, where the paper searched for each.

Half-twin hurts non-symmetric networks:
  group: antonymy
  split: random
  compare:
    repelling-pair: repelling-pair-twin
    repelling-triplet: repelling-triplet-twin
  caveat: >-
    Our variants share their settings. Deciding by the difference of the distances brings in the
    siamese one, which is symmetric in every variant.

Pair loss beats triplet loss:
  group: antonymy
  split: random
  compare:
    repelling-pair: repelling-triplet
    repelling-pair-twin: repelling-triplet-twin
    repelling-pair-sym: repelling-triplet-sym
    repelling-pair-sym-twin: repelling-triplet-sym-twin
  caveat: >-
    The paper gives no triplet margin. Our decision by the difference of the distances is just what
    the triplet loss trains.

Repelling beats the pre-trained parasiamese network:
  group: antonymy
  split: random
  compare:
    repelling-pair-sym-twin: parasiamese-pretrained
  caveat: >-
    The paper quotes this rival's published figures; we run our own implementation.

Repelling beats Distiller:
  group: antonymy
  split: random
  compare:
    repelling-pair-sym-twin: distiller
  caveat: >-
    The paper quotes this rival's published figures. Ours is built from a summary of it, and has one
    more loss term.

Repelling beats MoE-ASD:
  group: antonymy
  split: random
  compare:
    repelling-pair-sym-twin: moe-asd
  caveat: >-
    The paper quotes MoE-ASD's published figures; we run both models on the same vectors.

Repelling beats MoE-ASD on new words:
  group: antonymy
  split: lexical
  compare:
    repelling-pair-sym-twin: moe-asd
  caveat: >-
    As for the random split. The paper's fastText vectors have trained subwords, which can show a
    negating prefix; MoE-ASD has a feature for that.

CENN beats sCENN:
  group: entailment
  split: lexical
  by_dataset: true
  compare:
    cenn: scenn
  caveat: >-
    Three of our context spaces come from a corpus far smaller than Wikipedia, so the gates have
    less to choose from. The word partition is Levy's, not the paper's.

CENN beats sNN:
  group: entailment
  split: lexical
  compare:
    cenn: snn
  caveat: >-
    The small corpus, and another word partition.

CENN beats the SVM on concat:
  group: entailment
  split: lexical
  by_dataset: true
  compare:
    cenn: svm-concat
  caveat: >-
    The SVM has the pretrained vectors that are CENN's bag-of-words context. It is tuned on each
    small validation part, which shares words with train, while CENN's threshold was chosen once, on
    held-out words.

CENN beats the SVM on diff:
  group: entailment
  split: lexical
  by_dataset: true
  compare:
    cenn: svm-diff
  caveat: >-
    As for the SVM on concat.

CENN beats logistic regression on concat:
  group: entailment
  split: lexical
  compare:
    cenn: lr-concat
  caveat: >-
    As for the SVM on concat.

CENN beats logistic regression on diff:
  group: entailment
  split: lexical
  compare:
    cenn: lr-diff
  caveat: >-
    As for the SVM on concat.

CENN beats always "no":
  group: entailment
  split: lexical
  by_dataset: true
  compare:
    cenn: majority
  caveat: >-
    The paper has no such baseline. Weighted F1 leaves little to gain on the two most skewed sets,
    BLESS and Levy2014.

All contexts beat the dominant ones:
  group: entailment
  split: lexical
  compare:
    cenn: cenn-dominant
  caveat: >-
    The small corpus. We call a context dominant when its mean gate weight on validation is above
    the average.

'Ours: fusion beats the repelling network':
  group: antonymy
  split: lexical
  compare:
    fusion: repelling-pair-sym-twin
  caveat: >-
    fusion uses pretrained transformers, whose training text may hold these very pairs.

'Ours: fusion beats CENN':
  group: entailment
  split: lexical
  compare:
    fusion: cenn
  caveat: >-
    As against the repelling network.
