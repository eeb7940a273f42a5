"""A real server with a scratch home, and a relay in front of it that fails on demand."""

import http.client
import json
import os
import subprocess
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from foreword_client import Client


class Server:
    def __init__(self, home):
        self.program = os.environ.get("FOREWORD") or pytest.exit("set FOREWORD to the binary")
        self.env = {"HOME": str(home), "FOREWORD_HOME": str(home)}
        self.ann, self.bob = self.key("ann", "--write", "*"), self.key("bob", "--write", "*")
        self.reader = self.key("eve", "--read", "*")
        command = [self.program, "serve", "--listen", "127.0.0.1:0", "--rate", "0"]
        self.process = subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().split()[-1]

    def key(self, *words):
        command = [self.program, "keys", "add", *words, "--json"]
        return json.loads(subprocess.check_output(command, env=self.env))["key"]


class Relay(BaseHTTPRequestHandler):
    """Each request takes the next of `faults`: a status, "pass", "lose" (the answer) or "hang"."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.seen.append((self.path.split("/")[-1], json.loads(body)))
        fault = self.server.faults.pop(0) if self.server.faults else "pass"
        if fault == "hang":
            self.rfile.read(1)
        elif isinstance(fault, int):
            self.answer(fault, json.dumps({"error": self.headers["Authorization"]}).encode())
        else:
            behind = http.client.HTTPConnection(self.server.behind)
            behind.request("POST", self.path, body, dict(self.headers))
            response = behind.getresponse()
            answer = response.read()
            behind.close()
            if fault == "pass":
                self.answer(response.status, answer)

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Retry-After", self.server.retry_after)
        self.send_header("Location", self.path)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("home"))
    with server.process:
        yield server
        server.process.kill()


@pytest.fixture
def relay(server):
    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as relay:
        relay.behind, relay.retry_after = server.url.removeprefix("http://"), "0"
        relay.faults, relay.seen = [], []
        relay.url = f"http://127.0.0.1:{relay.server_port}"
        threading.Thread(target=relay.serve_forever, args=[0.01]).start()
        yield relay
        relay.shutdown()


@pytest.fixture
def connect(server, relay):
    """Makes clients of one new dataset."""
    dataset = uuid.uuid4().hex
    defaults = {"base_url": relay.url, "api_key": server.ann, "timeout": 60}
    return lambda **options: Client(dataset, **defaults | options)
