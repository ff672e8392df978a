"""Runs a test program beside the loopback servers that it needs, then validates the requests that it built.

Usage: with_servers.py [--llama-server PROGRAM] TEST_PROGRAM [TEST_ARGUMENT...]
"""

import argparse
import json
import os
import ssl
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import openapi
from server import Server


def clean_environment() -> dict[str, str]:
    """Leaves out the user's keys and proxies, so that nothing can leave this machine."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("OPENAI_", "ANTHROPIC_", "LLAMA_")) and not name.lower().endswith("_proxy")
    }


def self_signed(certificate: Path) -> ssl.SSLContext:
    key = certificate.with_suffix(".key")
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
    options = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", str(key), "-out", str(certificate)]
    subprocess.run([*command.split(), *options], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context


@contextmanager
def llama_server(program: str, log: Path) -> Iterator[str]:
    """Gives the address of a server that has loaded the model."""
    # The small model's own template knows no tools.
    template = Path(__file__).with_name("tools_template.jinja")
    command = [program, "-m", os.environ["STRICTLY_MODEL"], "--jinja", "--chat-template-file", str(template)]
    command += [
        "--host",
        "127.0.0.1",
        "--port",
        "0",
        "--threads",
        "1",
        "--parallel",
        "1",
        "--ctx-size",
        "1024",
    ]
    with (
        log.open("w") as out,
        subprocess.Popen(command, stdout=out, stderr=out, env=clean_environment()) as server,
    ):
        try:
            while "listening on http" not in (text := log.read_text(errors="replace")):
                if server.poll() is not None:
                    raise SystemExit(text)
                time.sleep(0.1)
            yield text.split("listening on ")[-1].split()[0]
        finally:
            server.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--llama-server")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        log, certificate = folder / "requests.jsonl", folder / "certificate.pem"
        log.touch()
        servers = {
            "SERVER": Server(),
            "OTHER_SERVER": Server(),
            "TLS_SERVER": Server(self_signed(certificate)),
        }
        settings = {name: server.url for name, server in servers.items()}
        settings |= {"REQUEST_LOG": str(log), "CERTIFICATE": str(certificate)}
        if arguments.llama_server:
            settings["LLAMA_SERVER"] = stack.enter_context(
                llama_server(arguments.llama_server, folder / "log")
            )
        environment = clean_environment() | {f"STRICTLY_{name}": value for name, value in settings.items()}
        if status := subprocess.run(arguments.command, env=environment, check=False).returncode:
            raise SystemExit(status)
        noted = [json.loads(line) for line in log.read_bytes().splitlines()]
        openapi.validate(noted + openapi.received([entry for s in servers.values() for entry in s.history]))


if __name__ == "__main__":
    main()
