# The models that the package ships: `make ready`. Plain `dvc repro` leaves this graph out.
# docs/model-card.md describes the stages. As in the main graph, a key stands for a command's code.

stages:
  # lexrel/ready also holds this graph's outputs, so its source is named part by part.
  ready-keys:
    wdir: ../..
    cmd: python -m pipeline ready-keys
    deps:
      - params.yaml
      - lexrel/__init__.py
      - lexrel/api
      - lexrel/encoders
      - lexrel/evaluation
      - lexrel/models
      - lexrel/pairs
      - lexrel/ready/__init__.py
      - lexrel/ready/candidates.py
      - lexrel/ready/compact.py
      - lexrel/ready/labels.py
      - lexrel/ready/lexicon
      - lexrel/ready/model.py
      - lexrel/ready/neighbours.py
      - lexrel/ready/network.py
      - lexrel/ready/packing.py
      - lexrel/ready/pieces.py
      - lexrel/ready/shipped.py
      - lexrel/ready/weighing.py
      - lexrel/uses
      - lexrel/vectors
      - pipeline/data
      - pipeline/features
      - pipeline/ready/judging
      - pipeline/ready/material
      - pipeline/ready/student
      - pipeline/ready/__init__.py
      - pipeline/ready/fusion_card.py
      - pipeline/ready/pack.py
      - pipeline/ready/settings.py
      - pipeline/ready/ship.py
      - pipeline/report
      - pipeline/training
    outs:
      - reports/ready/keys: {cache: false}

  ship:
    wdir: ../..
    cmd:
      - python -m pipeline fetch relations
      - python -m pipeline parse relations
      - python -m pipeline split relations
      - python -m pipeline encode relations
      - python -m pipeline cross-encode relations
      - python -m pipeline ship relations
    params: [ready, groups.relations, families.fusion, models.relations.fusion]
    deps:
      - reports/ready/keys/parse
      - reports/ready/keys/split
      - reports/ready/keys/encode
      - reports/ready/keys/cross-encode
      - reports/ready/keys/ship
      - data/starter
      - pipeline/ready/fusion_card.md
      - pipeline/ready/probes.tsv
    outs:
      - lexrel/ready/WORDNET-LICENSE.txt: {cache: false}
      - lexrel/ready/fusion: {cache: false}
      - lexrel/ready/words.safetensors: {cache: false}
      - docs/fusion-card.md: {cache: false}

  ready-lexicon:
    wdir: ../..
    cmd: python -m pipeline ready-lexicon
    params:
      - pipeline/ready/params.yaml: [base]
    deps:
      - reports/ready/keys/ready-lexicon
    outs:
      - data/ready/forms.npz
      - data/ready/senses.npz

  ready-words:
    wdir: ../..
    cmd: python -m pipeline ready-words
    params:
      - pipeline/ready/params.yaml: [base, words]
    deps:
      - reports/ready/keys/ready-words
      - data/ready/forms.npz
      - data/ready/senses.npz
    outs:
      - data/ready/words.npz

  ready-tokens:
    wdir: ../..
    cmd: python -m pipeline ready-tokens
    params:
      - pipeline/ready/params.yaml: [base, student.tokens]
    deps:
      - reports/ready/keys/ready-tokens
    outs:
      - data/ready/tokens.npz
      - data/ready/tokenizer.json.gz

  ready-pairs:
    wdir: ../..
    cmd: python -m pipeline ready-pairs
    params:
      - pipeline/ready/params.yaml: [seed, pairs]
    deps:
      - reports/ready/keys/ready-pairs
      - data/ready/forms.npz
      - data/ready/senses.npz
      - data/ready/words.npz
      - data/judged/ready
    outs:
      - data/ready/pairs.parquet
      - data/ready/everyday.parquet

  ready-teacher:
    wdir: ../..
    cmd: python -m pipeline ready-teacher
    params:
      - pipeline/ready/params.yaml: [seed, teacher]
    deps:
      - reports/ready/keys/ready-teacher
      - data/ready/pairs.parquet
      - lexrel/ready/fusion/model.json
      - lexrel/ready/fusion/sources.json
    outs:
      - data/ready/taught.parquet

  ready-practise:
    wdir: ../..
    cmd: python -m pipeline ready-practise
    params:
      - pipeline/ready/params.yaml: [base, seed, student]
    deps:
      - reports/ready/keys/ready-practise
      - data/ready/forms.npz
      - data/ready/words.npz
      - data/ready/tokens.npz
      - data/ready/tokenizer.json.gz
      - data/ready/pairs.parquet
    outs:
      - data/ready/practised.safetensors

  ready-distil:
    wdir: ../..
    cmd: python -m pipeline ready-distil
    params:
      - pipeline/ready/params.yaml: [base, seed, student, lessons]
    deps:
      - reports/ready/keys/ready-distil
      - data/ready/forms.npz
      - data/ready/words.npz
      - data/ready/tokens.npz
      - data/ready/tokenizer.json.gz
      - data/ready/pairs.parquet
      - data/ready/everyday.parquet
      - data/ready/taught.parquet
      - data/ready/practised.safetensors
    outs:
      - data/ready/distilled.safetensors

  ready-export:
    wdir: ../..
    cmd: python -m pipeline ready-export
    deps:
      - reports/ready/keys/ready-export
      - data/ready/distilled.safetensors
    outs:
      - data/ready/network.onnx

  ready-choose:
    wdir: ../..
    cmd: python -m pipeline ready-choose
    params:
      - pipeline/ready/params.yaml: [choice]
    deps:
      - reports/ready/keys/ready-choose
      - data/ready/forms.npz
      - data/ready/senses.npz
      - data/ready/words.npz
      - data/ready/tokens.npz
      - data/ready/tokenizer.json.gz
      - data/ready/network.onnx
      - data/judged/ready
    outs:
      - reports/ready/choice.json: {cache: false}

  ready-pack:
    wdir: ../..
    cmd: python -m pipeline ready-pack
    deps:
      - reports/ready/keys/ready-pack
      - data/ready/forms.npz
      - data/ready/senses.npz
      - data/ready/words.npz
      - data/ready/tokens.npz
      - data/ready/tokenizer.json.gz
      - data/ready/network.onnx
      - data/ready/pairs.parquet
      - data/ready/everyday.parquet
      - reports/ready/choice.json
    outs:
      - lexrel/ready/distilled: {cache: false}

  ready-rival:
    wdir: ../..
    cmd: python -m pipeline ready-rival
    params:
      - pipeline/ready/params.yaml: [choice.pairs]
    deps:
      - reports/ready/keys/ready-rival
      - lexrel/ready/fusion
      - data/judged/ready
    outs:
      - reports/ready/fusion.json: {cache: false}

  ready-score:
    wdir: ../..
    cmd: python -m pipeline ready-score
    params:
      - pipeline/ready/params.yaml: [choice.pairs]
    deps:
      - reports/ready/keys/ready-score
      - lexrel/ready/distilled
      - data/judged/ready
    outs:
      - reports/ready/scores.json: {cache: false}

  ready-card:
    wdir: ../..
    cmd: python -m pipeline ready-card
    deps:
      - reports/ready/keys/ready-card
      - lexrel/ready/distilled
      - reports/ready/choice.json
      - reports/ready/fusion.json
      - reports/ready/scores.json
      - pipeline/ready/judging/card.md
      - pipeline/ready/probes.tsv
    outs:
      - docs/model-card.md: {cache: false}
