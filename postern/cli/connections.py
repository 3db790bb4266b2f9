"""`postern connections`."""

import sys
from collections.abc import Sequence

import click

from postern.cli.client import LONG_SECONDS, AdminClient, find_gateway
from postern.cli.connect import (
    finish_sign_in,
    from_flags,
    one_secret,
    print_connected,
    read_secrets,
)
from postern.cli.output import json_option, note, print_json, print_table, report, say
from postern.cli.progress import showing_progress
from postern.owner.results import ConnectionInfo, EditedConnection, SyncResult

_id_argument = click.argument("connection_id", metavar="ID")


@click.group()
def connections() -> None:
    """See and manage the connected sources."""


@connections.command("list")
@json_option
def list_connections(as_json: bool) -> None:
    """List the connections, where each is and how fresh."""
    rows = find_gateway().request("GET", "connections")
    if as_json:
        print_json(rows)
    else:
        print_connections(rows)


@connections.command()
@_id_argument
@click.option("--label", metavar="LABEL", help="What you and your agents will see it called.")
@click.option(
    "--url",
    metavar="URL",
    help="Its new address, which is sent the stored secret unless you give another. "
    "Each … keeps a hidden part.",
)
@click.option("--secret-stdin", is_flag=True, help="Read its new password or token from stdin.")
@json_option
def edit(
    connection_id: str, label: str | None, url: str | None, secret_stdin: bool, as_json: bool
) -> None:
    """Change a connection's label, address or secret.

    The change is tried before it is saved. It keeps its id, and so the keys' limits.
    """
    changes = {name: value for name, value in (("label", label), ("url", url)) if value is not None}
    if not (changes or secret_stdin):
        raise click.UsageError("Give --label, --url or --secret-stdin.")
    gateway = find_gateway()
    if secret_stdin:
        changes["secret"] = one_secret("secret", "New secret", twice=False)
    elif url is not None:
        _tell_of_stored_secret(gateway, connection_id, url)
    body = {"changes": changes, "send_stored": True}
    row: EditedConnection = gateway.request(
        "POST", "connections", connection_id, "edit", body=body, timeout=LONG_SECONDS
    )
    for warning in row["warnings"]:
        note(f"Warning: {warning}")
    said = f"Saved {connection_id}. "
    said += "Its records were kept." if url is None else "Its records now follow the new address."
    if row["shared_with"]:
        said += f" The new secret also serves {', '.join(row['shared_with'])}."
    report(row, said, as_json=as_json)


def _tell_of_stored_secret(gateway: AdminClient, connection_id: str, url: str) -> None:
    """Asks at a terminal, and tells a script, before the stored secret goes to another server."""
    from postern.core.addresses import is_same_server  # Other commands start without the core.

    listed = {row["connection_id"]: row for row in gateway.request("GET", "connections")}
    row = listed.get(connection_id, {})
    if row.get("url") is None or is_same_server(row["url"], url):
        return
    forms = {each["provider"]: each["form"] for each in gateway.request("GET", "providers")}
    if any(field["name"] == "url" for field in forms.get(row["provider"], ())):
        note(f"The password or token stored for {row['url']} will be sent to the new address.")
        if sys.stdin.isatty() and sys.stderr.isatty() and not click.confirm("Go on?", err=True):
            raise click.ClickException("nothing was changed")


@connections.command("sign-in")
@_id_argument
@click.option("--secret-stdin", is_flag=True, help="Read the app's new secret from stdin.")
@json_option
def sign_in(connection_id: str, secret_stdin: bool, as_json: bool) -> None:
    """Sign in again at Google, Microsoft or Plaid, keeping the connection and its records."""
    gateway = find_gateway()
    body = read_secrets(["secret"]) if secret_stdin else {}
    begun = gateway.request("POST", "connections", connection_id, "sign-in", body=body)
    print_connected(gateway, finish_sign_in(gateway, begun), as_json)


@connections.command("set")
@_id_argument
@click.argument("assignments", metavar="[NAME=VALUE]...", nargs=-1)
@json_option
def set_options(connection_id: str, assignments: tuple[str, ...], as_json: bool) -> None:
    """Change a connection's options, such as poll_minutes, or just show them."""
    body = {"options": from_flags({}, assignments)}
    row: ConnectionInfo = find_gateway().request("PATCH", "connections", connection_id, body=body)
    options = ", ".join(f"{name}={value}" for name, value in row["options"].items())
    report(row, f"{connection_id}: {options or 'no options'}", as_json=as_json)


@connections.command()
@_id_argument
@json_option
def sync(connection_id: str, as_json: bool) -> None:
    """Sync a connection now, and wait for it."""
    result: SyncResult = find_gateway().request(
        "POST", "connections", connection_id, "sync", timeout=LONG_SECONDS
    )
    if as_json:
        print_json(result)
    if not result["synced"]:
        cause = f": {result['error']}" if result["error"] else ""
        when = result["next_possible_at"]
        fix = f"try again at {when}" if when else "see `postern connections list`"
        raise click.ClickException(f"{connection_id} was not synced{cause}; {fix}")
    if not as_json:
        say(f"Synced {connection_id}.")


@connections.command()
@_id_argument
@json_option
def pause(connection_id: str, as_json: bool) -> None:
    """Stop talking to a source until it is resumed."""
    row = find_gateway().request("POST", "connections", connection_id, "pause")
    report(row, f"Paused {connection_id}.", as_json=as_json)


@connections.command()
@_id_argument
@json_option
def resume(connection_id: str, as_json: bool) -> None:
    """Start a paused connection again."""
    row = find_gateway().request("POST", "connections", connection_id, "resume")
    report(row, f"Resumed {connection_id}.", as_json=as_json)


@connections.command()
@_id_argument
@click.option("--force", is_flag=True, help="Even if the provider cannot be told.")
@json_option
def remove(connection_id: str, force: bool, as_json: bool) -> None:
    """Forget a connection, its credentials and its records."""
    gateway, query = find_gateway(), {"force": force or None}
    with showing_progress(gateway):
        row = gateway.request(
            "DELETE", "connections", connection_id, query=query, timeout=LONG_SECONDS
        )
    report(row, f"Removed {connection_id}.", as_json=as_json)


def print_connections(rows: Sequence[ConnectionInfo]) -> None:
    if not rows:
        say("No connections yet. `postern connect --help` lists the providers.")
        return
    print_table(
        ["id", "provider", "sector", "label", "state", "last heard", "address", "user"],
        (
            [
                *(row["connection_id"], row["provider"], row["sector"], row["label"]),
                *(row["freshness"]["state"], row["freshness"]["last_heard_at"]),
                *(row.get("url"), row.get("username")),  # An older gateway gives neither.
            ]
            for row in rows
        ),
    )
    for row in rows:
        if error := row["freshness"]["error"]:
            say(f"{row['connection_id']}, since {error['since']}: {error['message']}")
