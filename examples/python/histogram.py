"""Counts how often each value occurs, on the CPU and then on a simulated GPU that finds races."""

import numpy as np

import vyre


@vyre.program
def histogram(values: vyre.In[vyre.u32], counts: vyre.InOut[vyre.u32]) -> None:
    for i in vyre.forall(len(values)):
        vyre.reduce_add(counts, values[i], 1)


values = np.array([2, 0, 2, 3, 2], np.uint32)
counts = np.zeros(4, np.uint32)
histogram(values, counts)
print(counts)
histogram.on(vyre.Device("sim", check=True))(values, counts)
print(counts)
