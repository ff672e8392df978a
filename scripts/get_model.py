"""Gets a chat model as a GGUF file and prints the file's path."""

import argparse
import hashlib
import sys
from pathlib import Path

from huggingface_hub import list_repo_files, snapshot_download
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from safetensors_to_gguf import ModelError, convert, require_supported

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
PREFERRED_QUANTISATIONS = ("q4_k_m", "q8_0")


def choose_gguf(files: list[str], wanted: str) -> list[str]:
    """Returns the one model file whose name contains `wanted`, or all the parts of a split one."""
    models = sorted(file for file in files if "mmproj" not in file)
    for part in [wanted.lower()] if wanted else [*PREFERRED_QUANTISATIONS, ""]:
        matches = [file for file in models if part in file.lower()]
        if len(matches) == 1 or (matches and all("-of-" in file for file in matches)):
            return matches
    raise ModelError(f"add a colon and a part of one file's name. The files are: {', '.join(models)}")


def converted(folder: Path, name: str, cache: Path) -> Path:
    stamps = [(str(path), path.stat().st_mtime_ns) for path in sorted(folder.iterdir())]
    output = cache / f"{name}-{hashlib.sha256(repr(stamps).encode()).hexdigest()[:8]}-q8_0.gguf"
    if not output.exists():
        print(f"Converting {name} to GGUF", file=sys.stderr)
        cache.mkdir(parents=True, exist_ok=True)
        convert(folder, name, output)
    return output


def download(model: str, cache: Path) -> Path:
    repository, _, wanted = model.partition(":")
    ggufs = [file for file in list_repo_files(repository) if file.endswith(".gguf")]
    if ggufs:
        parts = choose_gguf(ggufs, wanted)
        return Path(snapshot_download(repository, allow_patterns=parts)) / parts[0]
    if wanted:
        raise ModelError(f"the repository has no GGUF files among which to choose '{wanted}'")
    require_supported(Path(snapshot_download(repository, allow_patterns=["*.json"])))
    folder = Path(snapshot_download(repository, allow_patterns=["*.json", "*.safetensors"]))
    return converted(folder, repository.rpartition("/")[2], cache)


def get_model(model: str, cache: Path) -> Path:
    path = Path(model).expanduser()
    if path.is_file():
        return path
    if path.is_dir():
        return converted(path.resolve(), path.resolve().name, cache)
    if (
        model.count("/") != 1
        or model.startswith((".", "/", "~"))
        or path.suffix == ".gguf"
        and ":" not in model
    ):
        raise ModelError("there is no such file or folder, and a repository is named OWNER/NAME")
    return download(model, cache)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "model",
        nargs="?",
        default=DEFAULT_MODEL,
        help="a Hugging Face repository (OWNER/NAME, or OWNER/NAME:Q8_0 to choose among its GGUF files), "
        "a GGUF file or a folder of safetensors (default: %(default)s)",
    )
    parser.add_argument(
        "--cache",
        type=Path,
        default=Path(__file__).resolve().parent.parent / ".deps" / "models",
        help="where converted models are kept (default: %(default)s)",
    )
    arguments = parser.parse_args()
    try:
        print(get_model(arguments.model, arguments.cache).absolute())
    except (ModelError, HfHubHTTPError, HFValidationError, OSError) as error:
        sys.exit(f"Cannot get the model {arguments.model}: {error}")


if __name__ == "__main__":
    main()
