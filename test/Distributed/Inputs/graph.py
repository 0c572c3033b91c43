"""Prints EDGES rows of a skewed graph with kinds: graph.py NODES EDGES FORMAT_OF_AN_ID"""

import random
import sys

nodes, edges, spelling = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
draw = random.Random(1)
for _ in range(edges):
    ends = (int(nodes * draw.random() ** 3), draw.randrange(nodes))
    print(*(spelling.format(end) for end in ends), draw.randrange(1, 8), sep=",")
