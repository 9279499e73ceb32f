# The graph. docs/pipeline.md describes each stage, and params.yaml holds every setting.
#
# No stage lists source files. `check` traces each command's imports and writes a digest of that
# code to reports/keys/code/<command>, and one of all the settings to reports/keys/params. `keys`
# does the same for each model. A stage that makes data or features has a digest of just its own
# settings and downloads, in reports/keys/settings. Each depends on its keys and the data it reads.

stages:
  watch:
    cmd: python -m pipeline watch
    outs:
      - data/own.linked: {cache: false}
      - reports/keys/watch: {cache: false}

  # Every stage descends from this one, so that a fault in params.yaml stops the run at once.
  check:
    cmd: python -m pipeline check
    deps:
      - params.yaml
      - data/own
      - reports/keys/watch
      - lexrel/contexts
      - lexrel/encoders
      - lexrel/evaluation
      - lexrel/fingerprint.py
      - lexrel/models
      - lexrel/pairs
      - lexrel/sources/catalog.toml
      - lexrel/tuning
      - lexrel/vectors
      - pipeline
    outs:
      - reports/keys/code: {cache: false}
      - reports/keys/params: {cache: false}
      - reports/keys/settings: {cache: false}

  fetch:
    foreach: ${datasets}
    do:
      cmd: python -m pipeline fetch ${key}
      deps:
        - reports/keys/code/fetch
        - reports/keys/settings/fetch@${key}
        - data/own
        - data/starter
      outs: ["data/raw/${key}"]

  parse:
    foreach: ${datasets}
    do:
      cmd: python -m pipeline parse ${key}
      deps:
        - reports/keys/code/parse
        - reports/keys/settings/parse@${key}
        - data/raw/${key}
      outs:
        - data/pairs/${key}
        - reports/data/pairs/${key}.json: {cache: false}

  split:
    foreach: ${datasets}
    do:
      cmd: python -m pipeline split ${key}
      deps:
        - reports/keys/code/split
        - reports/keys/settings/split@${key}
        - data/pairs/${key}
      outs:
        - data/splits/${key}
        - data/gold/${key}
        - data/test-pairs/${key}
        - data/words/${key}.txt

  corpus:
    cmd: python -m pipeline corpus
    deps:
      - reports/keys/code/corpus
      - reports/keys/settings/corpus
    outs: [data/corpus]

  parse-corpus:
    cmd: python -m pipeline parse-corpus entailment
    deps:
      - reports/keys/code/parse-corpus
      - reports/keys/settings/parse-corpus
      - data/corpus
      - data/words/entailment.txt
    outs: [data/parsed]

  skipgram:
    foreach: ${contexts.skipgram}
    do:
      cmd: python -m pipeline skipgram ${key}
      deps:
        - reports/keys/code/skipgram
        - reports/keys/settings/skipgram@${key}
        - data/corpus
      outs: ["data/contexts/${key}.bin"]

  count:
    foreach: ${contexts.counted}
    do:
      cmd: python -m pipeline count ${key} entailment
      deps:
        - reports/keys/code/count
        - reports/keys/settings/count@${key}
        - data/parsed
        - data/words/entailment.txt
      outs: ["data/contexts/${key}.safetensors"]

  embed:
    foreach: ${datasets}
    do:
      cmd: python -m pipeline embed ${key}
      deps:
        - reports/keys/code/embed
        - reports/keys/settings/embed@${key}
        - data/words/${key}.txt
        - ${vectors.watch}
      outs: ["data/features/${key}/words"]

  embed-context:
    foreach: ${contexts.spaces}
    do:
      cmd: python -m pipeline embed-context ${key} entailment
      deps:
        - reports/keys/code/embed-context
        - reports/keys/settings/embed-context@${key}
        - data/words/entailment.txt
        - ${contexts.watch}
      outs: ["data/features/entailment/contexts/${key}"]

  encode:
    foreach: ${pretrained}
    do:
      cmd: python -m pipeline encode ${key}
      deps:
        - reports/keys/code/encode
        - reports/keys/settings/encode@${key}
        - data/words/${key}.txt
      outs: ["data/features/${key}/pretrained/encoder"]

  cross-encode:
    foreach: ${pretrained}
    do:
      cmd: python -m pipeline cross-encode ${key}
      deps:
        - reports/keys/code/cross-encode
        - reports/keys/settings/cross-encode@${key}
        - data/splits/${key}
      outs: ["data/features/${key}/pretrained/readings"]

  # There is no such stage by default, because git holds the recorded searches.
  search:
    foreach: ${search.run}
    do:
      cmd: python -m pipeline search ${item}
      deps: [reports/keys/code/search, reports/keys/params, data/splits, data/features]
      outs:
        - reports/search/${item}.json: {cache: false}

  keys:
    cmd: python -m pipeline keys
    deps: [reports/keys/code/keys, reports/keys/params, reports/search, data/published/table5.csv]
    outs:
      - reports/keys/models: {cache: false}

  # One stage for each model and group; its datasets, splits and seeds fan out inside it. An
  # experiment stops at such a stage, so it ends by writing the files that `dvc plots diff` draws.
  # Each group is written out, since a shared template would need `vars`, which slow every command.
  train-antonymy:
    foreach: ${models.antonymy}
    do:
      cmd:
        - python -m pipeline train antonymy ${key}
        - python -m pipeline plots
      deps:
        - reports/keys/models/antonymy@${key}
        - data/splits/antonymy
        - data/features/antonymy/words/vectors.safetensors
        - data/features/antonymy/${item.inputs}
      outs:
        - data/models/antonymy/${key}: {persist: true}
        - reports/scores/antonymy/${key}.runs.jsonl: {cache: false}
      metrics:
        - reports/scores/antonymy/${key}.json: {cache: false}

  train-dictionary:
    foreach: ${models.dictionary}
    do:
      cmd:
        - python -m pipeline train dictionary ${key}
        - python -m pipeline plots
      deps:
        - reports/keys/models/dictionary@${key}
        - data/splits/dictionary
        - data/features/dictionary/words/vectors.safetensors
        - data/features/dictionary/${item.inputs}
      outs:
        - data/models/dictionary/${key}: {persist: true}
        - reports/scores/dictionary/${key}.runs.jsonl: {cache: false}
      metrics:
        - reports/scores/dictionary/${key}.json: {cache: false}

  train-entailment:
    foreach: ${models.entailment}
    do:
      cmd:
        - python -m pipeline train entailment ${key}
        - python -m pipeline plots
      deps:
        - reports/keys/models/entailment@${key}
        - data/splits/entailment
        - data/features/entailment/words/vectors.safetensors
        - data/features/entailment/${item.inputs}
      outs:
        - data/models/entailment/${key}: {persist: true}
        - reports/scores/entailment/${key}.runs.jsonl: {cache: false}
      metrics:
        - reports/scores/entailment/${key}.json: {cache: false}

  train-evalution:
    foreach: ${models.evalution}
    do:
      cmd:
        - python -m pipeline train evalution ${key}
        - python -m pipeline plots
      deps:
        - reports/keys/models/evalution@${key}
        - data/splits/evalution
        - data/features/evalution/words/vectors.safetensors
        - data/features/evalution/${item.inputs}
      outs:
        - data/models/evalution/${key}: {persist: true}
        - reports/scores/evalution/${key}.runs.jsonl: {cache: false}
      metrics:
        - reports/scores/evalution/${key}.json: {cache: false}

  train-cogalex-v:
    foreach: ${models.cogalex-v}
    do:
      cmd:
        - python -m pipeline train cogalex-v ${key}
        - python -m pipeline plots
      deps:
        - reports/keys/models/cogalex-v@${key}
        - data/splits/cogalex-v
        - data/features/cogalex-v/words/vectors.safetensors
        - data/features/cogalex-v/${item.inputs}
      outs:
        - data/models/cogalex-v/${key}: {persist: true}
        - reports/scores/cogalex-v/${key}.runs.jsonl: {cache: false}
      metrics:
        - reports/scores/cogalex-v/${key}.json: {cache: false}

  train-cogalex-vi:
    foreach: ${models.cogalex-vi}
    do:
      cmd:
        - python -m pipeline train cogalex-vi ${key}
        - python -m pipeline plots
      deps:
        - reports/keys/models/cogalex-vi@${key}
        - data/splits/cogalex-vi
        - data/features/cogalex-vi/words/vectors.safetensors
        - data/features/cogalex-vi/${item.inputs}
      outs:
        - data/models/cogalex-vi/${key}: {persist: true}
        - reports/scores/cogalex-vi/${key}.runs.jsonl: {cache: false}
      metrics:
        - reports/scores/cogalex-vi/${key}.json: {cache: false}

  train-hyperlex:
    foreach: ${models.hyperlex}
    do:
      cmd:
        - python -m pipeline train hyperlex ${key}
        - python -m pipeline plots
      deps:
        - reports/keys/models/hyperlex@${key}
        - data/splits/hyperlex
        - data/features/hyperlex/words/vectors.safetensors
        - data/features/hyperlex/${item.inputs}
      outs:
        - data/models/hyperlex/${key}: {persist: true}
        - reports/scores/hyperlex/${key}.runs.jsonl: {cache: false}
      metrics:
        - reports/scores/hyperlex/${key}.json: {cache: false}

  # There is no such stage by default, because params.yaml names no outside system.
  score-outside:
    foreach: ${outside}
    do:
      cmd:
        - python -m pipeline score-outside ${key}
        - python -m pipeline plots
      params: ["outside.${key}", "groups.${item.group}", "datasets.${item.group}"]
      deps: [reports/keys/code/score-outside, data/own, "data/splits/${item.group}"]
      outs:
        - reports/scores/${item.group}/${key}.runs.jsonl: {cache: false}
      metrics:
        - reports/scores/${item.group}/${key}.json: {cache: false}

  evaluate:
    cmd: python -m pipeline evaluate
    deps: [reports/keys/code/evaluate, reports/keys/params, reports/scores]
    outs:
      - reports/results.csv: {cache: false}
      - reports/intervals.csv: {cache: false}
      - reports/plots/scores.csv: {cache: false}
      - reports/plots/learning.csv: {cache: false}
    metrics:
      - reports/metrics.json: {cache: false}

  evaluate-claims:
    cmd: python -m pipeline evaluate-claims
    deps:
      - reports/keys/code/evaluate-claims
      - reports/keys/params
      - reports/scores
      - data/splits
      - data/published
    outs:
      - reports/data/verdicts.json: {cache: false}

  evaluate-copies:
    cmd: python -m pipeline evaluate-copies
    deps: [reports/keys/code/evaluate-copies, reports/keys/params, reports/scores, data/splits]
    outs:
      - reports/data/copies.json: {cache: false}

  evaluate-ceiling:
    cmd: python -m pipeline evaluate-ceiling
    deps:
      - reports/keys/code/evaluate-ceiling
      - reports/keys/params
      - data/splits
      - data/judged/errors.json
    outs:
      - reports/data/ceiling.json: {cache: false}

  evaluate-level:
    cmd: python -m pipeline evaluate-level
    deps: [reports/keys/code/evaluate-level, reports/keys/params, data/gold]
    outs:
      - reports/data/level.json: {cache: false}

  evaluate-triangles:
    cmd: python -m pipeline evaluate-triangles
    params: [evaluation.triangles]
    deps:
      - reports/keys/code/evaluate-triangles
      - reports/scores/${evaluation.triangles.group}/${evaluation.triangles.model}.runs.jsonl
      - data/published/table4.csv
    outs:
      - reports/data/triangles.json: {cache: false}

  evaluate-rules:
    cmd: python -m pipeline evaluate-rules
    deps:
      - reports/keys/code/evaluate-rules
      - reports/keys/params
      - reports/scores
      - data/published
    outs:
      - reports/data/rules.json: {cache: false}

  evaluate-gates:
    cmd: python -m pipeline evaluate-gates
    params: [evaluation.gates, evaluation.case_study]
    deps:
      - reports/keys/code/evaluate-gates
      - reports/scores/${evaluation.gates.group}/${evaluation.gates.model}.runs.jsonl
    outs:
      - reports/data/gates.json: {cache: false}
      - reports/plots/thresholds.csv: {cache: false}

  audit:
    cmd: python -m pipeline audit
    deps:
      - reports/keys/code/audit
      - reports/keys/params
      - reports/choices
      - reports/search
      - reports/scores
      - data/splits
      - data/features
    outs:
      - reports/data/audit.json: {cache: false}
      - reports/data/overlap.json: {cache: false}

  mistakes:
    cmd: python -m pipeline mistakes
    deps:
      - reports/keys/code/mistakes
      - reports/keys/params
      - pipeline/report/templates
      - reports/scores
      - data/splits
    outs: [reports/mistakes.html]

  report:
    cmd: python -m pipeline report
    deps:
      - reports/keys/code/report
      - reports/keys/params
      - pipeline/report/templates
      - reports/data
      - reports/choices
      - reports/plots
      - reports/scores
      - reports/search
      - data/published
    outs:
      - reports/README.md: {cache: false}
      - reports/index.html: {cache: false}
      - reports/tables: {cache: false}
      - reports/figures: {cache: false}

# The scores of the models that `make finetune` trains, outside this graph.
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
  - reports/scores/cogalex-vi/finetuned.json
  - reports/scores/cogalex-vi/best.json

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
