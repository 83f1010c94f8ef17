"""Export the networks that see objects as ONNX graphs that hold no weights.

It needs PyTorch, so run it in an environment of its own: `make networks`. Each weight keeps the
name that it has in the published file, from which the product fills it in.
"""

import io
import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor
from transformers import AutoTokenizer, ResNetForImageClassification, Sam2VideoModel, SiglipModel

from demo_capture.objects.networks.nouns import PHRASES
from demo_capture.objects.networks.weights import CLASSIFIER, GRAPHS, RECOGNISER, SEGMENTER
from world_model.english import with_article

_CAPTIONS = ("a photo of {}.", "{} on a table.", "a blurry close-up of {}.")
_OPSET = 17
_WINDOW = 8
_MOST_POINTERS = 16
_QUANTISED_LEVELS = 63
"""Seven bits, since eight overflow the 16-bit sums of processors that have only AVX2."""


def image_encoder(sam: Any, image: Tensor) -> tuple[Tensor, ...]:
    backbone, decoder = sam.vision_encoder.backbone, sam.mask_decoder
    cells = backbone.patch_embed(image)
    height, width = cells.shape[1:3]
    overall = torch.nn.functional.interpolate(backbone.pos_embed, (height, width), mode="bicubic")
    windowed = backbone.pos_embed_window.repeat(1, 1, height // _WINDOW, width // _WINDOW)
    cells = cells + (overall + windowed).permute(0, 2, 3, 1)
    stages = []
    for number, block in enumerate(backbone.blocks):
        cells = block(cells)
        stages += [cells] * (number in backbone.stage_ends)
    coarse, middle, fine = sam.vision_encoder.neck(stages)[0][1:]
    return decoder.conv_s0(fine), decoder.conv_s1(middle), coarse


def mask_decoder(
    sam: Any, fine: Tensor, middle: Tensor, coarse: Tensor, points: Tensor, labels: Tensor,
    unconditioned: Tensor,
) -> tuple[Tensor, ...]:  # fmt: skip
    """Points are shares of the picture's sides. Four masks come back for each prompt."""
    prompts, decoder = sam.prompt_encoder, sam.mask_decoder
    sparse = prompts._embed_points(points[None] * sam.image_size - 0.5, labels[None], pad=True)
    ones = torch.ones_like(coarse[0, 0])
    grid = [(ones.cumsum(axis) - 0.5) / ones.sum(axis, keepdim=True) for axis in (1, 0)]
    positions = sam.shared_image_embedding(torch.stack(grid, -1)).permute(2, 0, 1)[None]
    offset = prompts.no_mask_embed.weight[0] + unconditioned * sam.no_memory_embedding[0, 0]
    each = torch.zeros_like(points[:, :1, :1, None])
    own = (decoder.obj_score_token, decoder.iou_token, decoder.mask_tokens)
    tokens = torch.cat([torch.cat([token.weight for token in own]) + each[..., 0], sparse[0]], 1)
    image = coarse + offset[:, None, None] + each
    tokens, attended = decoder.transformer(tokens[:, None], image, positions + each, None)
    tokens = tokens[:, 0]
    upscaled = decoder.upscale_conv1(attended[:, 0].transpose(1, 2).reshape(image.shape)) + middle
    upscaled = decoder.activation(decoder.upscale_layer_norm(upscaled))
    upscaled = decoder.activation(decoder.upscale_conv2(upscaled) + fine)
    heads = [mlp(tokens[:, 2 + n]) for n, mlp in enumerate(decoder.output_hypernetworks_mlps)]
    return (
        torch.stack(heads, 1) @ upscaled.flatten(2),
        decoder.iou_prediction_head(tokens[:, 1]),
        decoder.pred_obj_score_head(tokens[:, 0]),
        sam.object_pointer_proj(tokens[:, 2:6]),
    )


def memory_encoder(sam: Any, coarse: Tensor, mask: Tensor) -> tuple[Tensor, ...]:
    scaled = mask * sam.config.sigmoid_scale_for_mem_enc + sam.config.sigmoid_bias_for_mem_enc
    return (sam.memory_encoder(coarse, scaled)[0].flatten(2).transpose(1, 2),)


def memory_attention(
    sam: Any, coarse: Tensor, memories: Tensor, pointers: Tensor, ages: Tensor
) -> tuple[Tensor, ...]:
    """`ages` counts the steps since each memory, and is 0 for one that was given, not tracked."""
    attention = sam.memory_attention
    ones = torch.ones_like(coarse[0, 0])
    cells = torch.stack([ones.cumsum(1).flatten() - 1, ones.cumsum(0).flatten() - 1], -1)
    turns = (cells[:, :, None] / _periods(128)).flatten(1)
    cos, sin = turns.cos(), turns.sin()
    places = _sine_positions(ones, 64) + sam.memory_temporal_positional_encoding[ages - 1, 0]
    angles = (ages[:, None] / (_MOST_POINTERS - 1)) / _periods(128)
    times = sam.temporal_positional_encoding_projection_layer(
        torch.cat([angles.sin(), angles.cos()], -1)
    )
    timed = (pointers.reshape(-1, 4, 64) + times[:, None]).reshape(-1, 64)
    values = torch.cat([memories.reshape(-1, 64), pointers.reshape(-1, 64)])

    def rotated(rows: Tensor) -> Tensor:
        turned = torch.stack([-rows[..., 1::2], rows[..., ::2]], -1).flatten(-2)
        return (rows * cos + turned * sin).reshape(-1, 256)

    def attend(part: Any, rows: Tensor, keys: Tensor) -> Tensor:
        return torch.softmax((rotated(part.q_proj(rows)) * part.scaling) @ keys.T, -1)

    rows = coarse[0].flatten(1).T + 0.1 * _sine_positions(ones, 256)
    for layer in attention.layers:
        own, cross = layer.self_attn, layer.cross_attn_image
        normed = layer.layer_norm1(rows)
        weights = attend(own, normed, rotated(own.k_proj(normed)))
        rows = rows + own.o_proj(weights @ own.v_proj(normed))
        keys = torch.cat([rotated(cross.k_proj(memories + places)), cross.k_proj(timed)])
        # The weights sum to one, so values may be mixed while they are still narrow.
        mixed = attend(cross, layer.layer_norm2(rows), keys) @ values
        rows = rows + cross.o_proj(cross.v_proj(mixed))
        rows = rows + layer.linear2(layer.activation(layer.linear1(layer.layer_norm3(rows))))
    return (attention.layer_norm(rows).T.reshape(coarse.shape),)


def classifier(resnet: Any, image: Tensor) -> tuple[Tensor, ...]:
    features = resnet.resnet(image).pooler_output
    return resnet.classifier(features), features.flatten(1)


def recogniser(siglip: Any, image: Tensor) -> tuple[Tensor, ...]:
    features = siglip.vision_model(image).pooler_output
    return (features / features.norm(dim=-1, keepdim=True) * siglip.logit_scale.exp(),)


def embed_nouns(siglip: Any) -> None:
    """The text half runs only here."""
    tokenizer = AutoTokenizer.from_pretrained(RECOGNISER.name, revision=RECOGNISER.revision)
    rows = []
    for _, phrase in PHRASES:
        texts = [caption.format(with_article(phrase)) for caption in _CAPTIONS]
        tokens = tokenizer(texts, padding="max_length", max_length=64, return_tensors="pt")
        features = siglip.text_model(tokens["input_ids"]).pooler_output
        mean = (features / features.norm(dim=-1, keepdim=True)).mean(0)
        rows.append(mean / mean.norm())
    np.save(GRAPHS / "nouns.npy", torch.stack(rows).numpy().astype(np.float16))


def _periods(count: int) -> Tensor:
    return 10000 ** (2 * (torch.arange(count) // 2) / count)


def _sine_positions(ones: Tensor, channels: int) -> Tensor:
    """SAM's code for each cell of a grid of any size; the library's own fixes the size."""
    phases = torch.arange(channels // 2) % 2 * math.pi / 2
    shares = (ones.cumsum(axis) / ones.sum(axis, keepdim=True) for axis in (0, 1))
    angles = (2 * math.pi * share.reshape(-1, 1) / _periods(channels // 2) for share in shares)
    return torch.cat([(angle + phases).sin() for angle in angles], -1)


def export(
    model: Any, part: Callable[..., tuple[Tensor, ...]], inputs: Mapping[str, tuple[Tensor, str]],
    *, quantised: bool = False,
) -> None:  # fmt: skip
    """Each input comes with an example, and with the numbers of its axes that may vary."""

    class Part(torch.nn.Module):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, *arguments: Tensor) -> tuple[Tensor, ...]:
            return part(self.model, *arguments)

    written = io.BytesIO()
    torch.onnx.export(
        Part().eval(),
        tuple(example for example, _ in inputs.values()),
        written,
        input_names=list(inputs),
        dynamic_axes={n: {int(a): f"{n}{a}" for a in axes} for n, (_, axes) in inputs.items()},
        opset_version=_OPSET,
        do_constant_folding=False,
        dynamo=False,
    )
    graph = onnx.load_from_string(written.getvalue())
    if quantised:
        _quantise(graph)
    weights = _strip(graph)
    Path(GRAPHS, f"{part.__name__}.txt").write_text("\n".join(weights) + "\n", encoding="utf-8")
    Path(GRAPHS, f"{part.__name__}.onnx").write_bytes(graph.SerializeToString())


def _quantise(model: Any) -> None:
    """Multiply by weights in integers. The runtime rounds the weights once, as it loads them."""
    graph = model.graph
    weights = {tensor.name for tensor in graph.initializer}
    turned = {n.output[0] for n in graph.node if n.op_type == "Transpose" and n.input[0] in weights}
    levels = torch.tensor(float(_QUANTISED_LEVELS)).numpy()
    graph.initializer.append(numpy_helper.from_array(levels, "levels"))
    nodes = []
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in turned:
            nodes.append(node)
            continue
        (rows, weight), (out,) = node.input, node.output
        size, most, scale, ratio, whole, byte = (f"{out}.{step}" for step in range(6))
        nodes += [
            helper.make_node("Abs", [weight], [size]),
            helper.make_node("ReduceMax", [size], [most], axes=[0], keepdims=0),
            helper.make_node("Div", [most, "levels"], [scale]),
            helper.make_node("Div", [weight, scale], [ratio]),
            helper.make_node("Round", [ratio], [whole]),
            helper.make_node("Cast", [whole], [byte], to=onnx.TensorProto.INT8),
            helper.make_node(
                "DynamicQuantizeMatMul", [rows, byte, scale], [out], domain="com.microsoft"
            ),
        ]
    del graph.node[:]
    graph.node.extend(nodes)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def _strip(model: Any) -> list[str]:
    """Leave out where each step was traced, and the weights, whose names are returned."""
    graph = model.graph
    names = {item.name: item.name for item in graph.input}
    for tensor in graph.initializer:
        published = tensor.name.removeprefix("model.")
        names[tensor.name] = published
        if tensor.name != published:
            tensor.ClearField("raw_data")
            tensor.data_location = onnx.TensorProto.EXTERNAL
            tensor.external_data.add(key="location", value="model.safetensors")
        tensor.name = published
    names[""] = ""
    for node in graph.node:
        node.name = node.doc_string = ""
        for ends in (node.input, node.output):
            ends[:] = [names.setdefault(name, f"{len(names):x}") for name in ends]
    for output in graph.output:
        output.name = names[output.name]
    del graph.value_info[:]
    return [tensor.name for tensor in graph.initializer if tensor.external_data]


def main() -> None:
    sam = Sam2VideoModel.from_pretrained(
        SEGMENTER.name, revision=SEGMENTER.revision, attn_implementation="eager"
    )
    resnet = ResNetForImageClassification.from_pretrained(
        CLASSIFIER.name, revision=CLASSIFIER.revision
    )
    siglip = SiglipModel.from_pretrained(
        RECOGNISER.name, revision=RECOGNISER.revision, attn_implementation="eager"
    )
    image = torch.rand(1, 3, 448, 672)
    with torch.no_grad():
        fine, middle, coarse = ((features, "23") for features in image_encoder(sam, image))
        export(sam, image_encoder, {"image": (image, "23")}, quantised=True)
        prompts = {
            "points": (torch.rand(3, 2, 2), "01"),
            "labels": (torch.ones(3, 2, dtype=torch.int64), "01"),
            "unconditioned": (torch.ones(1), ""),
        }
        export(sam, mask_decoder, {"fine": fine, "middle": middle, "coarse": coarse, **prompts})
        export(sam, memory_encoder, {"coarse": coarse, "mask": (image[:, :1], "23")})
        bank = {
            "memories": (torch.rand(3, 28 * 42, 64), "01"),
            "pointers": (torch.rand(3, 256), "0"),
            "ages": (torch.tensor([0, 2, 1]), "0"),
        }
        export(sam, memory_attention, {"coarse": coarse, **bank})
        export(resnet, classifier, {"image": (image, "023")})
        export(siglip, recogniser, {"image": (torch.rand(1, 3, 224, 224), "")})
        embed_nouns(siglip)


if __name__ == "__main__":
    main()
