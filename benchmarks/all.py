"""Every benchmark, one after another. Usage: all.py [SHARDS]"""

import subprocess
import sys
from pathlib import Path

# `speed` comes first: it leaves the model and the peer's vectors that the others use.
AT_FULL_SIZE = (
    "speed",
    "rivals",
    "memory",
    "accuracy",
    "quality",
    "contexts",
    "scalers",
    "metrics",
    "queries",
    "repl",
    "exchange",
    "families",
    "tenfold",
    "release",
    "change",
    "contrast",
    "association",
    "uses",
)
ON_ONE_SHARD = (
    "first_run",
    "chance",
    "sweep",
    "presets",
    "classics",
    "tags",
    "tokens",
    "formats",
    "intervals",
    "keywords",
    "concordance",
    "stability",
    "report",
)


def failed(name, shards):
    print(f"\n## {name}\n", flush=True)
    return subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py"), shards]).returncode != 0


def main(shards="10"):
    runs = dict.fromkeys(AT_FULL_SIZE, shards) | dict.fromkeys(ON_ONE_SHARD, "1")
    if broken := [name for name, count in runs.items() if failed(name, count)]:
        sys.exit(f"Stopped with an error: {', '.join(broken)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
