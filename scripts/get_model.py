"""Gets a chat model as a GGUF file and prints the file's path."""

import argparse
import hashlib
import sys
from pathlib import Path

from huggingface_hub import constants, hf_hub_download, list_repo_files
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


def fetch(repository: str, files: list[str]) -> Path:
    """Downloads the files, which land side by side, and returns the path of the first."""
    paths = [hf_hub_download(repository, file) for file in files]
    return Path(paths[0])


def download(model: str, cache: Path) -> Path:
    repository, _, wanted = model.partition(":")
    files = list_repo_files(repository)
    ggufs = [file for file in files if file.endswith(".gguf")]
    if ggufs:
        return fetch(repository, choose_gguf(ggufs, wanted))
    if wanted:
        raise ModelError(f"the repository has no GGUF files among which to choose '{wanted}'")
    configuration = ["config.json", *(file for file in files if file.endswith(".json"))]
    require_supported(fetch(repository, configuration).parent)
    folder = fetch(
        repository, ["config.json", *(file for file in files if file.endswith(".safetensors"))]
    ).parent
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
    # The hub's client overflows on a timeout of weeks, which some machines set to mean none.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 24 * 3600)
    try:
        print(get_model(arguments.model, arguments.cache).absolute())
    except (ModelError, HfHubHTTPError, HFValidationError, OSError) as error:
        sys.exit(f"Cannot get the model {arguments.model}: {error}")


if __name__ == "__main__":
    main()
