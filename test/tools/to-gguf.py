#!/usr/bin/env python3
"""to-gguf.py MODEL FILE: gets a SmolLM2 model from Hugging Face for llama.cpp.

llama.cpp's own converter needs PyTorch. This one needs only the packages gguf
and huggingface_hub.
"""

import json
import sys
from pathlib import Path

import gguf
import numpy
from huggingface_hub import snapshot_download

folder = Path(snapshot_download(
    sys.argv[1], allow_patterns=["*.json", "model.safetensors"]))
config = json.loads((folder / "config.json").read_text())
heads = {"q_proj": config["num_attention_heads"],
         "k_proj": config["num_key_value_heads"]}

writer = gguf.GGUFWriter(sys.argv[2], "llama")
writer.add_block_count(config["num_hidden_layers"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads["q_proj"])
writer.add_head_count_kv(heads["k_proj"])
writer.add_rope_freq_base(config["rope_theta"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

tokenizer = json.loads((folder / "tokenizer.json").read_text())
numbers = tokenizer["model"]["vocab"]
tokens = sorted(numbers, key=numbers.get)
special = {token["content"] for token in tokenizer["added_tokens"]}
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(tokens)
writer.add_token_types([gguf.TokenType.CONTROL if token in special
                        else gguf.TokenType.NORMAL for token in tokens])
gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA,
                                 config["num_hidden_layers"])
weights = (folder / "model.safetensors").read_bytes()
start = 8 + int.from_bytes(weights[:8], "little")
for name, entry in json.loads(weights[8:start]).items():
    if name == "__metadata__":
        continue
    first, last = (start + offset for offset in entry["data_offsets"])
    # A bfloat16 is the upper half of a float.
    halves = numpy.frombuffer(weights[first:last], numpy.uint16)
    tensor = (halves.astype(numpy.uint32) << 16).view(numpy.float32).reshape(
        entry["shape"])
    # llama.cpp rotates neighbouring rows, and the original each head's halves.
    if count := heads.get(name.split(".")[-2]):
        tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(
            1, 2).reshape(tensor.shape)
    kind = gguf.GGMLQuantizationType["Q8_0" if tensor.ndim == 2 else "F32"]
    writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]),
                      gguf.quantize(tensor, kind), raw_dtype=kind)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
