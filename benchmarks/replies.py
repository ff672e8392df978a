"""Times OpenAI's Python SDK on the replies that replies.cpp times. Usage: replies.py PROGRAM [SECONDS]

The SDK reads from memory, so neither side pays for a socket. It parses the whole text again at each event of
a stream, so a long one is stopped after SECONDS, and its time is a lower bound.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import httpx2
import openai
from pydantic import BaseModel

READ_SIZE = 16384
LEAST_STREAM_SPEED_UP = 20


class Step(BaseModel):
    explanation: str
    value: float
    checked: bool


class Solution(BaseModel):
    steps: list[Step]


REQUEST: dict[str, Any] = {"model": "m", "messages": [], "response_format": Solution}


def client_of(reply: bytes) -> openai.OpenAI:
    def respond(_: httpx2.Request) -> httpx2.Response:
        reads = (reply[at : at + READ_SIZE] for at in range(0, len(reply), READ_SIZE))
        return httpx2.Response(200, content=reads, headers={"content-type": "application/json"})

    transport = httpx2.Client(transport=httpx2.MockTransport(respond), trust_env=False)
    return openai.OpenAI(base_url="http://127.0.0.1/v1", api_key="none", http_client=transport)


def read(client: openai.OpenAI, is_stream: bool, deadline: float) -> bool:
    """False if it was stopped."""
    if not is_stream:
        return client.chat.completions.parse(**REQUEST).choices[0].message.parsed is not None
    with client.chat.completions.stream(**REQUEST) as stream:
        if any(time.process_time() > deadline for _ in stream):
            return False
        return stream.get_final_completion().choices[0].message.parsed is not None


def sdk_microseconds(reply: bytes, is_stream: bool, limit: float) -> tuple[float, bool]:
    """The best processor time of five runs, and whether a run ended."""
    client, times = client_of(reply), []
    for _ in range(5):
        start = time.process_time()
        ended = read(client, is_stream, start + limit)
        times.append((time.process_time() - start) * 1e6)
        if not ended:
            return times[-1], False
    return min(times), True


def main() -> None:
    limit = float(sys.argv[2]) if len(sys.argv) > 2 else 30
    print("| Reply | Input bytes | strictly, µs | ns per byte of answer | Python SDK, µs | Speed-up |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for line in subprocess.check_output([sys.argv[1], folder], text=True).splitlines()[1:]:
            name, size, ours, per_byte = line.split("\t")
            is_stream = name.startswith("stream")
            theirs, ended = sdk_microseconds((Path(folder) / name).read_bytes(), is_stream, limit)
            bound, ratio = "" if ended else "> ", theirs / float(ours)
            note = f" (target: {LEAST_STREAM_SPEED_UP}x)" if is_stream else ""
            print(
                f"| {name} | {size} | {ours} | {per_byte} | {bound}{theirs:.0f} | {bound}{ratio:.0f}x{note} |"
            )


if __name__ == "__main__":
    main()
