"""A request does not depend on its alert."""

import json
import socket

import anyio

from tests.approvals.asking import DOOR
from tests.support.alerts import receiving
from tests.support.clock import eventually
from tests.support.process import Postern


def list_approvals(gateway, tmp_path):
    postern = Postern(tmp_path / "home", POSTERN_DATA_DIR=str(gateway.folder.path))
    with gateway.folder.announced(gateway.parts.address):
        return json.loads(postern.run("approvals", "list", "--json").stdout)


async def test_a_request_is_shown_decided_and_answered_while_its_alert_hangs(
    asking, gateway, console, tmp_path
):
    async def result_of(name):
        listed = await gateway.admin("GET", "/admin/alerts")
        return {each["id"]: each["last_result"] for each in listed}[channels[name]["id"]]

    async with receiving() as webhook:
        webhook.answering.clear()
        with socket.socket() as closed:
            closed.bind(("127.0.0.1", 0))
            hosts = {"hanging": webhook.host, "refusing": f"127.0.0.1:{closed.getsockname()[1]}"}
            # Apprise would give up by itself after 4 s, which a busy machine can take.
            channels = {
                name: await gateway.admin(
                    "POST", "/admin/alerts", {"address": f"json://{host}/hook?rto=600"}
                )
                for name, host in hosts.items()
            }
            call, request = await asking.ask()
            with anyio.fail_after(30):
                assert request["id"] in (await webhook.posts.get()).json["message"]
            refused = await eventually(lambda: result_of("refusing"))
        assert "could not be reached" in refused["error"]

        assert "butler asks for your approval" in (await console.get("/")).text
        listed = await anyio.to_thread.run_sync(list_approvals, gateway, tmp_path)
        assert listed == [request]
        await asking.shows(entity_id=DOOR, state="locked")
        await console.post(f"/approvals/{request['id']}/approve")
        assert ((await call)["ok"], asking.targets_sent) == (True, [[DOOR]])

        # Only an alert that was still on its way can succeed now.
        assert await result_of("hanging") is None
        webhook.answering.set()
        assert (await eventually(lambda: result_of("hanging")))["ok"]
