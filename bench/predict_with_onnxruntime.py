"""The peer of `tidegate predict MODEL DATA`, for a model that reads numbers alone.

It imports as little as it can, and converts only the rows of the window. It gives no intervals, and neither
checks nor fills the rows. Usage: predict_with_onnxruntime.py MODEL.onnx DATA.csv
"""

import csv
import json
import sys
from datetime import datetime

import numpy as np
import onnxruntime


def main() -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(sys.argv[1], options)
    about = json.loads(session.get_modelmeta().custom_metadata_map["tidegate"])
    with open(sys.argv[2], newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    columns = [header.index(column["source"]) for column in about["inputs"]["history"]]
    history = np.array(
        [[[row[column] for column in columns] for row in rows[-about["lookback"] :]]], np.float32
    )
    (forecast,) = session.run(["forecast"], {"history": history})

    before, last = (datetime.fromisoformat(row[0]) for row in rows[-2:])
    print("time,target,forecast")
    for step, value in enumerate(forecast[0, :, 0], 1):
        print((last + step * (last - before)).isoformat(), about["targets"][0], value, sep=",")


if __name__ == "__main__":
    main()
