"""Runs a program, and prints its time, peak memory and output: `measure.py FOLDER PROGRAM...`.

A child's peak starts at its parent's, so the parent is this small process and not the benchmark.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time

ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ["OPENBLAS", "OMP", "MKL"]}

with tempfile.TemporaryFile("w+") as stdout:
    moments = [time.perf_counter()]
    child = subprocess.Popen(
        sys.argv[2:], cwd=sys.argv[1], env=os.environ | ONE_THREAD, stdout=stdout, stderr=subprocess.PIPE, text=True
    )
    notes = []
    for line in child.stderr:
        notes.append(line)
        moments.append(time.perf_counter())
    status = child.wait()
    moments.append(time.perf_counter())
    stdout.seek(0)
    outputs = {"status": status, "stdout": stdout.read(), "stderr": "".join(notes)}

used = resource.getrusage(resource.RUSAGE_CHILDREN)
usage = {
    "ms": 1000 * (moments[-1] - moments[0]),
    "cpuMs": 1000 * (used.ru_utime + used.ru_stime),
    "silenceMs": 1000 * max(later - earlier for earlier, later in zip(moments, moments[1:])),
    "megabytes": used.ru_maxrss / 1e6 * (1 if sys.platform == "darwin" else 1024),
}
print(json.dumps(usage | outputs))
