"""Every page is valid HTML, passes axe-core in both themes, fits a phone, and can be tabbed."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path

import jinja2
import lxml.html
import pytest

import postern.console
from actors.connection_status import NeedsOwner
from postern.console import PAGES
from postern.core.objects import OBJECTS
from postern.demo.setup import demo_household
from postern.sync.mail_text import BODIES
from tests.approvals.asking import DOOR, Asking, phone_of
from tests.edges.bridge.hosted import ORIGIN, Hosted
from tests.support.accessibility import covering, features_of, open_viewer
from tests.support.console import Console, open_console
from tests.support.gateway import ToolError, open_gateway
from tests.support.markup import faults_in
from tests.support.sources import ScriptedSource

TEMPLATES = Path(postern.console.__file__).with_name("templates")
LONG = "W" + "n" * 59
FOR_ANYONE = {"signed_out.html", "missing.html", "approvals/link.html"}
"""These are served with no sign-in, as the consent page is."""


@pytest.mark.parametrize(
    ("html", "fault"),
    [
        ("<input checkeddata-focus>", "unknown attribute checkeddata-focus"),
        ('<input name="a"required>', "unexpected-character-after-attribute-value"),
        ('<a class="a" class="b"></a>', "duplicate-attribute"),
        ("<div><span></div>", "end-tag-too-early"),
        ('<p id="a"></p><p id="a"></p>', "id a is used 2 times"),
        ('<label for="a">A</label><p id="a"></p>', "labels no control"),
        ("<label>A</label>", "labels no control"),
        ('<input aria-describedby="a">', "points to no id a"),
        ("<span><h2>A</h2></span>", "holds a <h2>"),
        ("<sectoin></sectoin>", "not a known element"),
    ],
)
def test_each_kind_of_fault_is_found(html, fault):
    (found,) = faults_in(html)
    assert fault in found


@pytest.fixture
def seen(monkeypatch):
    """Each page that a console is given, with the names of the templates that drew it."""
    pages, names = {}, set()
    get_template, read = jinja2.Environment.get_template, Console.read

    def noting(environment, name, *others, **options):
        names.add(name)
        return get_template(environment, name, *others, **options)

    async def keeping(console, response):
        page = await read(console, response)
        if response.content_type == "text/html":
            pages[page] = set(names)
        names.clear()
        return page

    monkeypatch.setattr(jinja2.Environment, "get_template", noting)
    monkeypatch.setattr(Console, "read", keeping)
    return pages


def left_out(seen):
    every = {path.relative_to(TEMPLATES).as_posix() for path in TEMPLATES.rglob("*.html")}
    return every.difference(*seen.values())


def to_look_at(seen):
    """Picks pages that between them have every template and every kind of element.

    A part that no whole page has drawn is put where it belongs, in the page of its section.
    """
    whole = {page: names for page, names in seen.items() if "<html" in page.html}
    features = {
        (str(page.url), page.html): features_of(page.tree) | names for page, names in whole.items()
    }
    drawn = set().union(*whole.values())
    for part, names in seen.items():
        if part not in whole and names - drawn:
            *_, host = (each for each in whole if each.url.parts[1:] == part.url.parts[1:2])
            slot = '<div class="stack" id="import-reports">'
            slot = slot if slot in host.html else 'data-live="/system/progress" data-every="1">'
            html = host.html.replace(slot, slot + part.html)
            assert slot in host.html, f"Say where {part.url.path} goes."
            features[str(part.url), html] = features_of(lxml.html.fromstring(html)) | names
    return covering(features)


async def open_each_fixed_address(console):
    for method, path, _ in PAGES:
        if method == "GET" and "{" not in path:
            assert (await console.get(path)).status == 200, path


async def open_the_sources(console, source):
    gateway = console.gateway
    for provider in gateway.connectors:
        await console.get(f"/sources/new/{provider}")
    assert (await console.post("/sources/new/caldav", url="ftp://127.0.0.1")).status == 400
    assert "shown this once" in (await console.post("/sources/new/apple_health")).text
    assert "Add another phone" in (await console.post("/sources/new/apple_health")).text
    waiting = await console.post(
        "/sources/new/google", client_id="1-a.apps.googleusercontent.com", secret="b"
    )
    assert "If the sign-in ends" in waiting.text
    assert (await console.post(waiting.url.path, address="nonsense")).status == 400

    (polled,) = await gateway.connect("scripted")
    source.error = NeedsOwner("password refused")
    assert "Not synced" in (await console.post(f"/sources/{polled}/sync")).text
    assert (await console.post(f"/sources/{polled}/options", poll_minutes="0")).status == 400
    assert "Resume" in (await console.post(f"/sources/{polled}/pause")).text
    for each in await gateway.admin("GET", "/admin/connections"):
        await console.get(f"/sources/{each['connection_id']}")
    for part in ("state", "buttons", "settings"):
        await console.get(f"/sources/live/{part}/{polled}")
    for action in (await console.get("/sources")).tree.xpath("//*[@id='accounts']//@action")[:3]:
        page = await console.post(action, on="")
        assert page.tree.xpath("//*[@data-focus]/@aria-checked") == ["true"]


async def open_an_import(console):
    file = "Date,Description,Amount,Currency\n01/02/2024,Tea,-3.50,EUR\n"
    assert (await console.upload(file)).status == 400
    assert "Money out" in (await console.upload(file, date_order="dmy")).text
    assert "1 added" in (await console.upload(file, date_order="dmy", store="1")).text
    await console.get((await console.get("/sources")).tree.xpath("//*[@id='accounts']//@href")[0])


async def open_the_agents(console, seen):
    gateway = console.gateway
    made = await console.post("/agents", name="a", sectors=["mail"], expires="2d")
    key = made.tree.get_element_by_id("new-key").text
    hosted = Hosted(gateway)
    await hosted.register(client_name=LONG)
    for changes in ({}, {"method": "POST", "key": "wrong"}, {"client_id": "nobody"}):
        seen[await hosted.authorize(**changes)] = {f"the consent page, with {changes}"}
    await hosted.sign_in(key)
    assert (await console.post("/agents", name="a", sectors=["mail"])).status == 409
    assert (await console.post("/agents/a/expiry", expiry="soon")).status == 400
    assert "End sign-in" in (await console.post("/agents/a/grants/home", on="")).text
    agent = await gateway.session(key)
    await agent.call("invoke_action", action_id="home.light.turn_on", params={"domain": "light"})
    with pytest.raises(ToolError):
        await agent.rows("finance.account")
    assert "would be refused" in (await console.get("/data/contacts", agent="a")).text
    assert (await console.post("/agents", name="b", start="work")).status == 400
    assert "Remove" in (await console.post("/agents/a/limits/home:area/add", only="Hall")).text
    await console.post("/agents/a/revoke")


async def open_an_approval(console):
    gateway = console.gateway
    agent = await gateway.agent(LONG, ["home"], limits={"ask": "all"})
    asking = Asking(gateway, agent, None, None)
    await asking.shows(entity_id=DOOR)
    async with phone_of(gateway) as next_alert:
        first, _ = await asking.ask()
        _, link = await next_alert()
    second, request = await asking.ask()
    assert "asks for your approval" in (await console.get(link.path)).text
    assert "You denied it" in (await console.post(link.path, decision="deny")).text
    assert "asks for your approval" in (await console.get("/approvals")).text
    assert "Denied" in (await console.post(f"/approvals/{request['id']}/deny")).text
    await asyncio.gather(first, second)


async def open_long_names(console):
    file = f"Date,Description,Amount,Currency\n2099-01-31,{LONG},-1234567.50,EUR\n"
    await console.upload(file, name=f"{LONG}.csv", account="new", account_name=LONG)
    await console.gateway.import_file(file, f"{LONG}.csv", account=LONG)
    await console.post("/data/rules", match=LONG, payee=LONG, category=LONG, kind="spending")
    await console.post("/data/rules", match="tea")
    assert "holds no call" not in (await console.get("/agents", agent=LONG)).text
    await console.get("/data/home", agent=LONG, q=LONG)
    await console.get("/data/finance.transaction", q="9.99", amount="much")


async def open_everything(console, source, seen):
    """Needs the demo's household, and ends by signing out."""
    await open_the_agents(console, seen)
    await open_an_approval(console)
    await open_long_names(console)
    await open_the_sources(console, source)
    await open_an_import(console)
    await open_each_fixed_address(console)
    for key in OBJECTS:
        await console.get((await console.get(f"/data/{key}")).tree.xpath("//tbody//@href")[0])
    assert (await console.get("/ledger", decision="maybe", since="soon")).status == 400
    assert (await console.post("/system/erase", target="all", confirm="no")).status == 400
    assert (await console.post("/system/backup", passphrase="a")).status == 400
    assert (await console.get("/approve/nothing")).status == 404
    assert (await console.get("/sources/nothing")).status == 404
    console.http.headers["Accept"] = "text/html"
    assert "No such page" in (await console.get("/nothing")).text
    assert (await console.post("/sign-out")).status == 401
    assert left_out(seen) == set(), "Open a page that uses each of these in `open_everything`."


@pytest.fixture
def source():
    return ScriptedSource()


@pytest.fixture
async def with_every_page(tmp_path, source):
    connectors = source.connectors()
    connectors["scripted"] = replace(connectors["scripted"], options=(BODIES,))
    async with open_gateway(tmp_path / "data", connectors, MCP_PUBLIC_URL=ORIGIN) as started:
        yield started


@pytest.mark.timeout(600)
async def test_every_page_is_sound_when_empty_when_full_and_after_a_refusal(
    with_every_page, source, seen, chromium
):
    gateway = with_every_page
    async with open_console(gateway) as console, AsyncExitStack() as stack:
        await open_each_fixed_address(console)
        assert "agents/_new_key.html" in left_out(seen)
        await demo_household(gateway.parts, stack)
        await open_everything(console, source, seen)
        async with open_viewer(chromium, gateway) as viewer:
            faults = [
                f"{address}: {fault}"
                for address, html in to_look_at(seen)
                for fault in await viewer.faults_in(html)
            ]
        assert not faults, "\n".join(faults)


async def test_a_waiting_request_shows_on_every_page_that_needs_a_sign_in(
    with_every_page, source, seen, monkeypatch
):
    gateway = with_every_page
    # The test above validates these pages, which is most of the cost of opening them.
    monkeypatch.setattr("tests.support.console.faults_in", lambda html: [])
    async with AsyncExitStack() as stack:
        await demo_household(gateway.parts, stack)
        agent = await gateway.agent("butler", ["home"], limits={"ask": "all"})
        asking = Asking(gateway, agent, None, None)
        await asking.shows(entity_id=DOOR)
        call, request = await asking.ask()
        async with open_console(gateway) as console:
            await open_everything(console, source, seen)
        await asking.decide(request, "deny")
        await call

    button = f"//*[@data-live='/approvals/banner']//*[@action='/approvals/{request['id']}/approve']"
    for page, names in seen.items():
        if names & FOR_ANYONE or page.url.path == "/authorize":
            assert request["id"] not in page.html, page.url
        elif "<html" in page.html:
            assert page.tree.xpath(button), page.url
            assert "butler asks for your approval" in page.text, page.url


async def test_a_planted_fault_is_found_in_the_view_that_has_it(gateway, console, chromium):
    planted = """<input><style>
        @media (prefers-color-scheme: dark) { h1 { color: #333 } }
        main > p { width: 12rem }
        input:focus { outline: none }
    </style></main>"""
    html = (await console.get("/sources/nothing")).html.replace("</main>", planted)
    async with open_viewer(chromium, gateway) as viewer:
        faults = await viewer.faults_in(html)
    assert [": ".join(each.split(": ")[:2]) for each in faults] == [
        "1280 px, light, 16 px text: label",
        "320 px, dark, 16 px text: color-contrast",
        "320 px, dark, 16 px text: has no focus ring",
        "320 px, light, 32 px text: scrolls sideways",
    ]
