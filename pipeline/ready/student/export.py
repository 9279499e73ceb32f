"""Exports the trained student to ONNX."""

import copy

import torch

from lexrel.files import write_bytes
from lexrel.ready.pieces import Batch
from pipeline.ready.onnx import export_graph, quantise_linear_maps
from pipeline.ready.settings import DISTILLED, GRAPH, load_settings
from pipeline.ready.student.network import Student
from pipeline.ready.student.tokens import open_reader
from pipeline.ready.student.training import make_student


def to_onnx(student: Student, example: Batch) -> bytes:
    """Return the student's graph with integer weights, for any batch size and text length."""
    student = copy.deepcopy(student)
    for layer in (*student.lower, *student.upper):
        quantise_linear_maps(layer)
    pairs, length = torch.export.Dim("pairs"), torch.export.Dim("length")
    inputs = {name: torch.from_numpy(array) for name, array in example._asdict().items()}
    shapes = {0: pairs, 1: length}, {0: pairs, 1: length}, {0: pairs}
    return export_graph(student, inputs, shapes, "logits")


def ready_export() -> None:
    """Write the trained student as ONNX."""
    [(_, example)] = open_reader().batches([("one", "two"), ("three", "four")], 100)
    write_bytes(GRAPH, to_onnx(make_student(load_settings(), DISTILLED), example))
