"""What every exported file must pass. As a script, checks the cases that onnx_operations_test.cpp wrote."""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime

# Each is marked as supported in docs/operators.md of onnx-tensorrt, for TensorRT 8.4.
TENSORRT_OPERATORS = """
    Abs Add And Cast Clip Concat Div Erf Exp Gather GreaterOrEqual GRU Identity Less Log MatMul Max Min
    Mul Pad Pow ReduceMean ReduceMin ReduceSum Relu Reshape Sigmoid Slice Softmax Sqrt Sub Tanh
    Transpose Where"""


def checked_session(file: Path) -> Any:
    model = onnx.load(file)
    onnx.checker.check_model(model, full_check=True)
    assert [(opset.domain, opset.version) for opset in model.opset_import] == [("", 13)]
    assert {node.op_type for node in model.graph.node} <= set(TENSORRT_OPERATORS.split())
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(file, options)


def check_case(folder: Path) -> None:
    """The batch is given three times over, which is a size that the graph was not recorded with."""
    session = checked_session(folder / "model.onnx")

    def thrice(value: Any, dtype: str) -> Any:
        return np.tile(np.fromfile(folder / value.name, dtype), 3).reshape(-1, *value.shape[1:])

    results = session.run(None, {value.name: thrice(value, "f4") for value in session.get_inputs()})
    for value, result in zip(session.get_outputs(), results, strict=True):
        expected = thrice(value, "f8")
        np.testing.assert_allclose(result, expected, 0, 2e-5 * np.abs(expected).max(), err_msg=folder.name)


if __name__ == "__main__":
    for case in sys.argv[1:]:
        check_case(Path(case))
