# The title, headings and note of each table. `make_table` in rendering.py fills them in as Jinja
# templates, and the functions in tables/ supply the rows.
#
#   labels   the headings of the columns of text, which come first
#   figures  the headings of the columns of numbers; the code may add more, such as one for each model
#   link     the heading of the column whose cells link to other tables

# The first screen

answer:
  title: The papers' chief claims
  labels: [Claim, Verdict]
  figures: [Published lead, Our lead, 95% interval]
  link: Our lead
  note: >-
    A lead is a model's score minus its rival's, and each of ours links to its scores. Except for
    the main claims, the intervals are widened to allow for the number of claims tested.

stale:
  title: Stale or missing scores
  labels: [Stage, Fault]
  note: >-
    Run dvc repro with a stage's name to bring it up to date.
    {% if finetune %} For a model under finetune in params.yaml, run make finetune. {% endif %}

# Verdicts (tables/verdicts.py)

verdicts:
  title: Which claims hold
  labels: &verdict_labels [Claim, Verdict, About, Data]
  figures: [Published lead, Our lead, 95% interval, Corrected p, Our lead on the published split]
  link: Data
  note: >-
    The lead is a model's score minus its rival's, in each group's own metric. It is averaged over
    the datasets and over the claim's comparisons. A claim holds if its interval lies above zero,
    and does not hold if it lies below. If the interval ends below the published lead, the verdict
    is “smaller than published” or, where the interval includes zero, “no lead as large as
    published”. The intervals allow for pairs that share a word, and for the seeds or the repeats.
    The papers' main claims are in bold on the page. For the others, the p-values and intervals have
    Bonferroni's correction over the claims about one subject. “Data” links to the scores.

verdicts-by-dataset:
  title: Which claims hold, by dataset
  labels: *verdict_labels
  figures:
    [Published lead, Our lead, 95% interval, Corrected p, Our lead on the published split,
     Lead in positive-class F1, In average precision]
  note: >-
    The p-values and intervals are corrected over the tests in this table. The leads on the
    published split, in positive-class F1 and in average precision are not tested here.

reproduction:
  title: Are the papers' scores reproduced?
  labels: [Paper, Benchmark, Our vectors]
  figures: [Models, Mean distance, Ours minus published, Largest distance, Rank correlation]
  note: >-
    This covers the models that each paper ran itself, in the paper's metric. A distance is the
    absolute difference between our score and the published one on one dataset. A paper's scores
    count as reproduced if, on each benchmark, the mean distance is at most
    {{ max_distance | decimal(2) }} and the rank correlation is at least
    {{ min_correlation | decimal(1) }}. They are partly reproduced if only some of these conditions
    are met.

ranges:
  title: Published scores against the range of our repeats
  labels: [Model, Dataset, The published score is]
  figures: [Published, Our mean, Our lowest, Our highest]
  note: >-
    The paper's split is not published, so each of its scores is compared with our lowest and
    highest over the repeats. With n repeats, a score from the same model and the same kind of split
    would fall outside that range 2 times in n + 1. Our vectors: {{ vectors | join(", ") }}.

caveats:
  title: What each claim compares, and its caveats
  labels: [Claim, Compares, Differences from the paper's set-up]
  note: docs/papers.md lists every difference, with its reason.

level:
  title: How often is the significance test wrong?
  labels: [Test pairs, Split]
  figures:
    [Labels, Seeds, Draws, Equal models told apart, "A gap of {{ gap | decimal }} found",
     Intervals that hold the true score]
  note: >-
    We simulate models whose true score is {{ score | decimal }}, and test them at the 5% level on
    the real test pairs. Their errors depend on a pair's words and on the seed. In a group's row the
    test is of the mean over its datasets, and the intervals are those of its first dataset. The
    made-up test sets are scored by macro-F1.

copies:
  title: Does the test tell two copies of one model apart?
  labels: [Model, Data]
  figures:
    [Lead over its copy, 95% interval, p, "Told apart, with the copies shuffled",
     Told apart on one repeat alone]
  note: >-
    The two copies were trained with the same settings and other seeds, so a test at the 5% level
    should seldom tell them apart. “Shuffled” swaps the two copies' decisions at random, for each
    repeat of each dataset. The last column tests one repeat as if it were the only split, with one
    seed, so that test allows for the choice of words but not for the noise of training.

# Scores (tables/scores.py). Most of these tables have a row for each model.

headline:
  title: Published scores beside ours
  labels: [Data, Split, Metric, Paper]
  figures: [Published]
  note: >-
    “Published” is the score of each paper's best model, with the paper's own vectors and, for
    Fallows and entailment, its own splits. Later work reports higher scores. “Run here” is that
    model ({{ models | unique | and_list }}) as lexrel trains it. Our scores are means over seeds on
    one split, and results.csv names their vectors.

# The README shows the headline's rows for these data, under names that need no explanation.
readme names:
  antonymy: Antonymy in Nguyen's pairs
  dictionary: Antonyms in Fallows' dictionary
  entailment: "Entailment: is one word a kind of another?"
  evalution: Which relation is it? (EVALution)
  cogalex-v: Which relation is it? (CogALex-V)
  hyperlex: Ratings of “is a kind of” (HyperLex)

overview:
  title: Overview
  note: >-
    Each figure is the mean over a group's datasets. For a group from a paper, it is the mean over
    that paper's datasets only.

table2-repeated:
  title: "Entailment, Table 2, repeated split: weighted F1"
  note: &repeats >-
    Each figure is the mean over the repeats that a model ran on, as results.csv lists them. The
    settings that our searches found are not used here: each repeat picks its settings from a short
    list, and fits its threshold, on its own validation pairs.

table2-weighted-f1:
  title: "Entailment, Table 2, lexical split: weighted F1"
  note: The paper divides the words between training and test in another way than we do.

table2-three-metrics:
  title: "Entailment: three metrics on each split"
  note: >-
    Each figure is the mean over the datasets. Levy's random and lexical splits have the same test
    pairs, but the random one also trains on pairs that share words with them. So the gap between
    the two shows how much a model gains by memorising words.

table3-repeated:
  title: "Antonyms, Table 3, repeated split: F1"
  note: *repeats

table3-random:
  title: "Antonyms, Table 3, random split: F1"

table3-lexical:
  title: "Antonyms, Table 3, lexical split: F1"

table3-precision-recall:
  title: "Antonyms, Table 3, {{ split }} split: precision and recall"

benchmark:
  title: "{{ name }}: {{ metric }}"
  note: >-
    {% if unseen %} “Unseen” leaves out the test pairs that occur in training, in either order.
    {% endif %}

added datasets:
  title: "Datasets added to {{ group }}: {{ metric }}"
  note: These datasets have no part in the paper's tables, or in the verdicts on it.

labels:
  title: F1 on each label
  labels: [Label, Dataset, Split]
  note: The decisions of all seeds are counted together.

# Cost (tables/costs.py)

cost-by-model:
  title: Score and cost of every model
  labels: [Model, Benchmark, Metric]
  figures: [Score, CPU-minutes]
  note:
    - &minutes >-
      CPU-minutes are for training and scoring one seed on all of the benchmark's datasets, plus the
      stages that compute the model's vectors. Searches and repeats are not counted. The minutes are
      rough, because stages shared their cores and the fine-tuned models come from another run.
    - results.csv names each model's vectors.

field:
  title: Score and cost of our strongest models
  labels: [Benchmark, Metric]
  figures: [Published]
  note:
    - Each cell has the mean test score over datasets and seeds, and then the CPU-minutes.
    - *minutes
    - >-
      “Published” is the highest score in data/published, from {{ papers | unique | join("; ") }}.
      Our vectors: {{ vectors | join(", ") }}.

costs:
  title: Time and memory of the stages
  labels: [Stages]
  figures: [Count, Minutes, CPU minutes, Peak GB]
  note: >-
    The figures are from each stage's last run, without DVC's own time. Minutes grow when the cores
    have other work. A stage that was resumed counts only the work that it had left, except in the
    CPU minutes of training. Memory is the resident size of a stage and its workers together. The
    repeated splits take {{ repeats }} of the CPU minutes of training. The stages ran on
    {{ machines | unique | join("; ") }}.

# The antonym networks' decision rules (tables/rules.py)

readings:
  title: "Antonyms: Table 5's settings under each activation and decision rule"
  labels: [Model]
  note:
    - >-
      This is F1 with the layers and margins of the paper's Table 5. It is measured on pairs that
      are held out of Nguyen's training and validation sets and occur in no test set. All scores are
      lower than in Table 3, because the networks learn from under half of the training pairs and
      are tested on none of them reversed.
    - &rules >-
      The rule “distance” calls a pair antonyms if its parasiamese distance is below the margin.
      “Table 2” also requires its siamese distance to be above the margin. “Φ(p)” requires only that
      this output is below the margin.
    - "A network without repelling has only one distance. Our vectors: {{ vectors }}."

rules:
  title: >-
    The trained networks under each decision rule: {{ claim.group }},
    {{ claim.single_split }}{{ stale }}
  labels: [Model]
  figures: [as trained]
  note:
    - Each row is the test F1 of one set of trained weights, as a mean over datasets and seeds.
    - *rules
    - >-
      “Difference” compares the parasiamese minus the siamese distance with the margin. Each of
      these four rules takes the margin that is best on validation. The last row is the mean lead of
      {{ claim.compare.items() | map("join", " over ") | join("; ") }}. When both sides use the same
      rule, that lead is due to the loss alone. Settings and epochs were chosen under each model's
      own rule, which favours that rule. Our vectors: {{ vectors | join(", ") }}.

# The antonym networks' outputs and settings (tables/networks.py)

regions:
  title: "Antonyms, Table 2: the four regions{{ stale }}"
  labels: [True label]
  note:
    - &probed >-
      Our model is the first seed of {{ model }}, trained on {{ dataset }} with {{ vectors }}
      vectors.
    - Test pairs are counted by which of the two outputs are below the margin.

table4:
  title: "Antonyms, Table 4: antitransitive triangles{{ stale }}"
  labels: [Word 1, Word 2, In our split, Published decision, Our decision]
  note:
    - *probed
    - >-
      The figures are the two outputs, Φ(p) / Φ(s). The decision is antonym if only the first is
      below the margin, and synonym if only the second is. Where both are, our scores count it as
      antonym. The paper took these pairs from its own validation set. A triangle is two antonym
      pairs that share a word, so that their other two words should not be antonyms. Our test set
      has {{ triangles | count }} triangles. The model finds both antonym pairs in
      {{ sides | percent(1) }} of them, and also rejects the third pair in {{ hold | percent(1) }}.
      {% if not_in_dataset %} These words are not in our pairs, so the model never met them:
      {{ not_in_dataset | join(", ") }}. {% endif %}
      {% if not_in_vectors %} These words have no vector, so one is built from their subwords:
      {{ not_in_vectors | join(", ") }}. {% endif %}

table5:
  title: "Antonyms, Table 5: the settings found"
  labels: [Model, Data, Hidden layers, Activation]
  figures:
    [Positive margin, Negative margin, Acceptance margin, Learning rate, Patience, Trials,
     Validation F1]
  note: >-
    These are the best settings of each of our searches, with the paper's published ones in
    parentheses. The triplet loss does not use the positive margin. Validation F1 is the mean over
    the datasets that search.datasets names in params.yaml. It is the best of many trials, so it is
    optimistic. Our vectors: {{ vectors | join(", ") }}.

# Audit (tables/audit.py)

table1:
  title: "Table 1: the datasets"
  labels: [Dataset]
  figures: [Pairs, Positive, Negative, Words]
  note: >-
    Published counts are in parentheses. The antonym paper does not say how it filtered Fallows. The
    Turney2014 that Levy distributes is larger than the entailment paper says.

splits:
  title: What each split holds
  labels: [Dataset, Split]
  figures: [Train, Validation, Test, Dropped, Duplicates, Conflicts, Coverage]
  note: >-
    The counts are of pairs, with the share of positive pairs in parentheses. When we split by word,
    a pair is dropped if its words fall in different parts. A conflict is an ordered pair with two
    labels. Coverage is the share of words that {{ vectors }} has a vector for. The other words get
    one that is built from their subwords. A repeated split has the counts of its first repeat.

leaks:
  title: What leaks from training
  labels: [Dataset, Split]
  figures:
    [Test pairs, In train, "Of those, under another label", "In train, reversed",
     Test words in train, Validation words in train, Validation pairs in test]
  note: >-
    A validation pair that occurs in the test set, in either order, is never used. A repeated split
    has the counts of its first repeat.

baselines:
  title: What trivial baselines score
  labels: [Dataset, Split]
  note: >-
    Scores are in each group's own metric. lr-left and lr-right are Levy's probe for memorised
    words: a logistic regression that sees only the left or the right word of a pair, as a vector of
    {{ vectors }}. No baseline depends on a seed.

switched:
  title: Switched pairs
  labels: [Dataset, Split]
  note: >-
    Each cell has the share of true test pairs that a model's first seed accepts, and then the share
    of switched pairs. A switched pair joins the left word of one true pair to the right word of
    another, and is not known to be true. Where the two shares are close, the model judges each word
    by itself, or takes any pair that is not synonymous for antonyms.

ceiling:
  title: How high could a score go?
  labels: [Dataset, Split, Model]
  figures: [Validation pairs, Errors, Blamed on the dataset, Score, Ceiling]
  note: >-
    The errors are model-labelled. A language model read each validation error of the first seed,
    and blamed the dataset if the answer given was at least as fair as the label. The ceiling is the
    validation score with all other errors corrected. It is a rough estimate: no person has checked
    it, the language model saw both labels, and the pairs are few.
