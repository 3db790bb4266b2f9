"""Generates households, limits and calls, and says in plain Python which rows limits leave."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

from postern.core.objects import OBJECTS, Kind
from postern.core.records import MessageText, Record, Series, record_id

SECTORS = ("finance", "health", "mail", "contacts", "calendar")
KEYS = [key for key, obj in OBJECTS.items() if obj.sector in SECTORS]
NAMES = ["Work", "WORK", "Workshop", "Família", "FAMÍLIA", "Straße", "Работа", "50%_'", "Work, old"]
WORDS = ["lease", "café", "Ωμέγα", "dentist"]
SENDERS = ["ann@example.org", "joann@example.org", "zoë@example.org"]
SHOPS = ["Shoemart", "Bookbarn"]
FOLDERS = ["inbox", "sent", "other"]
METRICS = ["step_count", "heart_rate", "workout_effort_score"]
FIRST = datetime(2026, 3, 1, tzinfo=UTC)
DAYS = 5
VALUES = {
    "finance:account": NAMES,
    "health:metric_type": ["step_count", "heart_rate", "sleep", "workout"],
    "mail:folder": FOLDERS,
    "mail:folder_name": NAMES[:-1],
    "mail:from_address": SENDERS,
    "calendar:calendar_name": NAMES,
}


def maybe(rng, values):
    return None if rng.random() < 0.15 else rng.choice(values)


def instant(rng):
    return maybe(rng, [FIRST + timedelta(hours=hour) for hour in range(0, DAYS * 24, 7)])


def words(rng):
    return " ".join(rng.sample(WORDS, 2))


def money(rng):
    return Decimal(rng.randint(-99_999, 99_999)).scaleb(-2)


def between_accounts(rng, accounts):
    """Yields rows whose kinds rest on other accounts' rows, in any connection."""
    for account in accounts:
        saves, repays = rng.choice([-50, 50]), rng.choice([-1, 1]) * Decimal("120.55")
        for month in (1, 2, 3):
            day = FIRST.replace(month=month)
            yield account, day, -9, "Streamflix"
            yield account, day, saves, "Online transfer"
            yield account, day, repays, "Northbank" if repays < 0 else "Payment thank you"
        yield account, FIRST, rng.choice([-30, 20, 20]), f"{rng.choice(SHOPS)} 0042"


def finance(rng, connection_id):
    for number in range(3):
        fields = {"name": maybe(rng, NAMES), "currency": rng.choice(["EUR", "USD"])}
        fields["account_type"] = rng.choice(["checking", "savings", "credit"])
        yield Record("finance.account", str(number), fields | {"current_balance": money(rng)})
    accounts = [record_id(connection_id, "finance.account", str(number)) for number in range(3)]
    for number in range(14):
        shared = {"account_id": maybe(rng, accounts), "currency": "EUR"}
        paid = {"posted_at": instant(rng), "amount": money(rng), "description": words(rng)}
        paid["merchant"] = maybe(rng, WORDS)
        yield Record("finance.transaction", str(number), shared | paid)
        if number < 4:
            held = {"as_of": instant(rng), "market_value": money(rng), "name": words(rng)}
            yield Record("finance.holding", str(number), shared | held)
    for number, (account, day, amount, text) in enumerate(between_accounts(rng, accounts)):
        fields = {"account_id": account, "posted_at": day, "amount": Decimal(amount)}
        fields |= {"description": text, "currency": "EUR"}
        yield Record("finance.transaction", f"between {number}", fields)


def health(rng, connection_id):
    def sample(metric, start, minutes, value, unit):
        fields = {"window_start": start, "window_end": start + timedelta(minutes=minutes)}
        fields |= {"metric_type": metric, "value": value, "unit": unit, "source": "Watch"}
        return Record("health.sample", f"{metric} {start}", fields)

    for day in (FIRST + timedelta(days=number) for number in range(DAYS)):
        for metric in METRICS:
            for hour in rng.sample(range(24), rng.randint(0, 2)):
                yield sample(metric, day + timedelta(hours=hour), 30, rng.randint(1, 900), "count")
        # Each overlaps those of the other connections: a night, which a wakeful spell may break,
        # a nap, a sleep in the day that is the main one if there was no longer night, and a doze
        # that joins those two.
        for chance, hours, lengths in (
            (0.5, (-1, 0), rng.choice([(300, 480), (90, 120)])),
            (0.4, (4.5, 5), (60, 120)),
            (0.5, (11, 11.25), (30, 60)),
            (0.4, (15, 15.25), (190, 240)),
            (0.2, (13, 13.5), (10, 20)),
        ):
            if rng.random() < chance:
                start, minutes = day + timedelta(hours=rng.choice(hours)), rng.randint(*lengths)
                yield sample(rng.choice(["sleep_core", "sleep_deep"]), start, minutes, minutes, "s")
        fields = {"started_at": day + timedelta(hours=rng.randint(6, 20)), "sport": words(rng)}
        yield Record("health.workout", str(day), fields | {"energy_kcal": maybe(rng, range(900))})
        for hour in (0, 1.5, 3, 4.5, 21, 22.5):  # A long run may cover two short ones of others.
            after, minutes = rng.choice([(0, 30), (35, 30), (0, 70)])
            start = day + timedelta(hours=hour, minutes=after)
            run = {"started_at": start, "ended_at": start + timedelta(minutes=minutes)}
            run |= {"sport": "running", "distance_meters": rng.choice([None, 5_000])}
            yield Record("health.workout", f"run {start}", run)


def mail(rng, connection_id):
    for number in range(16):
        labels = rng.sample(NAMES[:-1], rng.randint(1, 3)) if rng.random() < 0.4 else None
        fields = {
            "received_at": instant(rng),
            "thread_id": f"{rng.choice(WORDS)} {rng.randint(1, 2)}",
            "subject": words(rng),
            "from_address": maybe(rng, SENDERS),
            "folder": maybe(rng, FOLDERS),
            "folder_name": ", ".join(labels) if labels else maybe(rng, NAMES),
            "labels": labels,
        }
        if number == 15:  # A name with a comma, which is no list of labels.
            fields |= {"folder": "inbox", "folder_name": NAMES[-1], "labels": None}
        if number < 6:  # Copies of two messages, in every connection.
            fields |= {"message_id_header": f"<{number % 2}@example.org>", "sent_at": FIRST}
            fields |= {"subject": WORDS[number % 2], "from_address": SENDERS[number % 2]}
        raw = {"draft": rng.random() < 0.3, "answered": rng.random() < 0.1}
        body = f"{WORDS[number % 3]} in copy {number} of {connection_id}"
        text = MessageText(body, []) if number % 7 else None
        yield Record("mail", str(number), fields, raw=raw, text=text)


def contacts(rng, connection_id):
    for number in range(5):
        fields = {"updated_at": instant(rng), "display_name": words(rng)}
        yield Record("contacts", str(number), fields)


def calendar(rng, connection_id):
    for number in range(14):
        fields = {"starts_at": instant(rng), "summary": words(rng)}
        yield Record("calendar", str(number), fields | {"calendar_name": maybe(rng, NAMES)})
    for number in range(4):  # Copies of a short and a long series, in every connection.
        event = (
            f"BEGIN:VEVENT\nUID:{number % 2}\nDTSTART:{FIRST:%Y%m%dT%H%M%SZ}\n"
            f"DURATION:PT{1 + number % 2 * 60}H\nRRULE:FREQ=DAILY;COUNT=3\n"
            f"SUMMARY:{words(rng)}\nEND:VEVENT"
        )
        text = f"BEGIN:VCALENDAR\n{event}\nEND:VCALENDAR\n"
        yield Series(f"series {number}", text, rng.choice(NAMES))
    for number in range(4):  # Outlook's copies of their occurrences, which may have been moved.
        was, start = (FIRST + timedelta(days=rng.randint(0, 2)) for _ in range(2))
        raw = {"uid": str(number % 2), "type": rng.choice(["exception", "singleInstance"])}
        raw |= {"originalStart": maybe(rng, [None, was.isoformat()])}
        fields = {"starts_at": start, "ends_at": start + timedelta(hours=1), "summary": words(rng)}
        fields |= {"calendar_name": rng.choice(NAMES), "is_recurring": raw["type"] == "exception"}
        yield Record("calendar", f"moved {number}", fields, raw, scope=str(number // 3))


RECORDS = dict(zip(SECTORS, (finance, health, mail, contacts, calendar), strict=True))


def limits(rng, connection_ids):
    """Narrows every sector, by one or two rules. `connection_ids` lists each sector's."""
    made = {"only": {}, "except": {}}
    for sector, ids in connection_ids.items():
        choices = {key: values for key, values in VALUES.items() if key.startswith(sector)}
        choices[f"{sector}:connection_id"] = ids
        if sector == "finance":
            accounts = [record_id(each, "finance.account", "0") for each in ids]
            choices["finance:account"] = [*NAMES, *accounts]
        for _ in range(rng.randint(1, 2)):
            key, kind = rng.choice(list(choices)), rng.choice(list(made))
            values = rng.sample(choices[key], rng.randint(1, len(choices[key]) // 2 + 1))
            made[kind][key] = [rng.choice([str, str.upper])(each) for each in values]
    return made


def allows(limits, sector, names):
    """Applies the rules on the fields in `names`, which lists what a thing is called in each."""

    def matches(kind):
        for key, values in limits[kind].items():
            of, _, field = key.partition(":")
            if of == sector and field in names:
                own = {each.casefold() for each in names[field] if each is not None}
                yield any(value.casefold() in own for value in values)

    return all(matches("only")) and not any(matches("except"))


def names_of(record, connection_id, records):
    if isinstance(record, Series):
        return {"calendar_name": [record.calendar_name]}
    fields = record.fields
    names = {name: [fields.get(name)] for name in ("folder", "from_address", "calendar_name")}
    names["folder_name"] = fields.get("labels") or [fields.get("folder_name")]

    accounts = {
        record_id(connection_id, each.object, each.source_id): each.fields["name"]
        for each in records
        if isinstance(each, Record) and each.object == "finance.account"
    }
    account = fields.get("account_id")
    if record.object == "finance.account":
        account = record_id(connection_id, record.object, record.source_id)
    names["account"] = [account, accounts.get(account)]

    metric = "workout" if record.object == "health.workout" else fields.get("metric_type", "")
    kind = metric.partition("_")[0]
    names["metric_type"] = [metric, kind if kind in ("sleep", "workout") else None]
    return names


def query(rng, key, rows):
    """Asks about values that the whole household has, so that hidden rows would match."""
    obj = OBJECTS[key]
    plain = [n for n, field in obj.fields.items() if field.kind not in (Kind.LIST, Kind.JSON)]
    plain = [name for name in plain if name in rows[0]]  # The twins differ in `changed_at`.
    filled = [name for name in plain if any(row[name] is not None for row in rows)]

    def condition():
        name = rng.choice(filled)
        value = rng.choice(rows)[name]
        operators = ["eq", "neq", "in"]
        if value is not None and obj.fields[name].kind is not Kind.BOOLEAN:
            operators += ["gte", "lt", *["contains"] * (obj.fields[name].kind is Kind.TEXT)]
        operator = rng.choice(operators)
        return {name: {operator: [value, rng.choice(rows)[name]] if operator == "in" else value}}

    where = rng.choice([{}, condition(), {"or": [condition(), condition()]}])
    arguments = {"sector": key, "where": where}
    if rng.random() < 0.25:
        arguments["search"] = rng.choice(WORDS)
    if rng.random() < 0.4:
        numbers = [name for name in filled if obj.fields[name].kind in (Kind.NUMBER, Kind.MONEY)]
        function = rng.choice(["count", "min", "max", *["sum", "avg"] * bool(numbers)])
        field = rng.choice(numbers if function in ("sum", "avg") else filled)
        by = rng.sample([*filled, f"{obj.primary_time.name}:day"], rng.randint(0, 2))
        return arguments | {"aggregate": {"fn": function, "field": field, "groupBy": by}}
    order = [{"field": rng.choice(filled), "dir": rng.choice(["asc", "desc"])}]
    return arguments | {"orderBy": rng.choice([[], order]), "limit": rng.choice([7, 20])}
