# Every setting of the pipeline. docs/pipeline.md explains the stages, docs/models.md the models.
# `dvc exp run -S` would spread a [list] over many lines, so outside {braces} lists are written
# without brackets, as `0, 1, 2`. Either form is read. An empty value is null.

vectors:
  # spacy-lg | fasttext-cc | levy-bow5 | levy-deps | hf:<model> | corpus-<space> | a vector file
  words: spacy-lg
  by_group:  # other word vectors for one group, such as `entailment: levy-bow5`
    cogalex-vi: 
      hf:sentence-transformers/LaBSE@836121a0533e5664b21c7aacc5d22951f2b8b25b
  # DVC embeds again when this path changes. With corpus-<space>, set it to data/contexts.
  watch: data/own

# Datasets by group. A file is a name in lexrel/sources/catalog.toml, or a path.
#   file      the whole dataset          same_as  a second file that must give the same pairs
#   format    table | underscored (a table with _ for each space) | fallows
#   rename    file's label -> task's label (null drops it)
#   label     the name or number of the labels' column, where the files do not tell
#   sample    draw the splits from at most this many pairs; not beside a published split
#   splits    {files: ...} is published, with {part} for train, val and test, or as
#             {train: ..., validation: ..., test: ...}, each a file or a list of them; with
#             cut: random | left-word it has no validation file, and a share of train is held out;
#             {build: random | lexical} is ours, with shares of the pairs or of the words; with
#             repeats it is drawn that many times, as folds of the pairs or partitions of the words
datasets:
  antonymy:
    nguyen-adjective:
      rename: {'0': synonym, '1': antonym}
      splits:
        random: {files: 'nguyen/adjective-pairs.{part}'}
        lexical: {files: 'xie/adjective-pairs.{part}'}
        repeated: {build: random, repeats: 10, validation: 0.1, test: 0.2}
    nguyen-verb:
      rename: {'0': synonym, '1': antonym}
      splits:
        random: {files: 'nguyen/verb-pairs.{part}'}
        lexical: {files: 'xie/verb-pairs.{part}'}
        repeated: {build: random, repeats: 10, validation: 0.1, test: 0.2}
    nguyen-noun:
      rename: {'0': synonym, '1': antonym}
      splits:
        random: {files: 'nguyen/noun-pairs.{part}'}
        lexical: {files: 'xie/noun-pairs.{part}'}
        repeated: {build: random, repeats: 10, validation: 0.1, test: 0.2}
  dictionary:
    fallows:
      file: fallows/51155-h.htm
      same_as: fallows/51155-0.txt
      format: fallows
      splits:
        random: {build: random, seed: 0, validation: 0.05, test: 0.25}
        lexical: {build: lexical, seed: 0, validation: 0.15, test: 0.3}
  entailment:
    kotlerman2010:
      file: levy/kotlerman2010/data.tsv
      rename: {'false': other, 'true': entails}
      splits:
        lexical: {files: 'levy/kotlerman2010/data_lex_{part}.tsv'}
        random: {files: 'levy/kotlerman2010/data_rnd_{part}.tsv'}
        partition: {build: lexical, seed: 0, validation: 0.2, test: 0.3}
        repeated: {build: lexical, repeats: 30, validation: 0.2, test: 0.35}
    bless2011:
      file: levy/bless2011/data.tsv
      rename: {'false': other, 'true': entails}
      splits:
        lexical: {files: 'levy/bless2011/data_lex_{part}.tsv'}
        random: {files: 'levy/bless2011/data_rnd_{part}.tsv'}
        partition: {build: lexical, seed: 0, validation: 0.2, test: 0.3}
        repeated: {build: lexical, repeats: 30, validation: 0.2, test: 0.35}
    baroni2012:
      file: levy/baroni2012/data.tsv
      rename: {'false': other, 'true': entails}
      splits:
        lexical: {files: 'levy/baroni2012/data_lex_{part}.tsv'}
        random: {files: 'levy/baroni2012/data_rnd_{part}.tsv'}
        partition: {build: lexical, seed: 0, validation: 0.2, test: 0.3}
        repeated: {build: lexical, repeats: 30, validation: 0.2, test: 0.35}
    turney2014:
      file: levy/turney2014/data.tsv
      rename: {'false': other, 'true': entails}
      splits:
        lexical: {files: 'levy/turney2014/data_lex_{part}.tsv'}
        random: {files: 'levy/turney2014/data_rnd_{part}.tsv'}
        partition: {build: lexical, seed: 0, validation: 0.2, test: 0.3}
        repeated: {build: lexical, repeats: 30, validation: 0.2, test: 0.35}
    levy2014:
      file: levy/levy2014/data.tsv
      rename: {'false': other, 'true': entails}
      splits:
        lexical: {files: 'levy/levy2014/data_lex_{part}.tsv'}
        random: {files: 'levy/levy2014/data_rnd_{part}.tsv'}
        partition: {build: lexical, seed: 0, validation: 0.2, test: 0.3}
        repeated: {build: lexical, repeats: 30, validation: 0.2, test: 0.35}
  evalution:
    evalution:
      splits:
        random: {files: 'lrc/EVALution/{part}.tsv'}
  cogalex-v:
    cogalex-v:
      splits:  # no test pair has a left word of train, so validation is cut the same way
        random:
          files: lrc/CogALexV/{part}.tsv
          cut: left-word
          validation: 0.1
  cogalex-vi:  # `pooled` trains on three languages at once, which is all that Italian can do
    cogalex-vi-english:
      format: underscored
      splits:
        random: {files: 'cogalex-vi/english.{part}.txt'}
        pooled:
          files:
            train:
            - cogalex-vi/english.train.txt
            - cogalex-vi/german.train.txt
            - cogalex-vi/chinese.train.txt
            validation: cogalex-vi/english.val.txt
            test: cogalex-vi/english.test.txt
    cogalex-vi-german:
      format: underscored
      splits:
        random: {files: 'cogalex-vi/german.{part}.txt'}
        pooled:
          files:
            train:
            - cogalex-vi/english.train.txt
            - cogalex-vi/german.train.txt
            - cogalex-vi/chinese.train.txt
            validation: cogalex-vi/german.val.txt
            test: cogalex-vi/german.test.txt
    cogalex-vi-chinese:
      format: underscored
      splits:
        random: {files: 'cogalex-vi/chinese.{part}.txt'}
        pooled:
          files:
            train:
            - cogalex-vi/english.train.txt
            - cogalex-vi/german.train.txt
            - cogalex-vi/chinese.train.txt
            validation: cogalex-vi/chinese.val.txt
            test: cogalex-vi/chinese.test.txt
    cogalex-vi-italian:
      format: underscored
      splits:
        random:
          files:
            train:
            - cogalex-vi/english.train.txt
            - cogalex-vi/german.train.txt
            - cogalex-vi/chinese.train.txt
            validation:
            - cogalex-vi/english.val.txt
            - cogalex-vi/german.val.txt
            - cogalex-vi/chinese.val.txt
            test: cogalex-vi/italian.test.txt
  hyperlex:
    hyperlex:
      label: AVG_SCORE
      splits:
        random: {files: 'hyperlex/random.{part}.txt'}
        lexical: {files: 'hyperlex/lexical.{part}.txt'}

# What each group's models learn, and the seeds and splits of a model that names none.
#   labels     2 to 50; of two, the second is positive
#   objective  what validation maximises: f1 (with more than two labels, macro-F1) | weighted_f1 |
#              weighted_f1_no_random (without the first label, which must be random) |
#              spearman (each label is a rating, and the task lists no labels)
#   inverses   the label of (b, a) for each label of (a, b), where that is known
groups:
  antonymy:
    seeds: 0, 1, 2
    splits: random, lexical
    task:
      labels: synonym, antonym
      objective: f1
      inverses: {synonym: synonym, antonym: antonym}
  dictionary:
    seeds: 0
    splits: random
    task:
      labels: synonym, antonym
      objective: f1
      inverses: {synonym: synonym, antonym: antonym}
  entailment:
    seeds: 0, 1, 2, 3, 4
    splits: lexical, random, partition
    task: {labels: [other, entails], objective: weighted_f1}
  evalution:
    seeds: 0, 1, 2
    splits: random
    task:
      labels: isa, antonym, synonym, hasproperty, partof, hasa, madeof
      objective: weighted_f1
      inverses: {antonym: antonym, synonym: synonym, partof: hasa, hasa: partof}
  cogalex-v:
    seeds: 0, 1, 2
    splits: random
    task:
      labels: random, syn, ant, hyper, part_of
      objective: weighted_f1_no_random
      inverses: {random: random, syn: syn, ant: ant}
  cogalex-vi:
    seeds: 0, 1, 2
    splits: random
    task:
      labels: random, syn, ant, hyp
      objective: weighted_f1_no_random
      inverses: {random: random, syn: syn, ant: ant}
  hyperlex:
    seeds: 0, 1, 2
    splits: random, lexical
    task: {objective: spearman}
  relations:
    seeds: 0
    splits: lexical
    task:
      labels: antonym, synonym, hypernym, hyponym, other
      inverses:
        antonym: antonym
        synonym: synonym
        hypernym: hyponym
        hyponym: hypernym
        other: other
    benchmark: false  # these pairs come from WordNet, as do several test sets
  multilingual:  # the same English pairs, for encoders that read many languages
    seeds: 0
    splits: lexical
    task:
      labels: antonym, synonym, hypernym, hyponym, other
      inverses:
        antonym: antonym
        synonym: synonym
        hypernym: hyponym
        hyponym: hypernym
        other: other
    benchmark: false

# CENN's context spaces.
contexts:
  # The source of each; any value of vectors.words will do.
  spaces:
    bag-of-words: spacy-lg
    dependency: corpus-dependency
    domain: corpus-domain
    function: corpus-function
    # cenn-corpus-only reads these two, so it keeps the corpus when those above are changed.
    corpus-bag-of-words: corpus-bag-of-words
    corpus-dependency: corpus-dependency
  watch: data/contexts  # DVC embeds the contexts again when this path changes
  corpus:
    nltk: brown, gutenberg, reuters, movie_reviews, abc, state_union, webtext, 
      europarl_raw, framenet_v17
    folder:  # a folder of text files, plain or compressed, to use instead of NLTK's corpora
  sentences_per_word: 100  # a sentence is parsed while one of its target words has fewer
  skipgram:
    bag-of-words:
      dimensions: 300
      window: 5
      negatives: 15
      epochs: 2
      learning_rate: 0.1
      min_count: 5  # the paper's 100 would drop two thirds of the target words in this corpus
      subsampling: 1e-05
      subword_lengths: 4, 5
      subword_buckets: 200000
      threads: 1  # more is faster, but then no two runs give the same vectors
  # PPMI over at most `columns` contexts, then U times the singular values to the `power`.
  # A word needs `min_count` contexts to get a row of its own.
  counted:
    dependency:
      extractor: dependency
      dimensions: 300
      columns: 50000
      min_count: 3
      power: 1.5
    domain:
      extractor: domain
      dimensions: 300
      columns: 50000
      min_count: 3
      power: 1.5
    function:
      extractor: function
      dimensions: 300
      columns: 50000
      min_count: 3
      power: 1.5

# Frozen transformers, by group, each with its revision. A cross-encoder reads each pair of `splits`
# both ways round, with each word set into `template`, and gives its logits and the mean token state
# of `layer`.
pretrained:
  antonymy:
    encoder: 
      hf:sentence-transformers/all-mpnet-base-v2@e8c3b32edf5434bc2275fc9bab85f82640a19130
    cross_encoders:
    - model: 
        cross-encoder/nli-deberta-v3-base@6c749ce3425cd33b46d187e45b92bbf96ee12ec7
      layer: 11
      template: It is {}.
    - model: 
        cross-encoder/nli-deberta-v3-small@fa2804872c3b4bd748f38c0185cc85775361e735
      layer: 5
      template: It is {}.
    splits: random, lexical
  dictionary:
    encoder: 
      hf:sentence-transformers/all-mpnet-base-v2@e8c3b32edf5434bc2275fc9bab85f82640a19130
    cross_encoders:
    - model: 
        cross-encoder/nli-deberta-v3-small@fa2804872c3b4bd748f38c0185cc85775361e735
      layer: 4
      template: It is {}.
    splits: random, lexical
  entailment:
    encoder: 
      hf:sentence-transformers/all-mpnet-base-v2@e8c3b32edf5434bc2275fc9bab85f82640a19130
    cross_encoders:
    - model: 
        cross-encoder/nli-deberta-v3-base@6c749ce3425cd33b46d187e45b92bbf96ee12ec7
      layer: 8
      template: '{}'
    - model: 
        cross-encoder/nli-deberta-v3-small@fa2804872c3b4bd748f38c0185cc85775361e735
      layer: 5
      template: It is {}.
    splits: lexical
  evalution:
    encoder: 
      hf:sentence-transformers/all-mpnet-base-v2@e8c3b32edf5434bc2275fc9bab85f82640a19130
    cross_encoders:
    - model: 
        cross-encoder/nli-deberta-v3-base@6c749ce3425cd33b46d187e45b92bbf96ee12ec7
      layer: 11
      template: '{}'
    splits: random
  cogalex-v:
    encoder: 
      hf:sentence-transformers/all-mpnet-base-v2@e8c3b32edf5434bc2275fc9bab85f82640a19130
    cross_encoders:
    - model: 
        cross-encoder/nli-deberta-v3-base@6c749ce3425cd33b46d187e45b92bbf96ee12ec7
      layer: 10
      template: '{}'
    splits: random
  cogalex-vi:
    encoder: 
      hf:sentence-transformers/paraphrase-multilingual-mpnet-base-v2@4328cf26390c98c5e3c738b4460a05b95f4911f5
    cross_encoders:
    - model: 
        MoritzLaurer/mDeBERTa-v3-base-mnli-xnli@8adb042d524ecd5c26d3e3ba0e3fbcf7e2d0864c
      layer: 11
      template: '{}'
    splits: random, pooled
  hyperlex:
    encoder: 
      hf:sentence-transformers/all-mpnet-base-v2@e8c3b32edf5434bc2275fc9bab85f82640a19130
    cross_encoders:
    - model: 
        cross-encoder/nli-deberta-v3-base@6c749ce3425cd33b46d187e45b92bbf96ee12ec7
      layer: 10
      template: '{}'
    - model: 
        cross-encoder/nli-deberta-v3-large@bab4bc7178836f731dcfd18c06ca9def0a137712
      layer: 18
      template: a {}
    splits: random, lexical

# More entries of `datasets` and `pretrained`, which only `make ready` uses, for the shipped fusions.
ready:
  datasets:
    relations:
      wordnet:
        file: data/starter/wordnet-pairs.tsv
        splits:
          lexical: {build: lexical, seed: 0, validation: 0.15, test: 0.25}
          random: {build: random, seed: 0}  # it drops no pair, so every pair gets its features
    multilingual:
      wordnet-multilingual:
        file: data/starter/wordnet-pairs.tsv
        splits:
          lexical: {build: lexical, seed: 0, validation: 0.15, test: 0.25}
          random: {build: random, seed: 0}
  pretrained:
    relations:
      encoder: 
        hf:sentence-transformers/all-mpnet-base-v2@e8c3b32edf5434bc2275fc9bab85f82640a19130
      cross_encoders:
      - model: 
          cross-encoder/nli-deberta-v3-base@6c749ce3425cd33b46d187e45b92bbf96ee12ec7
        layer: 11
        template: '{}'
      splits: random, lexical
    multilingual:
      encoder: 
        hf:sentence-transformers/paraphrase-multilingual-mpnet-base-v2@4328cf26390c98c5e3c738b4460a05b95f4911f5
      cross_encoders:
      - model: 
          MoritzLaurer/mDeBERTa-v3-base-mnli-xnli@8adb042d524ecd5c26d3e3ba0e3fbcf7e2d0864c
        layer: 10
        template: '{}'
      splits: random, lexical

# Settings that all the models of a family share. A family is a file in lexrel/models/. These are
# the defaults of its settings class, so `lexrel train` has the same; a test holds them equal.
# Only the antonym paper's `score`, `triplet_margin` and `input_norm` differ from the library's.
families:
  parasiamese:  # the searches override the layers, margins, activation, learning rate and patience
    hidden: 200  # the widths of the base network's hidden layers
    positive_margin: 2.0
    negative_margin: 4.0
    triplet_margin: negative  # the negative margin, or the `gap` between the two
    activation: relu  # relu | tanh | sigmoid
    distance: squared  # squared (section 3) | euclidean (equation 2)
    score: repelled  # held against the acceptance margin: repelled | parasiamese | difference | regions
    directions: before-hinge  # where a symmetric network adds them: after-hinge | before-hinge
    pulls: antonyms  # what a network without repelling pulls together: antonyms | synonyms
    acceptance_margin:  # empty takes the best on validation
    centre: true  # subtract the training words' mean vector
    input_norm: 4.0  # then scale each vector to this length; empty leaves it
    optimizer: adam  # adam | sgd
    learning_rate: 0.001
    batch_size: 64
    max_epochs: 60
    patience: 10  # epochs without a better validation score before training stops
    stop_on: objective  # that score: the group's objective | loss
    device: auto  # auto | cpu | cuda; auto follows execution.device
    precision: float32  # bfloat16 is quicker only on hardware that has it
    stack_seeds:  # train a run's seeds as one network; empty does so on CUDA
  moe:
    experts: 256
    subspace: 4
    expert_hidden: 20
    input_norm: 4.0
    learning_rate: 0.01
    halve_every: 15  # epochs between halvings of the learning rate
    batch_size: 64
    max_epochs: 40
    patience: 8
  distiller:
    layers: 80, 60
    contrast: 1.0  # weight of a loss on antonymy minus synonymy; 0 leaves the hinges alone
    trees: 100
    input_norm: 4.0
    learning_rate: 0.01
    batch_size: 128
    patience: 10
  cenn:  # the recorded searches override threshold, input_norm and both learning rates
    contexts: bag-of-words, dependency, domain, function
    threshold: 0.45  # applied to the output of equation 5; empty takes the best on validation
    input_norm: 2.0
    learning_rate: 1.0
    batch_size: 100
    halve_every: 100  # batches between halvings of the learning rate
    min_learning_rate: 0.1
    max_epochs: 60
    patience: 25
  classic:  # validation picks among these values; the recorded searches override both lists
    costs: 0.1, 1.0, 10.0
    gammas: 0.25, 1.0
  fusion:
    spaces: words, encoder
    shape: true  # negating prefixes, shared starts and ends, lengths
    graph: true  # signed paths through the training pairs, where there are two symmetric labels
    landmarks: 4096  # training pairs that every pair is compared with
    components:  # keep only so many main axes of each vector, for a smaller model
    penalty: 0.02  # the ridge regression's penalty, relative to the kernel's diagonal
    # The kernel's terms. A sharpness is the factor in the term's exponent.
    product_weight: 1.0  # left word like left word, and right like right
    product_sharpness: 1.0
    difference_weight: 1.0  # the two pairs' difference vectors are parallel
    single_weight: 0.1  # each word by itself, where order matters
    scalar_weight: 1.0  # cosines, word shape and NLI logits
    scalar_sharpness: 0.25
    state_weight: 4.0  # the cross-encoders' states
    state_sharpness: 0.5
  finetuned:
    model: 
      cross-encoder/nli-deberta-v3-base@6c749ce3425cd33b46d187e45b92bbf96ee12ec7
    template: '{}'
    frozen_layers:  # the lowest layers, which stay as they are; empty is 4 of 12, and 12 of 24
    dropped_layers:  # the highest, which are cut off; empty is a sixth
    rank: 16  # the rank of the update to each linear map in the layers between
    learning_rate: 0.001
    batch_size: 32
    max_epochs: 4  # the learning rate falls to 0 over these
    patience: 2
    device: auto

# The models of each group. A block's name is its architecture, unless it gives one.
#   inputs   what DVC makes for it beside the word vectors: words (nothing more) | contexts |
#            contexts/<space> | pretrained | pretrained/encoder | pretrained/readings
#   like     another block, whose architecture and settings it starts from; that one has no `like`
#   preset   table5 takes the paper's own settings, and search the winner in reports/search
#   splits, seeds   instead of the group's; a repeated split is run only by the blocks that name it
#   repeats         run on only the first so many repeats of a repeated split
#   train_share     the share of the training pairs that each seed draws and learns from
# Any other key is a setting of the block's own. Settings apply in this order, and the last one wins:
# the class's defaults, the family, like, preset, the own keys. `python -m pipeline settings` shows them.
models:
  antonymy:
    siamese:
      inputs: words
      preset: search
      pulls: antonyms
      splits: random, repeated
      repeats: 5
    half-twin:
      inputs: words
      preset: search
      splits: random, lexical, repeated
    parasiamese:
      inputs: words
      preset: search
      splits: random, lexical, repeated
    repelling-pair: {inputs: words, preset: search, splits: [random, repeated]}
    repelling-pair-twin:
      inputs: words
      preset: search
      splits: random, repeated
    repelling-pair-sym:
      inputs: words
      preset: search
      splits: random, repeated
      repeats: 5
    repelling-pair-sym-twin:
      inputs: words
      preset: search
      splits: random, lexical, repeated
      repeats: 5
    repelling-triplet:
      inputs: words
      preset: search
      splits: random, repeated
    repelling-triplet-twin:
      inputs: words
      preset: search
      splits: random, repeated
    repelling-triplet-sym:
      inputs: words
      preset: search
      splits: random, repeated
      repeats: 5
    repelling-triplet-sym-twin:
      inputs: words
      preset: search
      splits: random, repeated
      repeats: 5
    siamese-pulling-synonyms:  # the control that the paper lacks
      inputs: words
      preset: search
      architecture: siamese
      pulls: synonyms
      splits: random, lexical, repeated
      repeats: 5
    parasiamese-pretrained:
      inputs: words
      preset: search
      splits: random, repeated
      repeats: 5
    distiller:
      inputs: words
      preset: search
      splits: random, lexical, repeated
      repeats: 5
    moe-asd:
      inputs: words
      preset: search
      splits: random, lexical, repeated
      repeats: 5
    parasiamese-reseeded:  # a copy, to show that the test does not tell equal models apart
      inputs: words
      like: parasiamese
      seeds: 100
      splits: repeated
      repeats: 5
    majority: {inputs: words}
    lookup: {inputs: words}
    cosine: {inputs: words}
    nli-zero-shot: {inputs: pretrained/readings}
    fusion: {inputs: pretrained, product_sharpness: 2.0}
    fusion-lite: {inputs: pretrained/encoder}
    parasiamese-encoder:  # the main comparison on other vectors
      inputs: pretrained/encoder
      like: parasiamese
      spaces: encoder
      splits: random
    repelling-pair-encoder:
      inputs: pretrained/encoder
      like: repelling-pair
      spaces: encoder
      splits: random
  dictionary:
    siamese: {inputs: words, preset: search}
    half-twin: {inputs: words, preset: search, seeds: [0, 1, 2]}
    parasiamese: {inputs: words, preset: search, seeds: [0, 1, 2]}
    repelling-pair: {inputs: words, preset: search, seeds: [0, 1, 2]}
    repelling-pair-twin: {inputs: words, preset: search, seeds: [0, 1, 2]}
    repelling-pair-sym: {inputs: words, preset: search}
    repelling-pair-sym-twin: {inputs: words, preset: search}
    repelling-triplet: {inputs: words, preset: search, seeds: [0, 1, 2]}
    repelling-triplet-twin: {inputs: words, preset: search, seeds: [0, 1, 2]}
    repelling-triplet-sym: {inputs: words, preset: search}
    repelling-triplet-sym-twin: {inputs: words, preset: search}
    siamese-pulling-synonyms:
      inputs: words
      architecture: siamese
      preset: search
      pulls: synonyms
    parasiamese-pretrained: {inputs: words, preset: search}
    distiller: {inputs: words, preset: search}
    moe-asd: {inputs: words, preset: search}
    majority: {inputs: words, splits: [random, lexical]}
    lookup: {inputs: words}
    cosine: {inputs: words, splits: [random, lexical]}
    nli-zero-shot: {inputs: pretrained/readings, splits: [random, lexical]}
    fusion:
      inputs: pretrained
      product_sharpness: 2.0
      seeds: 0, 1
      splits: random, lexical
    fusion-lite:
      inputs: pretrained/encoder
      seeds: 0, 1
      splits: random, lexical
  entailment:
    lr-concat:
      inputs: words
      preset: search
      splits: lexical, random, partition, repeated
    lr-diff:
      inputs: words
      preset: search
      splits: lexical, random, partition, repeated
    svm-concat:
      inputs: words
      preset: search
      splits: lexical, random, partition, repeated
    svm-diff:
      inputs: words
      preset: search
      splits: lexical, random, partition, repeated
    snn:
      inputs: contexts
      preset: search
      splits: lexical, random, partition, repeated
    scenn:
      inputs: contexts
      preset: search
      splits: lexical, random, partition, repeated
    cenn:
      inputs: contexts
      preset: search
      splits: lexical, random, partition, repeated
    scenn-reseeded:
      inputs: contexts
      like: scenn
      seeds: 100
      splits: repeated
    cenn-without-gates:  # sCENN with CENN's own settings, so that only the gates differ
      inputs: contexts
      like: cenn
      architecture: scenn
      splits: lexical, partition
    cenn-dominant:
      inputs: contexts
      like: cenn
      splits: lexical, repeated
      repeats: 10
      dominant_only: true
    cenn-corpus-only:
      inputs: contexts
      like: cenn
      splits: lexical
      contexts: corpus-bag-of-words, corpus-dependency, domain, function
    majority:
      inputs: words
      always_negative: true
      splits: lexical, random, partition, repeated
    lookup: {inputs: words}
    cosine:
      inputs: words
      splits: lexical, random, partition, repeated
    nli-zero-shot: {inputs: pretrained/readings, splits: [lexical]}
    fusion:
      inputs: pretrained
      product_sharpness: 2.0
      seeds: 0, 1, 2
      splits: lexical
    fusion-lite: {inputs: pretrained/encoder, seeds: [0, 1, 2]}
  evalution:
    majority: {inputs: words}
    lookup: {inputs: words}
    lr-concat: {inputs: words}
    lr-diff: {inputs: words}
    svm-concat: {inputs: words}
    svm-diff: {inputs: words}
    fusion:
      inputs: pretrained
      penalty: 0.1
      product_sharpness: 2.0
      difference_weight: 0.25
      scalar_weight: 0.5
    fusion-lite:
      inputs: pretrained/encoder
      penalty: 0.1
      product_sharpness: 2.0
      difference_weight: 0.25
  cogalex-v:
    majority: {inputs: words}
    lookup: {inputs: words}
    lr-concat: {inputs: words}
    lr-diff: {inputs: words}
    svm-concat: {inputs: words}
    svm-diff: {inputs: words}
    fusion:
      inputs: pretrained
      penalty: 0.1
      product_sharpness: 2.0
      scalar_sharpness: 1.0
    fusion-lite:
      inputs: pretrained/encoder
      penalty: 0.1
      product_sharpness: 2.0
  cogalex-vi:
    majority:
      inputs: words
      splits: random, pooled
    svm-diff: {inputs: words}
    fusion:
      inputs: pretrained
      splits: random, pooled
      penalty: 0.4
      product_sharpness: 2.0
      state_sharpness: 0.25
    fusion-lite:
      inputs: pretrained/encoder
      penalty: 0.4
      product_sharpness: 2.0
  hyperlex:
    cosine: {inputs: words}
    fusion: {inputs: pretrained, state_sharpness: 0.25, scalar_weight: 0.5}
    fusion-lite: {inputs: pretrained/encoder}
  relations:  # `make ready` ships this fusion, which must be small; fusion-lite shares its choice
    fusion:
      inputs: pretrained
      spaces: encoder
      components: 160
      landmarks: 1400
    fusion-lite:
      inputs: pretrained/encoder
      spaces: encoder
      components: 160
      landmarks: 950
  multilingual:  # `make ready` ships this one as `--model multilingual`
    fusion:
      inputs: pretrained
      spaces: encoder
      components: 160
      landmarks: 1400
      shape: false  # those features are of English spelling

# Blocks like those above, which take hours. `dvc repro` leaves them alone; `make finetune` trains
# them in this order, and their scores join the same report.
#   blends   other blocks of the group, which validation weighs
finetune:
  evalution:
    finetuned:
      inputs: words
      model: 
        cross-encoder/nli-deberta-v3-large@bab4bc7178836f731dcfd18c06ca9def0a137712
      max_epochs: 3
    best: {inputs: pretrained, blends: [fusion, finetuned]}
  cogalex-v:
    finetuned:
      inputs: words
      model: 
        cross-encoder/nli-deberta-v3-large@bab4bc7178836f731dcfd18c06ca9def0a137712
      dropped_layers: 6
      max_epochs: 5
    best: {inputs: pretrained, blends: [fusion, finetuned]}
  cogalex-vi:
    finetuned:
      inputs: words
      model: 
        MoritzLaurer/mDeBERTa-v3-base-mnli-xnli@8adb042d524ecd5c26d3e3ba0e3fbcf7e2d0864c
      max_epochs: 3
      seeds: 0, 1
    best: {inputs: pretrained, blends: [fusion, finetuned], seeds: [0, 1]}
  entailment:
    finetuned:
      inputs: words
      model: 
        cross-encoder/nli-deberta-v3-large@bab4bc7178836f731dcfd18c06ca9def0a137712
      dropped_layers: 6
      max_epochs: 3
      seeds: 0, 1, 2
      splits: lexical
    best:
      inputs: pretrained
      blends: fusion, finetuned
      seeds: 0, 1, 2
      splits: lexical
  antonymy:
    finetuned:
      inputs: words
      model: 
        cross-encoder/nli-deberta-v3-large@bab4bc7178836f731dcfd18c06ca9def0a137712
      dropped_layers: 6
      max_epochs: 2
      splits: lexical
    finetuned-sentence:
      inputs: words
      like: finetuned
      template: It is {}.
      splits: lexical
    best:
      inputs: pretrained
      blends: fusion, finetuned, finetuned-sentence
      splits: lexical

# Systems that were run elsewhere, each with its files of predictions. docs/extending.md has more.
#   my-llm: {group: antonymy, files: 'data/own/my-llm/{dataset}.{split}.tsv'}
outside: {}

# Random search, on validation data. `make search` runs every entry of `trials`, and records the
# outcome in reports/search. A model block with `preset: search` then trains with its winner.
# No pair of a test that the winner will meet is used, in either order.
search:
  # `run` has the entries that `dvc repro` searches anew, before it trains. It needs its brackets.
  run: []
  # By group/model, or by group/model/split for a split with a search of its own.
  trials:
    antonymy/siamese: 100
    antonymy/half-twin: 100
    antonymy/parasiamese: 100
    antonymy/repelling-pair: 100
    antonymy/repelling-pair-twin: 100
    antonymy/repelling-pair-sym: 100
    antonymy/repelling-pair-sym-twin: 100
    antonymy/repelling-triplet: 100
    antonymy/repelling-triplet-twin: 100
    antonymy/repelling-triplet-sym: 100
    antonymy/repelling-triplet-sym-twin: 100
    antonymy/siamese-pulling-synonyms: 100
    antonymy/parasiamese-pretrained: 100
    antonymy/distiller: 100
    antonymy/moe-asd: 100
    antonymy/half-twin/lexical: 100
    antonymy/parasiamese/lexical: 100
    antonymy/repelling-pair-sym-twin/lexical: 100
    antonymy/siamese-pulling-synonyms/lexical: 100
    antonymy/distiller/lexical: 100
    antonymy/moe-asd/lexical: 100
    dictionary/siamese: 3
    dictionary/half-twin: 3
    dictionary/parasiamese: 3
    dictionary/repelling-pair: 3
    dictionary/repelling-pair-twin: 3
    dictionary/repelling-pair-sym: 3
    dictionary/repelling-pair-sym-twin: 3
    dictionary/repelling-triplet: 3
    dictionary/repelling-triplet-twin: 3
    dictionary/repelling-triplet-sym: 3
    dictionary/repelling-triplet-sym-twin: 3
    dictionary/siamese-pulling-synonyms: 3
    dictionary/parasiamese-pretrained: 3
    dictionary/distiller: 3
    dictionary/moe-asd: 3
    entailment/cenn: 24
    entailment/scenn: 24
    entailment/snn: 24
    entailment/lr-concat: 24
    entailment/lr-diff: 24
    entailment/svm-concat: 24
    entailment/svm-diff: 24
  # By family. Each value is equally likely, among those that are valid with the ones above it. A
  # setting that the searched block gives itself is held at that value instead. A space with no more
  # combinations than the search has trials is run whole.
  spaces:
    moe:
      experts: 64, 128, 256
      learning_rate: 0.001, 0.003, 0.01, 0.03
      patience: 3, 5
    distiller:
      learning_rate: 0.003, 0.01, 0.02
      batch_size: 128, 500
    classic:
      costs: 0.1, 0.3, 1.0, 3.0, 10.0
      penalties: l2, l1
      kernels: linear, rbf
      gammas: 0.25, 1.0
      balanced: false, true
      threshold: 0.25, 0.35, 0.45, 0.55
    parasiamese:  # the antonym paper's Appendix A, with Table 5's layers and a choice of activation
      positive_margin: 0.0, 0.2, 0.5, 1.0, 1.25, 1.5, 2.0
      negative_margin: 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5, 5.0
      acceptance_factor: 0.75, 1.0, 1.25, 1.75
      learning_rate: 0.0001, 0.001, 0.01
      patience: 3, 5
      hidden: '[200], [600], [200, 200]'
      activation: tanh, relu
    cenn:
      learning_rate: 0.3, 1.0, 3.0
      min_learning_rate: 0.03, 0.1, 0.3
      input_norm: 1.0, 2.0, 4.0
      centre: true, false
      threshold: 0.25, 0.35, 0.45, 0.55
  # By family. A search has seen the test pairs of a repeated split, so its winner is not used there.
  # Each repeat starts from the paper's Table 5, if that has the model, and picks one combination of
  # these values on its own validation pairs. Every family has two trainings to pick from. A single
  # value is the paper's own, or a usual default. An empty margin or threshold is fitted on validation.
  shortlists:
    parasiamese:
      activation: tanh, relu
      stop_on: objective, loss
      acceptance_margin:
      patience: 5
      centre: false
      input_norm:
      distance: squared
      directions: before-hinge
      score: repelled
    moe:
      learning_rate: 0.001, 0.01
      stop_on: objective, loss
      centre: false
      input_norm:
    distiller:
      learning_rate: 0.001, 0.01
      stop_on: objective, loss
      centre: false
      input_norm:
    cenn:
      input_norm: 1.0, 4.0
      threshold:
    classic:
      penalties: l2, l1
      kernels: linear, rbf
      costs: 1.0
      gammas: 0.5
  splits: {antonymy: random, dictionary: random, entailment: partition}
  # The datasets that a group's trials run on, where that is not all. Any others take the winner.
  datasets: {antonymy: [nguyen-adjective, nguyen-verb, nguyen-noun]}
  # A search of the first group begins with its namesake's winner in the second, and then with its
  # row of Table 5 under each activation.
  start_from: {dictionary: antonymy}
  sample: {}  # by group, the most training pairs that a trial learns from
  prune: antonymy  # the groups whose weak trials skip the larger datasets; true is all, false none
  seed: 0
  # Settings that several models share. `python -m pipeline choose` tries every combination of the
  # options, and records the outcome in reports/choices. Copy its winner into this file.
  #   also_for       other groups that take the winner, whose test pairs are left out too
  #   cross_encoder  the options are for that one of the group's, counted from 0
  #   word_disjoint  score on words held out of train and validation, anew for each seed
  #   resplit        likewise on pairs held out of them, where validation alone is too small
  #   by             likelihood, which is steadier on few pairs than the task's metric
  choices:
    input:  # this and the next three settle what the antonym paper leaves open
      group: antonymy
      splits: random
      also_for: dictionary
      models: siamese, half-twin, parasiamese, repelling-pair, 
        repelling-pair-twin, repelling-pair-sym, repelling-pair-sym-twin, 
        repelling-triplet, repelling-triplet-twin, repelling-triplet-sym, 
        repelling-triplet-sym-twin
      preset: table5
      resplit: true
      options:
        patience: 5
        activation: relu
        centre: false, true
        input_norm: null, 1.0, 2.0, 4.0
    stopping:
      group: antonymy
      splits: random
      also_for: dictionary
      models: siamese, half-twin, parasiamese, repelling-pair, 
        repelling-pair-twin, repelling-pair-sym, repelling-pair-sym-twin, 
        repelling-triplet, repelling-triplet-twin, repelling-triplet-sym, 
        repelling-triplet-sym-twin
      preset: table5
      resplit: true
      seeds: 3
      options: {patience: [5], activation: [relu], stop_on: [objective, loss]}
    distance:
      group: antonymy
      splits: random
      also_for: dictionary
      models: siamese, half-twin, parasiamese, repelling-pair, 
        repelling-pair-twin, repelling-pair-sym, repelling-pair-sym-twin, 
        repelling-triplet, repelling-triplet-twin, repelling-triplet-sym, 
        repelling-triplet-sym-twin
      preset: table5
      resplit: true
      options: {patience: [5], activation: [relu], distance: [squared, euclidean]}
    directions:
      group: antonymy
      splits: random
      also_for: dictionary
      models: repelling-pair-sym, repelling-pair-sym-twin, 
        repelling-triplet-sym, repelling-triplet-sym-twin
      preset: table5
      resplit: true
      options:
        patience: 5
        activation: relu
        directions: before-hinge, after-hinge
    activation-and-rule:  # which reading of the paper makes Table 5's settings work
      group: antonymy
      splits: random
      also_for: dictionary
      models: siamese, half-twin, parasiamese, repelling-pair, 
        repelling-pair-twin, repelling-pair-sym, repelling-pair-sym-twin, 
        repelling-triplet, repelling-triplet-twin, repelling-triplet-sym, 
        repelling-triplet-sym-twin
      preset: table5
      resplit: true
      options:
        patience: 5
        activation: tanh, relu
        score: parasiamese, regions, repelled
    fusion-ridge:
      group: antonymy
      splits: random, lexical
      also_for: dictionary, entailment, relations
      models: fusion
      options: {penalty: [0.02, 0.05, 0.2], product_sharpness: [0.5, 1.0, 2.0]}
    fusion-lite-ridge:
      group: antonymy
      splits: random, lexical
      also_for: dictionary, entailment
      models: fusion-lite
      options: {penalty: [0.02, 0.05, 0.2], product_sharpness: [0.5, 1.0, 2.0]}
    relations-ridge:
      group: relations
      splits: lexical
      models: fusion, fusion-lite
      options: {penalty: [0.02, 0.05, 0.2], product_sharpness: [0.5, 1.0, 2.0]}
    fusion-states:
      group: antonymy
      splits: random, lexical
      also_for: dictionary, entailment, relations
      models: fusion
      options: {state_weight: [1.0, 4.0], state_sharpness: [0.25, 0.5, 1.0]}
    fusion-scalars:
      group: antonymy
      splits: random, lexical
      also_for: dictionary, entailment, relations
      models: fusion
      options: {scalar_weight: [0.5, 1.0, 2.0], scalar_sharpness: [0.25, 1.0]}
    fusion-order:
      group: entailment
      splits: lexical
      also_for: antonymy, dictionary, relations
      models: fusion
      seeds: 6
      word_disjoint: true
      options: {single_weight: [0.1, 1.0], difference_weight: [0.25, 1.0]}
    antonymy-base:
      group: antonymy
      splits: lexical
      models: fusion
      cross_encoder: 0
      sample: 800
      seeds: 6
      word_disjoint: true
      options: {template: ['{}', 'It is {}.'], layer: [6, 8, 10, 11]}
    antonymy-small:
      group: antonymy
      splits: lexical
      models: fusion
      cross_encoder: 1
      sample: 800
      seeds: 6
      word_disjoint: true
      options: {template: ['{}', 'It is {}.'], layer: [3, 4, 5]}
    dictionary-small:
      group: dictionary
      splits: lexical
      models: fusion
      cross_encoder: 0
      sample: 2000
      seeds: 6
      word_disjoint: true
      options: {template: ['{}', 'It is {}.'], layer: [3, 4, 5]}
    entailment-base:
      group: entailment
      splits: lexical
      models: fusion
      cross_encoder: 0
      sample: 600
      seeds: 6
      word_disjoint: true
      options: {template: ['{}', 'It is {}.'], layer: [6, 8, 10, 11]}
    entailment-small:
      group: entailment
      splits: lexical
      models: fusion
      cross_encoder: 1
      sample: 600
      seeds: 6
      word_disjoint: true
      options: {template: ['{}', 'It is {}.'], layer: [3, 4, 5]}
    relations-base:  # the shipped fusion keeps the bare words, which are read twice as fast
      group: relations
      splits: lexical
      models: fusion
      cross_encoder: 0
      sample: 2000
      seeds: 6
      word_disjoint: true
      options: {template: ['{}'], layer: [6, 8, 10, 11]}
    multilingual-base:
      group: multilingual
      splits: lexical
      models: fusion
      cross_encoder: 0
      sample: 2000
      seeds: 6
      word_disjoint: true
      options: {layer: [8, 9, 10, 11]}
    evalution-base:
      group: evalution
      splits: random
      models: fusion
      cross_encoder: 0
      sample: 1500
      seeds: 4
      resplit: true
      by: likelihood
      options: {layer: [8, 10, 11]}
    evalution-words:
      group: evalution
      splits: random
      models: fusion, fusion-lite
      resplit: true
      by: likelihood
      options:
        penalty: 0.02, 0.1
        product_sharpness: 1.0, 2.0
        single_weight: 0.1, 1.0
        difference_weight: 0.25, 1.0
    evalution-states:
      group: evalution
      splits: random
      models: fusion
      resplit: true
      by: likelihood
      options:
        state_weight: 1.0, 4.0
        state_sharpness: 0.25, 0.5
        scalar_weight: 0.5, 1.0
        scalar_sharpness: 0.25, 1.0
    cogalex-v-base:
      group: cogalex-v
      splits: random
      models: fusion
      cross_encoder: 0
      sample: 1500
      seeds: 4
      resplit: true
      by: likelihood
      options: {layer: [8, 10, 11]}
    cogalex-v-words:
      group: cogalex-v
      splits: random
      models: fusion, fusion-lite
      resplit: true
      by: likelihood
      options:
        penalty: 0.02, 0.1
        product_sharpness: 1.0, 2.0
        single_weight: 0.1, 1.0
        difference_weight: 0.25, 1.0
    cogalex-v-states:
      group: cogalex-v
      splits: random
      models: fusion
      resplit: true
      by: likelihood
      options:
        state_weight: 1.0, 4.0
        state_sharpness: 0.25, 0.5
        scalar_weight: 0.5, 1.0
        scalar_sharpness: 0.25, 1.0
    evalution-classic:
      group: evalution
      splits: random
      models: lr-concat, lr-diff, svm-concat, svm-diff
      resplit: true
      options: {balanced: [false, true]}
    cogalex-v-classic:
      group: cogalex-v
      splits: random
      models: lr-concat, lr-diff, svm-concat, svm-diff
      resplit: true
      options: {balanced: [false, true]}
    cogalex-vi-base:
      group: cogalex-vi
      splits: random
      models: fusion
      cross_encoder: 0
      sample: 800
      by: likelihood
      options: {layer: [8, 9, 10, 11]}
    cogalex-vi-words:
      group: cogalex-vi
      splits: random
      models: fusion, fusion-lite
      sample: 2500
      by: likelihood
      options:
        penalty: 0.02, 0.1, 0.4
        product_sharpness: 1.0, 2.0
        single_weight: 0.1, 1.0
    cogalex-vi-states:
      group: cogalex-vi
      splits: random
      models: fusion
      sample: 2500
      by: likelihood
      options:
        state_weight: 1.0, 4.0
        state_sharpness: 0.25, 0.5
        scalar_sharpness: 0.25, 1.0
    hyperlex-base:
      group: hyperlex
      splits: random
      models: fusion
      cross_encoder: 0
      seeds: 6
      word_disjoint: true
      options: {template: ['{}', 'a {}'], layer: [8, 9, 10, 11]}
    hyperlex-large:
      group: hyperlex
      splits: random
      models: fusion
      cross_encoder: 1
      seeds: 6
      word_disjoint: true
      options: {template: ['{}', 'a {}'], layer: [16, 18, 20]}
    hyperlex-words:
      group: hyperlex
      splits: random
      models: fusion, fusion-lite
      seeds: 6
      word_disjoint: true
      options:
        penalty: 0.02, 0.1
        product_sharpness: 1.0, 2.0
        single_weight: 0.1, 1.0
        difference_weight: 0.25, 1.0
    hyperlex-states:
      group: hyperlex
      splits: random
      models: fusion
      seeds: 6
      word_disjoint: true
      options:
        state_weight: 1.0, 4.0
        state_sharpness: 0.25, 0.5
        scalar_weight: 0.5, 1.0
        scalar_sharpness: 0.25, 1.0

evaluation:
  resamples: 1000  # draws of the simulation that checks the tests' level
  claims:  # to test instead of those in data/published/claims.yaml, in the same form
  case_study: baroni2012, chicken, solid  # the dataset and the pair of CENN's Figure 5
  # The audit asks these models about switched pairs. They must not need a cross-encoder.
  switched_pairs:
    antonymy: repelling-pair-sym-twin, moe-asd, fusion-lite
    dictionary: repelling-pair-sym-twin, moe-asd
    entailment: svm-concat, svm-diff, cenn, fusion-lite
  # The claims whose networks, as trained, are scored again under each decision rule.
  rules: Repelling beats not repelling, Repelling beats not repelling on Fallows
  # The model of the antonym paper's Tables 2 and 4, and that of the CENN paper's Figures 3 to 5.
  triangles: {group: dictionary, split: random, model: repelling-pair-sym-twin}
  gates: {group: entailment, split: lexical, model: cenn}
  # Two blocks that differ only in their seeds, on which `evaluate-level` checks the test.
  copies:
    antonymy: parasiamese, parasiamese-reseeded
    entailment: scenn, scenn-reseeded
  # Datasets whose test pairs may have tuned a setting. For any other the audit fails on that.
  overlap_allowed: []

# Where the jobs of a stage run. No result depends on this, and no work is redone for it.
execution:
  jobs:  # local worker processes; empty takes every core
  scheduler:  # a Dask scheduler's address, such as tcp://127.0.0.1:8786
  device: auto  # cpu | cuda | auto, which gives a GPU to the transformers alone
