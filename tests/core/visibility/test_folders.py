"""A key that is limited to folders reads from a list of them, which must agree with the rows."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from postern.core.limits import LimitRule, Limits
from postern.core.objects.mail import MESSAGE
from postern.core.query import plan_query
from postern.core.records import Record
from postern.core.renames import Rename, Renames, name_digest
from postern.core.row_access import row_access
from tests.store.cache.support import Records

NAMES = ["Work", "work/old", "Família", "a", "b", "a, b", "a,", ' "x" ', "back\\", '","', "\\u001f"]
START = datetime(2026, 3, 2, tzinfo=UTC)
QUERIES = [
    {},
    {"select": ["subject", "body"]},
    {"orderBy": [{"field": "received_at"}]},
    {"orderBy": [{"field": "subject"}]},
    {"where": {"received_at": {"gte": "2026-03-03"}, "is_read": True}},
    {"where": {"folder_name": {"contains": "a"}}},
    {"aggregate": {"fn": "count", "groupBy": ["received_at:day"]}},
]


def message(number, folder_name, *, labelled=False, hours=0, **fields):
    received_at = None if hours is None else START + timedelta(hours=hours)
    fields |= {"folder_name": folder_name, "received_at": received_at}
    labels = folder_name.split(", ") if labelled and folder_name else None
    return Record("mail", str(number), {"labels": labels} | fields)


def random_message(rng, number):
    labels = rng.choices(NAMES, k=rng.randint(0, 3))
    return message(
        number,
        ", ".join(labels) or None,
        labels=labels if rng.random() < 0.7 else None,
        hours=rng.choice([None, *range(0, 72, 6)]),
        subject=rng.choice("xyz"),
        is_read=rng.random() < 0.5,
    )


def only(*names):
    return Limits(only=frozenset(LimitRule("mail", "folder_name", each) for each in names))


def pages(records, access, arguments):
    found, cursor = [], {}
    while True:
        plan = plan_query(MESSAGE, {"limit": 7, **arguments, **cursor}, records.zone, access)
        found.append(plan.answer(records.conn.execute(plan.sql, plan.params).fetchall()))
        if not found[-1].get("next_cursor"):
            return found
        cursor = {"cursor": found[-1]["next_cursor"]}


@pytest.mark.parametrize("seed", range(3))
def test_the_list_gives_the_rows_that_the_predicate_does_through_any_change(seed):
    rng, seen = random.Random(seed), 0
    with Records() as records:
        for _ in range(12):
            for connection_id in ("c1", "import-mail"):
                changed = [random_message(rng, each) for each in rng.sample(range(40), 15)]
                records.write(changed, connection_id)
            records.conn.execute("DELETE FROM records_mail WHERE _row % 9 = ?", (rng.randrange(9),))
            names = rng.sample(NAMES, rng.choice([1, 1, 2, 4]))
            names += rng.choice(["", "cdefghijk"])  # Many names are tested in another way.
            rename = Rename("c1", "mail:folder_name", name_digest(names[0]), "b", True)
            access = row_access(only(*names), MESSAGE, Renames((rename,) * rng.randrange(2)))
            for arguments in QUERIES:
                listed = pages(records, access, arguments)
                assert listed == pages(records, access._replace(by_folder=None), arguments)
                seen += sum(page["count"] for page in listed)
    assert seen > 500


def test_a_message_leaves_a_keys_sight_with_its_label():
    with Records() as records:
        access = row_access(only("work", "Bills"), MESSAGE, Renames())

        def shown():
            return [row["source_object_id"] for row in pages(records, access, {})[0]["rows"]]

        records.write([message(1, "Inbox, Work, Bills", labelled=True), message(2, "Old, Work")])
        assert shown() == ["1"]
        records.write([message(1, "Inbox", labelled=True)])
        assert shown() == []


def test_a_page_of_one_label_costs_the_same_however_many_sets_of_labels_there_are():
    costs = []
    for sets in (1, 500):
        with Records() as records:
            labels = (f"Set {number % sets}, Work" for number in range(1000))
            records.write(message(n, each, labelled=True, hours=n) for n, each in enumerate(labels))
            steps = []
            access = row_access(only("work"), MESSAGE, Renames())
            plan = plan_query(MESSAGE, {"limit": 20}, records.zone, access)
            records.conn.set_progress_handler(lambda steps=steps: steps.append(1), 1)
            assert len(records.conn.execute(plan.sql, plan.params).fetchall()) == 21
            costs.append(len(steps))
    assert costs[0] == costs[1] < 1000


def test_a_key_reads_its_mail_after_renames_in_any_number_of_connections():
    ids = [f"c{number}" for number in range(40)]
    log = (Rename(each, "mail:folder_name", name_digest("Work"), "job", True) for each in ids[1:])
    with Records() as records:
        for each in ("c0", "c39"):
            records.write([message(f"{each} {name}", name) for name in ("Work", "Job")], each)
        (page,) = pages(records, row_access(only("work"), MESSAGE, Renames(tuple(log))), {})
    assert {row["source_object_id"] for row in page["rows"]} == {"c0 Work", "c39 Job"}


def steps_of(records, limits, arguments):
    """Gives the first page, and the number of SQLite's steps in reading it."""
    plan = plan_query(MESSAGE, arguments, records.zone, row_access(limits, MESSAGE, Renames()))
    steps = []
    records.conn.set_progress_handler(lambda: steps.append(1), 1)
    rows = records.conn.execute(plan.sql, plan.params).fetchall()
    records.conn.set_progress_handler(None, 0)
    return plan.answer(rows), len(steps)


def test_a_key_to_one_sender_in_a_folder_reads_only_that_senders_mail():
    sender = LimitRule("mail", "from_address", "7@example.org")
    with Records() as records:
        records.write(message(n, "Work", from_address=f"{n}@example.org") for n in range(1000))
        page, steps = steps_of(records, Limits(only=only("work").only | {sender}), {})
    assert [row["source_object_id"] for row in page["rows"]] == ["7"]
    assert steps < 500


@pytest.mark.parametrize("labelled", [False, True])
def test_a_search_costs_no_more_for_a_key_to_hundreds_of_folders(labelled):
    count, costs = {"search": "lease", "aggregate": {"fn": "count"}}, []
    with Records() as records:
        names = ["Work", "Old, Work", "Old, Home", "Old, Work, Home", "A, B", "C, A, B"] * 50
        records.write(
            message(n, name, labelled=labelled, subject="lease") for n, name in enumerate(names)
        )
        for others in (20, 200):
            limits = only("work", "a, b", *map(str, range(others)))
            page, steps = steps_of(records, limits, count)
            assert page["groups"][0]["value"] == (150 if labelled else 100)
            costs.append(steps)
    assert costs[1] < 1.5 * costs[0]


def test_a_page_of_several_folders_puts_together_only_its_own_bodies():
    folders, reads = [str(number) for number in range(20)], []
    with Records() as records:
        records.write(message(n, folders[n % 20], hours=n) for n in range(200))
        access = row_access(only(*folders), MESSAGE, Renames())
        plan = plan_query(MESSAGE, {"select": ["body"], "limit": 5}, records.zone, access)
        records.conn.create_function("note", 1, reads.append)
        sql = plan.sql.replace("SELECT id,", "SELECT note(id),", 1)
        assert len(records.conn.execute(sql, plan.params).fetchall()) == len(reads) == 6


def test_each_value_is_followed_through_renames_only_a_few_times(monkeypatch):
    followed, names = [], Renames.names
    monkeypatch.setattr(Renames, "names", lambda *a, **k: followed.append(a) or names(*a, **k))
    renames = Renames((Rename("c1", "mail:folder_name", name_digest("0"), "job", True),))
    row_access(only(*map(str, range(100))), MESSAGE, renames)
    assert len(followed) < 1000


def test_each_branch_of_an_or_finds_its_lesser_copies():
    """This lost rows on SQLite 3.36 and 3.37 alone."""
    where = {"or": [{"received_at": "2026-03-02T01:00:00Z"}, {"thread_id": "3"}]}
    with Records() as records:
        records.write(message(n, "Work", hours=n, thread_id=str(n)) for n in range(5))
        records.conn.execute(
            "UPDATE records_mail SET _copy_group = thread_id < '2', "
            "_copy_rank = CASE thread_id WHEN '1' THEN 1 WHEN '3' THEN 1 WHEN '4' THEN 2 ELSE 0 END"
        )
        assert records.groups("mail", fn="count") == [(2,)]
        assert records.found("mail", where=where, orderBy=[{"field": "subject"}]) == ["1", "3"]


def test_a_key_to_a_large_folder_finds_its_few_unread_messages_by_their_index():
    with Records() as records:
        mail = (message(n, "Work", hours=n, folder="inbox", is_read=n > 1) for n in range(1000))
        records.write(mail)
        unread = {"where": {"folder": "inbox", "is_read": False}}
        in_threads = {"where": {"or": [{"thread_id": "a"}, {"thread_id": "b"}]}}
        for arguments, count in ((unread, 2), (in_threads, 0)):
            page, steps = steps_of(records, only("work"), arguments)
            assert (page["count"], steps < 500) == (count, True)
