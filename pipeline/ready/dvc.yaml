# The ready model: `make ready`. Plain `dvc repro` leaves it out. docs/model-card.md describes the stages.

stages:
  ready-lexicon:
    wdir: ../..
    cmd: python -m pipeline ready-lexicon
    params:
      - pipeline/ready/params.yaml: [base]
    deps:
      - lexrel/encoders/hub.py
      - lexrel/lexicons/thesaurus/forms.py
      - lexrel/lexicons/thesaurus/senses.py
      - lexrel/pairs/wordnet
      - lexrel/packing.py
      - pipeline/ready/material/frequency.py
      - pipeline/ready/material/lexicon.py
      - pipeline/ready/material/usage.py
      - pipeline/ready/settings.py
    outs:
      - data/ready/forms.npz
      - data/ready/senses.npz

  ready-words:
    wdir: ../..
    cmd: python -m pipeline ready-words
    params:
      - pipeline/ready/params.yaml: [base, words]
    deps:
      - data/ready/forms.npz
      - data/ready/senses.npz
      - lexrel/api/neighbours.py
      - lexrel/encoders
      - lexrel/evaluation/metrics.py
      - lexrel/lexicons/thesaurus/forms.py
      - lexrel/lexicons/thesaurus/senses.py
      - lexrel/models/core/base.py
      - lexrel/models/core/features.py
      - lexrel/models/core/task.py
      - lexrel/packing.py
      - lexrel/pairs/table.py
      - lexrel/vectors
      - pipeline/ready/material/frequency.py
      - pipeline/ready/material/words.py
      - pipeline/ready/settings.py
    outs:
      - data/ready/words.npz

  ready-tokens:
    wdir: ../..
    cmd: python -m pipeline ready-tokens
    params:
      - pipeline/ready/params.yaml: [base, student.tokens]
    deps:
      - lexrel/api/neighbours.py
      - lexrel/encoders
      - lexrel/evaluation/metrics.py
      - lexrel/lexicons/thesaurus/forms.py
      - lexrel/lexicons/thesaurus/senses.py
      - lexrel/models/core/base.py
      - lexrel/models/core/features.py
      - lexrel/models/core/task.py
      - lexrel/models/finetuned_parts/body.py
      - lexrel/packing.py
      - lexrel/pairs/table.py
      - lexrel/vectors
      - pipeline/ready/material/frequency.py
      - pipeline/ready/material/words.py
      - pipeline/ready/settings.py
      - pipeline/ready/student/tokens.py
    outs:
      - data/ready/tokens.npz
      - data/ready/tokenizer.json.gz

  ready-pairs:
    wdir: ../..
    cmd: python -m pipeline ready-pairs
    params:
      - pipeline/ready/params.yaml: [seed, pairs]
    deps:
      - data/ready/forms.npz
      - data/ready/senses.npz
      - data/ready/words.npz
      - data/judged/ready
      - lexrel/api/neighbours.py
      - lexrel/encoders
      - lexrel/evaluation/metrics.py
      - lexrel/pairs/fallows/entries.py
      - lexrel/pairs/fallows/pairs.py
      - lexrel/lexicons/thesaurus/forms.py
      - lexrel/lexicons/thesaurus/senses.py
      - lexrel/pairs/wordnet
      - lexrel/models/core/base.py
      - lexrel/models/core/features.py
      - lexrel/models/core/task.py
      - lexrel/packing.py
      - lexrel/pairs
      - lexrel/vectors
      - pipeline/ready/judging/sets.py
      - pipeline/ready/material
      - pipeline/ready/settings.py
    outs:
      - data/ready/pairs.parquet
      - data/ready/everyday.parquet

  ready-teacher:
    wdir: ../..
    cmd: python -m pipeline ready-teacher
    params:
      - pipeline/ready/params.yaml: [seed, teacher]
    deps:
      - data/ready/pairs.parquet
      - lexrel/ready/fusion/model.json
      - lexrel/ready/fusion/sources.json
      - lexrel/api/inputs.py
      - lexrel/api/neighbours.py
      - lexrel/api/shipped.py
      - lexrel/encoders
      - lexrel/evaluation/metrics.py
      - lexrel/lexicons/thesaurus/labels.py
      - lexrel/pairs/wordnet
      - lexrel/models/core/base.py
      - lexrel/models/core/features.py
      - lexrel/models/core/registry.py
      - lexrel/models/core/storage.py
      - lexrel/models/core/task.py
      - lexrel/pairs/table.py
      - lexrel/vectors
      - pipeline/ready/material/drawing.py
      - pipeline/ready/settings.py
      - pipeline/ready/student/teacher.py
    outs:
      - data/ready/taught.parquet

  ready-practise:
    wdir: ../..
    cmd: python -m pipeline ready-practise
    params:
      - pipeline/ready/params.yaml: [base, seed, student]
    deps:
      - data/ready/forms.npz
      - data/ready/words.npz
      - data/ready/tokens.npz
      - data/ready/tokenizer.json.gz
      - data/ready/pairs.parquet
      - lexrel/api/neighbours.py
      - lexrel/encoders
      - lexrel/evaluation/metrics.py
      - lexrel/lexicons/thesaurus/forms.py
      - lexrel/lexicons/thesaurus/labels.py
      - lexrel/lexicons/thesaurus/senses.py
      - lexrel/pairs/wordnet
      - lexrel/models/core/base.py
      - lexrel/models/core/features.py
      - lexrel/models/core/task.py
      - lexrel/models/finetuned_parts/body.py
      - lexrel/packing.py
      - lexrel/pairs/table.py
      - lexrel/vectors
      - pipeline/ready/material/drawing.py
      - pipeline/ready/material/frequency.py
      - pipeline/ready/material/words.py
      - pipeline/ready/settings.py
      - pipeline/ready/student
    outs:
      - data/ready/practised.safetensors

  ready-distil:
    wdir: ../..
    cmd: python -m pipeline ready-distil
    params:
      - pipeline/ready/params.yaml: [base, seed, student, lessons]
    deps:
      - data/ready/forms.npz
      - data/ready/words.npz
      - data/ready/tokens.npz
      - data/ready/tokenizer.json.gz
      - data/ready/pairs.parquet
      - data/ready/everyday.parquet
      - data/ready/taught.parquet
      - data/ready/practised.safetensors
      - lexrel/api/neighbours.py
      - lexrel/encoders
      - lexrel/evaluation/metrics.py
      - lexrel/lexicons/thesaurus/forms.py
      - lexrel/lexicons/thesaurus/labels.py
      - lexrel/lexicons/thesaurus/senses.py
      - lexrel/pairs/wordnet
      - lexrel/models/core/base.py
      - lexrel/models/core/features.py
      - lexrel/models/core/task.py
      - lexrel/models/finetuned_parts/body.py
      - lexrel/packing.py
      - lexrel/pairs/table.py
      - lexrel/vectors
      - pipeline/ready/material/drawing.py
      - pipeline/ready/material/frequency.py
      - pipeline/ready/material/words.py
      - pipeline/ready/settings.py
      - pipeline/ready/student
    outs:
      - data/ready/distilled.safetensors

  ready-export:
    wdir: ../..
    cmd: python -m pipeline ready-export
    deps:
      - data/ready/distilled.safetensors
      - lexrel/api/neighbours.py
      - lexrel/encoders
      - lexrel/evaluation/metrics.py
      - lexrel/lexicons/thesaurus/forms.py
      - lexrel/lexicons/thesaurus/labels.py
      - lexrel/lexicons/thesaurus/senses.py
      - lexrel/pairs/wordnet
      - lexrel/models/core/base.py
      - lexrel/models/core/features.py
      - lexrel/models/core/task.py
      - lexrel/models/finetuned_parts/body.py
      - lexrel/packing.py
      - lexrel/pairs/table.py
      - lexrel/vectors
      - pipeline/ready/material/drawing.py
      - pipeline/ready/material/frequency.py
      - pipeline/ready/material/words.py
      - pipeline/ready/settings.py
      - pipeline/ready/student
    outs:
      - data/ready/network.onnx

  ready-choose:
    wdir: ../..
    cmd: python -m pipeline ready-choose
    params:
      - pipeline/ready/params.yaml: [choice]
    deps:
      - data/ready/forms.npz
      - data/ready/senses.npz
      - data/ready/words.npz
      - data/ready/tokens.npz
      - data/ready/tokenizer.json.gz
      - data/ready/network.onnx
      - data/judged/ready
      - lexrel/api
      - lexrel/encoders
      - lexrel/evaluation/metrics.py
      - lexrel/evaluation/scores.py
      - lexrel/lexicons
      - lexrel/models/core/base.py
      - lexrel/models/core/features.py
      - lexrel/models/core/registry.py
      - lexrel/models/core/storage.py
      - lexrel/models/core/task.py
      - lexrel/models/distilled.py
      - lexrel/models/distilled_parts/weighing.py
      - lexrel/packing.py
      - lexrel/pairs
      - lexrel/vectors
      - pipeline/ready/judging/choose.py
      - pipeline/ready/judging/measures.py
      - pipeline/ready/judging/sets.py
      - pipeline/ready/material/drawing.py
      - pipeline/ready/pack.py
      - pipeline/ready/settings.py
    outs:
      - reports/ready/choice.json: {cache: false}

  ready-pack:
    wdir: ../..
    cmd: python -m pipeline ready-pack
    deps:
      - data/ready/forms.npz
      - data/ready/senses.npz
      - data/ready/words.npz
      - data/ready/tokens.npz
      - data/ready/tokenizer.json.gz
      - data/ready/network.onnx
      - data/ready/pairs.parquet
      - data/ready/everyday.parquet
      - reports/ready/choice.json
      - lexrel/api
      - lexrel/encoders
      - lexrel/evaluation/metrics.py
      - lexrel/lexicons
      - lexrel/models/core/base.py
      - lexrel/models/core/features.py
      - lexrel/models/core/registry.py
      - lexrel/models/core/storage.py
      - lexrel/models/core/task.py
      - lexrel/models/distilled.py
      - lexrel/models/distilled_parts/weighing.py
      - lexrel/packing.py
      - lexrel/pairs
      - lexrel/vectors
      - pipeline/ready/material/drawing.py
      - pipeline/ready/pack.py
      - pipeline/ready/settings.py
    outs:
      - lexrel/ready/distilled: {cache: false}

  ready-rival:
    wdir: ../..
    cmd: python -m pipeline ready-rival
    params:
      - pipeline/ready/params.yaml: [choice.pairs]
    deps:
      - lexrel/ready/fusion
      - data/judged/ready
      - lexrel/__init__.py
      - lexrel/api
      - lexrel/encoders
      - lexrel/evaluation/metrics.py
      - lexrel/evaluation/scores.py
      - lexrel/lexicons
      - lexrel/models/core/base.py
      - lexrel/models/core/features.py
      - lexrel/models/core/registry.py
      - lexrel/models/core/storage.py
      - lexrel/models/core/task.py
      - lexrel/models/distilled.py
      - lexrel/models/distilled_parts/weighing.py
      - lexrel/packing.py
      - lexrel/pairs
      - lexrel/vectors
      - pipeline/ready/judging/measures.py
      - pipeline/ready/judging/scoring.py
      - pipeline/ready/judging/sets.py
      - pipeline/ready/material/drawing.py
      - pipeline/ready/pack.py
      - pipeline/ready/settings.py
    outs:
      - reports/ready/fusion.json: {cache: false}

  ready-score:
    wdir: ../..
    cmd: python -m pipeline ready-score
    params:
      - pipeline/ready/params.yaml: [choice.pairs]
    deps:
      - lexrel/ready/distilled
      - data/judged/ready
      - lexrel/__init__.py
      - lexrel/api
      - lexrel/encoders
      - lexrel/evaluation/metrics.py
      - lexrel/evaluation/scores.py
      - lexrel/lexicons
      - lexrel/models/core/base.py
      - lexrel/models/core/features.py
      - lexrel/models/core/registry.py
      - lexrel/models/core/storage.py
      - lexrel/models/core/task.py
      - lexrel/models/distilled.py
      - lexrel/models/distilled_parts/weighing.py
      - lexrel/packing.py
      - lexrel/pairs
      - lexrel/vectors
      - pipeline/ready/judging/measures.py
      - pipeline/ready/judging/scoring.py
      - pipeline/ready/judging/sets.py
      - pipeline/ready/material/drawing.py
      - pipeline/ready/pack.py
      - pipeline/ready/settings.py
    outs:
      - reports/ready/scores.json: {cache: false}

  ready-card:
    wdir: ../..
    cmd: python -m pipeline ready-card
    deps:
      - lexrel/ready/distilled
      - reports/ready/choice.json
      - reports/ready/fusion.json
      - reports/ready/scores.json
      - pipeline/ready/judging/card.md
      - pipeline/ready/probes.tsv
      - lexrel/__init__.py
      - lexrel/api
      - lexrel/encoders
      - lexrel/evaluation/metrics.py
      - lexrel/evaluation/scores.py
      - lexrel/lexicons
      - lexrel/models/core/base.py
      - lexrel/models/core/features.py
      - lexrel/models/core/registry.py
      - lexrel/models/core/storage.py
      - lexrel/models/core/task.py
      - lexrel/models/distilled.py
      - lexrel/models/distilled_parts/weighing.py
      - lexrel/packing.py
      - lexrel/pairs
      - lexrel/vectors
      - pipeline/evaluation/scope.py
      - pipeline/evaluation/scored.py
      - pipeline/ready/judging/card.py
      - pipeline/ready/judging/sets.py
      - pipeline/ready/material/drawing.py
      - pipeline/ready/pack.py
      - pipeline/ready/settings.py
      - pipeline/report/marks.py
      - pipeline/report/papers.py
      - pipeline/report/results.py
      - pipeline/report/table.py
      - pipeline/training/records.py
      - pipeline/training/runs.py
      - pipeline/training/settings.py
    outs:
      - docs/model-card.md: {cache: false}
