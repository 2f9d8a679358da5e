# One image for the server, the scheduler and the workers, which must all be of one version.
# BASE needs Python 3.11 or later with `venv`, and `openssl`.
ARG BASE=python:3.11-slim
FROM ${BASE}

ENV PATH=/opt/fairtick/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    FAIRTICK_HOME=/data \
    NUMBA_CACHE_DIR=/compiled

COPY . /source
RUN python3 -m venv /opt/fairtick \
    && pip install --quiet --no-cache-dir --constraint /source/constraints.txt '/source[cluster,postgres]'

EXPOSE 8000
CMD ["fairtick", "serve", "--host", "0.0.0.0"]
