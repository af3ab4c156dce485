# The thesis's grid: four methods and `none`, CBOW and Skip-gram, four seeds.
#
#   argo submit argo/full.yaml -p dataset=s3://lab/imdb.csv -p corpus=s3://lab/news/ -p gpu=true
#
# With no parameters it runs on the reviews that `make cluster` uploads.
# docs/kubernetes.md lists every parameter.
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  generateName: full-
spec:
  workflowTemplateRef: {name: stembench}
  arguments:
    parameters:
      - {name: name, value: full}
      - {name: dataset, value: demo/reviews.csv}
      - {name: corpus, value: ""}
      - {name: methods, value: "porter,lancaster,snowball,lemma"}
      - {name: models, value: "cbow,skipgram"}
      - {name: seeds, value: "4"}
      - {name: folds, value: "1"}
      - {name: preset, value: default}
      - {name: gpu, value: "false"}
