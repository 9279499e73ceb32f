# The graph. docs/pipeline.md describes each stage; every setting is in params.yaml.

stages:
  # Everything descends from this, so that a fault in params.yaml stops the run at once.
  check:
    cmd: python -m pipeline check
    params: [vectors, datasets, groups, contexts, pretrained, families, models, search, evaluation]
    outs:
      - data/params.checked

  fetch:
    foreach: ${datasets}
    do:
      cmd: python -m pipeline fetch ${key}
      params:
        - datasets.${key}
      deps:
        - data/params.checked
        - data/own
        - data/starter
        - lexrel/sources/catalog.toml
        - pipeline/fetch.py
      outs:
        - data/raw/${key}

  parse:
    foreach: ${datasets}
    do:
      cmd: python -m pipeline parse ${key}
      params:
        - datasets.${key}
        - groups.${key}.task.labels
      deps:
        - data/raw/${key}
        - lexrel/pairs
        - pipeline/parse.py
      outs:
        - data/pairs/${key}
        - reports/data/parse-${key}.json: {cache: false}

  split:
    foreach: ${datasets}
    do:
      cmd: python -m pipeline split ${key}
      params:
        - datasets.${key}
      deps:
        - data/pairs/${key}
        - lexrel/pairs/splits.py
        - pipeline/split.py
      outs:
        - data/splits/${key}
        - data/gold/${key}
        - data/words/${key}.txt
        - reports/data/split-${key}.json: {cache: false}

  corpus:
    cmd: python -m pipeline corpus
    params:
      - contexts.corpus
    deps:
      - data/params.checked
      - data/own
      - lexrel/contexts/corpus.py
      - lexrel/contexts/texts.py
    outs:
      - data/corpus
      - reports/data/corpus.json: {cache: false}

  parse-corpus:
    cmd: python -m pipeline parse-corpus entailment
    params:
      - contexts.sentences_per_word
    deps:
      - data/corpus
      - data/words/entailment.txt
      - lexrel/contexts/parsing.py
    outs:
      - data/parsed: {persist: true}
      - reports/data/parse-corpus.json: {cache: false}

  skipgram:
    foreach: ${contexts.skipgram}
    do:
      cmd: python -m pipeline skipgram ${key}
      params:
        - contexts.skipgram.${key}
      deps:
        - data/corpus
        - lexrel/contexts/skipgram.py
      outs:
        - data/contexts/${key}.bin

  count:
    foreach: ${contexts.counted}
    do:
      cmd: python -m pipeline count ${key} entailment
      params:
        - contexts.counted.${key}
      deps:
        - data/parsed
        - data/words/entailment.txt
        - lexrel/contexts/counting.py
        - lexrel/contexts/extractors.py
      outs:
        - data/contexts/${key}.safetensors

  embed:
    foreach: ${datasets}
    do:
      cmd: python -m pipeline embed ${key}
      params:
        - vectors.words
      deps:
        - data/words/${key}.txt
        - ${vectors.watch}
        - lexrel/vectors
        - pipeline/embed.py
      outs:
        - data/features/words/${key}/words.safetensors
        - reports/data/embed-${key}-words.json: {cache: false}

  embed-context:
    foreach: ${contexts.spaces}
    do:
      cmd: python -m pipeline embed-context ${key} entailment
      params:
        - contexts.spaces.${key}
      deps:
        - data/words/entailment.txt
        - ${contexts.watch}
        - lexrel/vectors
        - pipeline/embed.py
      outs:
        - data/features/contexts/entailment/${key}.safetensors
        - reports/data/embed-entailment-${key}.json: {cache: false}

  encode:
    foreach: ${pretrained}
    do:
      cmd: python -m pipeline encode ${key}
      params:
        - pretrained.${key}.encoder
      deps:
        - data/words/${key}.txt
        - lexrel/vectors/encoder.py
        - lexrel/vectors/transformer.py
      outs:
        - data/features/pretrained/${key}/encoder.safetensors

  cross-encode:
    foreach: ${pretrained}
    do:
      cmd: python -m pipeline cross-encode ${key}
      params:
        - pretrained.${key}.cross_encoders
        - pretrained.${key}.splits
      deps:
        - data/splits/${key}
        - lexrel/vectors/cross_encoder.py
        - lexrel/vectors/transformer.py
      outs:
        - data/features/pretrained/${key}/readings
        - reports/data/cross-encode-${key}.json: {cache: false}

  # Empty by default: the recorded searches in reports/search are kept in git.
  search:
    foreach: ${search.run}
    do:
      cmd: python -m pipeline search ${item}
      params:
        - families
        - models
        - search
      deps:
        - data/features
        - data/splits
        - lexrel/models
        - lexrel/training
      outs:
        - reports/search/${item}.json: {cache: false}

  presets:
    cmd: python -m pipeline presets
    params:
      - models
    deps:
      - data/params.checked
      - data/published/table5.csv
      - reports/search
      - pipeline/presets.py
    outs:
      - data/presets

  # One stage for each model and group; its datasets, splits and seeds fan out inside it.
  train-antonymy:
    foreach: ${models.antonymy}
    do:
      cmd: python -m pipeline train antonymy ${key}
      params:
        - groups.antonymy
        - families.${item.family}
        - models.antonymy.${key}
      deps:
        - data/splits/antonymy
        - data/features/words/antonymy/words.safetensors
        - data/features/${item.inputs}/antonymy
        - data/presets/antonymy/${key}.json
        - lexrel/models/${item.family}.py
        - lexrel/models/core
        - lexrel/evaluation/metrics.py
        - lexrel/training/calibration.py
        - lexrel/training/layers.py
        - lexrel/training/loop.py
        - lexrel/training/pair_kernel.py
        - lexrel/training/ridge.py
        - lexrel/training/stacking.py
        - pipeline/features.py
        - pipeline/runs.py
        - pipeline/train.py
      outs:
        - data/models/antonymy/${key}

  train-dictionary:
    foreach: ${models.dictionary}
    do:
      cmd: python -m pipeline train dictionary ${key}
      params:
        - groups.dictionary
        - families.${item.family}
        - models.dictionary.${key}
      deps:
        - data/splits/dictionary
        - data/features/words/dictionary/words.safetensors
        - data/features/${item.inputs}/dictionary
        - data/presets/dictionary/${key}.json
        - lexrel/models/${item.family}.py
        - lexrel/models/core
        - lexrel/evaluation/metrics.py
        - lexrel/training/calibration.py
        - lexrel/training/layers.py
        - lexrel/training/loop.py
        - lexrel/training/pair_kernel.py
        - lexrel/training/ridge.py
        - lexrel/training/stacking.py
        - pipeline/features.py
        - pipeline/runs.py
        - pipeline/train.py
      outs:
        - data/models/dictionary/${key}

  train-entailment:
    foreach: ${models.entailment}
    do:
      cmd: python -m pipeline train entailment ${key}
      params:
        - groups.entailment
        - families.${item.family}
        - models.entailment.${key}
      deps:
        - data/splits/entailment
        - data/features/words/entailment/words.safetensors
        - data/features/${item.inputs}/entailment
        - data/presets/entailment/${key}.json
        - lexrel/models/${item.family}.py
        - lexrel/models/core
        - lexrel/evaluation/metrics.py
        - lexrel/training/calibration.py
        - lexrel/training/layers.py
        - lexrel/training/loop.py
        - lexrel/training/pair_kernel.py
        - lexrel/training/ridge.py
        - lexrel/training/stacking.py
        - pipeline/features.py
        - pipeline/runs.py
        - pipeline/train.py
      outs:
        - data/models/entailment/${key}

  train-relations:
    foreach: ${models.relations}
    do:
      cmd: python -m pipeline train relations ${key}
      params:
        - groups.relations
        - families.${item.family}
        - models.relations.${key}
      deps:
        - data/splits/relations
        - data/features/words/relations/words.safetensors
        - data/features/${item.inputs}/relations
        - data/presets/relations/${key}.json
        - lexrel/models/${item.family}.py
        - lexrel/models/core
        - lexrel/evaluation/metrics.py
        - lexrel/training/calibration.py
        - lexrel/training/layers.py
        - lexrel/training/loop.py
        - lexrel/training/pair_kernel.py
        - lexrel/training/ridge.py
        - lexrel/training/stacking.py
        - pipeline/features.py
        - pipeline/runs.py
        - pipeline/train.py
      outs:
        - data/models/relations/${key}

  evaluate:
    cmd: python -m pipeline evaluate
    params:
      - models
      - evaluation.resamples
    deps:
      - data/models
      - data/gold
      - lexrel/evaluation
      - pipeline/evaluate.py
      - pipeline/partial.py
    outs:
      - reports/results.csv: {cache: false}
      - reports/intervals.csv: {cache: false}
      - reports/plots/scores.csv: {cache: false}
      - reports/plots/learning.csv: {cache: false}
      - reports/data/pretrained-models.json: {cache: false}
    metrics:
      - reports/metrics.json: {cache: false}

  evaluate-claims:
    cmd: python -m pipeline evaluate-claims
    params:
      - evaluation.claims
      - evaluation.resamples
    deps:
      - data/models
      - data/gold
      - lexrel/evaluation
      - pipeline/claims.py
      - pipeline/partial.py
    outs:
      - reports/data/verdicts.json: {cache: false}

  evaluate-triangles:
    cmd: python -m pipeline evaluate-triangles
    params:
      - evaluation.triangles
    deps:
      - data/models/${evaluation.triangles.group}/${evaluation.triangles.model}
      - data/gold/${evaluation.triangles.group}
      - data/published/table4.csv
      - lexrel/evaluation/triangles.py
      - pipeline/triangles.py
    outs:
      - reports/data/triangles.json: {cache: false}

  evaluate-gates:
    cmd: python -m pipeline evaluate-gates
    params:
      - evaluation.gates
      - evaluation.case_study
      - evaluation.neighbours_of
    deps:
      - data/models/${evaluation.gates.group}/${evaluation.gates.model}
      - data/features/contexts/${evaluation.gates.group}
      - data/gold/${evaluation.gates.group}
      - pipeline/gates.py
    outs:
      - reports/data/gates.json: {cache: false}
      - reports/plots/thresholds.csv: {cache: false}

  audit:
    cmd: python -m pipeline audit
    params:
      - evaluation.switched_pairs
    deps:
      - data/models
      - data/gold
      - lexrel/evaluation
      - lexrel/pairs/audit.py
      - pipeline/audit.py
      - pipeline/partial.py
    outs:
      - reports/data/audit.json: {cache: false}

  mistakes:
    cmd: python -m pipeline mistakes
    deps:
      - data/models
      - data/gold
      - lexrel/reporting
      - pipeline/mistakes.py
    outs:
      - reports/mistakes.html

  report:
    cmd: python -m pipeline report
    params: [vectors, datasets, groups, contexts, pretrained, families, models, search, evaluation]
    deps:
      - reports/results.csv
      - reports/intervals.csv
      - reports/data/audit.json
      - reports/data/gates.json
      - reports/data/triangles.json
      - reports/data/verdicts.json
      - reports/search
      - reports/plots/thresholds.csv
      - data/published
      - lexrel/reporting
      - pipeline
    outs:
      - reports/README.md: {cache: false}
      - reports/index.html: {cache: false}
      - reports/tables: {cache: false}
      - reports/figures: {cache: false}

  ship:
    cmd: python -m pipeline ship relations
    deps:
      - data/models/relations
      - data/features/pretrained/relations
      - data/pairs/relations
      - data/gold/relations
      - pipeline/ship.py
      - pipeline/model_card.md
      - pipeline/model_card.py
      - pipeline/probes.tsv
    outs:
      - lexrel/ready: {cache: false}
      - docs/model-card.md: {cache: false}

plots:
  - reports/plots/scores.csv:
      template: bar_horizontal
      x: score
      y: model
      title: Mean test score over each group's datasets
  - reports/plots/learning.csv:
      template: scatter
      x: epoch
      y: validation
      title: Validation score by epoch
  - reports/plots/thresholds.csv:
      template: scatter
      x: threshold
      y: weighted_f1
      title: CENN's weighted F1 at each threshold
