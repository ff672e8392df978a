"""Runs the hosted examples against the test server. Usage: run_examples.py FOLDER_OF_PROGRAMS"""

import json
import subprocess
import sys
from pathlib import Path

import openapi
from server import Json, Server, completion, completion_events
from with_servers import clean_environment


def answer(**members: object) -> Json:
    return {"body": completion({"content": json.dumps(members)})}


LATE = {"conditions": [{"column": "status", "comparison": "equal", "value": "late"}]}
CALL = {"id": "a", "type": "function", "function": {"name": "find_orders", "arguments": json.dumps(LATE)}}
TOUR = json.dumps(
    {"stops": [{"place": "Alfama", "reason": "lanes"}, {"place": "Baixa", "reason": "squares"}]}
)

# What the server replies, and how the program's output must end.
EXAMPLES: dict[str, tuple[list[Json], str]] = {
    "math_tutor": (
        [answer(steps=[{"explanation": "Add 4", "output": "5x = 35"}], answer="7")],
        "35\nAnswer: 7\n",
    ),
    "meeting_notes": (
        [answer(items=[{"task": "Budget", "owner": owner, "due": None}]) for owner in ("Legal", "Finance")],
        "Budget (Finance, no date)\n",
    ),
    "ui_tree": (
        [answer(tag="form", text="", children=[{"tag": "p", "text": "<b>&", "children": []}])],
        "<form>\n  <p>&lt;b&gt;&amp;\n  </p>\n</form>\n",
    ),
    "database_query": (
        [{"body": completion({"tool_calls": [CALL]})}, answer(order_ids=[2], summary="Order 2")],
        "found 2\nOrder 2\n",
    ),
    "refusal": ([{"body": completion({"refusal": "No."})}], "Refused: No.\n"),
    "streaming": (
        [{"pieces": completion_events(TOUR, 4)}],
        "Alfama: lanes\nBaixa: squares\n2 stops, 0 tokens\n",
    ),
}


def main() -> None:
    server = Server()
    environment = clean_environment() | {"OPENAI_BASE_URL": f"{server.url}/v1"}
    for name, (script, ending) in EXAMPLES.items():
        server.play(script)
        output = subprocess.check_output([Path(sys.argv[1]) / name], env=environment, text=True)
        if not output.endswith(ending):
            raise SystemExit(f"{name} printed {output!r}, which does not end in {ending!r}")
    openapi.validate(openapi.received(server.history))


if __name__ == "__main__":
    main()
