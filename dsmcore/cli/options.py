"""Options that many commands share."""

from typing import Any

import click

CONTEXT_SETTINGS: dict[str, Any] = {"help_option_names": ["-h", "--help"], "max_content_width": 120}
store_option = click.option("--store", metavar="DIR", help="The store.  [default: $DSM_STORE, else ./store]")
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
threads_option = click.option("--threads", type=click.IntRange(1, 1024), help="Cores to use.  [default: all]")
memory_option = click.option(
    "--memory", metavar="SIZE", help="Stay within so much, as in 4G.  [default: what is free]"
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Share the work among a Dask scheduler's workers."
)
set_option = click.option(
    "--set", "overrides", multiple=True, metavar="KEY=VALUE", help="Change the spec: context.window=2."
)
