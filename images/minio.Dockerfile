# The chart's bundled store. MinIO no longer publishes images, so this takes conda-forge's build.
ARG BASE=python:3.12-slim
ARG MICROMAMBA=mambaorg/micromamba:2

FROM ${MICROMAMBA} AS download
RUN micromamba create --yes --quiet --prefix /tmp/minio --channel conda-forge minio-server=2025.01.20

FROM ${BASE}
COPY --from=download /tmp/minio/bin/minio /usr/local/bin/
USER 10001:10001
ENTRYPOINT ["minio"]
