# Chart values for one small node, where Kubernetes and MinIO share the cores with the tasks.
parallelism: 3
minio: {size: 10Gi}
stages:
  prepare: {cpu: 300m}
  normalise: {cpu: 300m}
  embed: {cpu: 300m}
  classify: {cpu: 300m}
  classify-gpu: {cpu: 300m}
