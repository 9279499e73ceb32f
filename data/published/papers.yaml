# The reproduced papers, by the `about` of their claims in claims.yaml. The report opens with them.

The antonym paper:
  title: Antonymy-Synonymy Discrimination through the Repelling Parasiamese Neural Network
  source: anonymous review copy, 2021
  link: https://openreview.net/search?term=Repelling+Parasiamese  # The copy gives no address.
  main_claim: a network does better with “repelling” training than without
  vectors: [fasttext-cc]
  vectors_in_words: fastText
  table: Table 3
  benchmarks:
    Nguyen: {group: antonymy, split: random}
    Fallows: {group: dictionary, split: random}
  rows:
    no repelling: [siamese, half-twin, parasiamese]
    pair loss: [repelling-pair, repelling-pair-twin, repelling-pair-sym, repelling-pair-sym-twin]
    triplet loss:
      [repelling-triplet, repelling-triplet-twin, repelling-triplet-sym, repelling-triplet-sym-twin]
  beside:
    Repelling beats a siamese network that pulls synonyms: >-
      its best model also beats a plain siamese network that pulls synonyms together, a control
      that it lacks,

The entailment paper:
  title: A Context-Enriched Neural Network Method for Recognizing Lexical Entailment
  source: Zhang, Chen, Liu, Liu and Lv, AAAI 2017
  link: https://ojs.aaai.org/index.php/AAAI/article/view/10960
  main_claim: weighing contexts pair by pair beats fixed weights
  vectors: [levy-bow5, levy-deps]
  vectors_in_words: Wikipedia vectors
  table: Table 2
  benchmarks:
    Levy's sets: {group: entailment, split: lexical}
  rows:
    CENN and its baselines: [cenn, scenn, snn]
    SVM, logistic regression: [svm-concat, svm-diff, lr-concat, lr-diff]
  beside:
    The gates alone help: the gates help when nothing else differs
