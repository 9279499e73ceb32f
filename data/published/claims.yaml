# The claims that `evaluate-claims` tests: each model in `compare` is held against its rival.
# A caveat names the differences from the paper's set-up that could bear on the verdict.

Repelling beats not repelling:
  <<: &antonyms {about: The antonym paper, group: antonymy, split: repeated, published_split: random}
  main: true
  compare: &repelling
    repelling-pair: parasiamese
    repelling-triplet: parasiamese
    repelling-pair-twin: half-twin
    repelling-triplet-twin: half-twin
  caveat: >-
    Other vectors, no reversed test pair in training, and Table 5's settings in place of a search.
    As in the paper, whole models are compared: a repelling network has another loss than its
    rival, and decides by another output. That rule is our reading of the paper, which we checked
    on these pairs.

Repelling beats not repelling on Fallows:
  <<: &fallows {about: The antonym paper, group: dictionary, split: random}
  main: true
  compare: *repelling
  caveat: >-
    One split, of our own parse of the dictionary, and three trials a model where the paper had 100.

The pair loss beats not repelling:
  <<: *antonyms
  compare: {repelling-pair: parasiamese}
  caveat: The main claim's first comparison alone, which needs no triplet margin.

Repelling beats the siamese network:
  <<: *antonyms
  compare: {repelling-pair-sym-twin: siamese}
  caveat: This siamese network pulls antonyms together, as the paper's section 2.2 supposes.

Symmetry helps:
  <<: *antonyms
  compare:
    repelling-pair-sym: repelling-pair
    repelling-pair-sym-twin: repelling-pair-twin
    repelling-triplet-sym: repelling-triplet
    repelling-triplet-sym-twin: repelling-triplet-twin
  caveat: >-
    In the paper's split over a quarter of the test pairs stand reversed in train, which favours a
    symmetric network. In our folds none does.

Half-twin helps symmetric networks:
  <<: *antonyms
  compare:
    repelling-pair-sym-twin: repelling-pair-sym
    repelling-triplet-sym-twin: repelling-triplet-sym
  caveat: Other vectors. Each side has the layers and margins of its own row in Table 5.

Half-twin hurts non-symmetric networks:
  <<: *antonyms
  compare:
    repelling-pair: repelling-pair-twin
    repelling-triplet: repelling-triplet-twin
  caveat: As for the symmetric networks.

The pair loss beats the triplet loss:
  <<: *antonyms
  compare:
    repelling-pair: repelling-triplet
    repelling-pair-twin: repelling-triplet-twin
    repelling-pair-sym: repelling-triplet-sym
    repelling-pair-sym-twin: repelling-triplet-sym-twin
  caveat: The paper gives no triplet margin. We take the negative margin.

Repelling beats the pre-trained parasiamese network:
  <<: *antonyms
  compare: {repelling-pair-sym-twin: parasiamese-pretrained}
  caveat: The paper quotes this rival's published figures; we run our own implementation.

Repelling beats Distiller:
  <<: *antonyms
  compare: {repelling-pair-sym-twin: distiller}
  caveat: >-
    The paper quotes this rival's published figures; we run our own implementation, on the same
    vectors and with as long a list of settings.

Repelling beats MoE-ASD:
  <<: *antonyms
  headline: true
  compare: {repelling-pair-sym-twin: moe-asd}
  caveat: As for Distiller.

Repelling beats MoE-ASD on new words:
  <<: &new-words {about: The antonym paper, group: antonymy, split: lexical}
  compare: {repelling-pair-sym-twin: moe-asd}
  caveat: >-
    One split. The paper's fastText vectors have trained subwords, which can show a negating
    prefix; MoE-ASD has a feature for that.

Repelling beats a siamese network that pulls synonyms:
  <<: *antonyms
  headline: true
  compare: &control {repelling-pair-sym-twin: siamese-pulling-synonyms}
  caveat: >-
    The paper has no such control. It takes the siamese network's row of Table 5, which was searched
    for pulling antonyms.

Repelling beats that siamese network on new words:
  <<: *new-words
  compare: *control
  caveat: One split. The control's search has only the acceptance margins of Appendix A.

Repelling beats that siamese network on Fallows:
  <<: *fallows
  compare: *control
  caveat: One split, and one seed.

The best variant beats not repelling on new words:
  <<: *new-words
  compare: {repelling-pair-sym-twin: half-twin}
  caveat: The paper has no such test. The variant is symmetric too, and its rival is not.

Repelling helps on the sentence encoder:
  about: The antonym paper
  group: antonymy
  split: random
  compare: {repelling-pair-encoder: parasiamese-encoder}
  caveat: >-
    The paper has no such test. One split, which leaks, and the pair loss alone. Each side keeps the
    settings that its search found on spaCy's vectors.

CENN beats sCENN:
  <<: &entailment
    about: The entailment paper
    group: entailment
    split: repeated
    published_split: lexical
  main: true
  by_dataset: true
  compare: {cenn: scenn}
  caveat: >-
    Three of our context spaces come from a corpus far smaller than Wikipedia, so the gates have
    less to choose from. The two models have the same list of settings, so only the gates differ.

CENN beats sNN:
  <<: *entailment
  by_dataset: true
  compare: {cenn: snn}
  caveat: The small corpus.

CENN beats the SVM on concat:
  <<: *entailment
  by_dataset: true
  compare: {cenn: svm-concat}
  caveat: >-
    The rival has only the pretrained vectors that are CENN's bag-of-words context. Each side picks
    one of two settings, and its threshold, on the same held-out words.

CENN beats the SVM on diff:
  <<: *entailment
  headline: true
  by_dataset: true
  compare: {cenn: svm-diff}
  caveat: As for the SVM on concat.

CENN beats logistic regression on concat:
  <<: *entailment
  by_dataset: true
  compare: {cenn: lr-concat}
  caveat: As for the SVM on concat.

CENN beats logistic regression on diff:
  <<: *entailment
  by_dataset: true
  compare: {cenn: lr-diff}
  caveat: As for the SVM on concat.

CENN beats plain cosine:
  <<: *entailment
  by_dataset: true
  compare: {cenn: cosine}
  caveat: The paper has no such baseline. Its one setting, the threshold, comes from validation.

CENN beats always "no":
  <<: *entailment
  by_dataset: true
  compare: {cenn: majority}
  caveat: >-
    The paper has no such baseline. Weighted F1 leaves little to gain on the two most skewed sets,
    BLESS and Levy2014.

All contexts beat the dominant ones:
  <<: *entailment
  compare: {cenn: cenn-dominant}
  caveat: >-
    The small corpus. We call a context dominant when its mean gate weight on validation is above
    the average. The paper has figures for only two of the datasets.

Fusion beats the repelling network on new words:
  about: Our own model
  group: antonymy
  split: lexical
  compare: {fusion: repelling-pair-sym-twin}
  caveat: fusion uses pretrained transformers, whose training text may hold these very pairs.

Fusion beats CENN:
  about: Our own model
  group: entailment
  split: lexical
  compare: {fusion: cenn}
  caveat: As against the repelling network.

The blend beats fusion on EVALution:
  about: Our own model
  group: evalution
  split: random
  compare: {best: fusion}

The blend beats fusion on CogALex-V:
  about: Our own model
  group: cogalex-v
  split: random
  compare: {best: fusion}

The blend beats fusion on new antonyms:
  about: Our own model
  group: antonymy
  split: lexical
  compare: {best: fusion}

The blend beats fusion on entailment:
  about: Our own model
  group: entailment
  split: lexical
  compare: {best: fusion}

Fusion beats the SVM on EVALution:
  <<: &field {about: Our own model, split: random}
  group: evalution
  compare: {fusion: svm-diff}
  caveat: >-
    Of the four classic rivals, the SVM on diff does best on validation. It reads only word vectors,
    and fusion reads pretrained transformers too.

Fusion beats the SVM on CogALex-V:
  <<: *field
  group: cogalex-v
  compare: {fusion: svm-diff}
  caveat: As on EVALution.

The cross-encoders help on HyperLex's new words:
  <<: *field
  group: hyperlex
  split: lexical
  compare: {fusion: fusion-lite}
