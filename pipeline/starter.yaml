# What `make run` changes in params.yaml. Each section replaces its namesake, except `families`
# and `search`, which are laid over the real ones. Only huggingface.co is needed.

vectors:
  words: hf:sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  watch: data/own

datasets:
  antonymy:
    wordnet-antonymy:
      file: data/starter/wordnet-pairs.tsv
      rename: {hypernym: null, hyponym: null, other: null}
      sample: 900
      splits:
        random: {build: random, validation: 0.15, test: 0.25}
  entailment:
    wordnet-entailment:
      file: data/starter/wordnet-pairs.tsv
      rename: {hypernym: entails, hyponym: other, antonym: null, synonym: null}
      sample: 900
      splits:
        random: {build: random, validation: 0.15, test: 0.25}

groups:
  antonymy:
    task: {labels: [synonym, antonym], objective: f1, inverses: {synonym: synonym, antonym: antonym}}
    seeds: [0]
    splits: [random]
  entailment:
    task: {labels: [other, entails], objective: weighted_f1}
    seeds: [0]
    splits: [random]

# The starter has no corpus, so two encoders stand in for CENN's four context spaces.
contexts:
  spaces:
    minilm-l6: hf:sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    minilm-l12: hf:sentence-transformers/all-MiniLM-L12-v2@a50ef00143b4d5391434df20ae11632588ac25be
  watch: data/own
  corpus: {folder: null, nltk: []}
  sentences_per_word: 100
  skipgram: {}
  counted: {}

pretrained:
  antonymy: &small
    encoder: hf:sentence-transformers/all-MiniLM-L12-v2@a50ef00143b4d5391434df20ae11632588ac25be
    cross_encoders:
      - model: cross-encoder/nli-deberta-v3-xsmall@a150876415327c80daeff35ca6f68f5ed8cf5c24
        layer: 10
        template: "{}"
    splits: [random]
  entailment: *small

families:
  parasiamese: {patience: 4}
  moe: {patience: 4}
  cenn: {contexts: [minilm-l6, minilm-l12]}

search:
  run: []
  trials: {}
  choices: {}
  datasets: {}
  shortlists: {}
  splits: {antonymy: random, entailment: random}

evaluation:
  resamples: 500
  claims:
    Repelling beats not repelling: {group: antonymy, split: random, compare: {repelling-pair: parasiamese}}
    CENN beats sCENN: {group: entailment, split: random, compare: {cenn: scenn}}
  rules: [Repelling beats not repelling]
  triangles: {group: antonymy, split: random, model: repelling-pair-sym-twin}
  gates: {group: entailment, split: random, model: cenn}
  case_study: null
  switched_pairs: {antonymy: [repelling-pair-sym-twin], entailment: [cenn]}
