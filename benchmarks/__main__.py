"""Runs the named benchmarks, or all of them, each in a process of its own on one thread."""

import os
import subprocess
import sys
from pathlib import Path


def main() -> None:
    sources = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    known = [source.stem for source in sources if "\ndef main(" in source.read_text("utf-8")]
    if unknown := set(sys.argv[1:]) - set(known):
        sys.exit(f"There is no benchmark named {', '.join(sorted(unknown))}. There are: {', '.join(known)}.")
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    failed = []
    for name in sys.argv[1:] or known:
        print(f"\n== {name}", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], env=environment).returncode:
            failed.append(name)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
