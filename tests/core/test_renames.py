"""Renaming a thing never widens a key, on real servers and in imported files."""

import pytest

from postern.core.errors import Unavailable
from postern.store.sectors.base import SectorStore
from tests.core.test_limits import calendar, seen
from tests.owner.test_erasing import erase
from tests.providers.dav.items import event
from tests.providers.microsoft.harness import message, served
from tests.support.gateway import open_gateway

pytestmark = [pytest.mark.anyio, pytest.mark.newest]


class Calendars:
    sector, field, title = "calendar", "calendar:calendar_name", "summary"

    def __init__(self, request):
        self.account, self.provider = request.getfixturevalue("radicale").new_account(), "caldav"

    async def make(self, title, name):
        await self.account.make(f"{title}/", "calendar", name)
        await self.account.put(f"{title}/a.ics", event(title))

    async def rename(self, title, name):
        await self.account.rename(f"{title}/", name)


class Folders:
    sector, field, title = "mail", "mail:folder_name", "subject"

    def __init__(self, request):
        self.account, self.provider = request.getfixturevalue("dovecot").new_account(), "imap"
        self.names = {}

    async def make(self, title, name):
        self.account.deliver(title, folder=name)
        self.names[title] = name

    async def rename(self, title, name):
        self.account.rename(self.names[title], name)
        self.names[title] = name


class Home:
    """Has `job` under Work and `diary` under Private, and two keys that see only `job`."""

    def __init__(self, gateway, source):
        self.gateway, self.source = gateway, source

    async def open(self):
        source = self.source
        await source.make("job", "Work")
        await source.make("diary", "Private")
        (self.id,) = await self.gateway.connect(source.provider, **source.account.form)
        self.keys = [
            await self.gateway.key(kind, [source.sector], limits={kind: {source.field: [name]}})
            for kind, name in (("only", "Work"), ("except", "Private"))
        ]
        return self

    async def rename(self, *renames):
        """Renames, syncs once, and returns what the two keys see."""
        await self.gateway.parts.services.sources.join_sync(self.id)
        for title, name in renames:
            await self.source.rename(title, name)
        await self.gateway.sync(self.id)
        agents = [await self.gateway.session(key) for key in self.keys]
        return [await seen(each, self.source.sector, self.source.title) for each in agents]


@pytest.fixture(params=[Calendars, Folders])
async def home(request, gateway):
    return await Home(gateway, request.param(request)).open()


async def test_both_kinds_of_limit_follow_a_rename_and_the_way_back(home):
    assert await home.rename(("job", "Office"), ("diary", "Mine")) == [["job"], ["job"]]
    await home.gateway.restart()
    assert await home.rename(("job", "Work"), ("diary", "Secret")) == [["job"], ["job"]]


async def test_what_takes_a_shown_name_stays_hidden(home):
    assert await home.rename(("job", "Office"), ("diary", "Work")) == [["job"], ["job"]]


async def test_a_keys_sentence_says_what_its_name_now_stands_for(home):
    await home.rename(("job", "Office"), ("diary", "Work"))
    for name, said in (
        ("only", "'Work' (since renamed to 'office')"),
        ("except", "'Private' (since renamed to 'work')"),
    ):
        assert said in (await home.gateway.admin("GET", f"/admin/keys/{name}/limits"))["summary"]


async def test_a_swap_of_names_shows_nothing_new(home):
    assert await home.rename(("job", "Spare"), ("diary", "Work"), ("job", "Private")) == [[], []]


async def test_an_erase_forgets_no_rename(home):
    await erase(home.gateway, "connection", home.id)
    assert await home.rename(("diary", "Mine")) == [["job"], ["job"]]


async def test_rows_that_lag_behind_a_rename_stay_hidden(home, monkeypatch):
    commit = SectorStore.commit

    def store_no_rows(store, conn, connection_id, encoded):
        if encoded.batch.size:
            raise Unavailable("cut")
        return commit(store, conn, connection_id, encoded)

    monkeypatch.setattr(SectorStore, "commit", store_no_rows)
    assert await home.rename(("diary", "Mine")) == [["job"], ["job"]]
    # The diary's row still says Private, so --only must not follow its own thing there.
    assert await home.rename(("job", "Private")) == [["job"], ["job"]]


async def test_two_calendars_that_share_a_name_are_both_hidden(gateway, request):
    home = await Home(gateway, Calendars(request)).open()
    assert await home.rename(("diary", "Work")) == [[], []]


async def test_a_folder_that_is_made_again_under_another_name_stays_hidden(gateway, request):
    home = await Home(gateway, Folders(request)).open()
    with home.source.account.client() as client:
        client.delete_folder("Private")
        client.delete_folder("Work")
    await home.source.make("diary", "Work")  # With a new UIDVALIDITY, as some servers rename.
    assert await home.rename() == [[], []]


@pytest.mark.parametrize(
    ("limits", "name", "before", "after"),
    [
        ({"except": {"mail:folder": ["trash"]}}, "Trash", [], []),
        ({"only": {"mail:folder": ["other"]}}, "Trash", [], []),
        ({"only": {"mail:folder": ["archive"]}}, "Archive", ["old"], []),
    ],
)
async def test_a_role_that_changes_with_the_name(gateway, dovecot, limits, name, before, after):
    account = dovecot.new_account()
    account.deliver("old", folder=name)
    (made,) = await gateway.connect("imap", **account.form)
    agent = await gateway.agent("a", ["mail"], limits=limits)
    assert await seen(agent, "mail", "subject") == before
    account.rename(name, "Attic")
    assert (await gateway.sync(made))["synced"]
    assert await seen(agent, "mail", "subject") == after


async def test_a_folder_stays_hidden_when_its_parent_is_renamed(tmp_path):
    async with served("mail") as graph, open_gateway(tmp_path, graph.connectors) as gateway:
        graph.put("sub", message("return"))
        await graph.add("hello")
        (made,) = [each for each in await graph.connect(gateway) if each.startswith("mail")]
        limits = {"except": {"mail:folder_name": ["Posteingang/Tax"]}}
        agent = await gateway.agent("a", ["mail"], limits=limits)
        await graph.rename("Inbox")
        assert (await gateway.sync(made))["synced"]
        assert await seen(agent, "mail", "subject") == ["hello"]


@pytest.mark.parametrize("erased", [False, True])
@pytest.mark.parametrize(
    "limits",
    [
        {"except": {"calendar:calendar_name": ["Private"]}},
        {"only": {"calendar:calendar_name": ["Mine"]}},
    ],
)
async def test_a_file_imported_again_under_another_name_stays_hidden(gateway, limits, erased):
    await gateway.import_file(calendar("Private", "a", "b"))
    agent = await gateway.agent("a", ["calendar"], limits=limits)
    if erased:
        await erase(gateway, "connection", "import-calendar")
    assert (await gateway.import_file(calendar("Mine", "a", "b", "c")))["added"]
    assert await seen(agent, "calendar", "summary") == []


async def test_the_names_of_later_files_outlast_a_restart(gateway):
    await gateway.import_file(calendar("Work", "a"))
    await gateway.import_file(calendar("Private", "b", "c"))
    limits = {"except": {"calendar:calendar_name": ["Private"]}}
    agent = await gateway.agent("a", ["calendar"], limits=limits)
    await gateway.restart()
    await gateway.import_file(calendar("Mine", "b", "c"))
    assert await seen(agent, "calendar", "summary") == ["a"]


async def test_a_file_with_no_name_leaves_its_events_in_their_calendar(gateway):
    await gateway.import_file(calendar("Private", "a"))
    limits = {"except": {"calendar:calendar_name": ["Private"]}}
    agent = await gateway.agent("a", ["calendar"], limits=limits)
    await gateway.import_file(calendar("", "a", "b"))
    assert await seen(agent, "calendar", "summary") == ["b"]


async def test_files_that_share_an_event_do_not_hide_each_other(gateway):
    limits = {"except": {"calendar:calendar_name": ["Private"]}}
    agent = await gateway.agent("a", ["calendar"], limits=limits)
    for _ in range(2):
        await gateway.import_file(calendar("Private", "party", "dentist"))
        await gateway.import_file(calendar("Work", "party", "standup"))
    assert await seen(agent, "calendar", "summary") == ["party", "standup"]
