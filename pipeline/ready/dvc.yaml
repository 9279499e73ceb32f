# The models that the package ships: `make ready`. docs/model-card.md describes the stages.
#
# This folder is a DVC project of its own, so no `dvc` command in the main project runs these stages
# or reports on them. Its outputs lie outside it, where DVC allows them only with `cache: false`.
# Each stage depends on a file in reports/ready/keys, which holds a digest of the code that it runs.
# The shipped files are `persist`, since DVC would otherwise delete them as their stage starts, and
# a failure would leave none.

vars:
  - pipeline: cd ../.. && python -m pipeline

stages:
  # This stage always runs, in a second or two. It can't depend on the source instead, because DVC
  # would count Python's caches in folders outside this project as changed code.
  ready-keys:
    cmd: ${pipeline} ready-keys
    always_changed: true
    outs:
      - ../../reports/ready/keys: {cache: false}

  ship:
    cmd:
      - ${pipeline} fetch relations
      - ${pipeline} parse relations
      - ${pipeline} split relations
      - ${pipeline} encode relations
      - ${pipeline} cross-encode relations
      - ${pipeline} ship relations
    params:
      - ../../params.yaml:
          - ready.datasets.relations
          - ready.pretrained.relations
          - groups.relations
          - families.fusion
          - models.relations.fusion
    deps:
      - ../../reports/ready/keys/parse
      - ../../reports/ready/keys/split
      - ../../reports/ready/keys/encode
      - ../../reports/ready/keys/cross-encode
      - ../../reports/ready/keys/ship
      - ../../data/starter
      - probes.tsv
    outs:
      - ../../lexrel/ready/WORDNET-LICENSE.txt: {cache: false, persist: true}
      - ../../lexrel/ready/fusion: {cache: false, persist: true}
      - ../../lexrel/ready/words.safetensors: {cache: false, persist: true}
      - ../../reports/ready/ship-fusion.json: {cache: false, persist: true}

  ship-multilingual:
    cmd:
      - ${pipeline} fetch multilingual
      - ${pipeline} parse multilingual
      - ${pipeline} split multilingual
      - ${pipeline} encode multilingual
      - ${pipeline} cross-encode multilingual
      # The model is only scored on these pairs.
      - ${pipeline} fetch cogalex-vi
      - ${pipeline} parse cogalex-vi
      - ${pipeline} split cogalex-vi
      - ${pipeline} ship multilingual
    params:
      - ../../params.yaml:
          - ready.datasets.multilingual
          - ready.pretrained.multilingual
          - groups.multilingual
          - families.fusion
          - models.multilingual.fusion
          - datasets.cogalex-vi
    deps:
      - ../../reports/ready/keys/parse
      - ../../reports/ready/keys/split
      - ../../reports/ready/keys/encode
      - ../../reports/ready/keys/cross-encode
      - ../../reports/ready/keys/ship
      - ../../data/starter
    outs:
      - ../../lexrel/ready/multilingual: {cache: false, persist: true}
      - ../../reports/ready/ship-multilingual.json: {cache: false, persist: true}

  ready-specialisation:
    cmd: ${pipeline} ready-specialisation
    deps:
      - ../../reports/ready/keys/ready-specialisation
      - ../../lexrel/ready/fusion
    outs:
      - ../../lexrel/ready/specialisation.npz: {cache: false, persist: true}

  ready-lexicon:
    cmd: ${pipeline} ready-lexicon
    params: [base]
    deps:
      - ../../reports/ready/keys/ready-lexicon
      - ../../lexrel/ready/lexicon/english.toml
    outs:
      - ../../data/ready/forms.npz: {cache: false}
      - ../../data/ready/senses.npz: {cache: false}

  ready-signed:
    cmd: ${pipeline} ready-signed
    params: [seed, signed]
    deps:
      - ../../reports/ready/keys/ready-signed
      - ../../data/judged/ready/rare-test.txt
      - ../../data/judged/ready/rare-validation.txt
    outs:
      - ../../data/ready/signed.npz: {cache: false}
      - ../../data/ready/signed-held-out.npz: {cache: false}

  ready-encoder:
    cmd: ${pipeline} ready-encoder
    params: [choice.encoder]
    deps:
      - ../../reports/ready/keys/ready-encoder
    outs:
      - ../../data/ready/encoder: {cache: false}

  ready-words:
    cmd: ${pipeline} ready-words
    params: [base, words]
    deps:
      - ../../reports/ready/keys/ready-words
      - ../../data/ready/forms.npz
      - ../../data/ready/senses.npz
    outs:
      - ../../data/ready/words.npz: {cache: false}

  ready-tokens:
    cmd: ${pipeline} ready-tokens
    params: [base, student.tokens]
    deps:
      - ../../reports/ready/keys/ready-tokens
    outs:
      - ../../data/ready/tokens.npz: {cache: false}
      - ../../data/ready/tokenizer.json.gz: {cache: false}

  ready-pairs:
    cmd: ${pipeline} ready-pairs
    params: [seed, pairs]
    deps:
      - ../../reports/ready/keys/ready-pairs
      - ../../data/ready/forms.npz
      - ../../data/ready/senses.npz
      - ../../data/ready/words.npz
      - ../../data/judged/ready
    outs:
      - ../../data/ready/pairs.parquet: {cache: false}
      - ../../data/ready/everyday.parquet: {cache: false}

  ready-teacher:
    cmd: ${pipeline} ready-teacher
    params: [seed, teacher]
    deps:
      - ../../reports/ready/keys/ready-teacher
      - ../../data/ready/pairs.parquet
      - ../../lexrel/ready/fusion/model.json
      - ../../lexrel/ready/fusion/sources.json
    outs:
      - ../../data/ready/taught.parquet: {cache: false}

  ready-practise:
    cmd: ${pipeline} ready-practise
    params: [base, seed, student]
    deps:
      - ../../reports/ready/keys/ready-practise
      - ../../data/ready/forms.npz
      - ../../data/ready/words.npz
      - ../../data/ready/tokens.npz
      - ../../data/ready/tokenizer.json.gz
      - ../../data/ready/pairs.parquet
    outs:
      - ../../data/ready/practised.safetensors: {cache: false}

  ready-distil:
    cmd: ${pipeline} ready-distil
    params: [base, seed, student, lessons]
    deps:
      - ../../reports/ready/keys/ready-distil
      - ../../data/ready/forms.npz
      - ../../data/ready/words.npz
      - ../../data/ready/tokens.npz
      - ../../data/ready/tokenizer.json.gz
      - ../../data/ready/pairs.parquet
      - ../../data/ready/everyday.parquet
      - ../../data/ready/taught.parquet
      - ../../data/ready/practised.safetensors
    outs:
      - ../../data/ready/distilled.safetensors: {cache: false}

  ready-export:
    cmd: ${pipeline} ready-export
    deps:
      - ../../reports/ready/keys/ready-export
      - ../../data/ready/distilled.safetensors
    outs:
      - ../../data/ready/network.onnx: {cache: false}

  # This stage also reads the network in the package, which can't be a dependency: `ready-pack` writes it.
  ready-adopt:
    cmd: ${pipeline} ready-adopt
    params: [choice.least_gain, choice.folds, choice.penalties]
    deps:
      - ../../reports/ready/keys/ready-adopt
      - ../../lexrel/ready/lexicon/english.toml
      - ../../data/ready/forms.npz
      - ../../data/ready/senses.npz
      - ../../data/ready/signed.npz
      - ../../data/ready/words.npz
      - ../../data/ready/tokens.npz
      - ../../data/ready/tokenizer.json.gz
      - ../../data/ready/network.onnx
      - ../../data/ready/encoder
      - ../../data/ready/pairs.parquet
      - ../../data/ready/everyday.parquet
      - ../../data/judged/ready
    outs:
      - ../../data/ready/adopted: {cache: false}
      - ../../reports/ready/adoption.json: {cache: false, persist: true}

  ready-choose:
    cmd: ${pipeline} ready-choose
    params: [choice]
    deps:
      - ../../reports/ready/keys/ready-choose
      - ../../lexrel/ready/lexicon/english.toml
      - ../../data/ready/adopted
      - ../../data/ready/forms.npz
      - ../../data/ready/senses.npz
      - ../../data/ready/signed.npz
      - ../../data/ready/signed-held-out.npz
      - ../../data/ready/encoder
      - ../../data/judged/ready
      - ../../data/judged/trades
      - ../../data/judged/taxonomy
    outs:
      - ../../reports/ready/choice.json: {cache: false}

  ready-pack:
    cmd: ${pipeline} ready-pack
    deps:
      - ../../reports/ready/keys/ready-pack
      - ../../lexrel/ready/lexicon/english.toml
      - ../../data/ready/adopted
      - ../../data/ready/forms.npz
      - ../../data/ready/senses.npz
      - ../../data/ready/signed.npz
      - ../../data/ready/encoder
      - ../../reports/ready/choice.json
    outs:
      - ../../lexrel/ready/distilled: {cache: false, persist: true}

  ready-rival:
    cmd: ${pipeline} ready-rival
    deps:
      - ../../reports/ready/keys/ready-rival
      - ../../lexrel/ready/lexicon/english.toml
      - ../../lexrel/ready/fusion
      - ../../data/judged/ready
    outs:
      - ../../reports/ready/fusion.json: {cache: false}

  ready-score:
    cmd: ${pipeline} ready-score
    params: [choice.pairs]
    deps:
      - ../../reports/ready/keys/ready-score
      - ../../lexrel/ready/lexicon/english.toml
      - ../../data/ready/signed-held-out.npz
      - ../../lexrel/ready/distilled
      - ../../data/judged/ready
      - ../../data/judged/trades
    outs:
      - ../../reports/ready/scores.json: {cache: false}

  ready-taxonomy:
    cmd: ${pipeline} ready-taxonomy
    params:
      - taxonomy/params.yaml:
    deps:
      - ../../reports/ready/keys/ready-taxonomy
      - ../../lexrel/ready/lexicon/english.toml
      - ../../lexrel/ready/distilled
      - ../../data/judged/taxonomy
    outs:
      - ../../lexrel/ready/taxonomy.npz: {cache: false, persist: true}
      - ../../reports/ready/taxonomy-choice.json: {cache: false}

  ready-taxonomy-score:
    cmd: ${pipeline} ready-taxonomy-score
    deps:
      - ../../reports/ready/keys/ready-taxonomy-score
      - ../../lexrel/ready/lexicon/english.toml
      - ../../lexrel/ready/distilled
      - ../../lexrel/ready/taxonomy.npz
      - ../../data/judged/taxonomy
    outs:
      - ../../reports/ready/taxonomy-scores.json: {cache: false}

  # One cheap stage writes all three cards, so that a change of wording refits no model.
  ready-card:
    cmd: ${pipeline} ready-card
    deps:
      - ../../reports/ready/keys/ready-card
      - ../../lexrel/ready/lexicon/english.toml
      - ../../lexrel/ready/distilled
      - ../../reports/ready/adoption.json
      - ../../reports/ready/choice.json
      - ../../reports/ready/fusion.json
      - ../../reports/ready/scores.json
      - ../../reports/ready/ship-fusion.json
      - ../../reports/ready/ship-multilingual.json
      - ../../reports/ready/taxonomy-choice.json
      - ../../reports/ready/taxonomy-scores.json
      - ../../data/published/expansion.csv
      - ../../data/published/texeval.csv
      - ../../data/judged/ready
      - ../../data/judged/trades
      - templates
      - probes.tsv
    outs:
      - ../../docs/model-card.md: {cache: false, persist: true}
      - ../../docs/fusion-card.md: {cache: false, persist: true}
      - ../../docs/multilingual-card.md: {cache: false, persist: true}
