"""Has OpenAI's Python SDK send what sdk.cpp sends, and compares. Usage: compare_sdk.py TEST_PROGRAM

The two may differ only in the ways that docs/hosted-models.md lists, which `normalised` removes.
"""

import json
import os
import subprocess
import sys
from typing import Any, Literal

import openai
import openapi
from pydantic import BaseModel, Field
from server import Json, Server, completion, completion_events
from with_servers import clean_environment


class Step(BaseModel):
    explanation: str
    weight: float | None


class Solution(BaseModel):
    """A worked solution"""

    steps: list[Step]
    level: Literal["easy", "hard"]
    confidence: int = Field(description="In percent", ge=0, le=100)


class Lookup(BaseModel):
    """Finds a formula"""

    topic: str = Field(pattern="^[a-z]+$")
    exact: bool
    page: int


def normalised(value: Any, definitions: Json) -> Any:
    if isinstance(value, list):
        return [normalised(item, definitions) for item in value]
    if not isinstance(value, dict):
        return value
    if "$ref" in value:
        return normalised(definitions[value["$ref"].removeprefix("#/$defs/")], definitions)
    definitions = value.get("$defs", definitions)
    members = {
        key: normalised(item, definitions) for key, item in value.items() if key not in ("$defs", "title")
    }
    if "properties" in members:
        members["properties"] = list(members["properties"].items())  # their order counts
    if (members.get("minimum"), members.get("maximum")) == (-(2**31), 2**31 - 1):
        del members["minimum"], members["maximum"]
    if "schema" in members:
        members.setdefault("description", members["schema"]["description"])
    if members.get("stream") is False:
        del members["stream"]
    return members


def send_with_sdk(url: str) -> None:
    client = openai.OpenAI(base_url=f"{url}/v1", api_key="test-key", organization="org", project="project")
    messages: Any = [{"role": "system", "content": "Be brief"}, {"role": "user", "content": "Solve it"}]
    tools: Any = [openai.pydantic_function_tool(Lookup, name="look_up")]
    shared: Json = {"model": "m", "temperature": 0.5, "parallel_tool_calls": False, "tools": tools}
    chat: Json = {**shared, "messages": messages, "response_format": Solution, "max_completion_tokens": 99}
    client.chat.completions.parse(**chat, tool_choice={"type": "function", "function": {"name": "look_up"}})
    with client.chat.completions.stream(**chat, stream_options={"include_usage": True}) as stream:
        stream.get_final_completion()
    client.responses.parse(**shared, input=messages, text_format=Solution, max_output_tokens=99)


def summary(entry: Json) -> Json:
    names = (
        "authorization",
        "content-type",
        "openai-organization",
        "openai-project",
        "x-stainless-retry-count",
    )
    headers = {name: entry["headers"][name] for name in names}
    return {"path": entry["path"], "headers": headers, "body": normalised(json.loads(entry["body"]), {})}


def main() -> None:
    for name in os.environ.keys() - clean_environment().keys():
        del os.environ[name]
    text = json.dumps({"steps": [], "level": "easy", "confidence": 1})
    message = {"type": "message", "content": [{"type": "output_text", "text": text}]}
    script: list[Json] = [
        {"body": completion({"content": text})},
        {"pieces": completion_events(text, 8)},
        {"body": {"status": "completed", "output": [message]}},
    ]
    server = Server()
    server.play(script * 2)
    send_with_sdk(server.url)
    subprocess.run([sys.argv[1], "[sdk]"], env=os.environ | {"STRICTLY_SERVER": server.url}, check=True)
    for theirs, ours in zip(server.log[: len(script)], server.log[len(script) :], strict=True):
        if summary(theirs) != summary(ours):
            raise SystemExit(f"the SDK sent\n{summary(theirs)}\nand strictly sent\n{summary(ours)}")
    openapi.validate(openapi.received(server.log))


if __name__ == "__main__":
    main()
