# Every job's image: the same wheel, on the libraries in that job's lock file.
# The base needs python3 (3.11 to 3.13) with its venv module, and CA certificates.
ARG BASE=python:3.12-slim

FROM ${BASE} AS wheel
COPY requirements/wheel.txt /source/
RUN python3 -m venv /tools && /tools/bin/pip install -q --no-cache-dir --require-hashes -r /source/wheel.txt
COPY pyproject.toml README.md LICENSE /source/
COPY shared /source/shared
COPY jobs /source/jobs
RUN cd /source && /tools/bin/hatchling build --target wheel --directory /wheel

FROM ${BASE}
ARG JOB
COPY requirements/${JOB}.txt /opt/requirements.txt
RUN python3 -m venv /opt/stembench \
    && /opt/stembench/bin/pip install -q --no-cache-dir --require-hashes -r /opt/requirements.txt
COPY --from=wheel /wheel /opt/wheel
RUN /opt/stembench/bin/pip install -q --no-cache-dir --no-deps /opt/wheel/*.whl
# /tmp is the only place that a pod can write to.
ENV PATH=/opt/stembench/bin:$PATH HOME=/tmp TF_CPP_MIN_LOG_LEVEL=2
# GKE mounts the NVIDIA driver here, and leaves it to the image to look.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
USER 10001:10001
ENTRYPOINT ["stembench"]
