"""A newcomer's first `dsm demo`, which compiles the loops, and the second. It takes about 15 seconds."""

import os
import resource
import subprocess
import sys
import tempfile
import time

from common import WORK, demo, few, report


def timed_demo(compiled):
    """The seconds of waiting and of processor time, with an empty store and this folder of compiled loops."""
    with tempfile.TemporaryDirectory(dir=WORK) as store:
        work = few(["demo"], ["build", "ppmi-svd", *demo()["corpus"]["paths"][:3]])
        command = [sys.executable, "-m", "dsmcore", *work, "--store", store]
        start, used = time.perf_counter(), processor_seconds()
        settings = os.environ | few({"NUMBA_CACHE_DIR": compiled}, {})
        subprocess.run(command, env=settings, capture_output=True, check=True)
        return time.perf_counter() - start, processor_seconds() - used


def processor_seconds():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def main():
    with tempfile.TemporaryDirectory(dir=WORK) as compiled:
        (first, first_used), (second, second_used) = timed_demo(compiled), timed_demo(compiled)
    detail = f"the second takes {second:.1f} s, and {first_used - second_used:.1f} s less of the processor"
    report("seconds of the first `dsm demo`", first, at_most=7, detail=detail)


if __name__ == "__main__":
    main()
