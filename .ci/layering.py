"""Checks what the C++ files include. Usage: layering.py LIST_OF_PUBLIC_HEADERS FILE..."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder may use itself and the lines above its own.
LAYERS = [
    ["kernels"],
    ["core"],
    ["layers"],
    ["optim"],
    ["datasets"],
    ["models"],
    ["tidegate.h", "tidegate.hpp"],
    ["interop"],
    ["tools", "python", "bench"],
    ["tests", "examples"],
]
DEPTH = {folder: depth for depth, folders in enumerate(LAYERS) for folder in folders}

INCLUDE = re.compile(r'\s*#\s*include\s*([<"])(.+?)[>"]')
STANDARD_HEADER = re.compile(r"[a-z_]+|std[a-z]+\.h")


def top_folder(path: str) -> str:
    return path.split("/")[0]


def fault_in_include(file: str, header: str, public: set[str]) -> str | None:
    own = header.removeprefix("tidegate/")
    if own == header:
        is_foreign = file in public and not STANDARD_HEADER.fullmatch(header)
        return "a public header may include no third-party header" if is_foreign else None
    user, used = top_folder(file), top_folder(own)
    if used != user and DEPTH.get(used, len(LAYERS)) >= DEPTH[user]:
        return f"{user} may not use {used}"
    if user == "datasets" and not own.startswith(("datasets/", "core/support/")):
        return "datasets knows nothing of networks"
    if (file in public or user == "examples") and own not in public:
        return "that header is not installed"
    return None


def faults(file: str, public: set[str]) -> Iterator[str]:
    if top_folder(file) not in DEPTH:
        yield f"{file}: its folder has no place in LAYERS"
        return
    for number, line in enumerate(Path(file).read_text(encoding="utf-8").splitlines(), 1):
        if include := INCLUDE.match(line):
            opening, header = include.groups()
            fault = "write <tidegate/...>" if opening == '"' else fault_in_include(file, header, public)
            if fault:
                yield f"{file}:{number}: {header}: {fault}"


def main() -> None:
    public = set(Path(sys.argv[1]).read_text(encoding="utf-8").split())
    if found := [fault for file in sys.argv[2:] for fault in faults(file, public)]:
        sys.exit("\n".join(found))


if __name__ == "__main__":
    main()
