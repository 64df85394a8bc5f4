"""The ARM page's example, which `./run arm` runs once it has built both tools."""

import re

import numpy as np
import pandas as pd

from manual import CHECKOUT, run_page
from samples import table_of


def test_arm_forecasts_as_the_host_does(tmp_path):
    tables = re.findall(r"time,target,.*\n(?:2016-.*\n){7}", run_page("arm.md", tmp_path))
    host, arm = (table_of(text).set_index(["time", "target"]) for text in tables)
    deviation = pd.read_csv(CHECKOUT / "datasets/demo/seattle-weather.csv").temp_max.std()
    assert arm.index.equals(host.index)
    np.testing.assert_allclose(arm, host, rtol=0, atol=1e-4 * deviation)
    assert (tmp_path / "for-the-device/bin/tidegate").is_file()
