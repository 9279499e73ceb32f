# Every setting of the pipeline. docs/pipeline.md explains the stages, docs/models.md the models.
# `dvc exp run -S` would spread a [list] over many lines, so outside {braces} lists are written
# without brackets, as `0, 1, 2`. Either form is read. An empty value is null.

vectors:
  # spacy-lg | fasttext-cc | levy-bow5 | levy-deps | hf:<model> | corpus-<space> | a vector file
  words: spacy-lg
  by_group:  # overrides `words` for one group, as in `entailment: levy-bow5`
    cogalex-vi: 
      hf:sentence-transformers/LaBSE@836121a0533e5664b21c7aacc5d22951f2b8b25b
  # DVC embeds again when this path changes. With corpus-<space>, set it to data/contexts.
  watch: data/own

# The datasets, by group. A file is a name in lexrel/sources/catalog.toml, or a path.
#   file      holds the whole dataset
#   same_as   a second file, which must give the same pairs as `file`
#   format    table | underscored (a table with _ for each space) | fallows
#   rename    maps the file's labels to the task's; null drops the pairs with that label
#   label     the name or number of the labels' column, if it cannot be detected
#   sample    draw the splits from at most this many pairs; a published split does not allow this
#   splits    each split by name, with either `files` or `build`
# A split with `files` is a published one:
#   files     a name in which {part} stands for train, val and test, or else a mapping
#             {train: ..., validation: ..., test: ...}, each with a file or a list of files
#   cut       random | left-word: there is no validation file, so hold out a share of train
# A split with `build` is drawn here:
#   build     random divides the pairs, and lexical divides the words, so that no two parts share one
#   validation, test   the shares of the pairs or of the words that go to these parts
#   repeats   draw it this many times, as folds of the pairs or as new partitions of the words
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
      splits:  # test and train share no left word, so validation is cut in the same way
        random:
          files: lrc/CogALexV/{part}.tsv
          cut: left-word
          validation: 0.1
  cogalex-vi:  # `pooled` trains on three languages, as Italian must, since it has only a test set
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

# Each group's task, and the seeds and splits of those of its models that name none. In a task:
#   labels     2 to 50 names; if there are two, the second is the positive class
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
    benchmark: false  # not reported, because these pairs and several test sets both come from WordNet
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

# The vector spaces that the CENN model reads, one for each kind of context.
contexts:
  # The source of each space. Any value that vectors.words accepts is allowed.
  spaces:
    bag-of-words: spacy-lg
    dependency: corpus-dependency
    domain: corpus-domain
    function: corpus-function
    # The model cenn-corpus-only reads these two, so it stays on the corpus if those above change.
    corpus-bag-of-words: corpus-bag-of-words
    corpus-dependency: corpus-dependency
  watch: data/contexts  # DVC embeds the contexts again when this path changes
  corpus:
    nltk: brown, gutenberg, reuters, movie_reviews, abc, state_union, webtext, 
      europarl_raw, framenet_v17
    folder:  # a folder of text files, plain or compressed, to use instead of NLTK's corpora
  sentences_per_word: 100  # stop parsing sentences for a dataset's word once it has this many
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
  # Count-based spaces: a PPMI matrix of at most `columns` contexts is reduced by SVD, and the vectors
  # are U times the singular values raised to `power`. A word needs `min_count` contexts to get a row.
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

# Each group's frozen transformers, pinned to a revision. The encoder embeds single words. A
# cross-encoder reads each pair of `splits` in both orders, with each word put into `template`. Its
# features are its logits and the mean token state of `layer`.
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

# More entries of `datasets` and `pretrained`. Only `make ready` uses them, to train the fusion
# models that ship with the library.
ready:
  datasets:
    relations:
      wordnet:
        file: data/starter/wordnet-pairs.tsv
        splits:
          lexical: {build: lexical, seed: 0, validation: 0.15, test: 0.25}
          random: {build: random, seed: 0}  # this drops no pair, so every pair gets features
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

# Settings that all the models of a family share. A family is a file in lexrel/models/. The values
# equal the defaults of the family's settings class, which `lexrel train` uses, and a test checks
# that. The exceptions are the antonym paper's `score`, `triplet_margin` and `input_norm`.
families:
  parasiamese:  # the searches override the layers, margins, activation, learning rate and patience
    hidden: 200  # the widths of the base network's hidden layers
    positive_margin: 2.0
    negative_margin: 4.0
    triplet_margin: negative  # negative (the negative margin) | gap (between the two margins)
    activation: relu  # relu | tanh | sigmoid
    distance: squared  # squared (section 3) | euclidean (equation 2)
    score: repelled  # the decision rule: repelled | parasiamese | difference | regions
    directions: before-hinge  # where both word orders are summed: after-hinge | before-hinge
    pulls: antonyms  # what a network without repelling pulls together: antonyms | synonyms
    acceptance_margin:  # if empty, the best margin on validation is used
    centre: true  # subtract the training words' mean vector
    input_norm: 4.0  # then scale each vector to this length; if empty, do not scale
    optimizer: adam  # adam | sgd
    learning_rate: 0.001
    batch_size: 64
    max_epochs: 60
    patience: 10  # epochs without a better validation score before training stops
    stop_on: objective  # the validation score that `patience` watches: objective | loss
    device: auto  # auto | cpu | cuda; auto follows execution.device
    precision: float32  # bfloat16 is quicker only on hardware that has it
    stack_seeds:  # train a run's seeds as one network; if empty, only on CUDA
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
    contrast: 1.0  # weight of a loss on antonymy minus synonymy; 0 keeps only the hinge losses
    trees: 100
    input_norm: 4.0
    learning_rate: 0.01
    batch_size: 128
    patience: 10
  cenn:  # the recorded searches override threshold, input_norm and both learning rates
    contexts: bag-of-words, dependency, domain, function
    threshold: 0.45  # applied to the output of equation 5; if empty, it is fitted on validation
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
    shape: true  # use spelling: negating prefixes, shared starts and ends, and lengths
    graph: true  # use signed paths through the training pairs, if there are two symmetric labels
    landmarks: 4096  # training pairs that every pair is compared with
    components:  # keep only this many principal components of each vector, for a smaller model
    penalty: 0.02  # the ridge regression's penalty, relative to the kernel's diagonal
    # The kernel is a weighted sum of terms. A sharpness is the factor in its term's exponent.
    product_weight: 1.0  # the two pairs' left words are similar, and so are their right words
    product_sharpness: 1.0
    difference_weight: 1.0  # the two pairs' difference vectors are parallel
    single_weight: 0.1  # each word's similarity by itself, for tasks in which order matters
    scalar_weight: 1.0  # cosines, word shape and NLI logits
    scalar_sharpness: 0.25
    state_weight: 4.0  # the cross-encoders' states
    state_sharpness: 0.5
  finetuned:
    model: 
      cross-encoder/nli-deberta-v3-base@6c749ce3425cd33b46d187e45b92bbf96ee12ec7
    template: '{}'
    frozen_layers:  # how many of the lowest layers are frozen; if empty, 4 of 12, or 12 of 24
    dropped_layers:  # how many of the highest layers are removed; if empty, a sixth
    rank: 16  # the rank of the update to each linear map in the remaining layers
    learning_rate: 0.001
    batch_size: 32
    max_epochs: 4  # the learning rate falls to 0 over these epochs
    patience: 2
    device: auto

# The models of each group, one block for each. A block's name is its architecture, unless it has the
# key `architecture` or `like`.
#   inputs   the features that DVC must make for it, beside the word vectors: words (no others) |
#            contexts | contexts/<space> | pretrained | pretrained/encoder | pretrained/readings
#            (the cross-encoders' outputs)
#   like     a parent block, whose architecture and settings it inherits; a parent has no `like`
#   preset   table5 takes the antonym paper's settings, and search the best ones in reports/search
#   splits, seeds   replace the group's; a repeated split is run only by the blocks that name it
#   repeats         run on only this many of the repeats of a repeated split
#   train_share     each seed trains on a random sample of this share of the training pairs
# Any other key is a setting of the model. Settings apply in this order, and the last one wins: the
# class's defaults, the family, the parent block, the preset, and the block's own keys.
# `python -m pipeline settings GROUP MODEL` shows each value and where it comes from.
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
    siamese-pulling-synonyms:  # a control that the antonym paper does not run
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
    parasiamese-reseeded:  # a copy with other seeds, for evaluation.copies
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
    parasiamese-encoder:  # this block and the next repeat the main comparison on the encoder's vectors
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
  relations:  # `make ready` ships this fusion, so it is small; relations-ridge also tunes fusion-lite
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
      shape: false  # the spelling features suit only English

# Model blocks that take hours to train, so `dvc repro` skips them. `make finetune` trains them in
# this order, and their scores appear in the same report.
#   blends   the blocks whose predictions this one combines, with weights fitted on validation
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

# Systems that were run elsewhere, each with its files of predictions. docs/scoring.md has more.
#   my-llm: {group: antonymy, files: 'data/own/my-llm/{dataset}.{split}.tsv'}
outside: {}

# Random search for the models' settings, on validation data. `make search` runs every entry of
# `trials`, and records it in reports/search. A block with `preset: search` then trains with the best
# settings found. A search leaves out the pairs, in either order, of every test set on which those
# settings will be scored.
search:
  # The entries of `trials` that `dvc repro` searches again before it trains. This list needs brackets.
  run: []
  # The number of trials, by group/model, or by group/model/split if a split has its own search.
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
  # The values that a search draws from, by family. Each is equally likely, among those that are valid
  # with the settings drawn before it. A setting that the block itself gives is not searched. If a
  # space has no more combinations than the search has trials, each combination is tried once.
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
  # The short lists for repeated splits, by family. A search has seen the test pairs of a repeated
  # split, so its result cannot be used there. Instead, each repeat starts from the antonym paper's
  # Table 5, if that has the model, and picks one combination of these values on its own validation
  # pairs. The lists give every family two trainings to pick from. A single value is the
  # paper's own, or a usual default. An empty margin or threshold is fitted on validation.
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
  # The split on which each group's searches run.
  splits: {antonymy: random, dictionary: random, entailment: partition}
  # The datasets that a group's trials run on; the default is all. The others use the result too.
  datasets: {antonymy: [nguyen-adjective, nguyen-verb, nguyen-noun]}
  # Each search in the first group begins by trying the same model's best settings from the second
  # group, and then the model's row of Table 5 with each activation.
  start_from: {dictionary: antonymy}
  sample: {}  # by group, the most training pairs that a trial learns from
  prune: antonymy  # the groups whose weak trials skip the larger datasets; true means all, false none
  seed: 0
  # Grid searches over settings that several models share. `python -m pipeline choose` tries every
  # combination of `options`, and records it in reports/choices. Copy the best one into this file.
  #   also_for       other groups that use the result, so that their test pairs are left out too
  #   cross_encoder  the index, from 0, of the group's cross-encoder that the options apply to
  #   word_disjoint  score on words held out of train and validation, drawn again for each seed
  #   resplit        score on pairs held out in the same way, if validation alone is too small
  #   by             likelihood ranks the options more steadily on few pairs than the task's metric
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
    activation-and-rule:  # finds which interpretation of the paper makes Table 5's settings work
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
    relations-base:  # the shipped fusion uses no template, because bare words are read twice as fast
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
  resamples: 1000  # the number of draws in each simulation that checks the significance test
  claims:  # if given, these replace the claims in data/published/claims.yaml, in the same form
  case_study: baroni2012, chicken, solid  # the dataset and the pair of CENN's Figure 5
  # The audit tests these models on switched pairs, which join the left word of one positive pair to
  # the right word of another. The models must not need a cross-encoder.
  switched_pairs:
    antonymy: repelling-pair-sym-twin, moe-asd, fusion-lite
    dictionary: repelling-pair-sym-twin, moe-asd
    entailment: svm-concat, svm-diff, cenn, fusion-lite
  # The claims whose networks, as trained, are scored again under each decision rule.
  rules: Repelling beats not repelling, Repelling beats not repelling on Fallows
  # The model of the antonym paper's Tables 2 and 4, and that of the CENN paper's Figures 3 to 5.
  triangles: {group: dictionary, split: random, model: repelling-pair-sym-twin}
  gates: {group: entailment, split: lexical, model: cenn}
  # Two blocks that differ only in their seeds, on which `evaluate-copies` checks the paired test.
  copies:
    antonymy: parasiamese, parasiamese-reseeded
    entailment: scenn, scenn-reseeded
  # The audit fails if a setting was tuned on test pairs, unless their dataset is listed here.
  overlap_allowed: []

# Where the jobs of a stage run. No result depends on this, and no work is redone for it.
execution:
  jobs:  # the number of local worker processes; if empty, one for each core
  scheduler:  # a Dask scheduler's address, such as tcp://127.0.0.1:8786
  device: auto  # cpu | cuda | auto, which puts only the transformers on a GPU
