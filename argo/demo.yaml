# A study of a few minutes, on the reviews that `make cluster` uploads.
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  generateName: demo-
spec:
  workflowTemplateRef: {name: stembench}
  arguments:
    parameters:
      - name: study
        value: |
          name: demo
          datasets:
            reviews: demo/reviews.csv
          methods: [snowball]
          embeddings: [skipgram]
          seeds: 2
          folds: 1
          word2vec: {dimensions: 50, epochs: 10}
          lstm: {units: 32, epochs: 3, learning_rate: 0.01, train_vectors: true}
