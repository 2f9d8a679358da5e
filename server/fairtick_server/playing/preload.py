"""Imported once by the fork server, so that each agent's process starts with all of this done."""

import gc

import httpx
import numpy.random  # noqa: F401

import fairtick_games
import fairtick_server.playing.agent_process  # noqa: F401
from fairtick.loading import installed_agents

fairtick_games.warm_up()
installed_agents()
httpx.HTTPTransport(verify=False).close()  # httpx imports its transport on first use
gc.freeze()
