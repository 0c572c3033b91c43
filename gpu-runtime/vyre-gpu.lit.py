"""Lets a lit suite run GPU tests through libVyreGpuRuntime.so. In lit.cfg.py, after
the suite has put MLIR's tools on its PATH:

    lit_config.load_config(config, "PREFIX/lib/vyre-gpu.lit.py")

The manual's reference/gpu-runtime.md lists what this defines.
"""

import os
import shlex
import shutil


def configure(config, lit_config, folder):
    def setting(name, default):
        variable = f"VYRE_{name.upper()}"
        value = lit_config.params.get(f"vyre_{name}") or os.environ.get(variable)
        config.environment[variable] = value or config.environment.get(variable, default)
        return config.environment[variable]

    def beside(program, *parts):
        """A path in the installation that has `program`, if that is on the PATH."""
        found = shutil.which(program, path=config.environment.get("PATH"))
        return found and os.path.normpath(os.path.join(os.path.realpath(found), "../..", *parts))

    device = setting("device", "sim")
    if device not in ("sim", "cuda"):
        lit_config.fatal(f"expected sim or cuda in vyre_device or VYRE_DEVICE, found '{device}'")
    config.available_features.add(f"vyre-{device}")
    if setting("check", "1" if device == "sim" else "0") != "0":
        config.available_features.add("vyre-check")
    setting("seed", "0")
    if "CUDA_VISIBLE_DEVICES" in os.environ:
        config.environment["CUDA_VISIBLE_DEVICES"] = os.environ["CUDA_VISIBLE_DEVICES"]

    # mlir-opt links libdevice from CUDA_ROOT, which lit leaves out of the environment.
    roots = [os.environ.get(name) for name in ("CUDA_ROOT", "CUDA_HOME", "CUDA_PATH")]
    for root in filter(None, [config.environment.get("CUDA_ROOT"), *roots, beside("nvcc")]):
        if os.path.exists(os.path.join(root, "nvvm/libdevice/libdevice.10.bc")):
            config.environment["CUDA_ROOT"] = root
            config.available_features.add("libdevice")
            break

    # Upstream's lit.local.cfg files read these.
    config.enable_cuda_runner = True
    config.gpu_compilation_format = "isa"

    # lit applies substitutions in order, so these two win over the suite's own.
    config.substitutions[:0] = [
        ("%mlir_cuda_runtime", shlex.quote(os.path.join(folder, "libVyreGpuRuntime.so"))),
        ("%gpu_compilation_format", "isa"),
    ]
    for name in ("mlir_runner_utils", "mlir_c_runner_utils", "mlir_async_runtime"):
        if library := beside("mlir-runner", "lib", f"lib{name}.so"):
            config.substitutions.append((f"%{name}", shlex.quote(library)))


configure(config, lit_config, os.path.dirname(os.path.abspath(__file__)))
