"""Runs a program, and prints its time, peak memory and output: `measure.py FOLDER PROGRAM...`.

A child's peak starts at its parent's, so the parent is this small process and not the benchmark.
"""

import json
import os
import resource
import subprocess
import sys
import time

ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ["OPENBLAS", "OMP", "MKL"]}

start = time.perf_counter()
child = subprocess.run(
    sys.argv[2:], cwd=sys.argv[1], env=os.environ | ONE_THREAD, capture_output=True, text=True
)
ms = 1000 * (time.perf_counter() - start)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
megabytes = peak / 1e6 * (1 if sys.platform == "darwin" else 1024)
outputs = {"status": child.returncode, "stdout": child.stdout, "stderr": child.stderr}
print(json.dumps({"ms": ms, "megabytes": megabytes, **outputs}))
