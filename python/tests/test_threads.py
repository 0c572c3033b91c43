"""The GIL, Ctrl-C and forks. Each runs in a process of its own, which would hang on a failure."""

import pytest
from support import run_script

PRELUDE = """
import multiprocessing, os, signal, sys, threading, time
import numpy as np, vyre
from vyre import InOut, u32

signal.signal(signal.SIGINT, signal.default_int_handler)

@vyre.program
def wait(flags: InOut[u32]):
    vyre.atomic_store(flags, 0, 1)
    while vyre.atomic_load(flags, 1) == 0:
        pass

@vyre.program
def rounds(flags: InOut[u32]):
    while True:
        for i in vyre.forall(len(flags)):
            flags[i] |= 1

@vyre.program
def long_items(flags: InOut[u32]):
    vyre.atomic_store(flags, 0, 1)
    for i in vyre.forall(1, len(flags)):
        x = flags[i]
        for k in range(2**62 if i == 1 else 0):
            x = x * x + 3
        flags[i] = x

@vyre.program
def total(n: u32):
    return sum(i for i in vyre.forall(n))

def once_started(flags, action):
    def watch():
        while not flags[0]:
            time.sleep(0.01)
        action()
    threading.Thread(target=watch).start()

def once_waiting_in(function, action):
    # The main thread then gives up the GIL only where it waits.
    sys.setswitchinterval(1000)
    def watch():
        while sys._current_frames()[threading.main_thread().ident].f_code.co_name != function:
            time.sleep(0.01)
        action()
    threading.Thread(target=watch).start()

def interrupt():
    os.kill(os.getpid(), signal.SIGINT)

flags = np.zeros(5000, np.uint32)
"""


def test_a_launch_releases_the_gil(tmp_path):
    run_script(tmp_path, PRELUDE + "once_started(flags, lambda: flags.fill(1)); wait(flags)")


@pytest.mark.parametrize("program", ["wait", "rounds", "long_items"])
def test_ctrl_c_ends_a_launch_and_the_device_goes_on(tmp_path, program):
    assert run_script(tmp_path, PRELUDE + f"""
for threads in (1, 2, 7):
    device = vyre.Device("cpu", threads=threads)
    for _ in range(3):
        flags.fill(0)
        once_started(flags, interrupt)
        try:
            {program}.on(device)(flags)
        except KeyboardInterrupt:
            print(total.on(device)(100000))
""") == "4999950000\n" * 9


def test_ctrl_c_just_before_a_launch_is_not_lost(tmp_path):
    assert run_script(tmp_path, PRELUDE + """
import ctypes, functools

@vyre.program
def mark(flags: InOut[u32], k: u32):
    flags[k] = 1

class Zero:
    # No line of Python's runs between this signal and the launch.
    __index__ = staticmethod(functools.partial(ctypes.CDLL(None)["raise"], int(signal.SIGINT)))

mark(flags, 1)
try:
    mark(flags, Zero())
except KeyboardInterrupt:
    mark(flags, 2)
    print(flags[:3])
""") == "[0 1 1]\n"


def test_ctrl_c_ends_a_graph_job(tmp_path):
    assert run_script(tmp_path, PRELUDE + """
graph = vyre.Graph([(0, 1), (1, 2)], device="cpu")
once_waiting_in("pagerank", lambda: (time.sleep(0.1), interrupt()))
try:
    graph.pagerank(iterations=2**32 - 1)
except KeyboardInterrupt:
    print(graph.bfs(0).depths.tolist())
""") == "[0, 1, 2]\n"


def test_ctrl_c_spares_the_launch_of_another_thread(tmp_path):
    assert run_script(tmp_path, PRELUDE + """
total(1)
other = threading.Thread(target=lambda: print(wait(flags)))
other.start()
while not flags[0]:
    time.sleep(0.01)
once_waiting_in("_launch", interrupt)
try:
    total(1)
except KeyboardInterrupt:
    print("interrupted", other.is_alive())
flags[1] = 1
other.join()
""") == "interrupted True\nNone\n"


def test_a_handler_of_the_users_lets_the_launch_end(tmp_path):
    assert run_script(tmp_path, PRELUDE + """
signal.signal(signal.SIGINT, lambda *_: print("handled"))
once_started(flags, lambda: (interrupt(), time.sleep(0.1), flags.fill(1)))
wait(flags)
""") == "handled\n"


def test_python_can_exit_while_daemon_threads_launch(tmp_path):
    run_script(tmp_path, PRELUDE + """
def keep_launching():
    while True:
        flags[0] = total(100000) > 0
for _ in range(3):
    threading.Thread(target=keep_launching, daemon=True).start()
while not flags[0]:
    time.sleep(0.01)
""")


def test_threads_and_forked_processes(tmp_path):
    assert run_script(tmp_path, PRELUDE + """
from concurrent.futures import ThreadPoolExecutor
with ThreadPoolExecutor(4) as pool:
    assert list(pool.map(total, range(300))) == [sum(range(n)) for n in range(300)]
old = vyre.Device("cpu")
def use_old(n):
    try:
        total.on(old)(n)
    except vyre.Error as error:
        return str(error)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(total, [4, 5]), pool.apply(use_old, [1]))
""").startswith("[6, 10] a device does not survive a fork")
