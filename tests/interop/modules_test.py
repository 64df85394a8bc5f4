"""The optional libraries stay out of the tool itself."""

import re
import shutil
import subprocess

import pytest

from samples import QUICK, hourly, tidegate


def test_the_tool_starts_without_them():
    libraries = subprocess.check_output(["ldd", shutil.which("tidegate")], text=True)
    assert "libc.so" in libraries
    assert not re.search("protobuf|onnx|httplib|libhwy", libraries)


@pytest.mark.parametrize(
    ("command", "module", "package"),
    [
        ("export run --onnx model.onnx", "export", "libonnx-dev"),
        ("serve run --port 0", "serve", "libcpp-httplib-dev"),
    ],
)
def test_a_module_that_cannot_be_loaded_names_its_package(tmp_path, command, module, package):
    hourly().to_csv(tmp_path / "data.csv", index=False)
    tidegate(f"fit data.csv {QUICK} --target y --model naive --out run", tmp_path)
    tool = shutil.copy(shutil.which("tidegate"), tmp_path)
    (tmp_path / f"libtidegate_{module}.so").write_text("cut short")
    refused = subprocess.run([tool, *command.split()], cwd=tmp_path, capture_output=True, text=True)
    assert refused.returncode == 1
    assert package in refused.stderr
