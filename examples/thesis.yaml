# The recipe of the thesis that stembench grew from; docs/thesis.md lists the departures.
# Bring the data: a folder of news CSV files with a `content` column, and the 50,000 IMDB reviews.
# The preset runs none, Porter, Lancaster, Snowball and lemma-noun, on CBOW and Skip-gram
# vectors, over four seeds. That takes hours on a laptop, and resumes if it is stopped.
name: thesis
preset: thesis
corpus: {path: data/news/, text: content}
datasets:
  imdb: {path: data/imdb-50k.csv.gz, text: review, label: sentiment}
