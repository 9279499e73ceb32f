# The report's prose outside its tables. Each entry is a Jinja template, which `sentence` in
# rendering.py fills. `stale` is the mark for figures that are out of date, and is usually empty.

# The answer on each paper (answer.py)

outcome: >-
  {{ about }} claims that {{ claim }};
  {% for benchmark, verdict in verdicts.items() %}
  {% if benchmark %} on {{ benchmark }} {% endif %}
  {{ verdict }}{% if not loop.last %}; {% endif %}{% endfor %}{{ stale }}.

lead over splits: >-
  Our lead is the mean over {{ seeds }} splits of the data, and on single splits it runs from
  {{ repeats | signed_range("lowest", "highest") }}
  {%- if single %}; on the data's published split
  {%- if leak %}, which leaks {{ leak | percent }} of its test pairs into training,{% endif %}
  it is {{ single.difference | signed }} ({{ single | signed_range }}){% endif %}{{ stale }}.

distance from the paper: >-
  {{ vectors }}, its scores are {{ outcome }}: on average, our {{ metric }} differs from its
  {{ table }} by {{ distances | and_list }}{{ stale }}.

position in our range: >-
  {{ vectors }}, the range of our scores over the splits contains
  {% for kind, count in counts.items() %}
  {{ count.within }} of its {{ count.total() }} scores for {{ kind }}
  {%- if count.below or count.above %} ({{ count.below }} below it, {{ count.above }} above){% endif %}
  {%- if not loop.last %}, and {% endif %}{% endfor %}{{ stale }}.

# The paragraph that opens each section, by the section's title (outline.py)

Stale: ""
Verdicts: >-
  Each claim is tested by comparing models with their rivals on the same test pairs. {{ tally }}
Scores: >-
  These tables compare our own models with the papers' best ones, as published and as run here.
Cost: These tables set each model's score beside its cost, so that you can pick a model.
Antonyms: Are two words opposite or alike? Tables are numbered as in the paper. {{ leak }}
Entailment: Is one word a kind of the other? Tables and figures are numbered as in the paper.
Benchmarks: >-
  Neither paper uses these datasets. The task is to say which relation a pair has, or in HyperLex to
  rate how far the left word is a kind of the right one.
Audit: >-
  What do the datasets hold, and what can a model score without understanding a pair? {{ overlap }}

leak: >-
  Nguyen's random split leaks: {{ leaked | count }} of its {{ pairs | count }} test pairs
  ({{ (leaked / pairs) | percent }}) also occur in training, in one order or the other.
  {% if lookup %} Looking them up there scores an F1 of {{ lookup }}. {% endif %}
  The repeated and lexical splits have no such pair.

tuning overlap: >-
  Settings must be chosen without seeing the test pairs on which they are scored. The audit makes
  {{ checks }} checks of this, on the searches, the other recorded choices and the repeats. Of these,
  {{ clean }} found no such pair, {{ failed }} found some, and {{ skipped }} lacked the data.

# What follows the note of every table of scores (results.py)

sources of scores: >-
  {% for paper, models in papers %}
  {%- if loop.first %} Published figures are in parentheses, from
  {%- else %}; for {{ models | and_list }}, from{% endif %}
  {{ paper }}{% if loop.last and not paper.endswith(".") %}.{% endif %}{% endfor %}
  {% for model, pairs in unanswered.items() if pairs %}
  {{ model }} left {{ pairs | count }} unanswered, which count as wrong. {% endfor %}
  {% if vectors %} Our vectors: {{ vectors | join(", ") }}. {% endif %}
  {% if vectors | length > 1 %} results.csv says which model reads which. {% endif %}

# The figures' captions (figures.py)

scatter caption: >-
  Each point is one model of the antonym paper's table, as a mean over the datasets. A point on the
  line has the same score here as in the paper; {{ lower }} of the {{ models }} score less
  here{{ stale }}. The paper uses its own vectors and, on Fallows, its own split.

ranges caption: >-
  Each tick is a model's {{ metric }} on one of our repeats. Each marker is its published score,
  which is from the paper's own split. In the mean over the datasets, the published score lies
  within our range for {{ (within or ["no model"]) | and_list }}{{ stale }}.

thresholds caption: >-
  Compare the two solid lines. Between thresholds {{ low }} and {{ high }}, weighted F1 moves less
  than positive-class F1 on {{ steadier }} of the {{ datasets }} datasets. On those, weighted F1
  hides what the threshold does to the pairs that entail.

weights caption: "The tallest bar is the context that CENN weighs most: {{ tallest | and_list }}."

# The two blocks of the project's README (formats/readme.py), which must explain their own names

readme results note: >-
  A *lead* is a model's score minus its rival's. *Nguyen* and *Fallows* are two sets of antonym and
  synonym pairs. *MoE-ASD* is an earlier antonym model, a *siamese* network puts both words through
  the same layers, and the *SVM on diff* reads the difference of the two words' vectors. Intervals
  other than those of the main claims are widened to allow for the number of claims tested.

readme scores note: >-
  A score is a form of F1, or for ratings a rank correlation. A *lexical* split tests on words that
  training never saw; a *random* one need not. *Run here* is the paper's best model as lexrel trains
  it. Our *fusion* is a classifier on word vectors and frozen transformers, and *best* blends it
  with a fine-tuned one.
