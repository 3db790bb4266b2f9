"""Says in words what a key can do, and what about that its owner may not have meant."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from postern.core.agents import Agent
from postern.core.errors import quoted
from postern.core.limits import NOTHING, LimitRule, Limits, by_field
from postern.core.sectors import in_order
from postern.core.text import caseless
from postern.owner.limit_values import ValueReport
from postern.owner.limits import fingerprint, injection_risk

NAMES_SHOWN = 8
# What a whole sector is called, and what some of its rows are.
_NOUNS = {
    "finance": ("finances", "accounts"),
    "health": ("health data", "health data"),
    "mail": ("mail", "mail"),
    "contacts": ("contacts", "contacts"),
    "calendar": ("calendar", "events"),
    "home": ("home", "devices"),
}
_PHRASES = {
    "area": "in {}",
    "floor": "on the floor {}",
    "label": "labelled {}",
    "calendar_name": "in the calendar {}",
    "folder": "filed as {}",
    "folder_name": "in the folder {}",
    "from_address": "sent by {}",
    "metric_type": "about {}",
    "connection_id": "from {}",
}
# The values of these name the things themselves, so they need no noun before them.
_THINGS = {"account": "the account {}", "entity_id": "the device {}"}
_PLURALS = {"switch": "switches"} | {
    domain: f"{domain.replace('_', ' ')}s"
    for domain in (
        *("automation", "binary_sensor", "button", "camera", "cover", "device_tracker", "fan"),
        *("light", "lock", "media_player", "scene", "script", "sensor", "vacuum", "valve"),
    )
}


class StoredValue(NamedTuple):
    kind: str
    """`only` or `except`."""
    rule: LimitRule
    label: str
    matches: bool | None
    is_last: bool
    """Whether removing it would lift the `only` from its field."""


class KeyDescription(NamedTuple):
    summary: str
    warnings: list[str]
    limits: Limits
    values: list[StoredValue]
    fingerprint: str


def describe_key(
    agent: Agent,
    report: ValueReport,
    now: float,
    *,
    for_page: bool,
    known: Mapping[str, list[str]] | None = None,
) -> KeyDescription:
    limits, only = agent.limits, by_field(agent.limits.only)
    values = [
        StoredValue(
            kind,
            rule,
            report.labels.get(rule.value, rule.value) or "nothing",
            report.matches.get((rule, kind == "except"), True),
            kind == "only" and len(only[rule.key]) == 1,
        )
        for kind, rules in (("only", limits.only), ("except", limits.excepted))
        for rule in sorted(rules)
    ]
    summary = f"It {_reads(agent, report)}. It {_acts(agent)}."
    warnings = list(_warnings(agent, values, known or {}, report, for_page=for_page))
    if (status := agent.status(now)) == "revoked":
        summary, warnings = "It is revoked, so it can do nothing.", []
    elif not agent.sectors:
        summary = "It can read nothing and do nothing."
    elif status == "expired":
        summary = f"It has expired. Once you extend it, i{summary[1:]}"
    return KeyDescription(summary, warnings, limits, values, fingerprint(limits))


def _warnings(
    agent: Agent,
    values: Iterable[StoredValue],
    known: Mapping[str, list[str]],
    report: ValueReport,
    *,
    for_page: bool,
) -> Iterator[str]:
    for sector in sorted(agent.limits.narrowed - agent.sectors):
        yield f"{sector} has limits but is not granted, so the key sees none of it"
    for each in values:
        named = f"{each.rule.key}={quoted(each.rule.value)}"
        if for_page:
            named = f"{quoted(each.label)} in {each.rule.sector}"
        if each.matches is None:
            yield f"{named} could not be looked up just now, but it applies"
        elif not each.matches and each.kind == "only" and _has_lost_its_name(each.rule, report):
            # Removing the last value of a field would show everything meanwhile.
            fix = f"limit the key to {each.rule.key}=none, and then to this value again"
            if for_page:
                fix = f"take {each.rule.sector} from the key while you remove it and add it again"
            yield f"{named} shows nothing since a rename; to go by today's names, {fix}"
        elif not each.matches:
            effect = "shows" if each.kind == "only" else "hides"
            names = known.get(each.rule.key, [])
            near = get_close_matches(each.rule.value, names, n=NAMES_SHOWN, cutoff=0)
            fix = "check its spelling" + (
                f" against {_listed([*map(quoted, near)], 'or')}" * bool(near)
            )
            yield f"{named} matches nothing now, so it {effect} nothing; {fix}"
    if (risk := injection_risk(agent)) is not None:
        yield risk.for_page() if for_page else str(risk)
    if split := sorted(quoted(rule.value) for rule in agent.limits.only & report.in_split_labels):
        yield (
            f"Postern 0.1 split the labels of imported mail at commas, so {_listed(split, 'or')} "
            "may match a part of another label; import those mail files again"
        )


def _has_lost_its_name(rule: LimitRule, report: ValueReport) -> bool:
    now = report.renames.names_since_renames(rule, hides=False)
    return any(caseless(rule.value) not in each for each in now)


def _reads(agent: Agent, report: ValueReport) -> str:
    whole, parts = [], []
    for sector in in_order(agent.sectors):
        only = _values_in_words(agent.limits.only, sector, report, hides=False)
        excepted = _values_in_words(agent.limits.excepted, sector, report, hides=True)
        name, noun = _NOUNS[sector]
        hidden = [_rows(noun, {field: words}) for field, words in excepted.items()]
        but = f" (but not {', nor '.join(hidden)})" if hidden else ""
        if only:
            parts.append(f"only {_rows(noun, only)}{but}")
        else:
            whole.append(name + but)
    return "can read " + ", and ".join([f"your {_listed(whole, 'and')}"] * bool(whole) + parts)


def _values_in_words(
    rules: Iterable[LimitRule], sector: str, report: ValueReport, *, hides: bool
) -> dict[str, str]:
    """Gives the values of each of a sector's fields as a phrase."""
    words = {}
    own = sorted(each for each in rules if each.sector == sector)
    for field, group in groupby(own, attrgetter("field")):
        named = [each for each in group if each.value != NOTHING]
        if field == "domain" and named:
            kinds = [_PLURALS.get(r.value.lower(), f"{quoted(r.value)} devices") for r in named]
            words[field] = _listed(kinds, "and")
        else:
            values = [_value_in_words(each, report, hides=hides) for each in named]
            words[field] = _listed(values, "or") or "(nothing)"
    return words


def _value_in_words(rule: LimitRule, report: ValueReport, *, hides: bool) -> str:
    """Quotes a value, with what a rename has made of it, as its name may now be another's."""
    label = quoted(report.labels.get(rule.value, rule.value))
    now = report.renames.names_since_renames(rule, hides=hides)
    if new := sorted(set().union(*now) - {caseless(rule.value)}):
        shown = [quoted(report.labels.get(each, each)) for each in new]
        return f"{label} (since renamed to {_listed(shown, 'or')})"
    return label if all(now) else f"{label} (but not what has since taken that name)"


def _rows(noun: str, words: Mapping[str, str]) -> str:
    """Names the rows that match all of these fields, as in "the lights in 'Hall'"."""
    phrases = [phrase.format(words[field]) for field, phrase in _PHRASES.items() if field in words]
    things = [phrase.format(words[field]) for field, phrase in _THINGS.items() if field in words]
    if "domain" in words:
        things.append(f"the {words['domain']}")
    return f"{' among '.join(things) or noun} {' and '.join(phrases)}".rstrip()


def _acts(agent: Agent) -> str:
    limits = agent.limits
    if "home" not in agent.sectors or limits.read_only:
        return "cannot act"
    narrowed = "home" in limits.narrowed
    control = f"can control {'those devices' if narrowed else 'every device'}"
    if narrowed and not any(rule.sector == "home" for rule in limits.only):
        control = "can control every other device, even one that opens a door"
    if limits.ask == "all":
        return f"{control}, but must ask you each time"
    if limits.ask == "risky":
        return f"{control}, but must ask you before anything risky, such as unlocking a door"
    aside = "," if "," in control else "" if narrowed else ", locks included,"
    return f"{control}{aside} without asking"


def _listed(items: list[str], word: str) -> str:
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else "".join(items)
