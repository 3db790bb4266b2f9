"""Newest-first pages cost the same at any size, and are the pages of the plain statement."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from postern.core.limits import LimitRule, Limits
from postern.core.objects import OBJECTS
from postern.core.query import newest, plan_other_case, plan_query
from postern.core.query.excerpts import Excerpts
from postern.core.query.missing_text import plan_missing
from postern.core.records import Changes, Listing, MessageText, Record
from postern.core.renames import Renames
from postern.core.row_access import row_access
from postern.store.cache.clock import set_change_time
from postern.store.sectors import SECTOR_STORES
from postern.store.sectors.base import Destination
from tests.store.cache.support import TRANSACTION, Records

NOW = datetime(2026, 6, 1, tzinfo=UTC)
NO_LIMITS = Limits()
SAMPLE, SLEEP = "health.sample", "health.sleep_session"
SIZES = (600, 3600)


def only(field, *values):
    return Limits(only=frozenset(LimitRule("mail", field, each) for each in values))


def write_mail(records, mail, connection_id="c1"):
    store = SECTOR_STORES["mail"]
    for encoded in store.encode(Changes(mail), Destination(None, connection_id, records.zone, 0)):
        store.commit(records.conn, connection_id, encoded)


def write_packed(records, rows):
    store = SECTOR_STORES[OBJECTS[rows[0].object].sector]
    for encoded in store.encode_records(rows, Destination(None, "c1", records.zone, 0)):
        store.commit(records.conn, "c1", encoded)


def read(records, key, arguments, limits=NO_LIMITS, plainly=False):
    """Makes the reads that the tool does. Gives the page, and whether runs found it."""
    obj, renames = OBJECTS[key], Renames(())
    access = row_access(limits, obj, renames)
    plan = plan_query(obj, arguments, records.zone, access)

    def run(statement):
        return records.conn.execute(statement.sql, statement.params).fetchall()

    if plainly or not newest.may_help(obj, arguments, plan):
        rows, runs = run(plan), None
    else:
        reads, rows = newest.Newest(obj, arguments, plan).reads(), None
        try:
            while True:
                rows = run(reads.send(rows))
        except StopIteration as end:
            rows, runs = end.value
    if not rows and (other := plan_other_case(obj, arguments, records.zone, access, 0)):
        return {"rows": [], "other_case": run(other[1]), "next_cursor": None}, False
    if not (obj.has_passages and plan.filter.words):
        return plan.answer(rows), bool(runs)
    run(plan_missing(obj, ["body"], access.visible))
    excerpts = Excerpts(obj, plan.filter.words)
    return plan.answer(rows, excerpts.answer(run(excerpts.plan(plan.ids(rows), runs)))), bool(runs)


def fill(records, size):
    """Writes rows at one rate. The rare values are in the three oldest."""
    mail, others = [], []
    for age in reversed(range(size)):
        at, is_rare = NOW - timedelta(hours=age), age >= size - 3
        word = "rare" if is_rare else "usual" if age % 3 else "other"
        fields = {"received_at": at, "from_address": f"{word}@example.org", "subject": f"{age}"}
        fields |= {"folder": "drafts" if is_rare else "inbox" if age % 2 else "archive"}
        fields |= {"thread_id": str(age // 3), "is_flagged": is_rare, "folder_name": word}
        fields |= {"is_read": bool(age % 2) and not is_rare}
        mail.append(Record("mail", str(age), fields, text=MessageText(f"Dear {word} one", [])))
        paid = {"posted_at": at, "payee": word.title(), "category": word.title()}
        paid |= {"account_id": word, "description": f"shop {word}", "pending": is_rare}
        paid |= {"kind": "refund" if is_rare else "spending"}
        card = {"updated_at": at, "primary_email": f"P{age}@example.org", "company": word}
        others += [
            Record(TRANSACTION, str(age), paid, None, "booked"),
            Record("contacts", str(age), card),
        ]
    for change_time, part in ((0, slice(3, None)), (86_400, slice(3))):
        set_change_time(records.conn, change_time)
        write_mail(records, mail[part])
        records.write([*others[::2][part], *others[1::2][part]])
    ends = (NOW - timedelta(age) for age in range(size))
    nights = ({"started_at": end - timedelta(hours=8), "ended_at": end} for end in ends)
    records.write([Record(SLEEP, str(age), each) for age, each in enumerate(nights)])
    for change_time, ages in ((0, range(3, size)), (86_400, (0, 1, size - 1))):
        set_change_time(records.conn, change_time)
        for key, more in (("calendar", {"summary": "usual"}), (SAMPLE, {"metric_type": "steps"})):
            time = OBJECTS[key].primary_time.name
            rows = ((age, {time: NOW - timedelta(hours=age), **more}) for age in ages)
            write_packed(records, [Record(key, str(age), fields) for age, fields in rows])
    # Opening an index takes steps for each of its segments, whose number rises and falls.
    for index in ("records_mail_fts", "mail_passages_fts"):
        records.conn.execute(f"INSERT INTO {index} ({index}) VALUES ('optimize')")


@pytest.fixture(scope="module")
def stores():
    with Records() as small, Records() as large:
        for records, size in zip((small, large), SIZES, strict=True):
            fill(records, size)
        yield small, large


BY_CHANGE = [{"field": "changed_at"}]
MAIL = [
    *({"from_address": f"{each}@example.org"} for each in ("usual", "rare", "nobody", "RARE")),
    *({"folder": each} for each in ("inbox", "drafts", "INBOX", {"in": ["inbox", "drafts"]})),
    {"from_address": {"in": [f"{each}@example.org" for each in ("rare", *range(150))]}},
    {"from_address": "rare@example.org", "folder": "inbox"},
    {"thread_id": "7", "folder": "inbox"},
    {"thread_id": {"in": list(map(str, range(50, 200)))}},
    {"folder": "inbox", "is_read": False},
    {"folder": {"in": ["inbox", "drafts"]}, "is_flagged": True},
    {"or": [{"folder": "inbox"}, {"from_address": "usual@example.org"}]},
    {"is_read": False},
    {"is_read": True},
    {"is_flagged": True},
]
MONEY = [
    *({name: each} for name in ("payee", "category") for each in ("Usual", "Rare", "usual", "No")),
    *({"kind": each} for each in ("spending", "refund", {"in": ["spending", "refund"]})),
    {"payee": "Rare", "kind": "spending", "account_id": "usual"},
    {"account_id": "rare", "kind": "spending"},
    {"account_id": "usual", "pending": True},
    {"category": {"in": ["Usual", None]}},
    {"pending": False},
]
SEARCHES = [
    *({"search": each} for each in ("usual", "rare", "nothing")),
    {"search": "usual", "orderBy": "oldest"},
    {"where": {"changed_at": {"gte": "1970-01-02"}}},
    {"where": {"changed_at": {"gte": "1970-01-02"}}, "orderBy": BY_CHANGE},
    {"where": {"changed_at": {"gte": "1970-01-01"}}, "orderBy": BY_CHANGE},
]
POLLS = [
    (key, {**more, "where": {"changed_at": {"gte": since}, **more.get("where", {})}})
    for since in ("1970-01-01", "1970-01-02", "1970-01-03")
    for key, more in (
        ("calendar", {}),
        ("calendar", {"where": {"starts_at": {"gte": "2020-01-01"}}}),
        (SAMPLE, {}),
        (SAMPLE, {"where": {"metric_type": "steps"}}),
        (SAMPLE, {"where": {"metric_type": {"in": ["steps", "other"]}}}),
    )
]
QUERIES = [
    *((key, each, NO_LIMITS) for key, each in POLLS),
    *(("mail", {"where": each}, NO_LIMITS) for each in MAIL),
    *((TRANSACTION, {"where": each}, NO_LIMITS) for each in MONEY),
    *((key, each, NO_LIMITS) for key in ("mail", TRANSACTION, "contacts") for each in SEARCHES),
    *(("contacts", {"where": {"primary_email": f"{p}7@example.org"}}, NO_LIMITS) for p in "PpX"),
    *(("mail", {"search": each}, NO_LIMITS) for each in ("dear usual", "dear rare")),
    *(
        ("mail", {"search": word, "where": where}, NO_LIMITS)
        for word in ("dear", "rare")
        for where in (
            {"folder": "inbox"},
            {"from_address": "rare@example.org"},
            {"received_at": {"gte": "2020-01-01", "lt": "2026-05-25"}},
        )
    ),
    *(("mail", {}, only("from_address", f"{each}@example.org")) for each in ("rare", "usual")),
    ("mail", {"search": "dear"}, only("folder_name", "usual")),
    *(
        (key, {"where": {time: {"gte": "2026-05-30"}}, "orderBy": [{"field": by}]}, NO_LIMITS)
        for key, time, by in (
            (TRANSACTION, "posted_on", "payee"),
            ("mail", "received_at", "from_address"),
        )
    ),
    (TRANSACTION, {"search": "rare", "where": {"kind": "spending"}}, NO_LIMITS),
    (SLEEP, {"where": {"day": "2026-05-30"}}, NO_LIMITS),
]


def steps_of(records, key, arguments, limits, monkeypatch):
    monkeypatch.setattr(newest, "_MOST_CHANGES", 100)
    if arguments.get("orderBy") == "oldest":
        arguments = arguments | {"orderBy": [{"field": OBJECTS[key].primary_time.name}]}
    arguments, steps = {**arguments, "limit": 10}, []
    records.conn.set_progress_handler(lambda: steps.append(1), 10)
    if cursor := read(records, key, arguments, limits)[0]["next_cursor"]:
        read(records, key, {**arguments, "cursor": cursor}, limits)
    records.conn.set_progress_handler(None, 0)
    return 10 * len(steps)


@pytest.mark.parametrize(("key", "arguments", "limits"), QUERIES, ids=lambda each: str(each)[:90])
def test_the_first_pages_take_no_more_steps_in_a_larger_store(
    stores, key, arguments, limits, monkeypatch
):
    small, large = (steps_of(each, key, arguments, limits, monkeypatch) for each in stores)
    assert large <= 1.5 * small + 100


@pytest.mark.parametrize(("key", "arguments"), POLLS)
def test_a_poll_of_a_packed_object_is_that_of_the_plain_statement(stores, key, arguments):
    arguments = {**arguments, "limit": 2}
    for _ in range(2):
        page, _ = read(stores[0], key, arguments)
        assert page == read(stores[0], key, arguments, plainly=True)[0]
        arguments["cursor"] = page["next_cursor"]


def test_a_listing_of_recent_transactions_reads_no_older_ones(stores):
    recent = Listing(TRANSACTION, "booked", list(map(str, range(25))), since="2026-05-31T00:00:00Z")

    def steps_in(conn):
        steps = []
        conn.set_progress_handler(lambda: steps.append(1), 10)
        SECTOR_STORES["finance"].delete_absent(conn, "c1", recent)
        conn.set_progress_handler(None, 0)
        return len(steps)

    small, large = (steps_in(each.conn) for each in stores)
    assert large <= 1.1 * small


def test_only_the_bodies_of_the_page_are_put_together():
    def mail(age):
        fields = {"received_at": NOW - timedelta(hours=age), "subject": "Lease"}
        return Record("mail", str(age), fields, text=MessageText("word " * 2_000, []))

    with Records() as records:
        write_mail(records, [mail(age) for age in range(100, 0, -1)])

        def cost(*select):
            steps, arguments = [], {"search": "lease", "select": list(select), "limit": 2}
            records.conn.set_progress_handler(lambda: steps.append(1), 10)
            assert read(records, "mail", arguments)[0]["count"] == 2
            records.conn.set_progress_handler(None, 0)
            return len(steps)

        assert cost("body") < 1.5 * cost("subject")


def message(rng, number):
    at = None if rng.random() < 0.03 else NOW + timedelta(hours=number // rng.choice([1, 1, 40]))
    words = [
        w for w, share in (("pay", 0.6), ("rent", 0.2), ("lease", 0.02)) if rng.random() < share
    ]
    fields = {"received_at": at, "sent_at": NOW, "message_id_header": f"<{number}@example.org>"}
    fields |= {"folder": rng.choice(["inbox", "archive"]), "is_read": rng.random() < 0.8}
    fields |= {"from_name": rng.choice([None, None, "Rent"]), "folder_name": rng.choice("AB")}
    body = (" filler" * rng.choice([1, 90]) + " ").join(words)
    return Record("mail", str(number), fields, text=MessageText(body, []))


@pytest.mark.parametrize("arrival", ["in order", "backwards", "shuffled"])
def test_a_search_gives_the_pages_of_the_plain_statement(arrival, monkeypatch):
    for name, value in (("FEW", 16), ("SMALLEST_WINDOW", 4), ("RUN_COST", 0.5)):
        monkeypatch.setattr(newest, name, value)
    rng, by_runs = random.Random(arrival), 0
    with Records() as records:
        for connection_id, numbers in (("c1", range(500)), ("c2", range(0, 560, 4))):
            mail = [message(rng, number) for number in numbers]
            if arrival == "shuffled":
                rng.shuffle(mail)
            write_mail(records, mail[:: -1 if arrival == "backwards" else 1], connection_id)
        assert records.conn.execute("SELECT sum(_copy_rank) FROM records_mail").fetchone()[0] > 100
        wheres = [{}, {}, {"folder": "archive"}, {"is_read": False}, {"connection_id": "c2"}]
        wheres += [{"received_at": {op: "2026-06-03"}} for op in ("lt", "gte", "eq", "neq")]
        for _ in range(20):
            limits = rng.choice([NO_LIMITS, only("folder_name", "a"), only("connection_id", "c2")])
            arguments = {
                "search": rng.choice(["paid", "rent", "pay rent", "lease pay", "filler"]),
                "where": rng.choice(wheres),
                "orderBy": [{"field": "received_at", "dir": rng.choice(["asc", "desc"])}],
                "limit": rng.choice([1, 5, 20]),
            }
            place = {"offset": rng.choice([0, 0, 7])}
            for _ in range(4):
                page, used_runs = read(records, "mail", arguments | place, limits)
                assert page == read(records, "mail", arguments | place, limits, plainly=True)[0]
                by_runs += used_runs
                if not page["next_cursor"]:
                    break
                place = {"cursor": page["next_cursor"]}
    assert by_runs > 15


@pytest.mark.parametrize("newest_age", [0, 1000])
def test_a_middling_word_is_found_by_a_walk_or_after_one(newest_age, monkeypatch):
    monkeypatch.setattr(newest, "FEW", 16)
    ages = range(newest_age, 3000, 30)
    walks, walk = [], newest.Newest._walk

    def noted(self, size):
        walks.append((yield from walk(self, size)))
        return walks[-1]

    monkeypatch.setattr(newest.Newest, "_walk", noted)
    fields = (
        {"posted_at": NOW - timedelta(hours=age), "description": "rent" if age in ages else "food"}
        for age in range(3000, -1, -1)
    )
    with Records() as records:
        records.add(TRANSACTION, *fields)
        arguments = {"search": "rent", "limit": 5}
        for _ in range(2):
            page, _ = read(records, TRANSACTION, arguments)
            assert page == read(records, TRANSACTION, arguments, plainly=True)[0]
            arguments["cursor"] = page["next_cursor"]
    assert (walks[0] is not None) == (newest_age == 0)


async def test_an_agent_limited_to_a_label_finds_a_common_word_before_and_after_lists(gateway):
    def mbox(numbers, labels):
        return "".join(
            f"From a@example.org Mon Jan  5 10:00:00 2026\nX-Gmail-Labels: {labels(n)}\n"
            f"Message-ID: <{n}@example.org>\nFrom: a@example.org\nSubject: {n}\n"
            f"Date: {NOW + timedelta(hours=n):%a, %d %b %Y %T} +0000\n\nWe paid {n}\n\n".replace(
                "Mon Jan  5 10:00:00 2026", (NOW + timedelta(hours=n)).ctime()
            )
            for n in numbers
        )

    async def found():
        rows = await agent.rows("mail", search="pay", limit=3)
        return [(row["subject"], row["match"]) for row in rows]

    agent = await gateway.agent("a", ["mail"], limits={"only": {"mail:folder_name": ["work"]}})
    await gateway.import_file(mbox(range(600), lambda n: "Work" if n % 2 else "Home"), "a.mbox")
    assert await found() == [(str(n), f"We paid {n}") for n in (599, 597, 595)]
    await gateway.import_file(mbox([600], lambda n: "Home,Work"), "b.mbox")
    assert await found() == [(str(n), f"We paid {n}") for n in (600, 599, 597)]
