"""Configures lit. Run it on the build folder's test/, or on this folder with

    lit test --param tools=BIN --param llvm=LLVM_BIN --param work=FOLDER

to test the tools of another build.
"""

import os
import platform
import shutil
import sys

import lit.formats


def setting(parameter, attribute):
    value = lit_config.params.get(parameter) or getattr(config, attribute, None)
    if not value:
        lit_config.fatal(f"expected --param {parameter}=FOLDER outside a build folder")
    return os.path.abspath(value)


config.name = "Vyre"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(os.path.abspath(__file__))
config.test_exec_root = setting("work", "test_exec_root")

folders = [setting("tools", "vyre_tools"), setting("llvm", "llvm_tools")]

config.substitutions += [
    ("%root", os.path.dirname(config.test_source_root)),
    ("%inputs", os.path.join(config.test_source_root, "Inputs")),
    ("%python", sys.executable),
    # `%exits N COMMAND...` wants that status, and joins both output streams.
    ("%exits", """sh -c 'n=$1; shift; "$@" 2>&1; test $? = $n' exits"""),
    # `%remarks` goes after the options of a vyre-opt whose remarks are checked.
    ("%remarks", "--remarks-filter='.*' --mlir-disable-threading -o /dev/null 2>&1"),
]

config.available_features.add(platform.machine())
for program in ("cbc", "dpkg-shlibdeps", "file", "git", "nvcc", "ptxas"):
    if shutil.which(program):
        config.available_features.add(program)
    else:
        lit_config.note(f"{program} is not on the path: the tests that need it are skipped")

if hasattr(config, "vyre_build"):
    config.available_features.add("build")
    folders.append(os.path.dirname(config.cmake))
    cc, cxx = config.compilers
    libraries = os.path.join(config.vyre_build, "lib")
    config.substitutions[:0] = [
        ("%build", config.vyre_build),
        ("%cc", cc),
        ("%configure", f"cmake -DCMAKE_C_COMPILER={cc} -DCMAKE_CXX_COMPILER={cxx}"),
        ("%llvm_lib", config.llvm_lib),
        ("%lib", libraries),
    ]
    if config.vyre_installs:
        config.available_features.add("package")
    if os.path.exists(os.path.join(libraries, "VyrePlugin.so")):
        config.available_features.add("plugin")
    if shutil.which(config.mpiexec):
        config.available_features.add("mpi")
        config.substitutions.append(("%mpirun", config.mpiexec))
        settings = config.mpi_environment.split()
        config.environment.update(setting.split("=", 1) for setting in settings)
        if shutil.which("vyre-bench-ranks", path=folders[0]):
            config.available_features.add("bench-ranks")
    else:
        lit_config.note("Vyre was built without MPI: the tests that need it are skipped")

config.environment["PATH"] = os.pathsep.join([*folders, os.environ["PATH"]])
