"""A group-by over a 1 GB CSV file, over MCP: its time and the server's peak memory."""

import os
import sys
import time

from harness import print_row, scratch_root, toolcrib_mcp

SIZE = int(float(sys.argv[1])) if sys.argv[1:] else 1_000_000_000
ROWS_PER_BLOCK = 100_000
REGIONS = ("north", "south", "east", "west")
QUERIES = {
    "4 groups": "SELECT region, count(*), sum(amount) FROM sales GROUP BY 1 ORDER BY 1",
    "100,000 groups": "SELECT customer, sum(amount) FROM sales GROUP BY 1 ORDER BY 2 DESC LIMIT 3",
}


def main() -> None:
    os.environ["TOOLCRIB_QUERY_TIMEOUT"] = "100"
    block = "".join(
        f"{n},2026-{n % 12 + 1:02}-{n % 28 + 1:02},{REGIONS[n % 4]},customer {n},"
        f"{n % 997}.{n % 100:02},a short note on this order\n"
        for n in range(ROWS_PER_BLOCK)
    ).encode()
    blocks = SIZE // len(block) + 1
    with scratch_root() as root:
        with (root / "sales.csv").open("wb") as stream:
            stream.write(b"id,day,region,customer,amount,note\n")
            stream.writelines([block] * blocks)
        print_row(f"Group-by, {blocks * len(block) / 1e9:.2f} GB of CSV", "Seconds", "Peak MiB")
        print_row("---", "---", "---")
        for name, sql in QUERIES.items():
            with toolcrib_mcp(root, "--profile", "full") as server:
                started = time.perf_counter()
                text = server.call("data_query", sql=sql, source="sales.csv")
                seconds = time.perf_counter() - started
                assert "customer" in text or f"east,{blocks * ROWS_PER_BLOCK // 4}," in text, text
                print_row(name, seconds, server.peak_mebibytes())


if __name__ == "__main__":
    main()
