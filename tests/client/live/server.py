"""A scripted stand-in for a hosted API, on loopback.

POST /script takes a list of replies, which later requests get in order; GET /log gives those requests.
A reply may have: status, headers, body, pieces (sent apart, as a stream), and end ("stall" or "cut").
With no reply left, the server runs Batch jobs, in which the model repeats each request's last message.
"""

import json
import ssl
import threading
import time
from email.parser import BytesParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]


def completion(message: Json, finish_reason: str = "stop") -> Json:
    choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": finish_reason}
    return {"id": "chatcmpl-1", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice]}


def completion_events(text: str, delta_size: int) -> list[str]:
    def event(delta: Json, finish_reason: str | None = None) -> str:
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        chunk = {
            "id": "c",
            "object": "chat.completion.chunk",
            "created": 0,
            "model": "m",
            "choices": [choice],
        }
        return f"data: {json.dumps(chunk)}\n\n"

    deltas = [event({"content": text[at : at + delta_size]}) for at in range(0, len(text), delta_size)]
    return [event({"role": "assistant"}), *deltas, event({}, "stop"), "data: [DONE]\n\n"]


class Batches:
    """The Files and Batch endpoints. A job advances one status at each poll."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self.job: Json = {}

    def reply(self, path: str, content_type: str, body: bytes) -> Json:
        if path == "/v1/files":
            form = BytesParser().parsebytes(f"Content-Type: {content_type}\r\n\r\n".encode() + body)
            parts = {part.get_param("name", header="content-disposition"): part for part in form.walk()}
            content = parts["file"].get_payload(decode=True)
            named = str(parts["file"].get_filename()).endswith(".jsonl")
            if parts["purpose"].get_payload() != "batch" or not named or not isinstance(content, bytes):
                return {"status": 400, "body": {"error": {"message": "not a batch file"}}}
            self.files["file-in"] = content
            return {"body": {"id": "file-in", "object": "file"}}
        if path == "/v1/batches":
            self.job = {"id": "batch_1", "status": "validating", **json.loads(body)}
        elif path == "/v1/batches/batch_1/cancel":
            self.job["status"] = "cancelled"
        elif path == "/v1/batches/batch_1":
            self.advance()
        elif path.endswith("/content") and path.split("/")[3] in self.files:
            return {"body": self.files[path.split("/")[3]].decode()}
        else:
            return {"status": 404, "body": {"error": {"message": f"nothing at {path}"}}}
        return {"body": self.job}

    def advance(self) -> None:
        if self.job["status"] == "validating":
            self.job["status"] = "in_progress"
        elif self.job["status"] == "in_progress":
            self.complete()

    def complete(self) -> None:
        output, errors = [], []
        for line in map(json.loads, reversed(self.files[self.job["input_file_id"]].splitlines())):
            text = line["body"]["messages"][-1]["content"]
            result = {"id": "batch_req", "custom_id": line["custom_id"], "response": None, "error": None}
            if text == "expire":
                errors.append({**result, "error": {"code": "batch_expired", "message": "out of time"}})
            else:
                response = {"status_code": 200, "request_id": "req_b", "body": completion({"content": text})}
                output.append({**result, "response": response})
        for name, lines in (("output", output), ("error", errors)):
            self.files[f"file-{name}"] = "".join(json.dumps(line) + "\n" for line in lines).encode()
            self.job[f"{name}_file_id"] = f"file-{name}" if lines else None
        counts = {"total": len(output) + len(errors), "completed": len(output), "failed": len(errors)}
        self.job.update(status="completed", request_counts=counts)


class Server(ThreadingHTTPServer):
    def __init__(self, tls: ssl.SSLContext | None = None) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.script: list[Json] = []
        self.log: list[Json] = []
        self.history: list[Json] = []  # as the log, but never cleared
        self.batches = Batches()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def play(self, script: list[Json]) -> None:
        self.script, self.log = list(script), []

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Clients hang up on purpose here; any other fault shows in the client as a cut connection."""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path == "/script":
            self.server.play(json.loads(body))
            self.send({})
        elif self.path == "/log":
            self.send({"body": self.server.log})
        else:
            self.record(body)
            script, content_type = self.server.script, self.headers.get("Content-Type", "")
            self.send(script.pop(0) if script else self.server.batches.reply(self.path, content_type, body))

    do_GET = do_POST

    def record(self, body: bytes) -> None:
        self.server.log.append(
            {
                "method": self.command,
                "path": self.path,
                "headers": {name.lower(): value for name, value in self.headers.items()},
                "body": body.decode(),
                "port": self.client_address[1],
                "time": time.monotonic(),
            }
        )
        self.server.history.append(self.server.log[-1])

    def send(self, reply: Json) -> None:
        end = reply.get("end")
        if not end or reply.keys() & {"body", "pieces"}:
            body = reply.get("body", "")
            pieces = reply.get("pieces") or [body if isinstance(body, str) else json.dumps(body)]
            content_type = "text/event-stream" if "pieces" in reply else "application/json"
            self.send_response(reply.get("status", 200))
            for name, value in {"Content-Type": content_type, **reply.get("headers", {})}.items():
                self.send_header(name, value)
            self.send_header("Transfer-Encoding", "chunked")
            self.end_headers()
            for piece in filter(None, pieces):
                self.wfile.write(b"%x\r\n%s\r\n" % (len(piece.encode()), piece.encode()))
        if end == "stall":
            self.rfile.read(1)  # until the client hangs up
        if end:
            self.close_connection = True
        else:
            self.wfile.write(b"0\r\n\r\n")

    def log_message(self, format: str, *args: Any) -> None:
        """Keeps the test output clean."""
