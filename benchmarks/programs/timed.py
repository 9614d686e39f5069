"""timed.py OUTPUT COMMAND...: prints what COMMAND used.

A child's peak memory starts at its parent's size, so the parent has to be a small process like this one.
"""

import json
import resource
import subprocess
import sys
import time

with open(sys.argv[1], "wb") as output:
    started = time.perf_counter()
    subprocess.run(sys.argv[2:], stdout=output, stderr=subprocess.DEVNULL, check=True)
    wall = time.perf_counter() - started
used = resource.getrusage(resource.RUSAGE_CHILDREN)
peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps({"cpu": used.ru_utime + used.ru_stime, "wall": wall, "megabytes": peak / 1e6}))
