"""Validates what formats.cpp prints against the API description of OpenAI and the JSON Schema metaschema."""

import json
import subprocess
import sys

from jsonschema import Draft202012Validator
from openapi import validate


def main() -> None:
    printed = subprocess.run([sys.argv[1]], check=True, capture_output=True, encoding="utf-8").stdout
    requests = [json.loads(line) for line in printed.splitlines()]
    validate(requests)
    # The description takes any object for a schema.
    for request in requests:
        if request["path"] == "/responses":
            Draft202012Validator.check_schema(request["body"]["text"]["format"]["schema"])


if __name__ == "__main__":
    main()
