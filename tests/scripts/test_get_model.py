"""The model script, against folders and a stand-in for the hub on loopback."""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
import threading
import unittest
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts" / "get_model.py"
COMMIT = "1" * 40
FILES = ["README.md", "m-Q4_K_M.gguf", "m-Q8_0.gguf", "mmproj-Q8_0.gguf"]
FILES += ["m-F16-00001-of-00002.gguf", "m-F16-00002-of-00002.gguf"]


class Hub(BaseHTTPRequestHandler):
    """Every repository holds FILES, and each file holds its name."""

    def body(self) -> bytes:
        if "/tree/" in self.path:
            tree = [{"type": "file", "path": name, "size": len(name), "oid": name} for name in FILES]
            return json.dumps(tree).encode()
        if self.path.startswith("/api/"):
            siblings = [{"rfilename": name} for name in FILES]
            return json.dumps({"id": "owner/model", "sha": COMMIT, "siblings": siblings}).encode()
        return self.path.rpartition("/")[2].encode()

    def do_HEAD(self) -> None:
        self.send_response(200)
        self.send_header("Content-Length", str(len(self.body())))
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha256(self.body()).hexdigest())
        self.end_headers()

    def do_GET(self) -> None:
        self.do_HEAD()
        self.wfile.write(self.body())


class GetModel(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.hub = HTTPServer(("127.0.0.1", 0), Hub)
        threading.Thread(target=self.hub.serve_forever, daemon=True).start()
        self.addCleanup(self.hub.server_close)
        self.addCleanup(self.hub.shutdown)

    def get(self, model: str) -> subprocess.CompletedProcess[str]:
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{self.hub.server_port}", "HF_HOME": str(self.folder / "hub")}
        command = [sys.executable, str(SCRIPT), model, "--cache", str(self.folder / "cache")]
        return subprocess.run(command, env=os.environ | hub, capture_output=True, text=True, check=False)

    def test_a_gguf_repository_gives_the_preferred_file_alone(self) -> None:
        path = Path(self.get("owner/model").stdout.strip())
        self.assertEqual(path.read_text(), "m-Q4_K_M.gguf")
        self.assertEqual(os.listdir(path.parent), [path.name])

    def test_a_split_model_comes_with_all_its_parts(self) -> None:
        path = Path(self.get("owner/model:f16").stdout.strip())
        self.assertEqual(path.name, FILES[-2])
        self.assertEqual(sorted(os.listdir(path.parent)), FILES[-2:])

    def test_an_unknown_quantisation_lists_the_files(self) -> None:
        self.assertIn("m-Q4_K_M.gguf, m-Q8_0.gguf", self.get("owner/model:Q2").stderr)

    def test_a_missing_file_is_not_taken_for_a_repository(self) -> None:
        self.assertIn("no such file", self.get("models/missing.gguf").stderr)

    def test_another_architecture_is_refused_by_name(self) -> None:
        (self.folder / "config.json").write_text('{"architectures": ["GPT2LMHeadModel"]}')
        (self.folder / "tokenizer.json").write_text("{}")
        result = self.get(str(self.folder))
        self.assertEqual(result.returncode, 1)
        self.assertIn("GPT2LMHeadModel", result.stderr)


if __name__ == "__main__":
    unittest.main()
