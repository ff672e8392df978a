"""Validates request bodies against OpenAI's API description."""

import json
import os
from pathlib import Path

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from server import Json

SCHEMAS = {
    "/chat/completions": "CreateChatCompletionRequest",
    "/responses": "CreateResponse",
    "/batches": "CreateBatchRequest",
}


def validate(requests: list[Json]) -> None:
    """Each request has a path and a body. Exits if a body is invalid, or if there is none."""
    description = (Path(os.environ["STRICTLY_DATA_DIR"]) / "openapi.json").read_text(encoding="utf-8")
    components = json.loads(description)["components"]
    # Every user's message with a list as its content, so every image, matches two branches of this oneOf.
    input_item = components["schemas"]["InputItem"]
    input_item["anyOf"] = input_item.pop("oneOf")
    validators = {
        path: Draft202012Validator({"$ref": f"#/components/schemas/{name}", "components": components})
        for path, name in SCHEMAS.items()
    }
    if validators["/responses"].is_valid({"model": "m", "input": [{"role": "nobody"}]}):
        raise SystemExit("the description lets a wrong request through")
    for request in requests:
        if problem := best_match(validators[request["path"]].iter_errors(request["body"])):
            raise SystemExit(f"{json.dumps(request)[:2000]}\n{problem.json_path}: {problem.message[:500]}")
    if not requests:
        raise SystemExit("no request was built")
    print(f"{len(requests)} request bodies are valid")


def received(log: list[Json]) -> list[Json]:
    """The OpenAI requests in a test server's log."""
    return [
        {"path": path, "body": json.loads(entry["body"])}
        for entry in log
        if (path := entry["path"].removeprefix("/v1")) in SCHEMAS
    ]
