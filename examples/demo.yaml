# `make demo`: a whole study in a few minutes, on 3,000 short IMDB reviews.
# The models are far smaller than the defaults, and score lower.
name: demo
datasets:
  reviews: {path: ../build/reviews.csv, text: review, label: sentiment}
methods: [porter, snowball, lemma]
embeddings: [cbow, skipgram]
classifiers: [nbsvm, lstm]
seeds: 3
folds: 1
word2vec: {dimensions: 50, window: 5, epochs: 10, sample: 0.001}
lstm: {units: 32, epochs: 3, learning_rate: 0.01, train_vectors: true}
