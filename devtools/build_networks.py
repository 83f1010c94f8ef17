"""Export the networks that see objects as ONNX graphs that hold no weights.

It needs PyTorch, so run it in an environment of its own: `make networks`. Each weight keeps the
name that it has in the published file, from which the product fills it in.
"""

import io
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor
from transformers import AutoTokenizer, Sam2VideoModel, SiglipModel

from demo_capture.objects.networks.weights import GRAPHS, RECOGNISER, SEGMENTER
from demo_capture.objects.nouns.vocabulary import PHRASES
from world_model.english import with_article

_CAPTIONS = ("a photo of {}.", "{} on a table.", "a blurry close-up of {}.")
_OPSET = 17
_WINDOW = 8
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
        export(siglip, recogniser, {"image": (torch.rand(1, 3, 224, 224), "")})
        embed_nouns(siglip)


if __name__ == "__main__":
    main()
