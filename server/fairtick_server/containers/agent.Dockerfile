# The platform's agent image. `fairtick image build` gathers `packages` and builds it.
# BASE needs a `python3` of the same minor version as the one that runs that command.
ARG BASE=python:3.11-slim
FROM ${BASE}

# Numba keys its cache on the CPU model. Generic code is found again on every machine.
ENV PYTHONPATH=/opt/fairtick/packages \
    PYTHONUNBUFFERED=1 \
    NUMBA_CPU_NAME=generic \
    NUMBA_CACHE_DIR=/tmp/compiled

COPY packages /opt/fairtick/packages
# The root is read-only in a match, so all bytecode, the standard library's too, is written now.
RUN NUMBA_CACHE_DIR=/opt/fairtick/compiled PYTHONDONTWRITEBYTECODE= \
    python3 -c "import fairtick.launch, fairtick_games, httpcore, numpy.random; fairtick_games.warm_up()" \
    && chmod -R a+rX /opt/fairtick/compiled \
    && find /opt/fairtick/packages -name __pycache__ -exec chmod -R a+rX {} +

# Numba reads its cache only from a folder that it can write to.
ENTRYPOINT ["sh", "-c", "cp -R /opt/fairtick/compiled /tmp/ && exec \"$@\"", "--"]
WORKDIR /agent
CMD ["python3", "-m", "fairtick.launch", "/agent"]
