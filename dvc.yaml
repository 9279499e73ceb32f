# The graph. docs/pipeline.md describes each stage; every setting is in params.yaml.
# A stage depends on the receipts of the stages before it: small files in reports/data that hold
# the hashes of their outputs. tests/pipeline/test_graph.py holds the code lists to the imports.

# For a params.yaml from before these groups. For its sake, too, no stage lists `finetune`.
vars:
  - models: {evalution: {}, cogalex-v: {}}

stages:
  watch:
    cmd: python -m pipeline watch
    params: [contexts.corpus.folder, pretrained]
    deps:
      - data/own
      - pipeline/data/watch.py
    outs:
      - data/own.linked: {cache: false}
      - reports/data/watched: {cache: false}

  # Everything descends from this, so that a fault in params.yaml stops the run at once.
  check:
    cmd: python -m pipeline check
    params: &settings
      [vectors, datasets, groups, contexts, pretrained, families, models, search, evaluation]
    deps:
      - reports/data/watched
    outs:
      - reports/data/params.checked: {cache: false}

  fetch:
    foreach: ${datasets}
    do:
      cmd: python -m pipeline fetch ${key}
      params:
        - datasets.${key}
      deps:
        - reports/data/params.checked
        - data/own
        - data/starter
        - lexrel/sources/catalog.toml
        - pipeline/data/datasets.py
        - pipeline/data/fetch.py
      outs:
        - data/raw/${key}
        - reports/data/fetched/${key}.json: {cache: false}

  parse:
    foreach: ${datasets}
    do:
      cmd: python -m pipeline parse ${key}
      params:
        - datasets.${key}
        - groups.${key}.task.labels
      deps:
        - reports/data/fetched/${key}.json
        - lexrel/pairs/fallows
        - lexrel/pairs/audit.py
        - lexrel/pairs/formats
        - lexrel/pairs/reader.py
        - lexrel/pairs/table.py
        - lexrel/pairs/terms.py
        - pipeline/data/datasets.py
        - pipeline/data/parse.py
      outs:
        - data/pairs/${key}
        - reports/data/pairs/${key}.json: {cache: false}

  split:
    foreach: ${datasets}
    do:
      cmd: python -m pipeline split ${key}
      params:
        - datasets.${key}
        - groups.${key}.task.labels
      deps:
        - reports/data/pairs/${key}.json
        - lexrel/pairs/splits.py
        - lexrel/pairs/table.py
        - pipeline/data/datasets.py
        - pipeline/data/split.py
      outs:
        - data/splits/${key}
        - data/gold/${key}
        - data/words/${key}.txt
        - reports/data/splits/${key}.json: {cache: false}
        - reports/data/words/${key}.json: {cache: false}

  corpus:
    cmd: python -m pipeline corpus
    params:
      - contexts.corpus
      - lexrel/sources/catalog.toml: [nltk.folders]
    deps:
      - reports/data/params.checked
      - reports/data/watched/corpus.json
      - lexrel/contexts/corpus.py
      - lexrel/contexts/texts.py
      - pipeline/features/corpus.py
    outs:
      - data/corpus
      - reports/data/corpus.json: {cache: false}

  parse-corpus:
    cmd: python -m pipeline parse-corpus entailment
    params:
      - contexts.sentences_per_word
      - lexrel/sources/catalog.toml: [spacy.folders.en_core_web_lg.sha256]
    deps:
      - reports/data/corpus.json
      - reports/data/words/entailment.json
      - lexrel/contexts/corpus.py
      - lexrel/contexts/parsing.py
      - pipeline/features/parse_corpus.py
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
        - reports/data/corpus.json
        - lexrel/contexts/corpus.py
        - lexrel/contexts/settings.py
        - lexrel/contexts/skipgram.py
        - pipeline/features/skipgram.py
      outs:
        - data/contexts/${key}.bin
        - reports/data/contexts/skipgram-${key}.json: {cache: false}

  count:
    foreach: ${contexts.counted}
    do:
      cmd: python -m pipeline count ${key} entailment
      params:
        - contexts.counted.${key}
      deps:
        - reports/data/parse-corpus.json
        - reports/data/words/entailment.json
        - lexrel/contexts/corpus.py
        - lexrel/contexts/counting.py
        - lexrel/contexts/extractors.py
        - lexrel/contexts/parsing.py
        - lexrel/contexts/settings.py
        - lexrel/vectors/table.py
        - pipeline/features/count.py
      outs:
        - data/contexts/${key}.safetensors
        - reports/data/contexts/count-${key}.json: {cache: false}

  embed:
    foreach: ${datasets}
    do:
      cmd: python -m pipeline embed ${key}
      params:
        - vectors
      deps:
        - reports/data/words/${key}.json
        - ${vectors.watch}
        - lexrel/vectors/pretrained/encoder.py
        - lexrel/encoders/device.py
        - lexrel/encoders/hub.py
        - lexrel/encoders/pooling.py
        - lexrel/encoders/transformer.py
        - lexrel/sources/catalog.toml
        - lexrel/vectors
        - pipeline/features/embed.py
      outs:
        - data/features/words/${key}/words.safetensors
        - reports/data/features/${key}/words/receipt.json: {cache: false}

  embed-context:
    foreach: ${contexts.spaces}
    do:
      cmd: python -m pipeline embed-context ${key} entailment
      params:
        - contexts.spaces.${key}
      deps:
        - reports/data/words/entailment.json
        - ${contexts.watch}
        - lexrel/vectors/pretrained/encoder.py
        - lexrel/encoders/device.py
        - lexrel/encoders/hub.py
        - lexrel/encoders/pooling.py
        - lexrel/encoders/transformer.py
        - lexrel/sources/catalog.toml
        - lexrel/vectors
        - pipeline/features/embed.py
      outs:
        - data/features/contexts/entailment/${key}.safetensors
        - reports/data/features/entailment/contexts/${key}/receipt.json: {cache: false}

  encode:
    foreach: ${pretrained}
    do:
      cmd: python -m pipeline encode ${key}
      params:
        - pretrained.${key}.encoder
      deps:
        - reports/data/words/${key}.json
        - reports/data/watched/pretrained.json
        - lexrel/vectors/pretrained/encoder.py
        - lexrel/vectors/pretrained/memo.py
        - lexrel/encoders/device.py
        - lexrel/encoders/hub.py
        - lexrel/encoders/pooling.py
        - lexrel/encoders/transformer.py
        - lexrel/vectors/table.py
        - pipeline/features/encode.py
      outs:
        - data/features/pretrained/${key}/encoder.safetensors
        - reports/data/features/${key}/pretrained/encoder/receipt.json: {cache: false}

  cross-encode:
    foreach: ${pretrained}
    do:
      cmd: python -m pipeline cross-encode ${key}
      params:
        - pretrained.${key}.cross_encoders
        - pretrained.${key}.splits
      deps:
        - reports/data/splits/${key}.json
        - reports/data/watched/pretrained.json
        - lexrel/vectors/pretrained/cross_encoder.py
        - lexrel/vectors/pretrained/memo.py
        - lexrel/encoders/settings.py
        - lexrel/encoders/device.py
        - lexrel/encoders/hub.py
        - lexrel/encoders/transformer.py
        - lexrel/pairs/table.py
        - lexrel/vectors/table.py
        - pipeline/features/cross_encode.py
      outs:
        - data/features/pretrained/${key}/readings
        - reports/data/features/${key}/pretrained/readings/receipt.json: {cache: false}

  # Empty by default: the recorded searches in reports/search are kept in git.
  search:
    foreach: ${search.run}
    do:
      cmd: python -m pipeline search ${item}
      params: [groups, families, models, search]
      deps:
        - reports/data/features
        - reports/data/splits
        - lexrel/vectors/pretrained/cross_encoder.py
        - lexrel/encoders/device.py
        - lexrel/encoders/hub.py
        - lexrel/encoders/settings.py
        - lexrel/encoders/transformer.py
        - lexrel/evaluation/metrics.py
        - lexrel/models
        - lexrel/pairs/audit.py
        - lexrel/pairs/table.py
        - lexrel/tuning/search.py
        - lexrel/vectors/table.py
        - pipeline/data/tuning_pairs.py
        - pipeline/training/models.py
        - pipeline/training/runs.py
        - pipeline/training/settings.py
        - pipeline/tuning/search.py
      outs:
        - reports/search/${item}.json: {cache: false}

  # Gives each model a key that changes with its preset, or with any code that its family imports.
  presets:
    cmd: python -m pipeline presets
    params: [datasets, groups, families, models, search]
    deps:
      - reports/data/params.checked
      - reports/search
      - data/published/table5.csv
      - lexrel/vectors/pretrained/cross_encoder.py
      - lexrel/encoders/device.py
      - lexrel/encoders/hub.py
      - lexrel/encoders/settings.py
      - lexrel/encoders/transformer.py
      - lexrel/evaluation/metrics.py
      - lexrel/models
      - lexrel/pairs/table.py
      - lexrel/vectors/table.py
      - pipeline/training/presets.py
      - pipeline/training/runs.py
      - pipeline/training/settings.py
    outs:
      - reports/data/presets.json: {cache: false}

  # One stage for each model and group; its datasets, splits and seeds fan out inside it.
  train-antonymy:
    foreach: ${models.antonymy}
    do:
      vars: [group: antonymy]
      <<: &train
        cmd:
          - python -m pipeline train ${group} ${key}
          # An experiment stops at this stage, and `dvc plots diff` must see its scores.
          - python -m pipeline plots
        params:
          - families.${item.family}
          - groups.${group}
          - models.${group}.${key}
          - reports/data/presets.json: ["${group}.${key}"]
        deps:
          - reports/data/splits/${group}.json
          - reports/data/features/${group}/words/receipt.json
          - reports/data/features/${group}/${item.inputs}
          - lexrel/models/${item.family}.py
          - lexrel/models/blend.py
          - lexrel/models/core
          - lexrel/encoders/device.py
          - lexrel/encoders/settings.py
          - lexrel/evaluation/metrics.py
          - lexrel/evaluation/significance.py
          - lexrel/pairs/audit.py
          - lexrel/pairs/table.py
          - lexrel/vectors/table.py
          - pipeline/training
        outs:
          - data/models/${group}/${key}: {persist: true}
          - reports/scores/${group}/${key}.runs.jsonl: {cache: false}
        metrics:
          - reports/scores/${group}/${key}.json: {cache: false}

  train-dictionary:
    foreach: ${models.dictionary}
    do: {<<: *train, vars: [group: dictionary]}

  train-entailment:
    foreach: ${models.entailment}
    do: {<<: *train, vars: [group: entailment]}

  train-evalution:
    foreach: ${models.evalution}
    do: {<<: *train, vars: [group: evalution]}

  train-cogalex-v:
    foreach: ${models.cogalex-v}
    do: {<<: *train, vars: [group: cogalex-v]}

  train-relations:
    foreach: ${models.relations}
    do: {<<: *train, vars: [group: relations]}

  evaluate:
    cmd: python -m pipeline evaluate
    params: [groups, models]
    deps:
      - reports/scores
      - pipeline/evaluation/evaluate.py
      - pipeline/evaluation/plots.py
      - pipeline/evaluation/scope.py
      - pipeline/evaluation/scored.py
      - pipeline/training/records.py
      - pipeline/training/runs.py
      - pipeline/training/settings.py
    outs:
      - reports/results.csv: {cache: false}
      - reports/intervals.csv: {cache: false}
      - reports/plots/scores.csv: {cache: false}
      - reports/plots/learning.csv: {cache: false}
    metrics:
      - reports/metrics.json: {cache: false}

  evaluate-claims:
    cmd: python -m pipeline evaluate-claims
    params: [evaluation.claims]
    deps:
      - reports/scores
      - reports/data/splits
      - data/published/claims.yaml
      - lexrel/evaluation/metrics.py
      - lexrel/evaluation/significance.py
      - pipeline/evaluation/claims.py
      - pipeline/evaluation/scope.py
      - pipeline/evaluation/scored.py
      - pipeline/training/records.py
      - pipeline/training/runs.py
      - pipeline/training/settings.py
    outs:
      - reports/data/verdicts.json: {cache: false}

  evaluate-ceiling:
    cmd: python -m pipeline evaluate-ceiling
    params: [groups]
    deps:
      - data/judged
      - reports/data/splits
      - lexrel/encoders/device.py
      - lexrel/encoders/settings.py
      - lexrel/evaluation/metrics.py
      - lexrel/models/blend.py
      - lexrel/models/core
      - lexrel/pairs/audit.py
      - lexrel/pairs/table.py
      - lexrel/vectors/table.py
      - pipeline/data/tuning_pairs.py
      - pipeline/evaluation/ceiling.py
      - pipeline/training
    outs:
      - reports/data/ceiling.json: {cache: false}

  evaluate-level:
    cmd: python -m pipeline evaluate-level
    params: [groups, models, evaluation.resamples]
    deps:
      - reports/data/splits
      - lexrel/evaluation/metrics.py
      - lexrel/evaluation/significance.py
      - lexrel/evaluation/simulation.py
      - pipeline/evaluation/level.py
    outs:
      - reports/data/level.json: {cache: false}

  evaluate-triangles:
    cmd: python -m pipeline evaluate-triangles
    params: [evaluation.triangles]
    deps:
      - reports/scores/${evaluation.triangles.group}/${evaluation.triangles.model}.runs.jsonl
      - data/published/table4.csv
      - lexrel/vectors/pretrained/encoder.py
      - lexrel/encoders/device.py
      - lexrel/encoders/hub.py
      - lexrel/encoders/pooling.py
      - lexrel/encoders/transformer.py
      - lexrel/encoders/settings.py
      - lexrel/evaluation/metrics.py
      - lexrel/evaluation/triangles.py
      - lexrel/models/core
      - lexrel/models/parasiamese.py
      - lexrel/models/parasiamese_parts
      - lexrel/pairs/audit.py
      - lexrel/pairs/table.py
      - lexrel/vectors
      - pipeline/evaluation/scope.py
      - pipeline/evaluation/scored.py
      - pipeline/evaluation/triangles.py
      - pipeline/features/embed.py
      - pipeline/training
    outs:
      - reports/data/triangles.json: {cache: false}

  evaluate-rules:
    cmd: python -m pipeline evaluate-rules
    params: [evaluation.claims, evaluation.rules]
    deps:
      - reports/scores
      - data/published/claims.yaml
      - lexrel/encoders/device.py
      - lexrel/encoders/settings.py
      - lexrel/evaluation/metrics.py
      - lexrel/models/blend.py
      - lexrel/models/core
      - lexrel/models/parasiamese.py
      - lexrel/models/parasiamese_parts
      - lexrel/pairs/audit.py
      - lexrel/pairs/table.py
      - lexrel/vectors/table.py
      - pipeline/evaluation/rules.py
      - pipeline/evaluation/scope.py
      - pipeline/evaluation/scored.py
      - pipeline/training
    outs:
      - reports/data/rules.json: {cache: false}

  evaluate-gates:
    cmd: python -m pipeline evaluate-gates
    params: [evaluation.gates, evaluation.case_study, evaluation.neighbours_of]
    deps:
      - reports/scores/${evaluation.gates.group}/${evaluation.gates.model}.runs.jsonl
      - reports/data/features/${evaluation.gates.group}/contexts
      - lexrel/encoders/device.py
      - lexrel/encoders/settings.py
      - lexrel/evaluation/metrics.py
      - lexrel/models/cenn.py
      - lexrel/models/core
      - lexrel/pairs/table.py
      - lexrel/vectors/table.py
      - pipeline/evaluation/gates.py
      - pipeline/evaluation/scope.py
      - pipeline/evaluation/scored.py
      - pipeline/training
    outs:
      - reports/data/gates.json: {cache: false}
      - reports/plots/thresholds.csv: {cache: false}

  audit:
    cmd: python -m pipeline audit
    params: [groups, evaluation]
    deps:
      - reports/choices
      - reports/search
      - reports/scores
      - reports/data/features
      - reports/data/splits
      - lexrel/encoders/device.py
      - lexrel/encoders/settings.py
      - lexrel/evaluation/metrics.py
      - lexrel/evaluation/switched.py
      - lexrel/models/blend.py
      - lexrel/models/classic.py
      - lexrel/models/core
      - lexrel/models/yardsticks.py
      - lexrel/pairs/audit.py
      - lexrel/pairs/table.py
      - lexrel/vectors/table.py
      - pipeline/data/tuning_pairs.py
      - pipeline/evaluation/audit.py
      - pipeline/evaluation/overlap.py
      - pipeline/evaluation/scope.py
      - pipeline/evaluation/scored.py
      - pipeline/training
    outs:
      - reports/data/audit.json: {cache: false}
      - reports/data/overlap.json: {cache: false}

  mistakes:
    cmd: python -m pipeline mistakes
    deps:
      - reports/scores
      - reports/data/splits
      - pipeline/evaluation/scope.py
      - pipeline/evaluation/scored.py
      - pipeline/report/mistakes.py
      - pipeline/report/pages.py
      - pipeline/report/templates
      - pipeline/training/records.py
      - pipeline/training/runs.py
      - pipeline/training/settings.py
    outs:
      - reports/mistakes.html

  report:
    cmd: python -m pipeline report
    params: *settings
    deps:
      - reports/data/audit.json
      - reports/data/ceiling.json
      - reports/data/features
      - reports/data/fetched
      - reports/data/gates.json
      - reports/data/level.json
      - reports/data/overlap.json
      - reports/data/pairs
      - reports/data/rules.json
      - reports/data/triangles.json
      - reports/data/verdicts.json
      - reports/choices
      - reports/plots
      - reports/scores
      - reports/search
      - constraints.txt
      - data/published
      - lexrel/evaluation/metrics.py
      - lexrel/evaluation/significance.py
      - lexrel/evaluation/simulation.py
      - lexrel/pairs/formats/writer.py
      - lexrel/tuning/importance.py
      - pipeline/evaluation/scope.py
      - pipeline/evaluation/scored.py
      - pipeline/report
      - pipeline/training/records.py
      - pipeline/training/runs.py
      - pipeline/training/settings.py
    outs:
      - reports/README.md: {cache: false}
      - reports/index.html: {cache: false}
      - reports/tables: {cache: false}
      - reports/figures: {cache: false}

  ship:
    cmd: python -m pipeline ship relations
    deps:
      - reports/scores/relations
      - reports/data/features/relations/pretrained
      - reports/data/pairs/relations.json
      - data/starter/WORDNET-LICENSE.txt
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
      - pipeline/evaluation/scope.py
      - pipeline/evaluation/scored.py
      - pipeline/ready/fusion_card.md
      - pipeline/ready/fusion_card.py
      - pipeline/ready/probes.tsv
      - pipeline/ready/ship.py
      - pipeline/report/marks.py
      - pipeline/report/papers.py
      - pipeline/report/results.py
      - pipeline/report/table.py
      - pipeline/training/models.py
      - pipeline/training/records.py
      - pipeline/training/runs.py
      - pipeline/training/settings.py
    outs:
      - lexrel/ready/WORDNET-LICENSE.txt: {cache: false}
      - lexrel/ready/fusion: {cache: false}
      - lexrel/ready/fusion-lite: {cache: false}
      - lexrel/ready/words.safetensors: {cache: false}
      - docs/fusion-card.md: {cache: false}

# Of the models that `make finetune` trains, outside this graph.
metrics:
  - reports/scores/antonymy/finetuned.json
  - reports/scores/antonymy/finetuned-sentence.json
  - reports/scores/antonymy/best.json
  - reports/scores/entailment/finetuned.json
  - reports/scores/entailment/best.json
  - reports/scores/evalution/finetuned.json
  - reports/scores/evalution/best.json
  - reports/scores/cogalex-v/finetuned.json
  - reports/scores/cogalex-v/best.json

plots:
  - reports/plots/scores.csv:
      template: pipeline/report/plots/bars.json
      x: score
      y: model
      title: Mean test score over each group's datasets
  - reports/plots/learning.csv:
      template: pipeline/report/plots/lines.json
      x: epoch
      y: validation
      title: Validation score by epoch, on each model's first dataset and seed
  - reports/plots/thresholds.csv:
      template: pipeline/report/plots/lines.json
      x: threshold
      y: weighted_f1
      title: CENN's weighted F1 at each threshold
