"""Options that many commands share."""

import click

store_option = click.option("--store", metavar="DIR", help="The store.  [default: $DSM_STORE, else ./store]")
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
threads_option = click.option("--threads", type=click.IntRange(1, 1024), help="Cores to use.  [default: all]")
set_option = click.option(
    "--set", "overrides", multiple=True, metavar="KEY=VALUE", help="Change the spec: context.window=2."
)
