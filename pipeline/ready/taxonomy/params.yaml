# The settings of the stage `ready-taxonomy`, which fits the weights of `lexrel taxonomy`.

seed: 0

# The trees that are drawn from WordNet, each of about this many terms. None is about food or science.
wordnet_terms: 200
wordnet_roots: [animal, clothing, tool, building, illness, sport, tree, worker, container, furniture, crime, fabric]

# Of each of Shopify's departments, about this many terms are kept.
shopify_terms: 400

# How much each source of trees counts in the loss and in the choice of --min-probability.
shares: {shopify: 3, equipment: 1, science_ev: 0.7, shop: 1, subjects: 3.2, wordnet: 1.2}
# Each tree is used whole, and also gives this many short lists.
short_lists: 16

# A small network is fitted for each fold of whole trees, and their mean is shipped.
folds: 4
hidden: 48
epochs: 4
batch_size: 128
learning_rate: 0.01
weight_decay: 0.005

# The default of --min-probability is the highest of these whose edge F1 on the held-out folds is
# within the tolerance of the best.
min_probabilities: [0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5]
tolerance: 0.005
