import json

import pytest

from postern.core.errors import BadArguments
from postern.core.objects import OBJECTS, object_for, objects_in
from postern.core.sectors import SECTORS

# The first release's names, in the order of its CSV export.
FIELDS = {
    "finance.account": "balance_at name account_type currency current_balance available_balance "
    "institution_name mask",
    "finance.transaction": "posted_at posted_on account_id account_name amount currency "
    "description merchant pending category",
    "finance.holding": "as_of account_id symbol name quantity market_value cost_basis currency",
    "finance.recurring": "last_on payee account_id cadence amount previous_amount currency "
    "next_on active",
    "health.sample": "window_start window_end metric_type value unit aggregation source",
    "health.daily": "day metric_type value unit statistic",
    "health.workout": "started_at ended_at sport duration_seconds energy_kcal distance_meters "
    "avg_heart_rate max_heart_rate",
    "health.sleep_session": "started_at ended_at day is_nap time_asleep_seconds "
    "time_in_bed_seconds",
    "mail": "received_at sent_at thread_id message_id_header from_address from_name to_addresses "
    "subject snippet is_read has_attachments folder folder_name",
    "contacts": "updated_at display_name given_name family_name primary_email primary_phone "
    "emails phones company job_title birthday birthday_month_day",
    "calendar": "starts_at ends_at all_day start_tz summary description location status "
    "calendar_name organizer_email owner_response is_recurring attendees",
    "home": "state_timestamp entity_id name domain area state value unit availability attributes",
}
LATER = {
    "mail": "cc_addresses is_bulk is_answered is_flagged attachment_names body attachment_text "
    "labels",
    "finance.transaction": "payee kind",
    "calendar": "starts_local ends_local busy",
    "contacts": "nickname note addresses",
    "health.workout": "source",
    "health.sleep_session": "deep_seconds rem_seconds light_seconds awake_seconds",
    "home": "floor labels",
}


def test_the_sectors_hold_the_twelve_objects_in_order():
    assert [obj.key for sector in SECTORS for obj in objects_in(sector)] == list(FIELDS)


@pytest.mark.parametrize("key", FIELDS)
def test_a_schema_names_and_documents_every_field(key):
    schema, own = object_for(key).schema(), FIELDS[key].split()
    later = LATER.get(key, "").split()
    ids = ["source_object_id", "connection_id", "changed_at"]
    assert list(schema["fields"]) == ["id", *own, *ids, *later, "raw"]
    assert (schema["object"], schema["primaryTime"]) == (key, own[0])
    assert all(schema["fieldDocs"][name] for name in schema["fields"])
    assert set(schema["searchable"]) <= {*own, *later}


@pytest.mark.parametrize("key", OBJECTS)
def test_every_example_runs(records, key):
    examples = object_for(key).schema()["examples"]
    assert examples
    for example in examples:
        assert records.query(example.pop("sector"), **example)["object"] == key


@pytest.mark.parametrize(
    ("key", "mend"),
    [
        ("finance", "finance.account, finance.transaction, finance.holding"),
        ("health", "health.sample, health.daily, health.workout, health.sleep_session"),
        ("finance.transactions", "Did you mean 'finance.transaction'"),
        ("mail.message", "Known: mail"),
    ],
)
def test_a_name_that_is_no_object_lists_the_keys(key, mend):
    with pytest.raises(BadArguments, match=mend):
        object_for(key)


def test_the_whole_schema_fits_in_what_clients_show():
    schema = {key: obj.schema() for key, obj in OBJECTS.items()}
    assert len(json.dumps(schema, indent=2, ensure_ascii=False)) < 35_000
