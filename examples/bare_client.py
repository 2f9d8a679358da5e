"""A whole client with no engine and no library: it plays at random."""

import http.client
import json
import os
import random
from urllib.parse import urlsplit

url = urlsplit(os.environ["FAIRTICK_MATCH_URL"])
headers = {"Authorization": f"Bearer {os.environ['FAIRTICK_SEAT_TOKEN']}"}
connection = http.client.HTTPConnection(url.netloc)  # kept alive, and sets TCP_NODELAY


def post(path, **message):
    connection.request("POST", f"{url.path}/{path}", json.dumps(message), headers)
    return json.load(connection.getresponse())


position = post("join", observe=True)
while not position["over"]:
    action = random.choice(position["legal_actions"] or ["NIL"])
    position = post("move", tick=position["tick"], action=action)
