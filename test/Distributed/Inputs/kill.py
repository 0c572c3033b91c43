"""Kills rank 1 of an mpirun once rank 0 has written some output, and prints the status."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

mpirun, *command = sys.argv[1:]
note = 'echo $$ > rank$OMPI_COMM_WORLD_RANK.pid; exec "$@"'
job = subprocess.Popen([mpirun, "-n", "3", "sh", "-c", note, "sh", *command],
                       stdin=subprocess.DEVNULL)


def written():
    try:
        files = Path("/proc", Path("rank0.pid").read_text().strip(), "fd").iterdir()
        return any(Path(os.readlink(file)).parent == Path.cwd() / "out" and file.stat().st_size
                   for file in files)
    except OSError:
        return False


try:
    deadline = time.monotonic() + 200
    while not written():
        assert job.poll() is None, "the job has ended by itself"
        assert time.monotonic() < deadline, "the job writes nothing"
        time.sleep(0.01)
    os.kill(int(Path("rank1.pid").read_text()), signal.SIGKILL)
    print("failed" if job.wait(timeout=120) else "succeeded")
finally:
    job.terminate()
