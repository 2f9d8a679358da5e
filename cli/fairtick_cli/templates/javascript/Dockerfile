ARG BASE=node:22-slim
FROM ${BASE}

WORKDIR /agent
COPY . .
# A match does not run as root.
RUN chmod -R a+rX .
CMD ["node", "agent.js"]
