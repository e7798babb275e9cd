#!/usr/bin/env python3
"""chat-server.py REPLY... -- COMMAND...

Runs the command beside an OpenAI-style service on loopback, whose address
takes the place of each `@URL@`. The service gives the replies in turn, and
repeats the last. A reply is the model's text; `cut:TEXT`; `slow`; `close`; or
an HTTP status, perhaps with `:MESSAGE`. Each request goes to `requests.log`.
"""

import json
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

split = sys.argv.index("--")
replies, command = sys.argv[1:split], sys.argv[split + 1:]


class Service(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(
            self.rfile.read(int(self.headers["Content-Length"])))
        with open("requests.log", "a") as log:
            print("POST", self.path, self.headers["Authorization"],
                  request["model"], json.dumps(request["response_format"]),
                  "\n" + request["messages"][0]["content"], file=log)
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        kind, _, text = reply.partition(":")
        if kind in ("slow", "close"):
            time.sleep(5 if kind == "slow" else 0)
        elif kind.isdigit():
            self.answer(int(kind), {"error": {"message": text}})
        else:
            self.answer(200, {"choices": [{
                "finish_reason": "length" if kind == "cut" else "stop",
                "message": {"content": text if kind == "cut" else reply}}]})

    def answer(self, status: int, body: object) -> None:
        self.send_response(status)
        self.send_header("Retry-After", "1")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_: object) -> None:
        pass


server = ThreadingHTTPServer(("127.0.0.1", 0), Service)
threading.Thread(target=server.serve_forever, daemon=True).start()
url = f"http://127.0.0.1:{server.server_port}/v1"
with open("url", "w") as note:
    note.write(url)
sys.exit(subprocess.call([word.replace("@URL@", url) for word in command]))
