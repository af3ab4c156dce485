# Babanejad et al.'s ablation (ACL 2020), with small models. docs/ablation.md has the result.
datasets:
  imdb: imdb-50k.csv.gz
  airline: {path: Tweets.csv, label: airline_sentiment}
ablate: [spellcheck, negation, pos, stopwords, snowball]
embeddings: cbow
classifiers: [nbsvm, lstm]
seeds: 3
word2vec: {dimensions: 50}
lstm: {units: 32, max_tokens: 150}
