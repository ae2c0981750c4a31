"""push and pull beside cp and sha256sum, on Linux: uv run python benchmarks/transfer.py [MiB]"""

import filecmp
import os
import subprocess
import sys
import time
from pathlib import Path

from harness import TOOLCRIB, print_row, scratch_root
from server import TOKEN, serving


def seconds(*commands: list[str | Path]) -> float:
    os.sync()
    started = time.perf_counter()
    for command in commands:
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def main(mebibytes: int) -> None:
    os.environ["TOOLCRIB_TOKEN"] = TOKEN
    with scratch_root() as root:
        source, copy = root.with_name("source.bin"), root.with_name("copy.bin")
        with source.open("wb") as stream:
            stream.writelines(os.urandom(2**20) for _ in range(mebibytes))
        baseline = seconds(["cp", source, copy], ["sha256sum", copy])
        copy.unlink()
        print_row(f"{mebibytes:,} MiB of random bytes", "seconds", "share of the first's speed")
        print_row("cp and sha256sum", baseline, 1.0)
        with serving([*TOOLCRIB, "serve", "--root", root]) as server:
            url = ["--url", f"http://127.0.0.1:{server.port}"]
            for words in (["push", source, "root:big.bin"], ["pull", "root:big.bin", copy]):
                took = seconds([*TOOLCRIB, *words, *url])
                print_row(words[0], took, baseline / took)
            peak = Path(f"/proc/{server.pid}/status").read_text().partition("VmHWM:")[2]
            print_row("the server's peak MiB", int(peak.split()[0]) / 1024, "")
        assert filecmp.cmp(source, copy, shallow=False)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2048)
