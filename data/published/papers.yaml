# The reproduced papers, by the `about` of their claims in claims.yaml. The report opens with them.

The antonym paper:
  title: Antonymy-Synonymy Discrimination through the Repelling Parasiamese Neural Network
  source: anonymous review copy, 2021
  link: https://openreview.net/search?term=Repelling+Parasiamese  # The copy gives no address.
  main_claim: “repelling” training helps a network to tell antonyms from synonyms
  vectors: [fasttext-cc]
  vectors_in_words: fastText vectors
  table: Table 3
  benchmarks:
    Nguyen: {group: antonymy, split: random, datasets: [nguyen-adjective, nguyen-verb, nguyen-noun]}
    Fallows: {group: dictionary, split: random, datasets: [fallows]}
  rows:
    no repelling: [siamese, half-twin, parasiamese]
    pair loss: [repelling-pair, repelling-pair-twin, repelling-pair-sym, repelling-pair-sym-twin]
    triplet loss:
      [repelling-triplet, repelling-triplet-twin, repelling-triplet-sym, repelling-triplet-sym-twin]

The entailment paper:
  title: A Context-Enriched Neural Network Method for Recognizing Lexical Entailment
  source: Zhang, Chen, Liu, Liu and Lv, AAAI 2017
  link: https://ojs.aaai.org/index.php/AAAI/article/view/10960
  main_claim: >-
    CENN, which weighs its vector spaces anew for each pair, beats sCENN, whose weights are fixed
  vectors: [levy-bow5, levy-deps]
  vectors_in_words: Wikipedia vectors
  table: Table 2
  benchmarks:
    Levy's sets:
      group: entailment
      split: lexical
      within: repeated
      datasets: [kotlerman2010, bless2011, baroni2012, turney2014, levy2014]
  rows:
    CENN and sCENN: [cenn, scenn]
    its baselines: [snn, svm-concat, svm-diff, lr-concat, lr-diff]
