"""The Argo runner: what the workflow's pods do. The chart holds the workflow itself."""
