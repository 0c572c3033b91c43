"""Tries the arrays of each library that is installed, on one device. It needs no compiler.

    try_arrays.py cuda|sim|cpu
    try_arrays.py --compile       writes its artifact beside it
"""

import array
import importlib.util
import sys
import traceback
from pathlib import Path

import vyre

ARTIFACT = Path(__file__).with_name("scale.vyre")
# Large enough that a launch which did not wait for its stream would see unfinished work.
SIZE = 1 << 24


@vyre.program
def scale(data: vyre.InOut[vyre.i32], factor: vyre.i32) -> None:
    for i in vyre.forall(len(data)):
        data[i] *= factor


def require_refusal(module: vyre.Module, data: object) -> None:
    try:
        module.launch("scale", data=data, factor=1)
    except vyre.ArgumentError as error:
        assert "'data'" in str(error), error
    else:
        raise AssertionError("a wrong array was accepted")


def try_own(module: vyre.Module) -> None:
    values = array.array("i", range(-50, 50))
    module.launch("scale", data=values, factor=3)
    assert values.tolist() == list(range(-150, 150, 3))
    module.launch("scale", data=module.device.upload(values), factor=2)
    require_refusal(module, array.array("f", [1]))


def try_numpy(module: vyre.Module) -> None:
    import numpy

    resident = module.device.upload(numpy.arange(100, dtype="int32"))
    module.launch("scale", data=resident, factor=-2)
    assert (numpy.asarray(resident) == -2 * numpy.arange(100)).all()
    require_refusal(module, numpy.zeros(8, "int32")[::2])


def try_cupy(module: vyre.Module) -> None:
    import cupy

    stream = cupy.cuda.Stream(non_blocking=True)
    for each in (module, vyre.Device("cuda", stream=stream).load(ARTIFACT)):
        with stream:
            data = cupy.zeros(SIZE, "int32")
            for _ in range(100):
                data += 1
            each.launch("scale", data=data, factor=3)
            assert int(data.min()) == int(data.max()) == 300
    resident = module.device.zeros(8, vyre.i32)
    view = cupy.from_dlpack(resident)
    view += 2
    module.launch("scale", data=view, factor=5)
    module.launch("scale", data=resident, factor=2)
    assert view.tolist() == [20] * 8
    require_refusal(module, view[::2])


def try_torch(module: vyre.Module) -> None:
    import torch

    place = "cuda" if module.device.kind == "cuda" else "cpu"
    with torch.cuda.stream(torch.cuda.Stream() if place == "cuda" else None):
        data = torch.zeros(SIZE if place == "cuda" else 100, dtype=torch.int32, device=place)
        for _ in range(100):
            data += 1
        module.launch("scale", data=data, factor=3)
        assert int(data.min()) == int(data.max()) == 300
    view = torch.from_dlpack(module.device.upload(array.array("i", [1, 2])))
    module.launch("scale", data=view, factor=5)
    assert view.tolist() == [5, 10] and view.device.type == place
    require_refusal(module, data[::2])
    require_refusal(module, data.float())


def main(kind: str) -> int:
    module, failures = vyre.Device(kind).load(ARTIFACT), 0
    for name, package, attempt in (
            ("Vyre's own arrays", "vyre", try_own), ("NumPy", "numpy", try_numpy),
            ("CuPy", "cupy", try_cupy), ("PyTorch", "torch", try_torch)):
        if not importlib.util.find_spec(package):
            print(f"left out: {name}, which is not installed")
        elif package == "cupy" and kind != "cuda":
            print(f"left out: {name}, which needs a GPU")
        elif package == "torch" and kind == "cuda" \
                and not importlib.import_module(package).version.cuda:
            print(f"left out: {name}, which was built without CUDA")
        else:
            try:
                attempt(module)
                print(f"passed: {name}")
            except Exception:
                failures += 1
                print(f"failed: {name}\n{traceback.format_exc()}")
    return failures


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    if sys.argv[1] == "--compile":
        scale.save(ARTIFACT)
    else:
        sys.exit(main(sys.argv[1]))
