# For an agent that needs more than the agent image has. `fairtick image build` makes that image.
# Until you add to this file, `fairtick submit` sends the folder as it is, and needs no Docker.
ARG BASE=fairtick-agent
FROM ${BASE}

# Install libraries here: a match has no network.

COPY . /agent
# A match does not run as root.
RUN chmod -R a+rX /agent
