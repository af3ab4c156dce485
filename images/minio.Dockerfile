# The chart's bundled store. MinIO publishes no more images or binaries, only its Go module.
ARG BASE=python:3.12-slim
ARG GOLANG=golang:1.26

FROM ${GOLANG} AS build
RUN CGO_ENABLED=0 GOBIN=/built go install -trimpath -ldflags=-s \
    github.com/minio/minio@v0.0.0-20260212201848-7aac2a2c5b7c

FROM ${BASE}
COPY --from=build /built/minio /usr/local/bin/
USER 10001:10001
ENTRYPOINT ["minio"]
