# The terms that a newcomer may not know. The report explains each one where it is first used.
# `pattern` is a regular expression that finds a use of the term, in any letter case.

- name: Nguyen, Fallows, Levy's sets
  pattern: nguyen|fallows|levy's
  meaning: >-
    The papers' data. Nguyen's adjectives, verbs and nouns (the group antonymy) and Fallows'
    dictionary (the group dictionary) are pairs of antonyms and synonyms. Levy's five datasets (the
    group entailment) say whether one word entails another, as oak entails tree.

- name: Repelling
  pattern: repelling
  meaning: >-
    The antonym paper's way of training. A network measures two distances between a pair's words,
    one for antonyms and one for synonyms. It learns to make the right one small and also the other
    one large. The paper has a pair loss and a triplet loss for this.

- name: CENN, sCENN, sNN
  pattern: \b(s?cenn|snn|gates)\b
  meaning: >-
    CENN, the entailment paper's network, reads each word in several vector spaces, called contexts.
    Its gates weigh them anew for each pair. sCENN has fixed weights, and sNN has no weights.

- name: Variants of CENN
  pattern: \bcenn-
  meaning: >-
    They keep CENN's settings. cenn-without-gates has fixed weights. cenn-dominant reads only the
    contexts whose mean weight on validation is above average, and cenn-corpus-only reads only those
    that are built from our corpus.

- name: fusion, fusion-lite
  pattern: \bfusion
  meaning: >-
    Our own model, a kernel regression on word vectors and frozen transformers. fusion-lite lacks
    the cross-encoder, which is the transformer that reads both words together.

- name: MoE-ASD, Distiller
  pattern: moe-asd|distiller
  meaning: Earlier antonym models, by Xie and Zeng (2021) and by Ali et al. (2019).

- name: Rank correlation
  pattern: rank corr
  meaning: >-
    Spearman's correlation. It is 1 if our scores put the models in the same order as the published
    ones, and 0 if the two orders are unrelated.

- name: Spearman
  pattern: \bspearman\b(?!')
  meaning: >-
    The rank correlation of a model's scores with people's ratings. It is 1 if the model puts the
    pairs in the same order, and 0 if the two orders are unrelated.

- name: Φ(p), Φ(s)
  pattern: Φ\(
  meaning: >-
    A repelling network's two outputs: the loss that a pair would have as antonyms, and the loss
    that it would have as synonyms. Each is computed from both of the network's distances.

- name: F1
  pattern: \bF1\b
  meaning: >-
    The harmonic mean of precision (P) and recall (R) on the positive pairs, which are the antonyms
    or the pairs that entail. 1 is perfect.

- name: Weighted F1
  pattern: weighted F1
  meaning: >-
    The mean of every label's F1, each weighted by its share of the pairs. A model that always gives
    the commonest label can score high on it. “Without random” leaves out the label of unrelated
    pairs.

- name: Lexical split
  pattern: \blexical\b(?! entailment)|\bnew words
  meaning: No word of the test set occurs in a training pair.

- name: Random split
  pattern: ', random\b|random split|\| random'
  meaning: The pairs are divided at random, so test pairs share words with training pairs.

- name: Pooled split
  pattern: \bpooled\b
  meaning: >-
    One language's test pairs, for a model that learnt from the English, German and Chinese training
    pairs at once. Italian always learns from those three, and is listed under random. The two
    splits' means are thus over different languages, and can't be compared.

- name: Repeated split
  pattern: repeated|\brepeats?\b(?! the)
  meaning: >-
    The data are split several times. Each time is called a repeat, and every model is trained anew
    on it. Nguyen's pairs are divided into folds, with a pair and its reverse in the same one. For
    Levy's sets each repeat divides the words at random.

- name: Partition
  pattern: partition
  meaning: Our own lexical split, in which the validation set also shares no word with training.

- name: Leak
  pattern: \bleak
  meaning: >-
    A test pair that also occurs in training, usually reversed, so that a model can answer it from
    memory.

- name: Siamese, parasiamese
  pattern: siamese\b(?! neural)
  meaning: >-
    A siamese network puts both words through one network, and measures their distance. A
    parasiamese one puts the second word through it twice.

- name: Half-twin
  pattern: -twin
  meaning: >-
    The second word goes through a network of its own, in place of the same one twice. Such a model
    has -twin in its name.

- name: Symmetric
  pattern: symmetr|-sym\b
  meaning: The network reads a pair in both orders. Such a model has -sym in its name.

- name: Sentence encoder
  pattern: sentence encoder|(siamese|pair)-encoder
  meaning: >-
    A frozen transformer that gives each word a vector. A network with -encoder in its name reads
    these in place of the word vectors, and keeps its other settings.

- name: Reseeded
  pattern: -reseeded
  meaning: A copy of a model with other seeds, which is used to check the significance test.

- name: Concat, diff
  pattern: (on |-)(concat|diff)\b
  meaning: >-
    What an SVM or a logistic regression (lr) reads: the two words' vectors end to end, or their
    difference.

- name: finetuned, best
  pattern: finetuned|\bblend
  meaning: >-
    finetuned is a transformer that we fine-tune on the pairs, and finetuned-sentence reads each
    word within a short sentence. best blends them with fusion.

- name: Baselines
  pattern: majority|lookup|nli-zero-shot
  meaning: >-
    majority gives the commonest training label, but for entailment always "no". lookup repeats the
    label that a pair has in training. cosine puts a threshold on the cosine of the two word
    vectors, and nli-zero-shot on the output of a frozen cross-encoder. For ratings, cosine needs no
    threshold.

- name: Average precision
  pattern: average precision
  meaning: How well a model ranks the positive pairs first, whatever its threshold.

- name: spacy-lg
  pattern: spacy-lg
  meaning: The 300-dimensional word vectors of spaCy's en_core_web_lg.
