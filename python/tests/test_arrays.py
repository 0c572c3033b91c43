"""Arrays on their way in and out, and the launch around them."""

import array
import gc
import pickle
import sys

import numpy as np
import pytest
from support import BUILD, ROOT, run, run_script

import vyre
from vyre import In, InOut, u32


@vyre.program
def add(values: In[u32], sums: InOut[u32], factor: u32 = 1):
    for i in vyre.forall(len(values)):
        sums[i] += values[i] * factor


class OnlyDlpack:
    """A producer from before DLPack 1.0, without the buffer protocol."""

    def __init__(self, values):
        self.values = values

    def __dlpack_device__(self):
        return self.values.__dlpack_device__()

    def __dlpack__(self, stream=None):
        return self.values.__dlpack__()


class NewDlpack(OnlyDlpack):
    def __dlpack__(self, **options):
        return self.values.__dlpack__(**options)


def words(*values):
    return np.array(values, np.uint32)


@pytest.mark.parametrize("wrap", [np.asarray, memoryview, OnlyDlpack, NewDlpack,
                                  lambda values: values.reshape(2, 2)])
def test_arrays_are_written_in_place_and_released(device, wrap):
    values, sums = words(1, 2, 3, 4), words(0, 10, 10, 10, 10)
    references = sys.getrefcount(values)
    add.on(device)(wrap(values), wrap(sums[1:]), factor=np.uint8(2))
    assert sums.tolist() == [0, 12, 14, 16, 18] and sys.getrefcount(values) == references


def test_needs_no_numpy(tmp_path):
    sums = array.array("I", [1, 1])
    add(memoryview(bytes(words(3, 4))).cast("I"), sums)
    assert sums.tolist() == [4, 5]
    assert run_script(tmp_path, "import sys, vyre; print('numpy' in sys.modules)") == "False\n"


def read_only():
    values = words(1, 2)
    values.flags.writeable = False
    return values


@pytest.mark.parametrize("sums, reason", [
    (np.zeros(2, np.int32), "expected an array of u32, found one of i32"),
    (np.zeros(2), "found one of f64"),
    (np.zeros(2, ">u4"), "byte order"),
    (np.zeros(2, "M8[s]"), ""),
    (np.zeros(2, object), "no integers"),
    (np.zeros(4, np.uint32)[::2], "strided"),
    (np.zeros((2, 2), np.uint32).T, "strided"),
    (OnlyDlpack(np.zeros(4, np.uint32)[::2]), "strided"),
    (OnlyDlpack(np.zeros(2, np.float32)), "found one of f32"),
    (np.zeros(9, np.uint8)[1:].view(np.uint32), "not aligned"),
    (read_only(), "read-only"),
    (NewDlpack(read_only()), "read-?only"),
    (NewDlpack(vyre.Graph([(0, 1)], device="cpu").offsets), "read-only"),
    ([1, 2], "expected an array.*found list"),
    (np.uint32(1), "found a scalar")])
def test_a_wrong_array_is_refused_by_name(device, sums, reason):
    with pytest.raises(vyre.ArgumentError, match=f"argument 'sums': .*{reason}"):
        add.on(device)(read_only(), sums)


@pytest.mark.parametrize("factor", [-1, 2**32, 2**70, 1.5, "1", None, words(1, 2)])
def test_a_wrong_scalar_is_refused_by_name(factor):
    with pytest.raises(vyre.ArgumentError, match="argument 'factor'"):
        add(words(1), words(1), factor)


def test_overlaps_and_names(device):
    values = words(1, 2, 3)
    with pytest.raises(vyre.ArgumentError, match="overlaps"):
        add.on(device)(values[:2], values[1:])
    with pytest.raises(TypeError, match="'sums'"):
        add.on(device)(values)
    assert values.tolist() == [1, 2, 3]


def test_arrays_stay_on_their_device(device):
    sums = device.zeros(3, u32)
    for _ in range(2):
        add(device.upload(words(1, 2, 3)), sums)
    assert np.asarray(sums).tolist() == sums.tolist() == list(sums) == [2, 4, 6]
    assert (sums[-1], sums.max(), len(sums), (sums == 4).sum(), (1 + sums)[0]) == (6, 6, 3, 1, 3)
    assert pickle.loads(pickle.dumps(sums)).tolist() == [2, 4, 6]
    assert np.asarray(device.zeros(0, float)).shape == (0,)
    if device.kind != "cuda":
        assert np.from_dlpack(sums).tolist() == [2, 4, 6]
    if device.kind != "cpu":
        with pytest.raises(vyre.ArgumentError, match="'sums': it is on another device"):
            add.on("cpu")(words(1), sums)


def test_views_share_memory_and_keep_it():
    values = vyre.Device("cpu").upload(np.arange(1 << 19))
    views = [np.asarray(values), np.from_dlpack(values), np.asarray(memoryview(values))]
    values.__dlpack__()
    values[0] = 7
    assert not np.shares_memory(np.array(values), views[0])
    del values
    while views:
        gc.collect()
        assert (views[-1][0], views.pop()[-1]) == (7, (1 << 19) - 1)


def test_artifacts(device, tmp_path):
    run(BUILD / "bin/vyre-compile", ROOT / "test/Inputs/scale.mlir", "--chip=sm_75", cwd=tmp_path)
    module, data = device.load(tmp_path / "scale.vyre"), np.array([1, -2], np.int32)
    module.launch("scale", data=data, factor=7)
    module.launch("scale", data, -1)
    module.launch_with("scale", {"data": data, "factor": 2}, grid=2, workgroup=(32,))
    assert data.tolist() == [-14, 28] and module.programs == {"scale": ["data", "factor"]}
    for name, named, reason in (
            ("other", {}, "no program is named 'other'"), ("scale", {"data": data}, "'factor'"),
            ("scale", {"data": data, "factor": 1, "more": 1}, "unknown argument 'more'"),
            ("scale", {"data": np.zeros(1), "factor": 1}, "'data': expected an array of i32")):
        with pytest.raises(vyre.ArgumentError, match=reason):
            module.launch(name, **named)
    for path, kind in ((tmp_path / "missing", "io"), (ROOT / "README.md", "bad_input")):
        with pytest.raises(vyre.Error, match=path.name) as raised:
            device.load(path)
        assert raised.value.kind == kind


@pytest.mark.parametrize("kind, options", [("gpu", {}), ("cpu:1", {}), ("cpu", {"check": True}),
                                           ("cpu", {"threads": 0}), ("sim", {"stream": 5})])
def test_a_wrong_device_is_refused(kind, options):
    with pytest.raises(vyre.ArgumentError):
        vyre.Device(kind, **options)


FAKE_GPU = {"LD_LIBRARY_PATH": str(BUILD / "unittests/libcuda")}


def test_a_gpus_arrays_are_used_where_they_are(tmp_path):
    """The simulator stands behind the driver's symbols."""
    assert run_script(tmp_path, """
        import numpy as np, vyre

        @vyre.program
        def double(values: vyre.InOut[vyre.u32]):
            for i in vyre.forall(len(values)):
                values[i] *= 2

        class Tensor:
            def __init__(self, array):
                self.array = array
            def __dlpack_device__(self):
                return self.array.__dlpack_device__()
            def __dlpack__(self, *, stream):
                print("stream", stream)
                return self.array.__dlpack__()

        array = vyre.Device().upload(np.arange(3, dtype=np.uint32))
        double(Tensor(array))
        print(array.__dlpack_device__(), array.tolist())
        try:
            double.on("cpu")(Tensor(array))
        except vyre.ArgumentError as error:
            print(error)
        depths = vyre.Graph([(0, 1), (1, 2)]).bfs(0).depths
        double(depths)
        print(depths)
        """, **FAKE_GPU).splitlines() == [
            "stream 1", "(2, 0) [0, 2, 4]",
            "argument 'values': it is on GPU 0, where this does not run",
            "vyre.Array([0 2 4], u32, on cuda)"]


@pytest.mark.parametrize("kind", ["cpu", "sim", "cuda"])
def test_the_bundles_part_needs_no_compiler(tmp_path, kind):
    run(ROOT / "scripts/bundle/pack-python", tmp_path, BUILD)
    assert not (tmp_path / "vyre/bin").exists()
    printed = run(sys.executable, "-B", tmp_path / "try_arrays.py", kind, PYTHONPATH="", **FAKE_GPU)
    assert "passed: Vyre's own arrays" in printed and "passed: NumPy" in printed


def test_an_array_changes_in_place(device):
    same = array = device.zeros(4, vyre.u32)
    expected = np.zeros(4, np.uint32)
    for each in (array, expected):
        each.fill(1)
        each += 2
        each *= each
        each[np.int64(0)] += 5
        each[-1] = 20
        each[1:3] = [30, 1]
        each[each > 25] -= 1
        each.sort()
    array -= 1
    add(words(0, 0, 0, 7), array)
    assert array is same and same.tolist() == (expected - 1 + [0, 0, 0, 7]).tolist()
    with pytest.raises(IndexError):
        array[4] = 0


def test_a_read_only_array_does_not_change(device):
    offsets = vyre.Graph([(0, 1)], device=device).offsets
    for change in (lambda: offsets.__iadd__(1), lambda: offsets.__setitem__(0, 1),
                   lambda: offsets.fill(1)):
        with pytest.raises(vyre.ArgumentError, match="read-only"):
            change()
    assert offsets.tolist() == [0, 1, 1]
