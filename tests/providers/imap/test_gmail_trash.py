"""A key's limits hold for mail in Gmail's Trash, which keeps its labels."""

import re

import pytest

from postern.providers import presets
from tests.providers.imap.test_sync import by_subject
from tests.providers.imap.wire import fetches, imitate_gmail
from tests.support.gateway import ToolError


@pytest.fixture
async def gmail(gateway, account, wire, monkeypatch):
    imitate_gmail(wire)
    monkeypatch.setattr(presets, "GMAIL_URL", wire.url)
    account.deliver("kept", folder="Alle", flags=["id1"])
    account.deliver("binned", folder="Eimer", flags=["id2"])
    (made,) = await gateway.connect("gmail", username=account.username, secret=account.password)
    await gateway.sync(made)
    return made


async def key(gateway, kind, name):
    return await gateway.agent(kind + name, ["mail"], limits={kind: {"mail:folder_name": [name]}})


async def test_a_limit_goes_by_the_labels_and_by_the_folder(gateway, account, gmail):
    limits = ("except", "Private"), ("only", "Private"), ("except", "Eimer")
    keys = [await key(gateway, *each) for each in limits]

    async def seen():
        await gateway.sync(gmail)
        return [sorted(await by_subject(each)) for each in keys]

    account.flag("kept", "id1", "own-Private", folder="Alle")
    assert await seen() == [["binned"], ["kept"], ["kept"]]
    account.delete("kept", "Alle")
    account.deliver("kept", folder="Eimer", flags=["id1", "own-Private"])
    assert await seen() == [["binned"], ["kept"], []]
    account.flag("binned", "id2", "own-Private", folder="Eimer")
    assert await seen() == [[], ["binned", "kept"], []]


async def test_it_stays_hidden_under_another_name(gateway, account, gmail):
    agent = await key(gateway, "except", "Eimer")
    account.rename("Eimer", "Eimer2")
    await gateway.sync(gmail)
    everyone = await gateway.agent("all", ["mail"])
    assert (await by_subject(everyone, "folder_name"))["binned"] == "Eimer2"
    assert await by_subject(agent) == {"kept": "archive"}


async def test_a_row_stored_without_its_labels_is_not_fetched_past_them(gateway, account, gmail):
    agent = await key(gateway, "except", "Private")
    await gateway.parts.store.execute(
        "UPDATE records_mail SET raw = json_remove(raw, '$.labels') WHERE folder = 'trash'"
    )
    account.flag("binned", "id2", "own-Private", folder="Eimer")
    (row,) = await agent.rows("mail", where={"folder": "trash"})
    with pytest.raises(ToolError, match="no mail record"):
        await agent.call("fetch_live", sector="mail", id=row["id"])


async def test_an_unreadable_message_is_tried_again_alone_and_warns_only_those_who_see_it(
    gateway, account, wire, gmail
):
    def refuse(line):
        return b"NO Failure" if b"BODYSTRUCTURE" in line and fetches(line, 2) else None

    wire.intercept = refuse
    account.deliver("bad", folder="Eimer", flags=["id3"])
    await gateway.sync(gmail)
    wire.forget()
    await gateway.sync(gmail)
    assert re.findall(rb"UID FETCH (\S+) [^\r]*HEADER", bytes(wire.sent)) == [b"2"]
    keys = await gateway.agent("all", ["mail"]), await key(gateway, "except", "Eimer")
    pages = [await each.call("query", sector="mail") for each in keys]
    assert ["warnings" in each for each in pages] == [True, False]
