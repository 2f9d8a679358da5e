import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from fairtick.errors import ServerError
from fairtick.loop import play
from fairtick_agents import Idle


class AnyPage(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"<html>")


@pytest.mark.parametrize("token", ["token", "token\n", "tökén"])
def test_an_address_that_holds_no_match_is_named_as_the_cause(token):
    with HTTPServer(("127.0.0.1", 0), AnyPage) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        with pytest.raises(ServerError, match="not a match"):
            play(Idle(), f"http://127.0.0.1:{server.server_port}", token)


def test_a_malformed_address_is_refused():
    with pytest.raises(ServerError, match="not the address of a match: Invalid port"):
        play(Idle(), "http://127.0.0.1:port", "token")
