"""Converts a model of the SmolLM2 family from safetensors to GGUF with 8-bit weights."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

import gguf
import numpy as np
import safetensors
from numpy.typing import NDArray

Json = dict[str, Any]
Tensor: TypeAlias = NDArray[np.float32]


class ModelError(Exception):
    """The model cannot be used, for a reason that the message tells the user."""


def read_json(path: Path) -> Json:
    value: Json = json.loads(path.read_text(encoding="utf-8-sig"))
    return value


def require_supported(folder: Path) -> None:
    """Refuses, from the JSON files alone, a model that would be converted wrongly."""
    config = read_json(folder / "config.json")
    splitter = read_json(folder / "tokenizer.json").get("pre_tokenizer") or {}
    # llama.cpp knows a pre-tokenizer only by name, and these steps are the one that it calls "smollm".
    steps = [step["type"] for step in splitter.get("pretokenizers", [])]
    if config.get("architectures") != ["LlamaForCausalLM"]:
        cause = f"its architecture is {config.get('architectures')}"
    elif config.get("rope_scaling") or config.get("attention_bias") or config.get("mlp_bias"):
        cause = "it uses RoPE scaling or biases"
    elif steps != ["Digits", "ByteLevel"]:
        cause = "its tokenizer is of another kind"
    elif "chat_template" not in read_json(folder / "tokenizer_config.json"):
        cause = "it has no chat template"
    else:
        return
    raise ModelError(
        f"only chat models of the SmolLM2 family are converted, and {cause}. "
        "Name a repository of GGUF files instead."
    )


def add_sizes(writer: gguf.GGUFWriter, config: Json) -> None:
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def add_tokenizer(writer: gguf.GGUFWriter, folder: Path, size: int) -> None:
    tokenizer = read_json(folder / "tokenizer.json")
    tokens = [(f"[PAD{index}]", gguf.TokenType.UNUSED) for index in range(size)]
    for text, index in tokenizer["model"]["vocab"].items():
        tokens[index] = (text, gguf.TokenType.NORMAL)
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = (added["content"], kind)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([text for text, _ in tokens])
    writer.add_token_types([kind for _, kind in tokens])
    writer.add_add_bos_token(False)
    writer.add_add_space_prefix(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)  # with the chat template


def read_tensors(folder: Path) -> Iterator[tuple[str, Tensor]]:
    for path in sorted(folder.glob("*.safetensors")):
        for name, tensor in sorted(safetensors.deserialize(path.read_bytes())):
            stored = np.frombuffer(tensor["data"], dtype=np.uint8)
            values = gguf.dequantize(stored, gguf.GGMLQuantizationType[tensor["dtype"]])
            yield name, values.reshape(tensor["shape"])


def interleave_rotary_halves(weights: Tensor, heads: int) -> Tensor:
    """Transformers rotates the two halves of a head against each other; llama.cpp rotates neighbours."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def add_tensors(writer: gguf.GGUFWriter, folder: Path, config: Json) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for source_name, values in read_tensors(folder):
        name = names.get_name(source_name, try_suffixes=(".weight",))
        if name is None:
            raise ModelError(f"llama.cpp has no place for the tensor {source_name}")
        if name.endswith("attn_q.weight"):
            values = interleave_rotary_halves(values, config["num_attention_heads"])
        elif name.endswith("attn_k.weight"):
            values = interleave_rotary_halves(values, config["num_key_value_heads"])
        kind = gguf.GGMLQuantizationType.Q8_0 if values.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(name, gguf.quantize(values, kind), raw_dtype=kind)


def convert(folder: Path, name: str, output: Path) -> None:
    require_supported(folder)
    if not any(folder.glob("*.safetensors")):
        raise ModelError(f"{folder} has no safetensors file")
    config = read_json(folder / "config.json")
    unfinished = output.with_suffix(".unfinished")  # so that an interrupted run leaves no broken model
    writer = gguf.GGUFWriter(unfinished, "llama")
    writer.add_name(name)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    add_sizes(writer, config)
    add_tokenizer(writer, folder, config["vocab_size"])
    add_tensors(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file(progress=True)
    writer.close()
    unfinished.replace(output)
