import re
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_examples_run():
    shutil.copy(ROOT / "datasets/demo/seattle-weather.csv", ".")
    code = subprocess.check_output(
        ["sh", ROOT / "tests/support/page_code.sh", ROOT / "docs/python.md", "python"]
    )
    names = {}
    exec(code, names)
    assert names["forecast"]["time"].dt.strftime("%F").tolist() == [f"2016-01-0{day}" for day in range(1, 8)]
    assert names["model"].predict(names["weather"]).equals(names["forecast"])
    assert Path("forecast.png").read_bytes().startswith(b"\x89PNG")
    assert names["small"].targets == ["wind"]
    assert len(names["best"].trials) == 6


def test_the_page_and_a_failed_install_name_every_package():
    needed = re.search(r"^tool_packages=\((.*?)\)", (ROOT / "run").read_text(), re.DOTALL | re.MULTILINE)[
        1
    ].split()
    for file in ("pyproject.toml", "docs/python.md"):
        assert set(needed) <= set((ROOT / file).read_text().split()), file
