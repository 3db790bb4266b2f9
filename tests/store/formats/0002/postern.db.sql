BEGIN;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE vault (name TEXT PRIMARY KEY, sealed BLOB NOT NULL);
CREATE TABLE agents (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    key_digest TEXT NOT NULL UNIQUE,
    sectors TEXT NOT NULL,
    created_at REAL NOT NULL,
    expires_at REAL,
    revoked_at REAL,
    generation INTEGER NOT NULL
, limits TEXT);
CREATE TABLE sessions (
    digest TEXT PRIMARY KEY,
    agent_id TEXT NOT NULL,
    generation INTEGER NOT NULL,
    revision TEXT NOT NULL,
    seen_at REAL NOT NULL
, sign_in TEXT) WITHOUT ROWID;
CREATE INDEX sessions_by_agent ON sessions (agent_id);
CREATE INDEX sessions_by_age ON sessions (seen_at);
CREATE TABLE connections (
    id TEXT PRIMARY KEY,
    provider TEXT NOT NULL,
    sector TEXT NOT NULL,
    account TEXT NOT NULL,
    credential TEXT NOT NULL,
    label TEXT NOT NULL,
    mode TEXT NOT NULL,
    config TEXT NOT NULL,
    interval REAL,
    paused INTEGER NOT NULL,
    created_at REAL NOT NULL,
    health TEXT NOT NULL DEFAULT '{}',
    UNIQUE (provider, account, sector)
);
CREATE TABLE oauth_clients (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    redirect_uris TEXT NOT NULL,
    secret_digest TEXT,
    created_at REAL NOT NULL
, agent_id TEXT);
CREATE TABLE oauth_grants (
    id TEXT PRIMARY KEY,
    client_id TEXT NOT NULL,
    agent_id TEXT NOT NULL,
    key_digest TEXT NOT NULL,
    destination TEXT NOT NULL,
    created_at REAL NOT NULL,
    refreshed_at REAL NOT NULL
);
CREATE TABLE oauth_tokens (
    digest TEXT PRIMARY KEY,
    grant_id TEXT NOT NULL REFERENCES oauth_grants ON DELETE CASCADE,
    kind TEXT NOT NULL,
    expires_at REAL NOT NULL
);
CREATE INDEX oauth_tokens_by_grant ON oauth_tokens (grant_id);
CREATE TABLE "records_finance_account" (
   "_row" INTEGER PRIMARY KEY,
   "id" TEXT NOT NULL,
   "connection_id" TEXT NOT NULL,
   "_scope" TEXT,
   "source_object_id" TEXT,
   "source_object_id__caseless" TEXT,
   "balance_at" TEXT,
   "balance_at__day" TEXT,
   "name" TEXT,
   "name__caseless" TEXT,
   "account_type" TEXT,
   "account_type__caseless" TEXT,
   "currency" TEXT,
   "currency__caseless" TEXT,
   "current_balance" INTEGER,
   "current_balance__text" TEXT,
   "available_balance" INTEGER,
   "available_balance__text" TEXT,
   "institution_name" TEXT,
   "institution_name__caseless" TEXT,
   "mask" TEXT,
   "mask__caseless" TEXT,
   "_floating" TEXT,
   "_search" TEXT,
   "raw" TEXT
, changed_at TEXT);
CREATE UNIQUE INDEX "idx_records_finance_account_id"
    ON "records_finance_account" ("id");
CREATE INDEX "idx_records_finance_account__scope_connection_id"
    ON "records_finance_account" ("_scope", "connection_id");
CREATE VIRTUAL TABLE records_finance_account_fts USING fts5(_search, content='records_finance_account', content_rowid='_row', tokenize='ascii', columnsize=0);
CREATE TRIGGER records_finance_account_fts_insert AFTER INSERT ON records_finance_account BEGIN INSERT INTO records_finance_account_fts (rowid, _search) VALUES (new._row, new._search); END;
CREATE TRIGGER records_finance_account_fts_delete AFTER DELETE ON records_finance_account BEGIN INSERT INTO records_finance_account_fts (records_finance_account_fts, rowid, _search) VALUES ('delete', old._row, old._search); END;
CREATE TRIGGER records_finance_account_fts_update AFTER UPDATE OF _search ON records_finance_account WHEN old._search IS NOT new._search BEGIN INSERT INTO records_finance_account_fts (records_finance_account_fts, rowid, _search) VALUES ('delete', old._row, old._search); INSERT INTO records_finance_account_fts (rowid, _search) VALUES (new._row, new._search); END;
CREATE TABLE "records_finance_transaction" (
   "_row" INTEGER PRIMARY KEY,
   "id" TEXT NOT NULL,
   "connection_id" TEXT NOT NULL,
   "_scope" TEXT,
   "source_object_id" TEXT,
   "source_object_id__caseless" TEXT,
   "posted_at" TEXT,
   "posted_at__day" TEXT,
   "account_id" TEXT,
   "account_id__caseless" TEXT,
   "account_name" TEXT,
   "account_name__caseless" TEXT,
   "amount" INTEGER,
   "amount__text" TEXT,
   "currency" TEXT,
   "currency__caseless" TEXT,
   "description" TEXT,
   "description__caseless" TEXT,
   "merchant" TEXT,
   "merchant__caseless" TEXT,
   "pending" INTEGER,
   "category" TEXT,
   "category__caseless" TEXT,
   "_floating" TEXT,
   "_search" TEXT,
   "raw" TEXT
, changed_at TEXT, payee TEXT, payee__caseless TEXT, kind TEXT, kind__caseless TEXT, _sent_category TEXT, _evidence TEXT, _read_day TEXT, _ruled_kind TEXT, _is_transfer INTEGER NOT NULL DEFAULT 0);
CREATE UNIQUE INDEX "idx_records_finance_transaction_id"
    ON "records_finance_transaction" ("id");
CREATE INDEX "idx_records_finance_transaction__scope_connection_id"
    ON "records_finance_transaction" ("_scope", "connection_id");
CREATE INDEX "idx_records_finance_transaction_posted_at_id"
    ON "records_finance_transaction" ("posted_at", "id" desc);
CREATE INDEX "idx_records_finance_transaction_account_id_posted_at_id"
    ON "records_finance_transaction" ("account_id", "posted_at", "id" desc);
CREATE VIRTUAL TABLE records_finance_transaction_fts USING fts5(_search, content='records_finance_transaction', content_rowid='_row', tokenize='ascii', columnsize=0);
CREATE TRIGGER records_finance_transaction_fts_insert AFTER INSERT ON records_finance_transaction BEGIN INSERT INTO records_finance_transaction_fts (rowid, _search) VALUES (new._row, new._search); END;
CREATE TRIGGER records_finance_transaction_fts_delete AFTER DELETE ON records_finance_transaction BEGIN INSERT INTO records_finance_transaction_fts (records_finance_transaction_fts, rowid, _search) VALUES ('delete', old._row, old._search); END;
CREATE TRIGGER records_finance_transaction_fts_update AFTER UPDATE OF _search ON records_finance_transaction WHEN old._search IS NOT new._search BEGIN INSERT INTO records_finance_transaction_fts (records_finance_transaction_fts, rowid, _search) VALUES ('delete', old._row, old._search); INSERT INTO records_finance_transaction_fts (rowid, _search) VALUES (new._row, new._search); END;
CREATE TABLE "records_finance_holding" (
   "_row" INTEGER PRIMARY KEY,
   "id" TEXT NOT NULL,
   "connection_id" TEXT NOT NULL,
   "_scope" TEXT,
   "source_object_id" TEXT,
   "source_object_id__caseless" TEXT,
   "as_of" TEXT,
   "as_of__day" TEXT,
   "account_id" TEXT,
   "account_id__caseless" TEXT,
   "symbol" TEXT,
   "symbol__caseless" TEXT,
   "name" TEXT,
   "name__caseless" TEXT,
   "quantity" INTEGER,
   "market_value" INTEGER,
   "market_value__text" TEXT,
   "cost_basis" INTEGER,
   "cost_basis__text" TEXT,
   "currency" TEXT,
   "currency__caseless" TEXT,
   "_floating" TEXT,
   "_search" TEXT,
   "raw" TEXT
, changed_at TEXT);
CREATE UNIQUE INDEX "idx_records_finance_holding_id"
    ON "records_finance_holding" ("id");
CREATE INDEX "idx_records_finance_holding__scope_connection_id"
    ON "records_finance_holding" ("_scope", "connection_id");
CREATE VIRTUAL TABLE records_finance_holding_fts USING fts5(_search, content='records_finance_holding', content_rowid='_row', tokenize='ascii', columnsize=0);
CREATE TRIGGER records_finance_holding_fts_insert AFTER INSERT ON records_finance_holding BEGIN INSERT INTO records_finance_holding_fts (rowid, _search) VALUES (new._row, new._search); END;
CREATE TRIGGER records_finance_holding_fts_delete AFTER DELETE ON records_finance_holding BEGIN INSERT INTO records_finance_holding_fts (records_finance_holding_fts, rowid, _search) VALUES ('delete', old._row, old._search); END;
CREATE TRIGGER records_finance_holding_fts_update AFTER UPDATE OF _search ON records_finance_holding WHEN old._search IS NOT new._search BEGIN INSERT INTO records_finance_holding_fts (records_finance_holding_fts, rowid, _search) VALUES ('delete', old._row, old._search); INSERT INTO records_finance_holding_fts (rowid, _search) VALUES (new._row, new._search); END;
CREATE TABLE "records_health_daily" (
   "_row" INTEGER PRIMARY KEY,
   "id" TEXT NOT NULL,
   "connection_id" TEXT NOT NULL,
   "_scope" TEXT,
   "source_object_id" TEXT,
   "source_object_id__caseless" TEXT,
   "day" TEXT,
   "metric_type" TEXT,
   "metric_type__caseless" TEXT,
   "value" INTEGER,
   "unit" TEXT,
   "unit__caseless" TEXT,
   "statistic" TEXT,
   "statistic__caseless" TEXT,
   "_floating" TEXT,
   "raw" TEXT
, _copy_group TEXT, _copy_rank INTEGER NOT NULL DEFAULT 0, changed_at TEXT);
CREATE INDEX "idx_records_health_daily__scope_connection_id"
    ON "records_health_daily" ("_scope", "connection_id");
CREATE TABLE "records_health_workout" (
   "_row" INTEGER PRIMARY KEY,
   "id" TEXT NOT NULL,
   "connection_id" TEXT NOT NULL,
   "_scope" TEXT,
   "source_object_id" TEXT,
   "source_object_id__caseless" TEXT,
   "started_at" TEXT,
   "started_at__day" TEXT,
   "ended_at" TEXT,
   "ended_at__day" TEXT,
   "sport" TEXT,
   "sport__caseless" TEXT,
   "duration_seconds" INTEGER,
   "energy_kcal" INTEGER,
   "distance_meters" INTEGER,
   "avg_heart_rate" INTEGER,
   "max_heart_rate" INTEGER,
   "_floating" TEXT,
   "_search" TEXT,
   "raw" TEXT
, changed_at TEXT, source TEXT, source__caseless TEXT, _copy_group TEXT, _copy_rank INTEGER NOT NULL DEFAULT 0);
CREATE UNIQUE INDEX "idx_records_health_workout_id"
    ON "records_health_workout" ("id");
CREATE INDEX "idx_records_health_workout__scope_connection_id"
    ON "records_health_workout" ("_scope", "connection_id");
CREATE VIRTUAL TABLE records_health_workout_fts USING fts5(_search, content='records_health_workout', content_rowid='_row', tokenize='ascii', columnsize=0);
CREATE TRIGGER records_health_workout_fts_insert AFTER INSERT ON records_health_workout BEGIN INSERT INTO records_health_workout_fts (rowid, _search) VALUES (new._row, new._search); END;
CREATE TRIGGER records_health_workout_fts_delete AFTER DELETE ON records_health_workout BEGIN INSERT INTO records_health_workout_fts (records_health_workout_fts, rowid, _search) VALUES ('delete', old._row, old._search); END;
CREATE TRIGGER records_health_workout_fts_update AFTER UPDATE OF _search ON records_health_workout WHEN old._search IS NOT new._search BEGIN INSERT INTO records_health_workout_fts (records_health_workout_fts, rowid, _search) VALUES ('delete', old._row, old._search); INSERT INTO records_health_workout_fts (rowid, _search) VALUES (new._row, new._search); END;
CREATE TABLE "records_health_sleep_session" (
   "_row" INTEGER PRIMARY KEY,
   "id" TEXT NOT NULL,
   "connection_id" TEXT NOT NULL,
   "_scope" TEXT,
   "source_object_id" TEXT,
   "source_object_id__caseless" TEXT,
   "started_at" TEXT,
   "started_at__day" TEXT,
   "ended_at" TEXT,
   "ended_at__day" TEXT,
   "is_nap" INTEGER,
   "time_asleep_seconds" INTEGER,
   "time_in_bed_seconds" INTEGER,
   "_floating" TEXT,
   "raw" TEXT
, _copy_group TEXT, _copy_rank INTEGER NOT NULL DEFAULT 0, changed_at TEXT, deep_seconds INTEGER, rem_seconds INTEGER, light_seconds INTEGER, awake_seconds INTEGER);
CREATE INDEX "idx_records_health_sleep_session__scope_connection_id"
    ON "records_health_sleep_session" ("_scope", "connection_id");
CREATE TABLE "records_mail" (
   "_row" INTEGER PRIMARY KEY,
   "id" TEXT NOT NULL,
   "connection_id" TEXT NOT NULL,
   "_scope" TEXT,
   "source_object_id" TEXT,
   "source_object_id__caseless" TEXT,
   "received_at" TEXT,
   "received_at__day" TEXT,
   "sent_at" TEXT,
   "sent_at__day" TEXT,
   "thread_id" TEXT,
   "thread_id__caseless" TEXT,
   "message_id_header" TEXT,
   "message_id_header__caseless" TEXT,
   "from_address" TEXT,
   "from_address__caseless" TEXT,
   "from_name" TEXT,
   "from_name__caseless" TEXT,
   "to_addresses" TEXT,
   "to_addresses__caseless" TEXT,
   "subject" TEXT,
   "subject__caseless" TEXT,
   "snippet" TEXT,
   "snippet__caseless" TEXT,
   "is_read" INTEGER,
   "has_attachments" INTEGER,
   "folder" TEXT,
   "folder__caseless" TEXT,
   "folder_name" TEXT,
   "folder_name__caseless" TEXT,
   "_floating" TEXT,
   "_search" TEXT,
   "raw" TEXT
, changed_at TEXT, cc_addresses TEXT, cc_addresses__caseless TEXT, is_bulk INTEGER, is_answered INTEGER, is_flagged INTEGER, attachment_names TEXT, attachment_names__caseless TEXT, _copy_group TEXT, _copy_rank INTEGER NOT NULL DEFAULT 0, labels TEXT, labels__caseless TEXT);
CREATE UNIQUE INDEX "idx_records_mail_id"
    ON "records_mail" ("id");
CREATE INDEX "idx_records_mail__scope_connection_id"
    ON "records_mail" ("_scope", "connection_id");
CREATE VIRTUAL TABLE records_mail_fts USING fts5(_search, content='records_mail', content_rowid='_row', tokenize='ascii', columnsize=0);
CREATE TRIGGER records_mail_fts_insert AFTER INSERT ON records_mail BEGIN INSERT INTO records_mail_fts (rowid, _search) VALUES (new._row, new._search); END;
CREATE TRIGGER records_mail_fts_delete AFTER DELETE ON records_mail BEGIN INSERT INTO records_mail_fts (records_mail_fts, rowid, _search) VALUES ('delete', old._row, old._search); END;
CREATE TRIGGER records_mail_fts_update AFTER UPDATE OF _search ON records_mail WHEN old._search IS NOT new._search BEGIN INSERT INTO records_mail_fts (records_mail_fts, rowid, _search) VALUES ('delete', old._row, old._search); INSERT INTO records_mail_fts (rowid, _search) VALUES (new._row, new._search); END;
CREATE TABLE "records_contacts" (
   "_row" INTEGER PRIMARY KEY,
   "id" TEXT NOT NULL,
   "connection_id" TEXT NOT NULL,
   "_scope" TEXT,
   "source_object_id" TEXT,
   "source_object_id__caseless" TEXT,
   "updated_at" TEXT,
   "updated_at__day" TEXT,
   "display_name" TEXT,
   "display_name__caseless" TEXT,
   "given_name" TEXT,
   "given_name__caseless" TEXT,
   "family_name" TEXT,
   "family_name__caseless" TEXT,
   "primary_email" TEXT,
   "primary_email__caseless" TEXT,
   "primary_phone" TEXT,
   "primary_phone__caseless" TEXT,
   "emails" TEXT,
   "emails__caseless" TEXT,
   "phones" TEXT,
   "phones__caseless" TEXT,
   "company" TEXT,
   "company__caseless" TEXT,
   "job_title" TEXT,
   "job_title__caseless" TEXT,
   "birthday" TEXT,
   "birthday__caseless" TEXT,
   "birthday_month_day" TEXT,
   "birthday_month_day__caseless" TEXT,
   "_floating" TEXT,
   "_search" TEXT,
   "raw" TEXT
, changed_at TEXT, nickname TEXT, nickname__caseless TEXT, note TEXT, note__caseless TEXT, addresses TEXT, addresses__caseless TEXT);
CREATE UNIQUE INDEX "idx_records_contacts_id"
    ON "records_contacts" ("id");
CREATE INDEX "idx_records_contacts__scope_connection_id"
    ON "records_contacts" ("_scope", "connection_id");
CREATE INDEX "idx_records_contacts_updated_at_id"
    ON "records_contacts" ("updated_at", "id" desc);
CREATE VIRTUAL TABLE records_contacts_fts USING fts5(_search, content='records_contacts', content_rowid='_row', tokenize='ascii', columnsize=0);
CREATE TRIGGER records_contacts_fts_insert AFTER INSERT ON records_contacts BEGIN INSERT INTO records_contacts_fts (rowid, _search) VALUES (new._row, new._search); END;
CREATE TRIGGER records_contacts_fts_delete AFTER DELETE ON records_contacts BEGIN INSERT INTO records_contacts_fts (records_contacts_fts, rowid, _search) VALUES ('delete', old._row, old._search); END;
CREATE TRIGGER records_contacts_fts_update AFTER UPDATE OF _search ON records_contacts WHEN old._search IS NOT new._search BEGIN INSERT INTO records_contacts_fts (records_contacts_fts, rowid, _search) VALUES ('delete', old._row, old._search); INSERT INTO records_contacts_fts (rowid, _search) VALUES (new._row, new._search); END;
CREATE TABLE sync_state (
    connection_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (connection_id, kind, key)
);
CREATE TABLE account_settings (
    account_id TEXT PRIMARY KEY,
    connection_id TEXT NOT NULL,
    flipped INTEGER NOT NULL DEFAULT 0,
    balance_flipped INTEGER NOT NULL DEFAULT 0,
    hidden INTEGER NOT NULL DEFAULT 0
, given_name TEXT);
CREATE TABLE duplicate_accounts (first TEXT NOT NULL, second TEXT NOT NULL, reason TEXT NOT NULL);
CREATE TABLE calendar_series (
    connection_id TEXT NOT NULL,
    key TEXT NOT NULL,
    digest TEXT NOT NULL,
    occurrences INTEGER NOT NULL,
    cut_at TEXT,
    horizon TEXT,
    zone TEXT,
    calendar_name TEXT,
    owner_emails TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (connection_id, key)
);
CREATE INDEX calendar_series_by_horizon
ON calendar_series (connection_id || ' ' || coalesce(calendar_name, ''), horizon)
WHERE horizon IS NOT NULL;
CREATE INDEX calendar_series_by_zone ON calendar_series (zone) WHERE zone IS NOT NULL;
CREATE INDEX calendar_series_by_cut ON calendar_series (cut_at) WHERE cut_at IS NOT NULL;
CREATE TABLE dirty_days (
    token INTEGER PRIMARY KEY AUTOINCREMENT,
    first_day TEXT NOT NULL,
    last_day TEXT NOT NULL,
    metric TEXT NOT NULL,
    UNIQUE (first_day, last_day, metric)
);
CREATE TABLE notices (
    connection_id TEXT NOT NULL,
    topic TEXT NOT NULL,
    text TEXT NOT NULL,
    objects TEXT NOT NULL,
    before_instant TEXT,
    after_instant TEXT
, about TEXT, page_text TEXT);
CREATE TABLE quotas (connection_id TEXT PRIMARY KEY, spent TEXT NOT NULL, expires_at REAL NOT NULL);
CREATE TABLE unfinished_imports (
    connection_id TEXT NOT NULL,
    digest TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (connection_id, digest)
);
CREATE TABLE name_listings (
    connection_id TEXT NOT NULL,
    key TEXT NOT NULL,
    digests TEXT NOT NULL,
    PRIMARY KEY (connection_id, key)
);
CREATE TABLE renames (
    seq INTEGER PRIMARY KEY,
    connection_id TEXT NOT NULL,
    key TEXT NOT NULL,
    old TEXT NOT NULL,
    new TEXT NOT NULL,
    certain INTEGER NOT NULL
);
CREATE TABLE alert_channels (
    id TEXT PRIMARY KEY,
    service TEXT NOT NULL,
    -- Why it is sent no links, or NULL if it is sent them.
    link_withheld TEXT,
    added_at REAL NOT NULL,
    last_tried_at REAL,
    last_error TEXT
);
CREATE UNIQUE INDEX "idx_records_health_daily_id_connection_id"
    ON "records_health_daily" ("id", "connection_id");
CREATE INDEX "idx_records_health_daily__copy_group__copy_rank"
    ON "records_health_daily" ("_copy_group", "_copy_rank");
CREATE INDEX "idx_records_health_daily_day_id__copy_rank"
    ON "records_health_daily" ("day", "id" desc, "_copy_rank");
CREATE INDEX "idx_records_health_daily_metric_type_day_id__copy_rank"
    ON "records_health_daily" ("metric_type", "day", "id" desc, "_copy_rank");
CREATE UNIQUE INDEX "idx_records_health_sleep_session_id_connection_id"
    ON "records_health_sleep_session" ("id", "connection_id");
CREATE INDEX "idx_records_health_sleep_session__copy_group__copy_rank"
    ON "records_health_sleep_session" ("_copy_group", "_copy_rank");
CREATE INDEX "idx_records_health_sleep_session_started_at_id__copy_rank"
    ON "records_health_sleep_session" ("started_at", "id" desc, "_copy_rank");
CREATE TABLE change_clock (at TEXT NOT NULL);
CREATE TABLE zone_offsets (since TEXT PRIMARY KEY, shift TEXT) WITHOUT ROWID;
CREATE INDEX "idx_records_finance_account_changed_at"
    ON "records_finance_account" ("changed_at");
CREATE INDEX "idx_records_finance_holding_changed_at"
    ON "records_finance_holding" ("changed_at");
CREATE INDEX "idx_records_health_daily_changed_at__copy_rank"
    ON "records_health_daily" ("changed_at", "_copy_rank");
CREATE INDEX "idx_records_health_sleep_session_changed_at__copy_rank"
    ON "records_health_sleep_session" ("changed_at", "_copy_rank");
CREATE TABLE mail_text (
    message INTEGER PRIMARY KEY,
    connection TEXT NOT NULL,
    arrived TEXT,
    missing INTEGER NOT NULL,
    failures INTEGER NOT NULL DEFAULT 0,
    retry_at REAL NOT NULL DEFAULT 0,
    body_digest TEXT,
    attachment_text_digest TEXT
);
CREATE INDEX mail_text_lacks_body ON mail_text (connection, arrived) WHERE missing & 1;
CREATE INDEX mail_text_lacks_attachments ON mail_text (connection, arrived) WHERE missing & 2;
CREATE TABLE mail_passages (
    passage INTEGER PRIMARY KEY,
    start INTEGER NOT NULL,
    attachment TEXT,
    text TEXT NOT NULL,
    caseless TEXT,
    words TEXT NOT NULL
);
CREATE VIRTUAL TABLE mail_passages_fts USING fts5(words, content='mail_passages', content_rowid='passage', tokenize='ascii', columnsize=0);
CREATE TRIGGER mail_passages_insert AFTER INSERT ON mail_passages BEGIN
    INSERT INTO mail_passages_fts (rowid, words) VALUES (new.passage, new.words);
END;
CREATE TRIGGER mail_passages_delete AFTER DELETE ON mail_passages BEGIN
    INSERT INTO mail_passages_fts (mail_passages_fts, rowid, words)
    VALUES ('delete', old.passage, old.words);
END;
CREATE TRIGGER mail_text_delete AFTER DELETE ON records_mail BEGIN
    DELETE FROM mail_text WHERE message = old._row;
    DELETE FROM mail_passages WHERE passage BETWEEN old._row * 8192 AND old._row * 8192 + 8191;
END;
CREATE TRIGGER mail_text_edit AFTER UPDATE OF snippet, has_attachments, sent_at, folder ON records_mail
WHEN old.folder = 'drafts' AND (old.snippet, old.has_attachments, old.sent_at, old.folder)
    IS NOT (new.snippet, new.has_attachments, new.sent_at, new.folder)
BEGIN
    UPDATE mail_text SET missing = iif(new.has_attachments OR old.has_attachments, 3, 1)
    WHERE message = new._row;
END;
CREATE INDEX "idx_records_mail__copy_group__copy_rank"
    ON "records_mail" ("_copy_group", "_copy_rank");
CREATE INDEX "idx_records_mail_received_at_id__copy_rank"
    ON "records_mail" ("received_at", "id" desc, "_copy_rank");
CREATE INDEX "idx_records_mail_folder_received_at_id__copy_rank"
    ON "records_mail" ("folder", "received_at", "id" desc, "_copy_rank");
CREATE INDEX "idx_records_mail_thread_id__copy_rank"
    ON "records_mail" ("thread_id", "_copy_rank");
CREATE TABLE mail_links (
    message INTEGER PRIMARY KEY,
    identity TEXT NOT NULL,
    written_at TEXT,
    sender TEXT,
    delivered_to TEXT,
    marked_answered INTEGER NOT NULL
);
CREATE INDEX mail_links_by_identity ON mail_links (identity);
CREATE INDEX mail_links_by_sender ON mail_links (sender);
CREATE INDEX mail_links_by_delivery ON mail_links (delivered_to) WHERE delivered_to NOT NULL;
CREATE TABLE mail_threads (
    message INTEGER NOT NULL,
    thread TEXT NOT NULL,
    owner_wrote_at TEXT,
    PRIMARY KEY (message, thread)
) WITHOUT ROWID;
CREATE INDEX mail_threads_by_thread ON mail_threads (thread, owner_wrote_at);
CREATE INDEX records_finance_transaction_by_payee
    ON records_finance_transaction (coalesce(payee__caseless, lower(payee), ''));
CREATE TABLE "records_finance_recurring" (
   "_row" INTEGER PRIMARY KEY,
   "changed_at" TEXT,
   "id" TEXT NOT NULL,
   "connection_id" TEXT NOT NULL,
   "_scope" TEXT,
   "source_object_id" TEXT,
   "source_object_id__caseless" TEXT,
   "last_on" TEXT,
   "payee" TEXT,
   "payee__caseless" TEXT,
   "account_id" TEXT,
   "account_id__caseless" TEXT,
   "cadence" TEXT,
   "cadence__caseless" TEXT,
   "amount" INTEGER,
   "amount__text" TEXT,
   "previous_amount" INTEGER,
   "previous_amount__text" TEXT,
   "currency" TEXT,
   "currency__caseless" TEXT,
   "next_on" TEXT,
   "active" INTEGER,
   "_floating" TEXT,
   "_search" TEXT,
   "raw" TEXT
);
CREATE UNIQUE INDEX "idx_records_finance_recurring_id"
    ON "records_finance_recurring" ("id");
CREATE INDEX "idx_records_finance_recurring__scope_connection_id"
    ON "records_finance_recurring" ("_scope", "connection_id");
CREATE INDEX "idx_records_finance_recurring_changed_at"
    ON "records_finance_recurring" ("changed_at");
CREATE VIRTUAL TABLE records_finance_recurring_fts USING fts5(_search, content='records_finance_recurring', content_rowid='_row', tokenize='ascii', columnsize=0);
CREATE TRIGGER records_finance_recurring_fts_insert AFTER INSERT ON records_finance_recurring BEGIN INSERT INTO records_finance_recurring_fts (rowid, _search) VALUES (new._row, new._search); END;
CREATE TRIGGER records_finance_recurring_fts_delete AFTER DELETE ON records_finance_recurring BEGIN INSERT INTO records_finance_recurring_fts (records_finance_recurring_fts, rowid, _search) VALUES ('delete', old._row, old._search); END;
CREATE TRIGGER records_finance_recurring_fts_update AFTER UPDATE OF _search ON records_finance_recurring WHEN old._search IS NOT new._search BEGIN INSERT INTO records_finance_recurring_fts (records_finance_recurring_fts, rowid, _search) VALUES ('delete', old._row, old._search); INSERT INTO records_finance_recurring_fts (rowid, _search) VALUES (new._row, new._search); END;
CREATE TABLE finance_rules (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    text TEXT NOT NULL,
    payee TEXT,
    category TEXT,
    kind TEXT
);
CREATE TABLE finance_backlog (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    step TEXT NOT NULL,
    key TEXT NOT NULL,
    UNIQUE (step, key)
);
CREATE TABLE shared_amounts (
    day TEXT NOT NULL,
    first TEXT NOT NULL,
    second TEXT NOT NULL,
    same INTEGER NOT NULL,
    opposite INTEGER NOT NULL,
    PRIMARY KEY (day, first, second)
) WITHOUT ROWID;
CREATE INDEX "idx_records_health_workout__copy_group__copy_rank"
    ON "records_health_workout" ("_copy_group", "_copy_rank");
CREATE INDEX "idx_records_health_workout_started_at_id__copy_rank"
    ON "records_health_workout" ("started_at", "id" desc, "_copy_rank");
CREATE INDEX "idx_records_health_workout_changed_at__copy_rank"
    ON "records_health_workout" ("changed_at", "_copy_rank");
CREATE TABLE imports (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    connection_id TEXT NOT NULL,
    file TEXT NOT NULL,
    digest TEXT NOT NULL,
    at REAL NOT NULL,
    today TEXT NOT NULL,
    state TEXT NOT NULL,
    added INTEGER NOT NULL,
    updated INTEGER NOT NULL,
    options TEXT NOT NULL,
    reading TEXT NOT NULL,
    accounts TEXT NOT NULL,
    account_readings TEXT NOT NULL,
    removed TEXT NOT NULL,
    flipped TEXT NOT NULL,
    zip_id TEXT
);
CREATE TABLE import_files (
    digest TEXT PRIMARY KEY,
    connection_id TEXT NOT NULL,
    content BLOB NOT NULL
);
CREATE TABLE import_rows (
    object TEXT NOT NULL,
    block INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    connection_id TEXT NOT NULL,
    bits BLOB NOT NULL,
    PRIMARY KEY (object, block, seq)
) WITHOUT ROWID;
CREATE TABLE import_images (
    seq INTEGER NOT NULL,
    object TEXT NOT NULL,
    row INTEGER NOT NULL,
    part TEXT NOT NULL,
    connection_id TEXT NOT NULL,
    image TEXT NOT NULL,
    UNIQUE (seq, object, row, part)
);
CREATE INDEX "idx_records_health_sleep_session_ended_at__day__copy_rank"
    ON "records_health_sleep_session" ("ended_at__day", "_copy_rank");
CREATE TABLE key_views (
    name TEXT PRIMARY KEY,
    sector TEXT NOT NULL,
    -- A digest of the condition that picks its rows, which a rename changes.
    condition TEXT NOT NULL,
    is_ready INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
CREATE TABLE finance_view_kinds (
    transaction_row INTEGER NOT NULL
        REFERENCES records_finance_transaction (_row) ON DELETE CASCADE,
    view_name TEXT NOT NULL REFERENCES key_views ON DELETE CASCADE,
    own_is_transfer INTEGER NOT NULL DEFAULT 0,
    own_kind TEXT,
    PRIMARY KEY (transaction_row, view_name)
) WITHOUT ROWID;
CREATE TABLE health_view_ranks (
    workout_row INTEGER NOT NULL REFERENCES records_health_workout (_row) ON DELETE CASCADE,
    view_name TEXT NOT NULL REFERENCES key_views ON DELETE CASCADE,
    own_group TEXT NOT NULL,
    own_rank INTEGER NOT NULL,
    PRIMARY KEY (workout_row, view_name)
) WITHOUT ROWID;
CREATE INDEX health_view_ranks_by_group ON health_view_ranks (own_group);
CREATE TABLE sample_kinds (
    kind INTEGER PRIMARY KEY,
    cells TEXT NOT NULL UNIQUE,
    connection_id TEXT AS (json_extract(cells, '$[0]')) STORED,
    _scope TEXT AS (json_extract(cells, '$[1]')) STORED,
    metric_type TEXT AS (json_extract(cells, '$[2]')) STORED,
    metric_type__caseless TEXT AS (json_extract(cells, '$[3]')) STORED,
    unit TEXT AS (json_extract(cells, '$[4]')) STORED,
    unit__caseless TEXT AS (json_extract(cells, '$[5]')) STORED,
    aggregation TEXT AS (json_extract(cells, '$[6]')) STORED,
    aggregation__caseless TEXT AS (json_extract(cells, '$[7]')) STORED,
    source TEXT AS (json_extract(cells, '$[8]')) STORED,
    source__caseless TEXT AS (json_extract(cells, '$[9]')) STORED,
    id_head TEXT AS (json_extract(cells, '$[10]')) STORED,
    id_tail TEXT AS (json_extract(cells, '$[11]')) STORED,
    raw_head TEXT AS (json_extract(cells, '$[12]')) STORED,
    raw_tail TEXT AS (json_extract(cells, '$[13]')) STORED,
    shift INTEGER AS (json_extract(cells, '$[14]')) STORED,
    zone TEXT AS (json_extract(cells, '$[15]')) STORED
);
CREATE INDEX sample_kinds_by_metric ON sample_kinds (metric_type);
CREATE TABLE samples (
    _row INTEGER PRIMARY KEY,
    kind INTEGER NOT NULL,
    start INTEGER NOT NULL,
    seconds INTEGER,
    day INTEGER NOT NULL,
    more_days INTEGER,
    value INTEGER,
    changed INTEGER,
    metric_type TEXT,
    packed_id BLOB NOT NULL,
    source_id TEXT,
    source_id_caseless TEXT,
    raw TEXT,
    id TEXT AS (iif(typeof(packed_id) = 'blob', lower(hex(packed_id)), packed_id)) VIRTUAL
);
CREATE UNIQUE INDEX samples_by_id ON samples (id);
CREATE INDEX samples_by_start ON samples (start);
CREATE INDEX samples_by_metric ON samples (metric_type, start);
CREATE INDEX samples_by_change ON samples (changed);
CREATE VIEW records_health_sample AS SELECT
    _row,
    id,
    (SELECT connection_id FROM sample_kinds WHERE kind = s.kind) AS connection_id,
    (SELECT _scope FROM sample_kinds WHERE kind = s.kind) AS _scope,
    iif(source_id_caseless NOT NULL, source_id, (
        SELECT replace(replace(replace(id_head || source_id || id_tail,
            char(1), window_start), char(2), coalesce(window_end, '')), char(4), coalesce(source, ''))
        FROM sample_kinds WHERE kind = s.kind
    )) AS source_object_id,
    coalesce(source_id_caseless, (
        SELECT replace(lower(replace(replace(id_head || source_id || id_tail,
            char(1), window_start), char(2), coalesce(window_end, ''))), char(4), source__caseless)
        FROM sample_kinds WHERE kind = s.kind
    )) AS source_object_id__caseless,
    window_start,
    start AS window_start__seconds,
    date(day) AS window_start__day,
    window_end,
    date(day + more_days) AS window_end__day,
    metric_type,
    (SELECT metric_type__caseless FROM sample_kinds WHERE kind = s.kind) AS metric_type__caseless,
    value,
    (SELECT unit FROM sample_kinds WHERE kind = s.kind) AS unit,
    (SELECT unit__caseless FROM sample_kinds WHERE kind = s.kind) AS unit__caseless,
    (SELECT aggregation FROM sample_kinds WHERE kind = s.kind) AS aggregation,
    (SELECT aggregation__caseless FROM sample_kinds WHERE kind = s.kind) AS aggregation__caseless,
    (SELECT source FROM sample_kinds WHERE kind = s.kind) AS source,
    (SELECT source__caseless FROM sample_kinds WHERE kind = s.kind) AS source__caseless,
    NULL AS _floating,
    (
        SELECT replace(raw_head || raw || raw_tail,
            char(3), datetime(start + shift, 'unixepoch') || zone)
        FROM sample_kinds WHERE kind = s.kind
    ) AS raw,
    strftime('%Y-%m-%dT%H:%M:%SZ', changed, 'unixepoch') AS changed_at,
    changed AS changed_at__seconds
FROM (
    SELECT *,
        strftime('%Y-%m-%dT%H:%M:%SZ', start, 'unixepoch') AS window_start,
        strftime('%Y-%m-%dT%H:%M:%SZ', start + seconds, 'unixepoch') AS window_end
    FROM samples
) AS s;
CREATE TABLE sample_days (
    kind INTEGER,
    day TEXT,
    first_start INTEGER NOT NULL,
    last_start INTEGER NOT NULL,
    samples INTEGER NOT NULL,
    valued INTEGER NOT NULL,
    total REAL NOT NULL,
    least INTEGER,
    greatest INTEGER,
    PRIMARY KEY (kind, day)
) WITHOUT ROWID;
CREATE INDEX sample_days_by_start ON sample_days (kind, first_start);
CREATE VIEW rollup_health_sample AS SELECT
    sample_kinds.*, day AS window_start__day, first_start AS window_start__seconds,
    first_start, last_start, samples, valued, total, least, greatest
FROM sample_kinds CROSS JOIN sample_days USING (kind);
CREATE TABLE sample_edits (kind INTEGER, metric_type TEXT, day INTEGER, more_days INTEGER);
CREATE TRIGGER sample_deleted AFTER DELETE ON samples BEGIN
    INSERT INTO sample_edits VALUES (old.kind, old.metric_type, old.day, old.more_days);
END;
CREATE TRIGGER sample_rewritten AFTER UPDATE OF raw ON samples BEGIN
    INSERT INTO sample_edits VALUES
        (old.kind, old.metric_type, old.day, old.more_days),
        (new.kind, new.metric_type, new.day, new.more_days);
END;
CREATE TABLE events (
    _event INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    _uid TEXT,
    connection_id TEXT NOT NULL,
    _scope TEXT,
    all_day INTEGER,
    is_recurring INTEGER,
    start_tz TEXT,
    start_tz__caseless TEXT,
    summary TEXT,
    summary__caseless TEXT,
    description TEXT,
    description__caseless TEXT,
    location TEXT,
    location__caseless TEXT,
    status TEXT,
    status__caseless TEXT,
    organizer_email TEXT,
    organizer_email__caseless TEXT,
    owner_response TEXT,
    owner_response__caseless TEXT,
    attendees TEXT,
    attendees__caseless TEXT,
    _search TEXT
);
CREATE TABLE event_raws (_event INTEGER PRIMARY KEY, raw TEXT);
CREATE INDEX events_by_scope ON events (_scope, connection_id);
CREATE INDEX events_by_uid ON events (_uid);
CREATE VIRTUAL TABLE records_calendar_fts
USING fts5(_search, content='events', content_rowid='_event', tokenize='ascii', columnsize=0);
CREATE TRIGGER records_calendar_fts_insert AFTER INSERT ON events BEGIN
    INSERT INTO records_calendar_fts (rowid, _search) VALUES (new._event, new._search);
END;
CREATE TRIGGER records_calendar_fts_delete AFTER DELETE ON events BEGIN
    INSERT INTO records_calendar_fts (records_calendar_fts, rowid, _search)
    VALUES ('delete', old._event, old._search);
END;
CREATE TABLE occurrences (
    _row INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    _event INTEGER NOT NULL,
    start INTEGER,
    finish INTEGER,
    start_day INTEGER,
    finish_day INTEGER,
    changed INTEGER,
    _copy_rank INTEGER NOT NULL DEFAULT 0,
    _copy_group TEXT,
    _distinct_from TEXT,
    busy INTEGER,
    starts_at TEXT,
    ends_at TEXT,
    calendar_name TEXT,
    calendar_name__caseless TEXT,
    slot TEXT,
    source_id TEXT,
    source_object_id__caseless TEXT,
    _floating TEXT
);
CREATE UNIQUE INDEX occurrences_by_id ON occurrences (id);
CREATE INDEX occurrences_by_start ON occurrences (start, id, _copy_rank);
CREATE INDEX occurrences_by_event ON occurrences (_event, start);
CREATE INDEX occurrences_by_change ON occurrences (changed, _copy_rank);
CREATE INDEX occurrences_by_copy ON occurrences (_copy_group, _copy_rank)
WHERE _copy_group IS NOT NULL;
CREATE INDEX records_calendar_by_limit
ON occurrences (coalesce(calendar_name__caseless, lower(calendar_name)), start, id);
CREATE INDEX occurrences_by_length ON occurrences (length(finish - start), start, finish)
WHERE finish - start >= 10000;
CREATE VIEW occurrence_cells AS SELECT
    *,
    start AS starts_at__seconds,
    date(start_day) AS starts_at__day,
    finish AS ends_at__seconds,
    date(finish_day) AS ends_at__day,
    strftime('%Y-%m-%dT%H:%M:%SZ', changed, 'unixepoch') AS changed_at,
    changed AS changed_at__seconds
FROM occurrences;
CREATE VIEW records_calendar AS SELECT
    *, coalesce(source_id, _scope || coalesce(slot, '#' || starts_at)) AS source_object_id,
    (SELECT raw FROM event_raws WHERE _event = events._event) AS raw
FROM occurrence_cells JOIN events USING (_event);
CREATE VIEW unjoined_calendar AS SELECT
    *, coalesce(source_id, _scope || coalesce(slot, '#' || starts_at)) AS source_object_id
FROM (
    SELECT
        *,
        (SELECT connection_id FROM events WHERE _event = o._event) AS connection_id,
        (SELECT _scope FROM events WHERE _event = o._event) AS _scope,
        (SELECT all_day FROM events WHERE _event = o._event) AS all_day,
        (SELECT is_recurring FROM events WHERE _event = o._event) AS is_recurring,
        (SELECT start_tz FROM events WHERE _event = o._event) AS start_tz,
        (SELECT start_tz__caseless FROM events WHERE _event = o._event) AS start_tz__caseless,
        (SELECT summary FROM events WHERE _event = o._event) AS summary,
        (SELECT summary__caseless FROM events WHERE _event = o._event) AS summary__caseless,
        (SELECT description FROM events WHERE _event = o._event) AS description,
        (SELECT description__caseless FROM events WHERE _event = o._event) AS description__caseless,
        (SELECT location FROM events WHERE _event = o._event) AS location,
        (SELECT location__caseless FROM events WHERE _event = o._event) AS location__caseless,
        (SELECT status FROM events WHERE _event = o._event) AS status,
        (SELECT status__caseless FROM events WHERE _event = o._event) AS status__caseless,
        (SELECT organizer_email FROM events WHERE _event = o._event) AS organizer_email,
        (SELECT organizer_email__caseless FROM events WHERE _event = o._event) AS organizer_email__caseless,
        (SELECT owner_response FROM events WHERE _event = o._event) AS owner_response,
        (SELECT owner_response__caseless FROM events WHERE _event = o._event) AS owner_response__caseless,
        (SELECT attendees FROM events WHERE _event = o._event) AS attendees,
        (SELECT attendees__caseless FROM events WHERE _event = o._event) AS attendees__caseless,
        (SELECT _search FROM events WHERE _event = o._event) AS _search,
        (SELECT raw FROM event_raws WHERE _event = o._event) AS raw
    FROM occurrence_cells AS o
);
CREATE INDEX records_finance_transaction_pending_by_posted_at
    ON records_finance_transaction (posted_at, id DESC)
    WHERE pending;
CREATE INDEX "idx_records_finance_transaction_payee_posted_at_id"
    ON "records_finance_transaction" ("payee", "posted_at", "id" desc);
CREATE INDEX "idx_records_finance_transaction_category_posted_at_id"
    ON "records_finance_transaction" ("category", "posted_at", "id" desc);
CREATE INDEX "idx_records_finance_transaction_kind_posted_at_id"
    ON "records_finance_transaction" ("kind", "posted_at", "id" desc);
CREATE INDEX "idx_records_finance_transaction_changed_at_id"
    ON "records_finance_transaction" ("changed_at", "id");
CREATE INDEX records_finance_transaction_by_category
    ON records_finance_transaction (coalesce(category__caseless, lower(category), ''));
CREATE INDEX records_mail_is_flagged_by_folder
    ON records_mail (folder, received_at, id DESC, _copy_rank)
    WHERE is_flagged;
CREATE INDEX records_mail_is_flagged_by_received_at
    ON records_mail (received_at, id DESC, _copy_rank)
    WHERE is_flagged;
CREATE INDEX "idx_records_mail_from_address_received_at_id__copy_rank"
    ON "records_mail" ("from_address", "received_at", "id" desc, "_copy_rank");
CREATE INDEX records_mail_not_is_read_by_folder
    ON records_mail (folder, received_at, id DESC, _copy_rank)
    WHERE not is_read;
CREATE INDEX records_mail_not_is_read_by_received_at
    ON records_mail (received_at, id DESC, _copy_rank)
    WHERE not is_read;
CREATE INDEX "idx_records_mail_changed_at_id__copy_rank"
    ON "records_mail" ("changed_at", "id", "_copy_rank");
CREATE INDEX "idx_records_contacts_primary_email"
    ON "records_contacts" ("primary_email");
CREATE INDEX "idx_records_contacts_changed_at_id"
    ON "records_contacts" ("changed_at", "id");
CREATE INDEX records_contacts_by_primary_email
    ON records_contacts (coalesce(primary_email__caseless, lower(primary_email), ''));
CREATE INDEX records_finance_transaction_by_source_id
    ON records_finance_transaction (source_object_id);
CREATE INDEX records_finance_transaction_by_payee_day
    ON records_finance_transaction (coalesce(payee__caseless, lower(payee), ''), posted_at__day);
CREATE INDEX records_finance_transaction_by_price ON records_finance_transaction
    (coalesce(payee__caseless, lower(payee), ''), account_id, amount);
CREATE TRIGGER records_finance_transaction_changed
AFTER UPDATE OF _evidence ON records_finance_transaction WHEN new._evidence IS NULL
BEGIN
    INSERT INTO finance_backlog (step, key)
    SELECT 'payment', json_array(
        coalesce(old.payee__caseless, lower(old.payee), ''),
        old.account_id, old.posted_at__day, coalesce(old.amount, 0) * column1
    ) FROM (VALUES (1), (-1)) WHERE true
    ON CONFLICT DO UPDATE SET seq = excluded.seq;
END;
CREATE TABLE finance_shops (
    view_name TEXT NOT NULL, -- It is empty for the household.
    payee_key TEXT NOT NULL,
    account_id TEXT NOT NULL,
    margin TEXT NOT NULL,
    PRIMARY KEY (view_name, payee_key, account_id)
) WITHOUT ROWID;
CREATE TABLE shared_months (
    first TEXT NOT NULL,
    second TEXT NOT NULL,
    month TEXT NOT NULL,
    same INTEGER NOT NULL,
    opposite INTEGER NOT NULL,
    first_day TEXT NOT NULL,
    last_day TEXT NOT NULL,
    PRIMARY KEY (first, second, month)
) WITHOUT ROWID;
CREATE INDEX shared_months_by_month ON shared_months (month);
CREATE VIEW mail_folder_names AS
SELECT _row AS message, value AS name, received_at, records_mail.id
FROM records_mail, json_each(iif(
    labels__caseless IS NULL,
    json_array(coalesce(folder_name__caseless, lower(folder_name))),
    '[' || replace(replace(json_quote(labels__caseless), '\\', '\u005c'), '\u001f', '","') || ']'
))
WHERE value NOT NULL;
CREATE TABLE mail_folders (
    message INTEGER NOT NULL,
    name TEXT NOT NULL,
    received_at TEXT,
    id TEXT NOT NULL,
    PRIMARY KEY (message, name)
) WITHOUT ROWID;
CREATE INDEX mail_folders_in_order ON mail_folders (name, received_at, id DESC);
CREATE TRIGGER mail_folders_delete AFTER DELETE ON records_mail BEGIN
    DELETE FROM mail_folders WHERE message = old._row;
END;
CREATE TRIGGER mail_folders_update
AFTER UPDATE OF id, received_at, folder_name, folder_name__caseless, labels__caseless
ON records_mail BEGIN
    DELETE FROM mail_folders WHERE message = old._row;
    INSERT INTO mail_folders SELECT DISTINCT * FROM mail_folder_names WHERE message = new._row;
END;
CREATE INDEX mail_with_split_labels ON records_mail (connection_id)
WHERE connection_id = 'import-mail' AND instr(folder_name, ', ') AND json_type(raw, '$.draft') IS NULL;
INSERT INTO "_sqlite_migrations" VALUES
(1,'store','0001_first','2026-12-31 22:54:54.805733+00:00'),
(2,'store','0002_sync_tables','2026-12-31 22:54:54.807887+00:00'),
(3,'store','0003_limits','2026-12-31 22:54:54.809177+00:00'),
(4,'store','0004_alerts','2026-12-31 22:54:54.809628+00:00'),
(5,'store','0005_notices','2026-12-31 22:54:54.811391+00:00'),
(6,'store','0006_copies','2026-12-31 22:54:54.815368+00:00'),
(7,'store','0007_changed_at','2026-12-31 22:54:54.822443+00:00'),
(8,'store','0008_mail_text','2026-12-31 22:54:54.823732+00:00'),
(9,'store','0009_mail_fields','2026-12-31 22:54:54.832402+00:00'),
(10,'store','0010_money','2026-12-31 22:54:54.841583+00:00'),
(11,'store','0011_health','2026-12-31 22:54:54.849883+00:00'),
(12,'store','0012_calendar_contacts','2026-12-31 22:54:54.855984+00:00'),
(13,'store','0013_imports','2026-12-31 22:54:54.857744+00:00'),
(14,'store','0014_oauth_clients','2026-12-31 22:54:54.859073+00:00'),
(15,'store','0015_views','2026-12-31 22:54:54.859829+00:00'),
(16,'store','0020_samples','2026-12-31 22:54:54.866693+00:00'),
(17,'store','0021_events','2026-12-31 22:54:54.874535+00:00'),
(18,'store','0022_seeks','2026-12-31 22:54:54.876183+00:00'),
(19,'store','0024_session_sign_ins','2026-12-31 22:54:54.878013+00:00'),
(20,'store','0025_payments','2026-12-31 22:54:54.878944+00:00'),
(21,'store','0027_dav_labels','2026-12-31 22:54:54.879334+00:00'),
(22,'store','0028_mail_folders','2026-12-31 22:54:54.883344+00:00');
INSERT INTO "account_settings" VALUES
('kyn6gntdwujpp6gf7bsnranp','import-finance',0,0,1,NULL);
INSERT INTO "agents" VALUES
('18445d5233223cf8','books','861bd838afd19385e4de1340c53eb57158704390a6060d5cf85b7f946242ee47','finance health',1798056000.0,NULL,NULL,0,'[false,null,[],[["finance","account","x",0],["health","connection_id","x",0]]]'),
('46e095999b9f821b','keeper','d45ed62d85f35dc8e37d457084c5ffc78fadbcb02bd07432c4b1fdd9bd7db0fe','finance health mail contacts calendar home',1798056000.0,NULL,NULL,0,'[false,null,[],[]]'),
('f485199df798e639','limited','5f80094096bf8c87f95c7003c1a687cd326dee53a050b00986b4ef9a564aa5b4','mail',1798056000.0,NULL,NULL,0,'[false,null,[],[["mail","folder_name","Private",0]]]'),
('6caa27fab8f5bd33','gone','080713ed91cd0b4fe072dda4711b7bba17ec176da4e740841159328a44bb820f','mail',1798056000.0,NULL,1798056000.0,1,'[false,null,[],[]]');
INSERT INTO "alert_channels" VALUES
('alert-bf18acfa','JSON',NULL,1798056000.0,NULL,NULL);
INSERT INTO "calendar_series" VALUES
('import-calendar','choir@example.org','6df2ecc7f5b6ee44053e084c583cda3d',3,NULL,NULL,NULL,NULL,'[]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:choir@example.org
SUMMARY:Choir practice
DTSTART:20261223T190000Z
DURATION:PT1H
RRULE:FREQ=WEEKLY;COUNT=3
END:VEVENT
END:VCALENDAR
'),
('import-calendar','series-0@example.org','cab9ea0baef0d6bd803cdd86fb6e74da',166,NULL,'2028-02-23',NULL,'Work','[]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:series-0@example.org
SUMMARY:Team planning
DTSTART:20241223T093000
DURATION:PT1H
LOCATION:Northwind Maps
ATTENDEE;CN=Ines Halloran;PARTSTAT=ACCEPTED:mailto:ines.halloran@example.org
ATTENDEE;CN=Kofi Brandt;PARTSTAT=ACCEPTED:mailto:kofi.brandt@example.org
ATTENDEE;CN=Yuki Marchetti;PARTSTAT=ACCEPTED:mailto:yuki.marchetti@example.org
RRULE:FREQ=WEEKLY
END:VEVENT
END:VCALENDAR
'),
('import-calendar','open-2027-01-21@example.org','973255da2f9fff902453a12534e219e0',1,NULL,NULL,NULL,'Work','[]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:open-2027-01-21@example.org
SUMMARY:Open evening for families
DTSTART:20270121T180000
DURATION:PT1H
LOCATION:Northwind Maps
END:VEVENT
END:VCALENDAR
'),
('import-calendar','open-2027-04-15@example.org','fc39ce6b5752db52194fc0892e9c3422',1,NULL,NULL,NULL,'Work','[]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:open-2027-04-15@example.org
SUMMARY:Open evening for families
DTSTART:20270415T180000
DURATION:PT1H
LOCATION:Northwind Maps
END:VEVENT
END:VCALENDAR
'),
('import-calendar','talk-2026-12-25@example.org','643d31c737365c5674fec25c1540e640',1,NULL,NULL,NULL,'Work','[]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:talk-2026-12-25@example.org
SUMMARY:Lunchtime talk
DTSTART:20261225T130000
DURATION:PT1H
LOCATION:Canteen
TRANSP:TRANSPARENT
END:VEVENT
END:VCALENDAR
'),
('import-calendar','meeting-2026-12-31@example.org','674c2d2ef64fc78889a027d595efdc3a',1,NULL,NULL,NULL,'Work','[]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:meeting-2026-12-31@example.org
SUMMARY:Survey briefing
DTSTART:20261231T153000
DURATION:PT1H
LOCATION:Map room
ATTENDEE;CN=Kofi Brandt;PARTSTAT=ACCEPTED:mailto:kofi.brandt@example.org
END:VEVENT
END:VCALENDAR
'),
('import-calendar','talk-2027-01-08@example.org','da66a64bfa7db8b54803a5c7196aab0b',1,NULL,NULL,NULL,'Work','[]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:talk-2027-01-08@example.org
SUMMARY:Lunchtime talk
DTSTART:20270108T130000
DURATION:PT1H
LOCATION:Canteen
TRANSP:TRANSPARENT
END:VEVENT
END:VCALENDAR
'),
('import-calendar','meeting-2027-01-14@example.org','9c122ff262f8ae63eebabc4f18e4e0a8',1,NULL,NULL,NULL,'Work','[]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:meeting-2027-01-14@example.org
SUMMARY:Client call
DTSTART:20270114T153000
DURATION:PT1H
LOCATION:Map room
ATTENDEE;CN=Yuki Marchetti;PARTSTAT=ACCEPTED:mailto:yuki.marchetti@example.org
END:VEVENT
END:VCALENDAR
'),
('import-calendar','talk-2027-01-22@example.org','517a2333cffa08d734a2c73694263c6c',1,NULL,NULL,NULL,'Work','[]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:talk-2027-01-22@example.org
SUMMARY:Lunchtime talk
DTSTART:20270122T130000
DURATION:PT1H
LOCATION:Canteen
TRANSP:TRANSPARENT
END:VEVENT
END:VCALENDAR
'),
('import-calendar','talk-2027-02-05@example.org','fb6589bdcc06080094f2db7f19b68aad',1,NULL,NULL,NULL,'Work','[]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:talk-2027-02-05@example.org
SUMMARY:Lunchtime talk
DTSTART:20270205T130000
DURATION:PT1H
LOCATION:Canteen
TRANSP:TRANSPARENT
END:VEVENT
END:VCALENDAR
'),
('import-calendar','meeting-2027-02-10@example.org','38ba7a1b71a1eefbed1a3306c58a119f',1,NULL,NULL,NULL,'Work','[]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:meeting-2027-02-10@example.org
SUMMARY:Client call
DTSTART:20270210T110000
DURATION:PT1H
LOCATION:Map room
ATTENDEE;CN=Ines Halloran;PARTSTAT=ACCEPTED:mailto:ines.halloran@example.org
END:VEVENT
END:VCALENDAR
'),
('import-calendar','meeting-2027-02-17@example.org','5415cf0766c6fb67091622e5cf52d98d',1,NULL,NULL,NULL,'Work','[]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:meeting-2027-02-17@example.org
SUMMARY:Survey briefing
DTSTART:20270217T110000
DURATION:PT1H
LOCATION:Map room
ATTENDEE;CN=Kofi Brandt;PARTSTAT=ACCEPTED:mailto:kofi.brandt@example.org
END:VEVENT
END:VCALENDAR
'),
('import-calendar','talk-2027-02-19@example.org','335592a2801068c7672d3cb1a69567ee',1,NULL,NULL,NULL,'Work','[]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:talk-2027-02-19@example.org
SUMMARY:Lunchtime talk
DTSTART:20270219T130000
DURATION:PT1H
LOCATION:Canteen
TRANSP:TRANSPARENT
END:VEVENT
END:VCALENDAR
'),
('import-calendar','talk-2027-03-05@example.org','aff8c3eb80db3720b00056857c854522',1,NULL,NULL,NULL,'Work','[]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:talk-2027-03-05@example.org
SUMMARY:Lunchtime talk
DTSTART:20270305T130000
DURATION:PT1H
LOCATION:Canteen
TRANSP:TRANSPARENT
END:VEVENT
END:VCALENDAR
'),
('import-calendar','meeting-2027-03-10@example.org','80692e79974b6fdc740076685c6b8e49',1,NULL,NULL,NULL,'Work','[]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:meeting-2027-03-10@example.org
SUMMARY:Design review
DTSTART:20270310T110000
DURATION:PT1H
LOCATION:Map room
ATTENDEE;CN=Kofi Brandt;PARTSTAT=ACCEPTED:mailto:kofi.brandt@example.org
END:VEVENT
END:VCALENDAR
'),
('import-calendar','meeting-2027-03-11@example.org','56cd9bdf8f331678a0fc314c2e705750',1,NULL,NULL,NULL,'Work','[]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:meeting-2027-03-11@example.org
SUMMARY:Client call
DTSTART:20270311T140000
DURATION:PT1H
LOCATION:Map room
ATTENDEE;CN=Ines Halloran;PARTSTAT=ACCEPTED:mailto:ines.halloran@example.org
END:VEVENT
END:VCALENDAR
'),
('import-calendar','talk-2027-03-19@example.org','c79c0a9ff45005fc0f2787ec6fc2ca14',1,NULL,NULL,NULL,'Work','[]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:talk-2027-03-19@example.org
SUMMARY:Lunchtime talk
DTSTART:20270319T130000
DURATION:PT1H
LOCATION:Canteen
TRANSP:TRANSPARENT
END:VEVENT
END:VCALENDAR
'),
('import-calendar','meeting-2027-03-24@example.org','dfb36dbd125f0594b3c9068ccbb5295c',1,NULL,NULL,NULL,'Work','[]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:meeting-2027-03-24@example.org
SUMMARY:Client call
DTSTART:20270324T153000
DURATION:PT1H
LOCATION:Map room
ATTENDEE;CN=Yuki Marchetti;PARTSTAT=ACCEPTED:mailto:yuki.marchetti@example.org
END:VEVENT
END:VCALENDAR
'),
('import-calendar','talk-2027-04-02@example.org','f43f23b909210fbaae7652c43ddadbd7',1,NULL,NULL,NULL,'Work','[]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:talk-2027-04-02@example.org
SUMMARY:Lunchtime talk
DTSTART:20270402T130000
DURATION:PT1H
LOCATION:Canteen
TRANSP:TRANSPARENT
END:VEVENT
END:VCALENDAR
'),
('import-calendar','meeting-2027-04-14@example.org','6abc20d5a636abaf198d480110aafca6',1,NULL,NULL,NULL,'Work','[]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:meeting-2027-04-14@example.org
SUMMARY:Design review
DTSTART:20270414T140000
DURATION:PT1H
LOCATION:Map room
ATTENDEE;CN=Ines Halloran;PARTSTAT=ACCEPTED:mailto:ines.halloran@example.org
END:VEVENT
END:VCALENDAR
'),
('import-calendar','talk-2027-04-16@example.org','13405d73518cc7ba9bc0e9dbdbc95a05',1,NULL,NULL,NULL,'Work','[]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:talk-2027-04-16@example.org
SUMMARY:Lunchtime talk
DTSTART:20270416T130000
DURATION:PT1H
LOCATION:Canteen
TRANSP:TRANSPARENT
END:VEVENT
END:VCALENDAR
'),
('import-calendar','meeting-2027-04-21@example.org','0361ec045a8878ff7af828bc96631b11',1,NULL,NULL,NULL,'Work','[]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:meeting-2027-04-21@example.org
SUMMARY:Client call
DTSTART:20270421T110000
DURATION:PT1H
LOCATION:Map room
ATTENDEE;CN=Yuki Marchetti;PARTSTAT=ACCEPTED:mailto:yuki.marchetti@example.org
END:VEVENT
END:VCALENDAR
'),
('import-calendar','quiz-2026-12-29@example.org','51e41fc7c31682f238e73cbc58e2d7c2',1,NULL,NULL,NULL,'robin.sample@example.org','["robin.sample@example.org"]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:quiz-2026-12-29@example.org
SUMMARY:Pub quiz
DTSTART:20261229T200000
DURATION:PT1H
LOCATION:The Anchor
ATTENDEE;CN=Chloé Ashby;PARTSTAT=ACCEPTED:mailto:chloe.ashby@example.org
ORGANIZER;CN=Chloé Ashby:mailto:chloe.ashby@example.org
ATTENDEE;CN=Robin Sample;PARTSTAT=DECLINED:mailto:robin.sample@example.org
END:VEVENT
END:VCALENDAR
'),
('import-calendar','quiz-2027-01-12@example.org','74a23ee03c6bad971f6941844457f334',1,NULL,NULL,NULL,'robin.sample@example.org','["robin.sample@example.org"]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:quiz-2027-01-12@example.org
SUMMARY:Pub quiz
DTSTART:20270112T200000
DURATION:PT1H
LOCATION:The Anchor
ATTENDEE;CN=Elif Thorne;PARTSTAT=ACCEPTED:mailto:elif.thorne@example.org
ORGANIZER;CN=Elif Thorne:mailto:elif.thorne@example.org
ATTENDEE;CN=Robin Sample;PARTSTAT=ACCEPTED:mailto:robin.sample@example.org
END:VEVENT
END:VCALENDAR
'),
('import-calendar','quiz-2027-01-26@example.org','383336255e380c78d5ad21f22b37d4bb',1,NULL,NULL,NULL,'robin.sample@example.org','["robin.sample@example.org"]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:quiz-2027-01-26@example.org
SUMMARY:Pub quiz
DTSTART:20270126T200000
DURATION:PT1H
LOCATION:The Anchor
ATTENDEE;CN=Chloé Thorne;PARTSTAT=ACCEPTED:mailto:chloe.thorne@example.org
ORGANIZER;CN=Chloé Thorne:mailto:chloe.thorne@example.org
ATTENDEE;CN=Robin Sample;PARTSTAT=ACCEPTED:mailto:robin.sample@example.org
END:VEVENT
END:VCALENDAR
'),
('import-calendar','quiz-2027-02-09@example.org','53a14c2c05707b58f536117c1cd2ad99',1,NULL,NULL,NULL,'robin.sample@example.org','["robin.sample@example.org"]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:quiz-2027-02-09@example.org
SUMMARY:Pub quiz
DTSTART:20270209T200000
DURATION:PT1H
LOCATION:The Anchor
ATTENDEE;CN=Björn Ashby;PARTSTAT=ACCEPTED:mailto:bjorn.ashby@example.org
ORGANIZER;CN=Björn Ashby:mailto:bjorn.ashby@example.org
ATTENDEE;CN=Robin Sample;PARTSTAT=DECLINED:mailto:robin.sample@example.org
END:VEVENT
END:VCALENDAR
'),
('import-calendar','quiz-2027-02-23@example.org','0dbee00d2f1a1eaf9e322c558793d610',1,NULL,NULL,NULL,'robin.sample@example.org','["robin.sample@example.org"]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:quiz-2027-02-23@example.org
SUMMARY:Pub quiz
DTSTART:20270223T200000
DURATION:PT1H
LOCATION:The Anchor
ATTENDEE;CN=Chloé Novak;PARTSTAT=ACCEPTED:mailto:chloe.novak@example.org
ORGANIZER;CN=Chloé Novak:mailto:chloe.novak@example.org
ATTENDEE;CN=Robin Sample;PARTSTAT=DECLINED:mailto:robin.sample@example.org
END:VEVENT
END:VCALENDAR
'),
('import-calendar','quiz-2027-03-09@example.org','460e2dbbf18988210e56232a99366fd2',1,NULL,NULL,NULL,'robin.sample@example.org','["robin.sample@example.org"]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:quiz-2027-03-09@example.org
SUMMARY:Pub quiz
DTSTART:20270309T200000
DURATION:PT1H
LOCATION:The Anchor
ATTENDEE;CN=Femi Thorne;PARTSTAT=ACCEPTED:mailto:femi.thorne@example.org
ORGANIZER;CN=Femi Thorne:mailto:femi.thorne@example.org
ATTENDEE;CN=Robin Sample;PARTSTAT=DECLINED:mailto:robin.sample@example.org
END:VEVENT
END:VCALENDAR
'),
('import-calendar','quiz-2027-03-23@example.org','cf46e3de398ffdda13e7f69e0c3768fd',1,NULL,NULL,NULL,'robin.sample@example.org','["robin.sample@example.org"]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:quiz-2027-03-23@example.org
SUMMARY:Pub quiz
DTSTART:20270323T200000
DURATION:PT1H
LOCATION:The Anchor
ATTENDEE;CN=Femi Thorne;PARTSTAT=ACCEPTED:mailto:femi.thorne@example.org
ORGANIZER;CN=Femi Thorne:mailto:femi.thorne@example.org
ATTENDEE;CN=Robin Sample;PARTSTAT=DECLINED:mailto:robin.sample@example.org
END:VEVENT
END:VCALENDAR
'),
('import-calendar','quiz-2027-04-06@example.org','fa6967562e8a2b6c4229e459e85f681b',1,NULL,NULL,NULL,'robin.sample@example.org','["robin.sample@example.org"]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:quiz-2027-04-06@example.org
SUMMARY:Pub quiz
DTSTART:20270406T200000
DURATION:PT1H
LOCATION:The Anchor
ATTENDEE;CN=Amara Ashby;PARTSTAT=ACCEPTED:mailto:amara.ashby@example.org
ORGANIZER;CN=Amara Ashby:mailto:amara.ashby@example.org
ATTENDEE;CN=Robin Sample;PARTSTAT=DECLINED:mailto:robin.sample@example.org
END:VEVENT
END:VCALENDAR
'),
('import-calendar','quiz-2027-04-20@example.org','bb356921532babe93e864cc878862db8',1,NULL,NULL,NULL,'robin.sample@example.org','["robin.sample@example.org"]','BEGIN:VCALENDAR
BEGIN:VEVENT
UID:quiz-2027-04-20@example.org
SUMMARY:Pub quiz
DTSTART:20270420T200000
DURATION:PT1H
LOCATION:The Anchor
ATTENDEE;CN=Chloé Ashby;PARTSTAT=ACCEPTED:mailto:chloe.ashby@example.org
ORGANIZER;CN=Chloé Ashby:mailto:chloe.ashby@example.org
ATTENDEE;CN=Robin Sample;PARTSTAT=DECLINED:mailto:robin.sample@example.org
END:VEVENT
END:VCALENDAR
');
INSERT INTO "change_clock" VALUES
('2026-12-23T20:00:00Z');
INSERT INTO "connections" VALUES
('import-health','import','health','','','Imported files','import','{}',NULL,0,1798056000.0,'{"last_synced_at":1798056000.0,"last_heard_at":1798056000.0,"next_sync_at":null,"not_before":null,"syncing":false,"trouble":null}'),
('import-mail','import','mail','','','Imported files','import','{}',NULL,0,1798056000.0,'{"last_synced_at":1798056000.0,"last_heard_at":1798056000.0,"next_sync_at":null,"not_before":null,"syncing":false,"trouble":null}'),
('import-calendar','import','calendar','','','Imported files','import','{}',NULL,0,1798056000.0,'{"last_synced_at":1798056000.0,"last_heard_at":1798056000.0,"next_sync_at":null,"not_before":null,"syncing":false,"trouble":null}'),
('import-contacts','import','contacts','','','Imported files','import','{}',NULL,0,1798056000.0,'{"last_synced_at":1798056000.0,"last_heard_at":1798056000.0,"next_sync_at":null,"not_before":null,"syncing":false,"trouble":null}'),
('import-finance','import','finance','','','Imported files','import','{}',NULL,0,1798056000.0,'{"last_synced_at":1798056000.0,"last_heard_at":1798056000.0,"next_sync_at":null,"not_before":null,"syncing":false,"trouble":null}'),
('mail-c17fcf11','scripted','mail','c17fcf11ebb322bc72fdc76e1deb4e708dcbf68d575dc6bdda2f0897a64cf920','credential:c17fcf11ebb322bc72fdc76e1deb4e708dcbf68d575dc6bdda2f0897a64cf920','Scripted','poll','{}',3600.0,0,1798056000.0,'{"last_synced_at":1798056000.0,"last_heard_at":1798056000.0,"next_sync_at":1798059600.0,"not_before":null,"syncing":false,"trouble":null}');
INSERT INTO "dirty_days" VALUES
(50,'2020-01-01','2020-01-01','step_count');
INSERT INTO "duplicate_accounts" VALUES
('a','b','the same name');
INSERT INTO "event_raws" VALUES
(1,'"BEGIN:VEVENT\r\nUID:choir@example.org\r\nSUMMARY:Choir practice\r\nDTSTART:20261223T190000Z\r\nDURATION:PT1H\r\nRRULE:FREQ=WEEKLY;COUNT=3\r\nEND:VEVENT"'),
(2,'"BEGIN:VEVENT\r\nUID:series-0@example.org\r\nSUMMARY:Team planning\r\nDTSTART:20241223T093000\r\nDURATION:PT1H\r\nLOCATION:Northwind Maps\r\nATTENDEE;CN=Ines Halloran;PARTSTAT=ACCEPTED:mailto:ines.halloran@example.org\r\nATTENDEE;CN=Kofi Brandt;PARTSTAT=ACCEPTED:mailto:kofi.brandt@example.org\r\nATTENDEE;CN=Yuki Marchetti;PARTSTAT=ACCEPTED:mailto:yuki.marchetti@example.org\r\nRRULE:FREQ=WEEKLY\r\nEND:VEVENT"'),
(3,'"BEGIN:VEVENT\r\nUID:open-2027-01-21@example.org\r\nSUMMARY:Open evening for families\r\nDTSTART:20270121T180000\r\nDURATION:PT1H\r\nLOCATION:Northwind Maps\r\nEND:VEVENT"'),
(4,'"BEGIN:VEVENT\r\nUID:open-2027-04-15@example.org\r\nSUMMARY:Open evening for families\r\nDTSTART:20270415T180000\r\nDURATION:PT1H\r\nLOCATION:Northwind Maps\r\nEND:VEVENT"'),
(5,'"BEGIN:VEVENT\r\nUID:talk-2026-12-25@example.org\r\nSUMMARY:Lunchtime talk\r\nDTSTART:20261225T130000\r\nDURATION:PT1H\r\nLOCATION:Canteen\r\nTRANSP:TRANSPARENT\r\nEND:VEVENT"'),
(6,'"BEGIN:VEVENT\r\nUID:meeting-2026-12-31@example.org\r\nSUMMARY:Survey briefing\r\nDTSTART:20261231T153000\r\nDURATION:PT1H\r\nLOCATION:Map room\r\nATTENDEE;CN=Kofi Brandt;PARTSTAT=ACCEPTED:mailto:kofi.brandt@example.org\r\nEND:VEVENT"'),
(7,'"BEGIN:VEVENT\r\nUID:talk-2027-01-08@example.org\r\nSUMMARY:Lunchtime talk\r\nDTSTART:20270108T130000\r\nDURATION:PT1H\r\nLOCATION:Canteen\r\nTRANSP:TRANSPARENT\r\nEND:VEVENT"'),
(8,'"BEGIN:VEVENT\r\nUID:meeting-2027-01-14@example.org\r\nSUMMARY:Client call\r\nDTSTART:20270114T153000\r\nDURATION:PT1H\r\nLOCATION:Map room\r\nATTENDEE;CN=Yuki Marchetti;PARTSTAT=ACCEPTED:mailto:yuki.marchetti@example.org\r\nEND:VEVENT"'),
(9,'"BEGIN:VEVENT\r\nUID:talk-2027-01-22@example.org\r\nSUMMARY:Lunchtime talk\r\nDTSTART:20270122T130000\r\nDURATION:PT1H\r\nLOCATION:Canteen\r\nTRANSP:TRANSPARENT\r\nEND:VEVENT"'),
(10,'"BEGIN:VEVENT\r\nUID:talk-2027-02-05@example.org\r\nSUMMARY:Lunchtime talk\r\nDTSTART:20270205T130000\r\nDURATION:PT1H\r\nLOCATION:Canteen\r\nTRANSP:TRANSPARENT\r\nEND:VEVENT"'),
(11,'"BEGIN:VEVENT\r\nUID:meeting-2027-02-10@example.org\r\nSUMMARY:Client call\r\nDTSTART:20270210T110000\r\nDURATION:PT1H\r\nLOCATION:Map room\r\nATTENDEE;CN=Ines Halloran;PARTSTAT=ACCEPTED:mailto:ines.halloran@example.org\r\nEND:VEVENT"'),
(12,'"BEGIN:VEVENT\r\nUID:meeting-2027-02-17@example.org\r\nSUMMARY:Survey briefing\r\nDTSTART:20270217T110000\r\nDURATION:PT1H\r\nLOCATION:Map room\r\nATTENDEE;CN=Kofi Brandt;PARTSTAT=ACCEPTED:mailto:kofi.brandt@example.org\r\nEND:VEVENT"'),
(13,'"BEGIN:VEVENT\r\nUID:talk-2027-02-19@example.org\r\nSUMMARY:Lunchtime talk\r\nDTSTART:20270219T130000\r\nDURATION:PT1H\r\nLOCATION:Canteen\r\nTRANSP:TRANSPARENT\r\nEND:VEVENT"'),
(14,'"BEGIN:VEVENT\r\nUID:talk-2027-03-05@example.org\r\nSUMMARY:Lunchtime talk\r\nDTSTART:20270305T130000\r\nDURATION:PT1H\r\nLOCATION:Canteen\r\nTRANSP:TRANSPARENT\r\nEND:VEVENT"'),
(15,'"BEGIN:VEVENT\r\nUID:meeting-2027-03-10@example.org\r\nSUMMARY:Design review\r\nDTSTART:20270310T110000\r\nDURATION:PT1H\r\nLOCATION:Map room\r\nATTENDEE;CN=Kofi Brandt;PARTSTAT=ACCEPTED:mailto:kofi.brandt@example.org\r\nEND:VEVENT"'),
(16,'"BEGIN:VEVENT\r\nUID:meeting-2027-03-11@example.org\r\nSUMMARY:Client call\r\nDTSTART:20270311T140000\r\nDURATION:PT1H\r\nLOCATION:Map room\r\nATTENDEE;CN=Ines Halloran;PARTSTAT=ACCEPTED:mailto:ines.halloran@example.org\r\nEND:VEVENT"'),
(17,'"BEGIN:VEVENT\r\nUID:talk-2027-03-19@example.org\r\nSUMMARY:Lunchtime talk\r\nDTSTART:20270319T130000\r\nDURATION:PT1H\r\nLOCATION:Canteen\r\nTRANSP:TRANSPARENT\r\nEND:VEVENT"'),
(18,'"BEGIN:VEVENT\r\nUID:meeting-2027-03-24@example.org\r\nSUMMARY:Client call\r\nDTSTART:20270324T153000\r\nDURATION:PT1H\r\nLOCATION:Map room\r\nATTENDEE;CN=Yuki Marchetti;PARTSTAT=ACCEPTED:mailto:yuki.marchetti@example.org\r\nEND:VEVENT"'),
(19,'"BEGIN:VEVENT\r\nUID:talk-2027-04-02@example.org\r\nSUMMARY:Lunchtime talk\r\nDTSTART:20270402T130000\r\nDURATION:PT1H\r\nLOCATION:Canteen\r\nTRANSP:TRANSPARENT\r\nEND:VEVENT"'),
(20,'"BEGIN:VEVENT\r\nUID:meeting-2027-04-14@example.org\r\nSUMMARY:Design review\r\nDTSTART:20270414T140000\r\nDURATION:PT1H\r\nLOCATION:Map room\r\nATTENDEE;CN=Ines Halloran;PARTSTAT=ACCEPTED:mailto:ines.halloran@example.org\r\nEND:VEVENT"'),
(21,'"BEGIN:VEVENT\r\nUID:talk-2027-04-16@example.org\r\nSUMMARY:Lunchtime talk\r\nDTSTART:20270416T130000\r\nDURATION:PT1H\r\nLOCATION:Canteen\r\nTRANSP:TRANSPARENT\r\nEND:VEVENT"'),
(22,'"BEGIN:VEVENT\r\nUID:meeting-2027-04-21@example.org\r\nSUMMARY:Client call\r\nDTSTART:20270421T110000\r\nDURATION:PT1H\r\nLOCATION:Map room\r\nATTENDEE;CN=Yuki Marchetti;PARTSTAT=ACCEPTED:mailto:yuki.marchetti@example.org\r\nEND:VEVENT"'),
(23,'"BEGIN:VEVENT\r\nUID:quiz-2026-12-29@example.org\r\nSUMMARY:Pub quiz\r\nDTSTART:20261229T200000\r\nDURATION:PT1H\r\nLOCATION:The Anchor\r\nATTENDEE;CN=Chloé Ashby;PARTSTAT=ACCEPTED:mailto:chloe.ashby@example.org\r\nORGANIZER;CN=Chloé Ashby:mailto:chloe.ashby@example.org\r\nATTENDEE;CN=Robin Sample;PARTSTAT=DECLINED:mailto:robin.sample@example.org\r\nEND:VEVENT"'),
(24,'"BEGIN:VEVENT\r\nUID:quiz-2027-01-12@example.org\r\nSUMMARY:Pub quiz\r\nDTSTART:20270112T200000\r\nDURATION:PT1H\r\nLOCATION:The Anchor\r\nATTENDEE;CN=Elif Thorne;PARTSTAT=ACCEPTED:mailto:elif.thorne@example.org\r\nORGANIZER;CN=Elif Thorne:mailto:elif.thorne@example.org\r\nATTENDEE;CN=Robin Sample;PARTSTAT=ACCEPTED:mailto:robin.sample@example.org\r\nEND:VEVENT"'),
(25,'"BEGIN:VEVENT\r\nUID:quiz-2027-01-26@example.org\r\nSUMMARY:Pub quiz\r\nDTSTART:20270126T200000\r\nDURATION:PT1H\r\nLOCATION:The Anchor\r\nATTENDEE;CN=Chloé Thorne;PARTSTAT=ACCEPTED:mailto:chloe.thorne@example.org\r\nORGANIZER;CN=Chloé Thorne:mailto:chloe.thorne@example.org\r\nATTENDEE;CN=Robin Sample;PARTSTAT=ACCEPTED:mailto:robin.sample@example.org\r\nEND:VEVENT"'),
(26,'"BEGIN:VEVENT\r\nUID:quiz-2027-02-09@example.org\r\nSUMMARY:Pub quiz\r\nDTSTART:20270209T200000\r\nDURATION:PT1H\r\nLOCATION:The Anchor\r\nATTENDEE;CN=Björn Ashby;PARTSTAT=ACCEPTED:mailto:bjorn.ashby@example.org\r\nORGANIZER;CN=Björn Ashby:mailto:bjorn.ashby@example.org\r\nATTENDEE;CN=Robin Sample;PARTSTAT=DECLINED:mailto:robin.sample@example.org\r\nEND:VEVENT"'),
(27,'"BEGIN:VEVENT\r\nUID:quiz-2027-02-23@example.org\r\nSUMMARY:Pub quiz\r\nDTSTART:20270223T200000\r\nDURATION:PT1H\r\nLOCATION:The Anchor\r\nATTENDEE;CN=Chloé Novak;PARTSTAT=ACCEPTED:mailto:chloe.novak@example.org\r\nORGANIZER;CN=Chloé Novak:mailto:chloe.novak@example.org\r\nATTENDEE;CN=Robin Sample;PARTSTAT=DECLINED:mailto:robin.sample@example.org\r\nEND:VEVENT"'),
(28,'"BEGIN:VEVENT\r\nUID:quiz-2027-03-09@example.org\r\nSUMMARY:Pub quiz\r\nDTSTART:20270309T200000\r\nDURATION:PT1H\r\nLOCATION:The Anchor\r\nATTENDEE;CN=Femi Thorne;PARTSTAT=ACCEPTED:mailto:femi.thorne@example.org\r\nORGANIZER;CN=Femi Thorne:mailto:femi.thorne@example.org\r\nATTENDEE;CN=Robin Sample;PARTSTAT=DECLINED:mailto:robin.sample@example.org\r\nEND:VEVENT"'),
(29,'"BEGIN:VEVENT\r\nUID:quiz-2027-03-23@example.org\r\nSUMMARY:Pub quiz\r\nDTSTART:20270323T200000\r\nDURATION:PT1H\r\nLOCATION:The Anchor\r\nATTENDEE;CN=Femi Thorne;PARTSTAT=ACCEPTED:mailto:femi.thorne@example.org\r\nORGANIZER;CN=Femi Thorne:mailto:femi.thorne@example.org\r\nATTENDEE;CN=Robin Sample;PARTSTAT=DECLINED:mailto:robin.sample@example.org\r\nEND:VEVENT"'),
(30,'"BEGIN:VEVENT\r\nUID:quiz-2027-04-06@example.org\r\nSUMMARY:Pub quiz\r\nDTSTART:20270406T200000\r\nDURATION:PT1H\r\nLOCATION:The Anchor\r\nATTENDEE;CN=Amara Ashby;PARTSTAT=ACCEPTED:mailto:amara.ashby@example.org\r\nORGANIZER;CN=Amara Ashby:mailto:amara.ashby@example.org\r\nATTENDEE;CN=Robin Sample;PARTSTAT=DECLINED:mailto:robin.sample@example.org\r\nEND:VEVENT"'),
(31,'"BEGIN:VEVENT\r\nUID:quiz-2027-04-20@example.org\r\nSUMMARY:Pub quiz\r\nDTSTART:20270420T200000\r\nDURATION:PT1H\r\nLOCATION:The Anchor\r\nATTENDEE;CN=Chloé Ashby;PARTSTAT=ACCEPTED:mailto:chloe.ashby@example.org\r\nORGANIZER;CN=Chloé Ashby:mailto:chloe.ashby@example.org\r\nATTENDEE;CN=Robin Sample;PARTSTAT=DECLINED:mailto:robin.sample@example.org\r\nEND:VEVENT"');
INSERT INTO "events" VALUES
(1,'2a5fe68ed4c07756f10d7df61fac22','654696a2140e51efa82fc799','import-calendar','choir@example.org',0,1,'UTC',NULL,'Choir practice',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[]',NULL,'choir practice'),
(2,'c92e65a20f12e5c29267b0d1f6731b','9f2b83c454155db0041b88f7','import-calendar','series-0@example.org',0,1,NULL,NULL,'Team planning',NULL,NULL,NULL,'Northwind Maps',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[{"email":"ines.halloran@example.org","name":"Ines Halloran","response":"accepted"},{"email":"kofi.brandt@example.org","name":"Kofi Brandt","response":"accepted"},{"email":"yuki.marchetti@example.org","name":"Yuki Marchetti","response":"accepted"}]','ines.halloran@example.orgines hallorankofi.brandt@example.orgkofi brandtyuki.marchetti@example.orgyuki marchetti','team planning northwind maps ines halloran example org ines halloran kofi brandt example org kofi brandt yuki marchetti example org yuki marchetti'),
(3,'92f3f1dbde7e764962a1d18e406df0','8ea5ce6637e9a7dbc4bee300','import-calendar','open-2027-01-21@example.org',0,0,NULL,NULL,'Open evening for families',NULL,NULL,NULL,'Northwind Maps',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[]',NULL,'open evening for families northwind maps'),
(4,'fdddc6e115b8465b88feb007bdda9f','548713af6861c3c6e1e8c7e1','import-calendar','open-2027-04-15@example.org',0,0,NULL,NULL,'Open evening for families',NULL,NULL,NULL,'Northwind Maps',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[]',NULL,'open evening for families northwind maps'),
(5,'ef0dcb7a7d60f42450ab796653ffa0','a8a9df3f459c1c716d28a4e6','import-calendar','talk-2026-12-25@example.org',0,0,NULL,NULL,'Lunchtime talk',NULL,NULL,NULL,'Canteen',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[]',NULL,'lunchtime talk canteen'),
(6,'0050f09bba92dd29098d0fb1237093','abaf8eff9c93af3f035cfb50','import-calendar','meeting-2026-12-31@example.org',0,0,NULL,NULL,'Survey briefing',NULL,NULL,NULL,'Map room',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[{"email":"kofi.brandt@example.org","name":"Kofi Brandt","response":"accepted"}]','kofi.brandt@example.orgkofi brandt','survey briefing map room kofi brandt example org kofi brandt'),
(7,'93535fb23d99112612b5edf5a3c43d','a7a3063212fb46904c9184bd','import-calendar','talk-2027-01-08@example.org',0,0,NULL,NULL,'Lunchtime talk',NULL,NULL,NULL,'Canteen',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[]',NULL,'lunchtime talk canteen'),
(8,'1e2ad3fb5bade33439529d86686ab8','bfa74183b135112768eea863','import-calendar','meeting-2027-01-14@example.org',0,0,NULL,NULL,'Client call',NULL,NULL,NULL,'Map room',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[{"email":"yuki.marchetti@example.org","name":"Yuki Marchetti","response":"accepted"}]','yuki.marchetti@example.orgyuki marchetti','client call map room yuki marchetti example org yuki marchetti'),
(9,'21748eaca1ce8aff761ebd891d210f','ed465297feb082ad4bb15c88','import-calendar','talk-2027-01-22@example.org',0,0,NULL,NULL,'Lunchtime talk',NULL,NULL,NULL,'Canteen',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[]',NULL,'lunchtime talk canteen'),
(10,'ba4fe07df9c8228d7408dc42becf4c','97df504dfdc237f43f71c04e','import-calendar','talk-2027-02-05@example.org',0,0,NULL,NULL,'Lunchtime talk',NULL,NULL,NULL,'Canteen',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[]',NULL,'lunchtime talk canteen'),
(11,'ccbac2076e23f85982f2096c00dd1b','5e73fb179fa581942438d5a2','import-calendar','meeting-2027-02-10@example.org',0,0,NULL,NULL,'Client call',NULL,NULL,NULL,'Map room',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[{"email":"ines.halloran@example.org","name":"Ines Halloran","response":"accepted"}]','ines.halloran@example.orgines halloran','client call map room ines halloran example org ines halloran'),
(12,'3e286cc924ac794935bca1c126d1dc','704056b1d5096548ff1acb98','import-calendar','meeting-2027-02-17@example.org',0,0,NULL,NULL,'Survey briefing',NULL,NULL,NULL,'Map room',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[{"email":"kofi.brandt@example.org","name":"Kofi Brandt","response":"accepted"}]','kofi.brandt@example.orgkofi brandt','survey briefing map room kofi brandt example org kofi brandt'),
(13,'c18f0c5093b58b66460932428f0205','562262a9a19b3ece85998952','import-calendar','talk-2027-02-19@example.org',0,0,NULL,NULL,'Lunchtime talk',NULL,NULL,NULL,'Canteen',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[]',NULL,'lunchtime talk canteen'),
(14,'1cf9d1eeb6b7f62806705901bf48c3','66428c4ff2493c63f4bcd32b','import-calendar','talk-2027-03-05@example.org',0,0,NULL,NULL,'Lunchtime talk',NULL,NULL,NULL,'Canteen',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[]',NULL,'lunchtime talk canteen'),
(15,'66b71e4ad36d2f153b7d37449ce5af','4149184795bf26deb2ed898a','import-calendar','meeting-2027-03-10@example.org',0,0,NULL,NULL,'Design review',NULL,NULL,NULL,'Map room',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[{"email":"kofi.brandt@example.org","name":"Kofi Brandt","response":"accepted"}]','kofi.brandt@example.orgkofi brandt','design review map room kofi brandt example org kofi brandt'),
(16,'91baf03330063ab925a9af5b0837be','03e22b66cf17f718b7f9b6ee','import-calendar','meeting-2027-03-11@example.org',0,0,NULL,NULL,'Client call',NULL,NULL,NULL,'Map room',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[{"email":"ines.halloran@example.org","name":"Ines Halloran","response":"accepted"}]','ines.halloran@example.orgines halloran','client call map room ines halloran example org ines halloran'),
(17,'5173d3cebcd382c270ac7dedf63c33','44980d94a1168d5867ae6ff9','import-calendar','talk-2027-03-19@example.org',0,0,NULL,NULL,'Lunchtime talk',NULL,NULL,NULL,'Canteen',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[]',NULL,'lunchtime talk canteen'),
(18,'5a43480c7ce6aa4180bf54fe0924df','125f20eca47659bffe15ff6a','import-calendar','meeting-2027-03-24@example.org',0,0,NULL,NULL,'Client call',NULL,NULL,NULL,'Map room',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[{"email":"yuki.marchetti@example.org","name":"Yuki Marchetti","response":"accepted"}]','yuki.marchetti@example.orgyuki marchetti','client call map room yuki marchetti example org yuki marchetti'),
(19,'009aa3a5c0f2c4b5ae9e2936c87e7c','4374dd0d369861966f0a9802','import-calendar','talk-2027-04-02@example.org',0,0,NULL,NULL,'Lunchtime talk',NULL,NULL,NULL,'Canteen',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[]',NULL,'lunchtime talk canteen'),
(20,'8d1a8c7d4c3102388d50b047cded4c','93fa6c8e69c7b68387a3402b','import-calendar','meeting-2027-04-14@example.org',0,0,NULL,NULL,'Design review',NULL,NULL,NULL,'Map room',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[{"email":"ines.halloran@example.org","name":"Ines Halloran","response":"accepted"}]','ines.halloran@example.orgines halloran','design review map room ines halloran example org ines halloran'),
(21,'a03b12638b0fd38ffdc3166154e8b4','6995a235cf1439fa02d69e1e','import-calendar','talk-2027-04-16@example.org',0,0,NULL,NULL,'Lunchtime talk',NULL,NULL,NULL,'Canteen',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[]',NULL,'lunchtime talk canteen'),
(22,'2213f130d6d8cf7c66f243c027cab2','ad115e1b46ba457efa3c840e','import-calendar','meeting-2027-04-21@example.org',0,0,NULL,NULL,'Client call',NULL,NULL,NULL,'Map room',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[{"email":"yuki.marchetti@example.org","name":"Yuki Marchetti","response":"accepted"}]','yuki.marchetti@example.orgyuki marchetti','client call map room yuki marchetti example org yuki marchetti'),
(23,'4abeaeb4801c51417fe8b2c11f9515','9bd7446ea89cc8ac483a3898','import-calendar','quiz-2026-12-29@example.org',0,0,NULL,NULL,'Pub quiz',NULL,NULL,NULL,'The Anchor',NULL,NULL,NULL,'chloe.ashby@example.org',NULL,'declined',NULL,'[{"email":"chloe.ashby@example.org","name":"Chloé Ashby","response":"accepted"},{"email":"robin.sample@example.org","name":"Robin Sample","response":"declined"}]','chloe.ashby@example.orgchloé ashbyrobin.sample@example.orgrobin sample','pub quiz the anchor chloe ashby example org chloe ashby robin sample example org robin sample'),
(24,'fc4985785ed18a32ba29ae68bf8019','cfe744c4ab37208dd1eba5d7','import-calendar','quiz-2027-01-12@example.org',0,0,NULL,NULL,'Pub quiz',NULL,NULL,NULL,'The Anchor',NULL,NULL,NULL,'elif.thorne@example.org',NULL,'accepted',NULL,'[{"email":"elif.thorne@example.org","name":"Elif Thorne","response":"accepted"},{"email":"robin.sample@example.org","name":"Robin Sample","response":"accepted"}]','elif.thorne@example.orgelif thornerobin.sample@example.orgrobin sample','pub quiz the anchor elif thorne example org elif thorne robin sample example org robin sample'),
(25,'703ef0ba8e3c5adaef54517cdf4ef2','4b9cdea9b1f8784c5ac8beb5','import-calendar','quiz-2027-01-26@example.org',0,0,NULL,NULL,'Pub quiz',NULL,NULL,NULL,'The Anchor',NULL,NULL,NULL,'chloe.thorne@example.org',NULL,'accepted',NULL,'[{"email":"chloe.thorne@example.org","name":"Chloé Thorne","response":"accepted"},{"email":"robin.sample@example.org","name":"Robin Sample","response":"accepted"}]','chloe.thorne@example.orgchloé thornerobin.sample@example.orgrobin sample','pub quiz the anchor chloe thorne example org chloe thorne robin sample example org robin sample'),
(26,'dfd639cdde4c825cf655c560b2abe1','e8e4a9b782db0b861b697acc','import-calendar','quiz-2027-02-09@example.org',0,0,NULL,NULL,'Pub quiz',NULL,NULL,NULL,'The Anchor',NULL,NULL,NULL,'bjorn.ashby@example.org',NULL,'declined',NULL,'[{"email":"bjorn.ashby@example.org","name":"Björn Ashby","response":"accepted"},{"email":"robin.sample@example.org","name":"Robin Sample","response":"declined"}]','bjorn.ashby@example.orgbjörn ashbyrobin.sample@example.orgrobin sample','pub quiz the anchor bjorn ashby example org bjorn ashby robin sample example org robin sample'),
(27,'0ba96b64a627cfecaf440ef79cc4ef','e029ecd139144db53731b0ca','import-calendar','quiz-2027-02-23@example.org',0,0,NULL,NULL,'Pub quiz',NULL,NULL,NULL,'The Anchor',NULL,NULL,NULL,'chloe.novak@example.org',NULL,'declined',NULL,'[{"email":"chloe.novak@example.org","name":"Chloé Novak","response":"accepted"},{"email":"robin.sample@example.org","name":"Robin Sample","response":"declined"}]','chloe.novak@example.orgchloé novakrobin.sample@example.orgrobin sample','pub quiz the anchor chloe novak example org chloe novak robin sample example org robin sample'),
(28,'2a65f88a82831ddaf480bb658d4ac3','232416ff59da6b573fc3b037','import-calendar','quiz-2027-03-09@example.org',0,0,NULL,NULL,'Pub quiz',NULL,NULL,NULL,'The Anchor',NULL,NULL,NULL,'femi.thorne@example.org',NULL,'declined',NULL,'[{"email":"femi.thorne@example.org","name":"Femi Thorne","response":"accepted"},{"email":"robin.sample@example.org","name":"Robin Sample","response":"declined"}]','femi.thorne@example.orgfemi thornerobin.sample@example.orgrobin sample','pub quiz the anchor femi thorne example org femi thorne robin sample example org robin sample'),
(29,'908b276c9dee2160d2c231f90fca89','fc8e1a1cf188216458d57b3a','import-calendar','quiz-2027-03-23@example.org',0,0,NULL,NULL,'Pub quiz',NULL,NULL,NULL,'The Anchor',NULL,NULL,NULL,'femi.thorne@example.org',NULL,'declined',NULL,'[{"email":"femi.thorne@example.org","name":"Femi Thorne","response":"accepted"},{"email":"robin.sample@example.org","name":"Robin Sample","response":"declined"}]','femi.thorne@example.orgfemi thornerobin.sample@example.orgrobin sample','pub quiz the anchor femi thorne example org femi thorne robin sample example org robin sample'),
(30,'5103d0af0c2e9a253d13f56f3d4d25','12c1eff42562366093056ec7','import-calendar','quiz-2027-04-06@example.org',0,0,NULL,NULL,'Pub quiz',NULL,NULL,NULL,'The Anchor',NULL,NULL,NULL,'amara.ashby@example.org',NULL,'declined',NULL,'[{"email":"amara.ashby@example.org","name":"Amara Ashby","response":"accepted"},{"email":"robin.sample@example.org","name":"Robin Sample","response":"declined"}]','amara.ashby@example.orgamara ashbyrobin.sample@example.orgrobin sample','pub quiz the anchor amara ashby example org amara ashby robin sample example org robin sample'),
(31,'4a34c3a7be452bfd85cbc8c5b9aeb8','9d6626febc9b7f385946ac2c','import-calendar','quiz-2027-04-20@example.org',0,0,NULL,NULL,'Pub quiz',NULL,NULL,NULL,'The Anchor',NULL,NULL,NULL,'chloe.ashby@example.org',NULL,'declined',NULL,'[{"email":"chloe.ashby@example.org","name":"Chloé Ashby","response":"accepted"},{"email":"robin.sample@example.org","name":"Robin Sample","response":"declined"}]','chloe.ashby@example.orgchloé ashbyrobin.sample@example.orgrobin sample','pub quiz the anchor chloe ashby example org chloe ashby robin sample example org robin sample');
INSERT INTO "finance_backlog" VALUES
(111,'day','2020-01-01');
INSERT INTO "finance_rules" VALUES
(1,'rent',NULL,'Home',NULL);
INSERT INTO "finance_shops" VALUES
('','shop','a','[1,[],""]');
INSERT INTO "finance_view_kinds" VALUES
(5,'ff9b698514614c70',1,'transfer');
INSERT INTO "health_view_ranks" VALUES
(1,'1f832322ecb230a2','cuhvkgx5drgfzmpdkyfm5fxc',0),
(2,'1f832322ecb230a2','cuhvkgx5drgfzmpdkyfm5fxc',1);
INSERT INTO "import_files" VALUES
('eb4cee5a356ea5eca5387bf4f36ce96e3b9a4a9ca8e753e7c67c100dc33b2959','import-calendar',X'789C3D8EC10A82401445F7EF2BFA02D111822684C69957493AD6F38D613B1129A150A4459F9F167557170EDC7B62DC2556965AA5688D2228918A24B752783EC45F86255A069718D9DCFA6EDCB4AFFA31DC5BAF1FAF50B82C5354493D93C530D6CDB36B5A305CB02296C217CB40889083953FE502C691E279FFC8C11E885C8A724B788ACE8887B45AEBDC598E4298647EC79FFAF77B039B6031DB'),
('62c9d5c5b2aa0c117a20bc4a10a58a8aada8df33882e52e40cbd89612774aca2','import-calendar',X'789CD5986F6FA24010C6DF93F01DF802C8EE82DAD234390A7B5753450F57BDBEA476AD44580C50DB7EFB1BEC5DAFDAAE29544DEF957F324C7EF3CC333BC005FDD1F1EDB1EB74A9EF3981AA8C6930ECF47D9B3490AA0C82BED7F16CDD3006695EF04C1886C793D430A8AF2ABFF449A0C385BED3A3F624CD16AA72F19C8D8EA9CF54650497E63C8B78AEA36FFC314C96316FA4D99DAA0C47BD9E135CDB8C8789B68C432122017F7B6CC89C80D904110B136232746A22041CDE287058493560F85255BA7DF7F9A79F66C5FC2112B75A2F5CE6AAE2300665507AE6FAE71DC173ED328CE3340BC5D900F2427276EEB82E1D30EAD94918C5456A4710D698FF09DBA47C9DED2A9D45DA0584DC16F25C0B086ADCAC83E499AEEF1711E066D3392F8A489EEC09E21AC9DFB8CD7C4130EA52FB7B407F9E4F28BDEA5EAB0AE47F11FE6D1BD225173AC8DAD611D6097EBF1B7D08D2F88A97CDD06669A6CDC2248AA17D1B9D69234C30C327A852673E8C67E9B8F9393C0B37F78C5784F1A2C46BE998E84482D7BD17D37911255C2BC337985A606660327733B9A1283817AAC202C71F0EECE70F275863EC064C382F4095174653D2E1E17DB6E24FDA0DCCE46C7BE200D284BE36774F1CC8A565699AEC733A3E26FEDABAE8A4B2F8E057747224F1D78CD87A9FD105AF8A429BC259B30D88AD9AC2EFE330A9203F2175E427E490F2BF02243AAA3E9C6D44D0B18673CD8825CB50EE0F8211C37837E0FBFEF8FC12AC585BBBFAC153D6D7AE59DF910E1E28ECB48EB1F0E9919C6FD673BE794CE79B52E77B3C8FEE8496F155C41FB6116B7BFF90DE78539964E1CA67DAC4B06CADAF38D31BB6AAE57BF3B0BEDF169F545EB826F92F16AE05274F0DF92D74D085BB29BF25BDDFD935D55679C7F3D5DD0FA5B5EAC88F5BC7945FF6342777BF553EBFD53A52F7EDFEF5F77FEF1E7E033713CC91'),
('7b3bfccdb2468e51a2d80030032c4bf9553880ea0ba50b2a93ec592ce20ae35c','import-calendar',X'789CED97D16EA2401885EF4978075E6060181A4D699A7484D92E898E641CDD6DEFB099AE74055AB49BDD7DA37D817D81BE58074C2B36B17FD0265CEC7AA3C27F0EBF5F4E0E38609711F767011D321E52611A332626D198FBC4C6A6118B7118853E729CB858AD55993B4EA8B2C27118378DAFE88B405AC8E988F965314F737B9564F74B75A17ED6EF76517E338DC1E60A6CC6B8348DA9B67B784C7F2382490FB90491D3DDF1C97434A2E2CA8F1FE75635681AA19C482AA45F295C424E25C1D54B9F980A2AAB5D63E97E368DE138D87C950B65D1FC665194A641A5D43F8CB1B3809F078B65F1F4C7A2ABC5FCD759AC2DB5AF3CA741C062C9423F4BD2E5BAF06FF494B2936A6877B3B1B8A43CBA66E2AD17A86C2E212A50D6A43EBB5D2264C130E2DB25F6E3D446AF30F7A3ED23EC6ABA2DD0F6B1EB9283D1B2657A6B497D3857FBC92A3D64AFEBA177C836AC40210CF6ED0E1F0296F4DA8125BD63330BA1DD440F64BBE3066B3BC14B106E53097D4CF0E19530B87BFA5BE65025CCEF341BB0129A5EA0B2934AD06DEBB5434BBC6393CB8B1FC97728B8793504E7B6F602959DA0F5DAA6D63B22B59F5496829570AB87E046685881C28EC0B6CCAC774466FF25B02708B7BB8D9DE0C36F63344BCA04AAD9A41A026BB661050A3B024B703BB004FF7FA67D81597FDEFE1D7906AF8AF1A8'),
('fdcf702cb02ed8b11cad9c88e67eb4f6532dc8fff73b29e8b7ea3e1441aff871','import-contacts',X'789CAD58DD72E23614BE678677D07DC71E4918F0CF74A6FC78136609E9024D9BDE8958012FB6953526D93C4E2FFB02FB0279B11ED90916066F51482617D2D1187DE7D3F98E3EBBEF5F8C26EECDA0371D361B37FE7436BA9EB82D13371B7F8C866EC06361C0F8D3C4BD6269C8D0F55A24EB27D16C4CDCD7A1972F789ED76CF857BDD1D88DE5DC14C5EA6FFC3B8B1F226E8A74D96CCCFDB137BFFDDDFF75E08FC7EE2F9685BA5D8C918331C1B04B7FD8BB750D0313033BCDC6D4BF7129A66D5823734231FCFDDD6C5C4F2FDC314BEF5668CCB32C4C961BF8D9D17CEC433409229106CD466F382DB6F9F37AFAD9F53C8A8A27A6E2C91B6E17519878DE10F6FD0BF6F546298FE049C8E87AEEBB97220A36285B71B4796029476BFE6CA2296C8316FC5E402011223121D5C9F08DB4FEFF33487206E7227EF967836E58BA6492C07CE0155185BF4CC46C633ECAC5D3D923AFEC11A70BEC5183B614026995C02F5BF6BC09038E863CC958F4C6A09C859B0CB08D069F27BD2B5F423EA493D86896C342F277AA8CD292513D92684ED228E11B74C9223849964896DEC69E5C51680A616AAE5E174F278A96445103B70CD255886A55899A88345B3D854980AED8C3AED2E69CC528E24C3BC5569EE267711FA23EA00E24D56E31F26454496F0D5373912F9D9E5CAB4CCE3230FC532539EBB4E4867C132E139EBE0AE2862F7926159D98702C1BC4D0234B40202C43209288272017B1CDB42561E554DC6ED721EC0EE29462966CEC269E5C53087986A919BFAD9ECE89B5E3C486036F1BC45638699FC6C96C9B3EF26791EA26D9CE93EC016A867A9BD5E25966980FBC3CA8A4C7E4DC6472EDF4DCDA65CFEC1858ADE48E9A981EE88E027A221ED95A82CE0735A013B9763AE8CEEE409C3680364847C1DD5571EFDA10140553FAD0E535C43CAF8B2E792A1268EE09F72E58F404CDC8BB2CBA50ABD2D77B51C4D365788732811E384BB6D9C6948FA3BB551805294F90ECF6A380217846B637ED82EE2AB47DD9864906D824736FE31AF2BEBD2E9FCE5FB72C686C60DBC02A7FF6FBCFDD561298AF449A7009BF18D580CFF2C5D3A1DB657F82A3770CA25EF3CEFBA13B39F4FED7971F6952155A1155A02FBE02685DA53965D16283E0BDA205EFF26EE404ABD02B72AB81AEA737521A2B420CAAE22667E0262AEEA3F55E835EBBE049E96D1CE816E06DB092033D2307AAE67050F235F8356B9E9486A363E7D6B655676D77EDAECF597AD8EEFCEF3C7EE0D192657001B7C17647F1CB0F30B7B011C6DEEC89073CD1A6A070248355245EFEAD2AA7882A04DC41806B2A87B4F60C17FCDB75CE7497FF201287E9B70802DF15A15996729E55FBBD55F6FB03BB8AFC022B9A7DDB4297F706225D7BDEBC78B0FD5EBB4A2C95BA8A726BA8D354AEB5D72EC1ABB6EBBCAA26F4B60AFDA8786B12D017AF6251AC7DB36D9D9140474DE040B935E07595AB18155B3A47DCAE738E9AE80BAB30E48F55C54148411DF0475DB195DEA0DB959E907E902724F60E72A5D20F216B1679E909DA8EB4836A77DFB7839A909D1DE4A3157E085CBFB84B5760777E6EC572137AC53304EF4D772B11A6269AF23B11C7F002C50378AB5A0A11A087681B2F78AAED3D29DEE57A2086C33C357540952F33CEFE9799332C1B2D0C841F85F75515C8980299C354530754F91C6249BB26031F61D7282D515784700CB59E14A862159CDCAC918F316BB455A23EAA8563D8B5D5405B159F86C9C7F8346A95F00FCAFB1874DD022FEFD98EF5F3AF8F9AC08B7BF6138FC36A8DCB9802FB1EA6BA35AEDCAC74FF6E3A87EB4E09B952E0C7206B167879A3DAB9A1D9EB9767181ADA2D511F2DF063D8F50B7CFFCDDBDABFAACEB033D42EE11F14F831E8BA056EAB8D453A19E70427F31F7312881F'),
('50187ceb5ab7687c9e8f21240e22e748cfcad60808c3f41450c9a2b6d24506bf','import-finance',X'789C5D51616BC32010FD2BC1EF89C6AC63046369620B856D1D6DFA033213D6D0AA432FA5FDF7D348A14C50CF77EF9DCF932D6FEA925C07EB46A32B946704258396A61FF54F858EED267D434BCE8491931A34249EAD5D8526ABCBD199D2413FEF94104A4B18E4A9BCB9BE949D828C2C8A8C105F9122CEEA736B1A07CA1E40016771DDF65CAC3F762925F435CD694A0B863DC65652C62CDBC1C9CE11F123A7C54B24E088CF7123EF7C7DDC331C02F6A97833591BAC76529A4903C31E6387ABF482CDA8B7DA810E3A8F8A4199A4EEF43972F0731A47058E5EEAEEC259FBEB6FEB77F6CB82BD879037EFB5F01707FA530207E24A41E21D55C87B439C2E08F1B5C2A39B1EC4376CB557EF451B848F331330CFE77604282EB3051C1B87FFB5133FFE87FF01681F916D'),
('938b3b072515ae2e14d9cea98c3dac3d5f9f46c17b0f6438350bb3f4f7eed1df','import-finance',X'789C5D51616FC22010FD2B0DDF2B886E591A8AB14513936D2E5A7F40479BD928B0C069F4DFEF28313123018E77EF1D8F432C6EE69C5D7B1F06674B329D3092F556BB6EB03F253934EBFC8D2CA4504E5F4C6F2143B60D25B9785B0CC11501BA71E78C715E40AF8FC52D74856E0D4CD8CB6CC21856E4448AEAD4B83A80F17B3020455A379D54AB8F6DCE197FCDA73CE7334111134BAD53566CE1E8C788E198CFF8341168C2C7B8D677B93AEC048D81F83472DF5ED17CC85AADDDC582A08889FD55A3603DD88D0D60A30E51D51B9755AD3D250E7D4ED3A4A0C94BD59EA5687EF1B66EEBBF3CF87B0C65FD5E29BC38D29F123412970632745412F446E41CED63ADF8E8BA03F50D1B8BEA9D6AA2F071160AC6F9DC8E08A565B44053E3E8BF76D2C7FFC83F5F379162'),
('f876c6f9c40dcb2fdf5c140ad2f0622528716f2f712f545a51713f7cf4a2939d','import-finance',X'789C8DCFC18AC2301485E1FD3CC57D80DB4E93A69DBA0C6914B16A49E3C265A85711C66648D345DF7EC4CD8CC2C06C7F381F9CDA4542D9F77E1A22B66E2642754F171F6694B74755530834F4F31BCF7899309E708635DD3C28174ED8EE3BE0EC9D715819AD77CBB56E6AE80EAD365B6936DAE22AF89EC295464C8A326502F5C1FC50FC17B5A13106FA04E5CF672268E209B58BD7E1027E8A98E429AFFE1EABFDCE4A651BDD75A0D6F608D6C82D18BD045116A2A8B20A6D70C3F8E5C3DDE269953D5BF9EBA7FC7F9FC4472A160FEA1BC9105EDC'),
('947a9e44638b903110f410ef85b648f80a77c9c3df1becd31a7096d4dd35e0c7','import-finance',X'789CA554516F9B30107EE757E41760434B482ACB92C136B10A766A1BDA3E4E4A344D6B4B1BADD2F6EF7726214DCA34651A2FBEBBEFEEBECFE713463EAC04E3C2DE2418479C797663E483AB9A3AEA8475CA6800D2282210A5C4A94A1BDDB8CA59D725E01B6D1D1C9EF916CED270413171024A957FA44A4B43D08872EF840584A6389D27697A45A4A2C4D88AF2ED733F2B76FDF7ED8EA0104487C6E833A1D29DF38D9F04BC1DF20F9E1DD89833F283AB6C2D17928AD6862C56965E5AD3505258730B6A39DDFEFCF2FCFAB48DFBDD5712600861F8B279BE20E8AC041C6F99AE95F374803E3C70D6C6ED6D301A39866048A28496A4D5EAAE156071D198FBA3EB1FD7821ABF12162EBDCF5C899A2B1D6869C9DC2AF41BB26AA3AB50E71D4D16E960ADAD2A055DE6F10293E6D677ACA6499E2F97F11CC32006F47C1A6854850E2A2F105BFCAFD8149F88BDCEE32C1FC566395EC4D7976A45A75306BB800E84754CD5811A78B238C343D680A093AD40E7FB8226FB04D7097D27014A1A19D6793F9AA3F14F0F0A87668DD8AFFB7DBF7BDACCC4DBFBB71FBF66F2FD6543BC2A61130F6DD091068DC41709F8EB239D0928FA97CD84B8F813313ACE004DC683C27F21FA0DD0393369'),
('e2e8ee80165855bcf11c16d7ea32c38ceb456cd355c46b9fe0786c57fa7d7d51','import-finance',X'789C73492C49D571492D4E2ECA2C28C9CCCFD371CCCD2FCD2BE132323032D33534D43530D609294ACC2B4E4B2D5228C957284E2CCBCC4B2FD6D135D53330E002007B111377'),
('f91c2e2aeeee189436e12fd71517b7a0f17bdfc744cd55339c1404c535ac0642','import-finance',X'789C33323032D33534D03530D4094ACD2BD1D1B53430D03330E032028B1BE21037C21007003D720FA3'),
('eaf55571b11ecff770b164bd0ad0707d24dd85eb7b47c61ce0867b068c87cf88','import-finance',X'789C73492C49D571492D4E2ECA2C28C9CCCFD371CCCD2FCD2BE132323032D33534D43530D2714ACC4E2DAAD4D135D2B330E00200885A0E76');
INSERT INTO "import_images" VALUES
(14,'mail',3,'','import-mail','{"id":"6bggnx6g2kxhewbwaivnpshd","connection_id":"import-mail","_scope":"","source_object_id":"3093e8ae090d02f2638ec569","source_object_id__caseless":null,"received_at":null,"received_at__day":null,"sent_at":null,"sent_at__day":null,"thread_id":"ade2c1da668627b10d6337cb","thread_id__caseless":null,"message_id_header":null,"message_id_header__caseless":null,"from_address":"a@example.org","from_address__caseless":null,"from_name":null,"from_name__caseless":null,"to_addresses":"[]","to_addresses__caseless":null,"subject":"Hi","subject__caseless":null,"snippet":"Hi","snippet__caseless":null,"is_read":0,"has_attachments":0,"folder":"other","folder__caseless":null,"folder_name":null,"folder_name__caseless":null,"cc_addresses":"[]","cc_addresses__caseless":null,"is_bulk":0,"is_answered":0,"is_flagged":0,"attachment_names":"[]","attachment_names__caseless":null,"labels":null,"labels__caseless":null,"_floating":null,"_search":"hi hi a example org","raw":"{\"headers\":{\"from\":\"a@example.org\",\"subject\":\"Hi\"},\"body\":\"Hi\",\"attachments\":[],\"answered\":false,\"draft\":false}"}');
INSERT INTO "import_rows" VALUES
('health.sample',0,1,'import-health',X'FEFFFFFFFFFF01'),
('health.workout',0,1,'import-health',X'06'),
('mail',0,2,'import-mail',X'06'),
('mail',0,13,'import-mail',X'08'),
('mail',0,14,'import-mail',X'08');
INSERT INTO "imports" VALUES
(1,'acf539d99f','import-health','export.zip','33a62683eb9ea84c0a070b3fa45657070e0c878df48ee51ad5b7ea6001554760',1798056000.0,'2026-12-23','done',50,0,'{}','{"kind":"Apple Health export","as-of":"2026-12-23"}','[]','[]','[]','[]',NULL),
(2,'a66b7a1c0f','import-mail','mail.mbox','5cb4870e2a527adc8359e0dc747da0866c4fe0f710e85d32eda9af15f93edd51',1798056000.0,'2026-12-23','done',2,0,'{}','{}','[]','[]','[]','[]',NULL),
(3,'1260c3f5b8','import-calendar','household.ics','eb4cee5a356ea5eca5387bf4f36ce96e3b9a4a9ca8e753e7c67c100dc33b2959',1798056000.0,'2026-12-23','done',3,0,'{}','{}','[]','[]','[]','[]',NULL),
(4,'606df0b015','import-calendar','work.ics','62c9d5c5b2aa0c117a20bc4a10a58a8aada8df33882e52e40cbd89612774aca2',1798056000.0,'2026-12-23','done',186,0,'{}','{}','[]','[]','[]','[]',NULL),
(5,'47f74717e0','import-calendar','personal.ics','7b3bfccdb2468e51a2d80030032c4bf9553880ea0ba50b2a93ec592ce20ae35c',1798056000.0,'2026-12-23','done',9,0,'{}','{}','[]','[]','[]','[]',NULL),
(6,'3f24943dfc','import-contacts','contacts.vcf','fdcf702cb02ed8b11cad9c88e67eb4f6532dc8fff73b29e8b7ea3e1441aff871',1798056000.0,'2026-12-23','done',29,0,'{}','{}','[]','[]','[]','[]',NULL),
(7,'ef35b1fad1','import-finance','current-account.xml','50187ceb5ab7687c9e8f21240e22e748cfcad60808c3f41450c9a2b6d24506bf',1798056000.0,'2026-12-23','done',0,0,'{}','{"currency":"EUR"}','["hpre5qgyw3dq4exgts4zzjuh"]','[{"id":"hpre5qgyw3dq4exgts4zzjuh","name":"Current account","currency":"EUR","is_new":true,"source_id":"27d5b8b99e9f7144","called":["number:27d5b8b99e9f7144"],"stored_signs":{},"stated_signs":{}}]','[]','[]',NULL),
(8,'04b0294884','import-finance','savings-account.xml','938b3b072515ae2e14d9cea98c3dac3d5f9f46c17b0f6438350bb3f4f7eed1df',1798056000.0,'2026-12-23','done',0,0,'{}','{"currency":"EUR"}','["l2yrlrdy3sdzxsjz2dbxemyh"]','[{"id":"l2yrlrdy3sdzxsjz2dbxemyh","name":"Savings account","currency":"EUR","is_new":true,"source_id":"662c7f2d21e27c93","called":["number:662c7f2d21e27c93"],"stored_signs":{},"stated_signs":{}}]','[]','[]',NULL),
(9,'cf7d5efbb7','import-finance','card.csv','f876c6f9c40dcb2fdf5c140ad2f0622528716f2f712f545a51713f7cf4a2939d',1798056000.0,'2026-12-23','done',4,0,'{}','{"columns":"account=2,amount=5,category=4,currency=6,date=1,merchant=3","decimal":"point","encoding":"utf-8","signs":"as-written","currency":"EUR"}','["i54ntflk3w3njbdag2arbs4y"]','[{"id":"i54ntflk3w3njbdag2arbs4y","name":"Demo Card","currency":"EUR","is_new":true,"source_id":"85cf204e39a57a98","called":["name:85cf204e39a57a98"],"stored_signs":{"ea46e5b7fe052ee2":1},"stated_signs":{}}]','[]','[]',NULL),
(10,'199f6f5766','import-finance','broker.ofx','947a9e44638b903110f410ef85b648f80a77c9c3df1becd31a7096d4dd35e0c7',1798056000.0,'2026-12-23','done',2,0,'{}','{"encoding":"utf-8","currency":"EUR"}','["q5z647jp2xpicucko3bfbhxo"]','[{"id":"q5z647jp2xpicucko3bfbhxo","name":"Investment 5678","currency":"EUR","is_new":true,"source_id":"8e03134422c1ccbc","called":["number:8e03134422c1ccbc"],"stored_signs":{},"stated_signs":{}}]','[]','[]',NULL),
(11,'0ee97a56c1','import-finance','saving.csv','e2e8ee80165855bcf11c16d7ea32c38ceb456cd355c46b9fe0786c57fa7d7d51',1798056000.0,'2026-12-23','done',1,0,'{"account":"Saver","currency":"EUR"}','{"columns":"amount=3,date=1,description=2","decimal":"point","encoding":"utf-8","signs":"as-written","currency":"EUR"}','["hafy36jp5f6vus3oc6iw3zvh"]','[{"id":"hafy36jp5f6vus3oc6iw3zvh","name":"Saver","currency":"EUR","is_new":true,"source_id":"e00cc7b208e0b3c2","called":["name:e00cc7b208e0b3c2"],"stored_signs":{"76cbeb4763957139":1},"stated_signs":{}}]','[]','[]',NULL),
(12,'5e2dcb7539','import-finance','rent.csv','f91c2e2aeeee189436e12fd71517b7a0f17bdfc744cd55339c1404c535ac0642',1798056000.0,'2026-12-23','done',3,0,'{"account":"Bills","currency":"EUR"}','{"columns":"amount=3,date=1","decimal":"point","encoding":"utf-8","signs":"as-written","currency":"EUR"}','["vukascfyt2p4fcuy7shizwzd"]','[{"id":"vukascfyt2p4fcuy7shizwzd","name":"Bills","currency":"EUR","is_new":true,"source_id":"3f4a047f45f9b6a0","called":["name:3f4a047f45f9b6a0"],"stored_signs":{"3 columns":1},"stated_signs":{}}]','[]','[]',NULL),
(13,'b49644e764','import-mail','hi.eml','5674bc76a8b68ebc142aed8bf16a5c92b1a183cd815e4bf226d2ba3a19ad21db',1798056000.0,'2026-12-23','done',1,0,'{}','{}','[]','[]','[]','[]',NULL),
(14,'3814985266','import-mail','hi.eml','11e512e21149c6d67632bc74905f58d96c55bb205623a0d7027856cce4cd10e5',1798056000.0,'2026-12-23','done',0,1,'{}','{}','[]','[]','[]','[]',NULL),
(15,'3ed6a7beed','import-finance','closed.csv','eaf55571b11ecff770b164bd0ad0707d24dd85eb7b47c61ce0867b068c87cf88',1798056000.0,'2026-12-23','done',1,0,'{"account":"Closed","currency":"EUR"}','{"columns":"amount=3,date=1,description=2","decimal":"point","encoding":"utf-8","signs":"as-written","currency":"EUR"}','["kyn6gntdwujpp6gf7bsnranp"]','[{"id":"kyn6gntdwujpp6gf7bsnranp","name":"Closed","currency":"EUR","is_new":true,"source_id":"4e42c526fec580ec","called":["name:4e42c526fec580ec"],"stored_signs":{"76cbeb4763957139":1},"stated_signs":{}}]','[]','[]',NULL);
INSERT INTO "key_views" VALUES
('1f832322ecb230a2','health','',1),
('ff9b698514614c70','finance','f2e1a01dfdc12a5596c9f244689042b7e980211282f5e991903fa53c701bdaa9',1);
INSERT INTO "mail_folders" VALUES
(1,'inbox','2026-12-22T08:06:00Z','ef43bgq2jxrxgndgkcbkddm5'),
(2,'inbox','2026-12-23T08:02:00Z','qrlwcsqfrpbfbtmqn5zler3r'),
(1,'unread','2026-12-22T08:06:00Z','ef43bgq2jxrxgndgkcbkddm5'),
(2,'unread','2026-12-23T08:02:00Z','qrlwcsqfrpbfbtmqn5zler3r');
INSERT INTO "mail_links" VALUES
(1,'c7bb6dbded608c9b5febd201','2026-12-22T08:06:00Z','inkwell.books@example.org',NULL,0),
(2,'eee09b5f7fce0faf7693da27','2026-12-23T08:02:00Z','amara.quintero@example.org',NULL,0),
(3,'6bggnx6g2kxhewbwaivnpshd',NULL,'a@example.org',NULL,0);
INSERT INTO "mail_passages" VALUES
(8192,0,NULL,'Hello Robin,

Three novels for a rainy weekend.

Inkwell Books',NULL,'hello robin three novels for a rainy weekend inkwell books'),
(16384,0,NULL,'Hello Robin,

I have finally sorted them. The one by the lighthouse is the best.

Amara Quintero',NULL,'hello robin i have finally sorted them the one by the lighthouse is the best amara quintero'),
(24576,0,NULL,'Hi',NULL,'hi');
INSERT INTO "mail_text" VALUES
(1,'import-mail','2026-12-22T08:06:00Z',0,0,0.0,'7a4e8e4d0188857bbf93f94e','5feb596270186253f9f617f0'),
(2,'import-mail','2026-12-23T08:02:00Z',0,0,0.0,'b210520fb1674d4b7593073a','5feb596270186253f9f617f0'),
(3,'import-mail',NULL,0,0,0.0,'53a90444a862eaa0a12c91cf','5feb596270186253f9f617f0');
INSERT INTO "mail_threads" VALUES
(2,'0abb004db08501c1dbec1429',NULL),
(3,'ade2c1da668627b10d6337cb',NULL),
(1,'d06e504d58b1e710f59de439',NULL);
INSERT INTO "meta" VALUES
('freed_pages_zeroed',''),
('timezone','UTC'),
('finance_version','5 2 UTC'),
('finance_accounts','cd46921cf93b8a4c18ce28cce4421366f69ff7ae27f63d7f8b5a345ca870885d');
INSERT INTO "name_listings" VALUES
('import-calendar','calendar:calendar_name','{"beb83054e9179e4e":"b4c496750066f455","2bd4f69593993e28":"b4c496750066f455","909bec3cbc4e1de2":"b4c496750066f455","28c372b46396144c":"b4c496750066f455","2c04b34125c3d938":"b4c496750066f455","6c13cf08e976447d":"b4c496750066f455","4e625f17c545cbcc":"b4c496750066f455","f2ac15fe8ac28261":"b4c496750066f455","71c0d2c5529dac7b":"b4c496750066f455","10e84dcfd707f8c6":"b4c496750066f455","da979a145358dd49":"b4c496750066f455","07a3c62374d836f2":"b4c496750066f455","89588d5013ed48e7":"b4c496750066f455","454f93972ff51237":"b4c496750066f455","71a972ce4f577fa3":"b4c496750066f455","3b0e4bdcb251b255":"b4c496750066f455","a994f8b395e771c4":"b4c496750066f455","6bfe3fe9636cc235":"b4c496750066f455","fed65e0225a79192":"b4c496750066f455","c10dd6ca195db37b":"b4c496750066f455","45b4f283af58f10a":"b4c496750066f455"}'),
('import-calendar','calendar:calendar_name+be5637efd0374cb4aac801023d9f3686','{"339a78bc8337afab":"4736e66a0c234c73","9000a262a0de95e8":"4736e66a0c234c73","be3335509e58257e":"4736e66a0c234c73","dc542c0500df4c12":"4736e66a0c234c73","97352092af36c52c":"4736e66a0c234c73","ad262f5f838850e6":"4736e66a0c234c73","238a71a31d2973e7":"4736e66a0c234c73","05ce27d30819baf9":"4736e66a0c234c73","0a70a6f08071e17a":"4736e66a0c234c73"}'),
('import-finance','finance:account','{"ecd0343a115b2386":"c0480362c9531957","eeecdc03b52984b6":"b2dce7fc375b4728","4a8d4eb807138577":"85cf204e39a57a98","313a03a22c6bd9d8":"d1299e49e3cc733f","5c5180ab5f1bf170":"e00cc7b208e0b3c2","deb3ff9f40ea47af":"3f4a047f45f9b6a0","1c17f2890458d0c4":"4e42c526fec580ec"}'),
('mail-c17fcf11','mail:folder_name','{"c2f33691ccca148b":"8294b06f63d7f997"}'),
('mail-c17fcf11','mail:folder_name:past','{"c2f33691ccca148b":"2c5b4f6c5cb07666"}');
INSERT INTO "notices" VALUES
('','calendar','Repeating events are listed only up to 2028-02-22; later occurrences are missing.','["calendar"]',NULL,'2028-02-22T00:00:00Z',NULL,NULL),
('','finance','The imported account ''Demo Card'' covers only up to 2026-12-23, so this range may lack its later transactions. The owner can import a newer file.','["finance.transaction"]',NULL,'2026-12-24T00:00:00Z','{"account_id":"i54ntflk3w3njbdag2arbs4y","account_name":"Demo Card","connection_id":"import-finance"}',NULL),
('','finance','The imported account ''Bills'' covers only up to 2026-12-01, so this range may lack its later transactions. The owner can import a newer file.','["finance.transaction"]',NULL,'2026-12-02T00:00:00Z','{"account_id":"vukascfyt2p4fcuy7shizwzd","account_name":"Bills","connection_id":"import-finance"}',NULL),
('','finance','The imported account ''Saver'' covers only up to 2026-11-03, so this range may lack its later transactions. The owner can import a newer file.','["finance.transaction"]',NULL,'2026-11-04T00:00:00Z','{"account_id":"hafy36jp5f6vus3oc6iw3zvh","account_name":"Saver","connection_id":"import-finance"}',NULL),
('mail-c17fcf11','window','It has a gap.','["mail"]',NULL,NULL,NULL,NULL);
INSERT INTO "oauth_clients" VALUES
('be2d45c377fe0449ac9acfa98dcf3cb6','Helper','["https://agent.example/callback"]',NULL,1798056000.0,'46e095999b9f821b');
INSERT INTO "oauth_grants" VALUES
('639102ad23148d6130eb5cca07659585f29c1bc2abb768652f0b430d42ebd13b','be2d45c377fe0449ac9acfa98dcf3cb6','46e095999b9f821b','d45ed62d85f35dc8e37d457084c5ffc78fadbcb02bd07432c4b1fdd9bd7db0fe','agent.example',1798056000.0,1798056000.0);
INSERT INTO "oauth_tokens" VALUES
('ffd2f615e507f50b2ec06686e114ee6c4b2b238862062c5ff5d5e6a7978a6fd6','639102ad23148d6130eb5cca07659585f29c1bc2abb768652f0b430d42ebd13b','access',1798059600.0),
('f2c306cfc7f8487700551dba817fd517497ad68a86c307790707c9278024d5a3','639102ad23148d6130eb5cca07659585f29c1bc2abb768652f0b430d42ebd13b','refresh',1805832000.0);
INSERT INTO "occurrences" VALUES
(1,'bd53wpsf2g6entbimsectztv',1,1798052400,1798056000,2461398,2461398,1798056000,0,NULL,NULL,1,'2026-12-23T19:00:00Z','2026-12-23T20:00:00Z',NULL,NULL,NULL,NULL,NULL,NULL),
(2,'6snk4mib3bvpon5vn4jp7max',1,1798657200,1798660800,2461405,2461405,1798056000,0,NULL,NULL,1,'2026-12-30T19:00:00Z','2026-12-30T20:00:00Z',NULL,NULL,NULL,NULL,NULL,NULL),
(3,'ihj6z3bnlgiudf6ynyzybgwy',1,1799262000,1799265600,2461412,2461412,1798056000,0,NULL,NULL,1,'2027-01-06T19:00:00Z','2027-01-06T20:00:00Z',NULL,NULL,NULL,NULL,NULL,NULL),
(4,'q6kupkpm2zb4ymkmlhekukre',2,1734946200,1734949800,2460668,2460668,1798056000,0,NULL,NULL,1,'2024-12-23T09:30:00Z','2024-12-23T10:30:00Z','Work',NULL,'#2024-12-23T09:30:00',NULL,NULL,'{"starts_at":"2024-12-23T09:30:00","ends_at":"2024-12-23T10:30:00"}'),
(5,'zxiiqtmfqq73c4ys3bdevdrx',2,1735551000,1735554600,2460675,2460675,1798056000,0,NULL,NULL,1,'2024-12-30T09:30:00Z','2024-12-30T10:30:00Z','Work',NULL,'#2024-12-30T09:30:00',NULL,NULL,'{"starts_at":"2024-12-30T09:30:00","ends_at":"2024-12-30T10:30:00"}'),
(6,'rez7tys3bggzgds64svs4mp4',2,1736155800,1736159400,2460682,2460682,1798056000,0,NULL,NULL,1,'2025-01-06T09:30:00Z','2025-01-06T10:30:00Z','Work',NULL,'#2025-01-06T09:30:00',NULL,NULL,'{"starts_at":"2025-01-06T09:30:00","ends_at":"2025-01-06T10:30:00"}'),
(7,'bwpbqnlcw23z5aiwt35ojxvl',2,1736760600,1736764200,2460689,2460689,1798056000,0,NULL,NULL,1,'2025-01-13T09:30:00Z','2025-01-13T10:30:00Z','Work',NULL,'#2025-01-13T09:30:00',NULL,NULL,'{"starts_at":"2025-01-13T09:30:00","ends_at":"2025-01-13T10:30:00"}'),
(8,'hnfvs57xi5rqspca7pidtyku',2,1737365400,1737369000,2460696,2460696,1798056000,0,NULL,NULL,1,'2025-01-20T09:30:00Z','2025-01-20T10:30:00Z','Work',NULL,'#2025-01-20T09:30:00',NULL,NULL,'{"starts_at":"2025-01-20T09:30:00","ends_at":"2025-01-20T10:30:00"}'),
(9,'yr5ciqzzucrlfd4yythufnp4',2,1737970200,1737973800,2460703,2460703,1798056000,0,NULL,NULL,1,'2025-01-27T09:30:00Z','2025-01-27T10:30:00Z','Work',NULL,'#2025-01-27T09:30:00',NULL,NULL,'{"starts_at":"2025-01-27T09:30:00","ends_at":"2025-01-27T10:30:00"}'),
(10,'oz7fo6wqpzdgy7egcv64krwl',2,1738575000,1738578600,2460710,2460710,1798056000,0,NULL,NULL,1,'2025-02-03T09:30:00Z','2025-02-03T10:30:00Z','Work',NULL,'#2025-02-03T09:30:00',NULL,NULL,'{"starts_at":"2025-02-03T09:30:00","ends_at":"2025-02-03T10:30:00"}'),
(11,'owp4xyywapiscmyptauamr4p',2,1739179800,1739183400,2460717,2460717,1798056000,0,NULL,NULL,1,'2025-02-10T09:30:00Z','2025-02-10T10:30:00Z','Work',NULL,'#2025-02-10T09:30:00',NULL,NULL,'{"starts_at":"2025-02-10T09:30:00","ends_at":"2025-02-10T10:30:00"}'),
(12,'k5e7lxpxmc3j4da3x3hxzkud',2,1739784600,1739788200,2460724,2460724,1798056000,0,NULL,NULL,1,'2025-02-17T09:30:00Z','2025-02-17T10:30:00Z','Work',NULL,'#2025-02-17T09:30:00',NULL,NULL,'{"starts_at":"2025-02-17T09:30:00","ends_at":"2025-02-17T10:30:00"}'),
(13,'zumdmjm66geddm7gxsz6ct4f',2,1740389400,1740393000,2460731,2460731,1798056000,0,NULL,NULL,1,'2025-02-24T09:30:00Z','2025-02-24T10:30:00Z','Work',NULL,'#2025-02-24T09:30:00',NULL,NULL,'{"starts_at":"2025-02-24T09:30:00","ends_at":"2025-02-24T10:30:00"}'),
(14,'hl5k463crp7tr26s6mhp2qim',2,1740994200,1740997800,2460738,2460738,1798056000,0,NULL,NULL,1,'2025-03-03T09:30:00Z','2025-03-03T10:30:00Z','Work',NULL,'#2025-03-03T09:30:00',NULL,NULL,'{"starts_at":"2025-03-03T09:30:00","ends_at":"2025-03-03T10:30:00"}'),
(15,'rl2qtl7now4ibznuy442o4lx',2,1741599000,1741602600,2460745,2460745,1798056000,0,NULL,NULL,1,'2025-03-10T09:30:00Z','2025-03-10T10:30:00Z','Work',NULL,'#2025-03-10T09:30:00',NULL,NULL,'{"starts_at":"2025-03-10T09:30:00","ends_at":"2025-03-10T10:30:00"}'),
(16,'vkbqw7bzxaaxseoel7udruya',2,1742203800,1742207400,2460752,2460752,1798056000,0,NULL,NULL,1,'2025-03-17T09:30:00Z','2025-03-17T10:30:00Z','Work',NULL,'#2025-03-17T09:30:00',NULL,NULL,'{"starts_at":"2025-03-17T09:30:00","ends_at":"2025-03-17T10:30:00"}'),
(17,'adlojnotclv4bdsbtzmpuxaq',2,1742808600,1742812200,2460759,2460759,1798056000,0,NULL,NULL,1,'2025-03-24T09:30:00Z','2025-03-24T10:30:00Z','Work',NULL,'#2025-03-24T09:30:00',NULL,NULL,'{"starts_at":"2025-03-24T09:30:00","ends_at":"2025-03-24T10:30:00"}'),
(18,'tk3bn262im2fnaggduc2txsr',2,1743413400,1743417000,2460766,2460766,1798056000,0,NULL,NULL,1,'2025-03-31T09:30:00Z','2025-03-31T10:30:00Z','Work',NULL,'#2025-03-31T09:30:00',NULL,NULL,'{"starts_at":"2025-03-31T09:30:00","ends_at":"2025-03-31T10:30:00"}'),
(19,'ixza6tztqrfv7adnbiqrsjgz',2,1744018200,1744021800,2460773,2460773,1798056000,0,NULL,NULL,1,'2025-04-07T09:30:00Z','2025-04-07T10:30:00Z','Work',NULL,'#2025-04-07T09:30:00',NULL,NULL,'{"starts_at":"2025-04-07T09:30:00","ends_at":"2025-04-07T10:30:00"}'),
(20,'73mfm6h2suxxk3ra6xu6zjdw',2,1744623000,1744626600,2460780,2460780,1798056000,0,NULL,NULL,1,'2025-04-14T09:30:00Z','2025-04-14T10:30:00Z','Work',NULL,'#2025-04-14T09:30:00',NULL,NULL,'{"starts_at":"2025-04-14T09:30:00","ends_at":"2025-04-14T10:30:00"}'),
(21,'rl227pmjjf5voabdeqffv4xu',2,1745227800,1745231400,2460787,2460787,1798056000,0,NULL,NULL,1,'2025-04-21T09:30:00Z','2025-04-21T10:30:00Z','Work',NULL,'#2025-04-21T09:30:00',NULL,NULL,'{"starts_at":"2025-04-21T09:30:00","ends_at":"2025-04-21T10:30:00"}'),
(22,'och46acwbaunsneb6mcnpakn',2,1745832600,1745836200,2460794,2460794,1798056000,0,NULL,NULL,1,'2025-04-28T09:30:00Z','2025-04-28T10:30:00Z','Work',NULL,'#2025-04-28T09:30:00',NULL,NULL,'{"starts_at":"2025-04-28T09:30:00","ends_at":"2025-04-28T10:30:00"}'),
(23,'cytmsnvprtxuuji352f6cuuk',2,1746437400,1746441000,2460801,2460801,1798056000,0,NULL,NULL,1,'2025-05-05T09:30:00Z','2025-05-05T10:30:00Z','Work',NULL,'#2025-05-05T09:30:00',NULL,NULL,'{"starts_at":"2025-05-05T09:30:00","ends_at":"2025-05-05T10:30:00"}'),
(24,'avlrv5porsj46mie5lgzmpb6',2,1747042200,1747045800,2460808,2460808,1798056000,0,NULL,NULL,1,'2025-05-12T09:30:00Z','2025-05-12T10:30:00Z','Work',NULL,'#2025-05-12T09:30:00',NULL,NULL,'{"starts_at":"2025-05-12T09:30:00","ends_at":"2025-05-12T10:30:00"}'),
(25,'ymuhtexm3yhulwe4h6xsq67e',2,1747647000,1747650600,2460815,2460815,1798056000,0,NULL,NULL,1,'2025-05-19T09:30:00Z','2025-05-19T10:30:00Z','Work',NULL,'#2025-05-19T09:30:00',NULL,NULL,'{"starts_at":"2025-05-19T09:30:00","ends_at":"2025-05-19T10:30:00"}'),
(26,'6lggmvwt4ifxlxtsuqx2fcuq',2,1748251800,1748255400,2460822,2460822,1798056000,0,NULL,NULL,1,'2025-05-26T09:30:00Z','2025-05-26T10:30:00Z','Work',NULL,'#2025-05-26T09:30:00',NULL,NULL,'{"starts_at":"2025-05-26T09:30:00","ends_at":"2025-05-26T10:30:00"}'),
(27,'7n6reywzkdr2syekx2qnrakf',2,1748856600,1748860200,2460829,2460829,1798056000,0,NULL,NULL,1,'2025-06-02T09:30:00Z','2025-06-02T10:30:00Z','Work',NULL,'#2025-06-02T09:30:00',NULL,NULL,'{"starts_at":"2025-06-02T09:30:00","ends_at":"2025-06-02T10:30:00"}'),
(28,'hmzpmr2ul37hrjv7nlvqedrk',2,1749461400,1749465000,2460836,2460836,1798056000,0,NULL,NULL,1,'2025-06-09T09:30:00Z','2025-06-09T10:30:00Z','Work',NULL,'#2025-06-09T09:30:00',NULL,NULL,'{"starts_at":"2025-06-09T09:30:00","ends_at":"2025-06-09T10:30:00"}'),
(29,'ikox7ntn4nj7q3sjllj3u6yy',2,1750066200,1750069800,2460843,2460843,1798056000,0,NULL,NULL,1,'2025-06-16T09:30:00Z','2025-06-16T10:30:00Z','Work',NULL,'#2025-06-16T09:30:00',NULL,NULL,'{"starts_at":"2025-06-16T09:30:00","ends_at":"2025-06-16T10:30:00"}'),
(30,'5ffonrhxos64vnjqnotknz5b',2,1750671000,1750674600,2460850,2460850,1798056000,0,NULL,NULL,1,'2025-06-23T09:30:00Z','2025-06-23T10:30:00Z','Work',NULL,'#2025-06-23T09:30:00',NULL,NULL,'{"starts_at":"2025-06-23T09:30:00","ends_at":"2025-06-23T10:30:00"}'),
(31,'wt5balgvaqqmllcj4jn2evut',2,1751275800,1751279400,2460857,2460857,1798056000,0,NULL,NULL,1,'2025-06-30T09:30:00Z','2025-06-30T10:30:00Z','Work',NULL,'#2025-06-30T09:30:00',NULL,NULL,'{"starts_at":"2025-06-30T09:30:00","ends_at":"2025-06-30T10:30:00"}'),
(32,'uvkq5igf6t5otpib7s6pwel4',2,1751880600,1751884200,2460864,2460864,1798056000,0,NULL,NULL,1,'2025-07-07T09:30:00Z','2025-07-07T10:30:00Z','Work',NULL,'#2025-07-07T09:30:00',NULL,NULL,'{"starts_at":"2025-07-07T09:30:00","ends_at":"2025-07-07T10:30:00"}'),
(33,'fsd2ddirs7kjnsd2fawhqbmt',2,1752485400,1752489000,2460871,2460871,1798056000,0,NULL,NULL,1,'2025-07-14T09:30:00Z','2025-07-14T10:30:00Z','Work',NULL,'#2025-07-14T09:30:00',NULL,NULL,'{"starts_at":"2025-07-14T09:30:00","ends_at":"2025-07-14T10:30:00"}'),
(34,'sppw47xf5iowia4hh4yxlyyw',2,1753090200,1753093800,2460878,2460878,1798056000,0,NULL,NULL,1,'2025-07-21T09:30:00Z','2025-07-21T10:30:00Z','Work',NULL,'#2025-07-21T09:30:00',NULL,NULL,'{"starts_at":"2025-07-21T09:30:00","ends_at":"2025-07-21T10:30:00"}'),
(35,'g2zgx4bhhq4j7podm22cb2sd',2,1753695000,1753698600,2460885,2460885,1798056000,0,NULL,NULL,1,'2025-07-28T09:30:00Z','2025-07-28T10:30:00Z','Work',NULL,'#2025-07-28T09:30:00',NULL,NULL,'{"starts_at":"2025-07-28T09:30:00","ends_at":"2025-07-28T10:30:00"}'),
(36,'3byigwdb4ecff4qn3eobyscb',2,1754299800,1754303400,2460892,2460892,1798056000,0,NULL,NULL,1,'2025-08-04T09:30:00Z','2025-08-04T10:30:00Z','Work',NULL,'#2025-08-04T09:30:00',NULL,NULL,'{"starts_at":"2025-08-04T09:30:00","ends_at":"2025-08-04T10:30:00"}'),
(37,'t5bc2ofmm6s2noqoyqxqj2c4',2,1754904600,1754908200,2460899,2460899,1798056000,0,NULL,NULL,1,'2025-08-11T09:30:00Z','2025-08-11T10:30:00Z','Work',NULL,'#2025-08-11T09:30:00',NULL,NULL,'{"starts_at":"2025-08-11T09:30:00","ends_at":"2025-08-11T10:30:00"}'),
(38,'gdi4ctoif2qfdo2vsfiusnrl',2,1755509400,1755513000,2460906,2460906,1798056000,0,NULL,NULL,1,'2025-08-18T09:30:00Z','2025-08-18T10:30:00Z','Work',NULL,'#2025-08-18T09:30:00',NULL,NULL,'{"starts_at":"2025-08-18T09:30:00","ends_at":"2025-08-18T10:30:00"}'),
(39,'g57vd7yn4jxcu5i5huliw4fq',2,1756114200,1756117800,2460913,2460913,1798056000,0,NULL,NULL,1,'2025-08-25T09:30:00Z','2025-08-25T10:30:00Z','Work',NULL,'#2025-08-25T09:30:00',NULL,NULL,'{"starts_at":"2025-08-25T09:30:00","ends_at":"2025-08-25T10:30:00"}'),
(40,'6b6un4qhn5la6m4iwboif7yn',2,1756719000,1756722600,2460920,2460920,1798056000,0,NULL,NULL,1,'2025-09-01T09:30:00Z','2025-09-01T10:30:00Z','Work',NULL,'#2025-09-01T09:30:00',NULL,NULL,'{"starts_at":"2025-09-01T09:30:00","ends_at":"2025-09-01T10:30:00"}'),
(41,'5snof4bjh5qaxsq4k2ign3au',2,1757323800,1757327400,2460927,2460927,1798056000,0,NULL,NULL,1,'2025-09-08T09:30:00Z','2025-09-08T10:30:00Z','Work',NULL,'#2025-09-08T09:30:00',NULL,NULL,'{"starts_at":"2025-09-08T09:30:00","ends_at":"2025-09-08T10:30:00"}'),
(42,'2kz5pj47bozz4qmypkkjqzof',2,1757928600,1757932200,2460934,2460934,1798056000,0,NULL,NULL,1,'2025-09-15T09:30:00Z','2025-09-15T10:30:00Z','Work',NULL,'#2025-09-15T09:30:00',NULL,NULL,'{"starts_at":"2025-09-15T09:30:00","ends_at":"2025-09-15T10:30:00"}'),
(43,'t7mcdbtp7n2rshdqfkr234xb',2,1758533400,1758537000,2460941,2460941,1798056000,0,NULL,NULL,1,'2025-09-22T09:30:00Z','2025-09-22T10:30:00Z','Work',NULL,'#2025-09-22T09:30:00',NULL,NULL,'{"starts_at":"2025-09-22T09:30:00","ends_at":"2025-09-22T10:30:00"}'),
(44,'zpuihysperqfrxipclcpmihr',2,1759138200,1759141800,2460948,2460948,1798056000,0,NULL,NULL,1,'2025-09-29T09:30:00Z','2025-09-29T10:30:00Z','Work',NULL,'#2025-09-29T09:30:00',NULL,NULL,'{"starts_at":"2025-09-29T09:30:00","ends_at":"2025-09-29T10:30:00"}'),
(45,'sqgahe3bjj2smfls2qjk5qnc',2,1759743000,1759746600,2460955,2460955,1798056000,0,NULL,NULL,1,'2025-10-06T09:30:00Z','2025-10-06T10:30:00Z','Work',NULL,'#2025-10-06T09:30:00',NULL,NULL,'{"starts_at":"2025-10-06T09:30:00","ends_at":"2025-10-06T10:30:00"}'),
(46,'5rptcne4tkpaftgwr4636ixo',2,1760347800,1760351400,2460962,2460962,1798056000,0,NULL,NULL,1,'2025-10-13T09:30:00Z','2025-10-13T10:30:00Z','Work',NULL,'#2025-10-13T09:30:00',NULL,NULL,'{"starts_at":"2025-10-13T09:30:00","ends_at":"2025-10-13T10:30:00"}'),
(47,'zxfnqftk4ppqkutdmsnhiaev',2,1760952600,1760956200,2460969,2460969,1798056000,0,NULL,NULL,1,'2025-10-20T09:30:00Z','2025-10-20T10:30:00Z','Work',NULL,'#2025-10-20T09:30:00',NULL,NULL,'{"starts_at":"2025-10-20T09:30:00","ends_at":"2025-10-20T10:30:00"}'),
(48,'fka42q2mzdbnn6xc4tdvqpj3',2,1761557400,1761561000,2460976,2460976,1798056000,0,NULL,NULL,1,'2025-10-27T09:30:00Z','2025-10-27T10:30:00Z','Work',NULL,'#2025-10-27T09:30:00',NULL,NULL,'{"starts_at":"2025-10-27T09:30:00","ends_at":"2025-10-27T10:30:00"}'),
(49,'3fu6ishbr7ao527giezukvwp',2,1762162200,1762165800,2460983,2460983,1798056000,0,NULL,NULL,1,'2025-11-03T09:30:00Z','2025-11-03T10:30:00Z','Work',NULL,'#2025-11-03T09:30:00',NULL,NULL,'{"starts_at":"2025-11-03T09:30:00","ends_at":"2025-11-03T10:30:00"}'),
(50,'lxjq3ylv55ceo3guhpm23k4a',2,1762767000,1762770600,2460990,2460990,1798056000,0,NULL,NULL,1,'2025-11-10T09:30:00Z','2025-11-10T10:30:00Z','Work',NULL,'#2025-11-10T09:30:00',NULL,NULL,'{"starts_at":"2025-11-10T09:30:00","ends_at":"2025-11-10T10:30:00"}'),
(51,'zeeqznqmtidm5xn72v4ovz6p',2,1763371800,1763375400,2460997,2460997,1798056000,0,NULL,NULL,1,'2025-11-17T09:30:00Z','2025-11-17T10:30:00Z','Work',NULL,'#2025-11-17T09:30:00',NULL,NULL,'{"starts_at":"2025-11-17T09:30:00","ends_at":"2025-11-17T10:30:00"}'),
(52,'2mcs4epgcy2wwlna7d3fh2iy',2,1763976600,1763980200,2461004,2461004,1798056000,0,NULL,NULL,1,'2025-11-24T09:30:00Z','2025-11-24T10:30:00Z','Work',NULL,'#2025-11-24T09:30:00',NULL,NULL,'{"starts_at":"2025-11-24T09:30:00","ends_at":"2025-11-24T10:30:00"}'),
(53,'hxebqzves6abr6wipudxcjx7',2,1764581400,1764585000,2461011,2461011,1798056000,0,NULL,NULL,1,'2025-12-01T09:30:00Z','2025-12-01T10:30:00Z','Work',NULL,'#2025-12-01T09:30:00',NULL,NULL,'{"starts_at":"2025-12-01T09:30:00","ends_at":"2025-12-01T10:30:00"}'),
(54,'6oxcmigogvunlvijxmj5upmb',2,1765186200,1765189800,2461018,2461018,1798056000,0,NULL,NULL,1,'2025-12-08T09:30:00Z','2025-12-08T10:30:00Z','Work',NULL,'#2025-12-08T09:30:00',NULL,NULL,'{"starts_at":"2025-12-08T09:30:00","ends_at":"2025-12-08T10:30:00"}'),
(55,'yzsf2t3gx2ktru6gi4n5dfs6',2,1765791000,1765794600,2461025,2461025,1798056000,0,NULL,NULL,1,'2025-12-15T09:30:00Z','2025-12-15T10:30:00Z','Work',NULL,'#2025-12-15T09:30:00',NULL,NULL,'{"starts_at":"2025-12-15T09:30:00","ends_at":"2025-12-15T10:30:00"}'),
(56,'2woidoyff32vxctvjchfmbsh',2,1766395800,1766399400,2461032,2461032,1798056000,0,NULL,NULL,1,'2025-12-22T09:30:00Z','2025-12-22T10:30:00Z','Work',NULL,'#2025-12-22T09:30:00',NULL,NULL,'{"starts_at":"2025-12-22T09:30:00","ends_at":"2025-12-22T10:30:00"}'),
(57,'zdaxpaolnz22povjabkuw47h',2,1767000600,1767004200,2461039,2461039,1798056000,0,NULL,NULL,1,'2025-12-29T09:30:00Z','2025-12-29T10:30:00Z','Work',NULL,'#2025-12-29T09:30:00',NULL,NULL,'{"starts_at":"2025-12-29T09:30:00","ends_at":"2025-12-29T10:30:00"}'),
(58,'a3auslvza5rcvmvvm62s6zde',2,1767605400,1767609000,2461046,2461046,1798056000,0,NULL,NULL,1,'2026-01-05T09:30:00Z','2026-01-05T10:30:00Z','Work',NULL,'#2026-01-05T09:30:00',NULL,NULL,'{"starts_at":"2026-01-05T09:30:00","ends_at":"2026-01-05T10:30:00"}'),
(59,'hdzlim6lyo36bqyn7dv37dgb',2,1768210200,1768213800,2461053,2461053,1798056000,0,NULL,NULL,1,'2026-01-12T09:30:00Z','2026-01-12T10:30:00Z','Work',NULL,'#2026-01-12T09:30:00',NULL,NULL,'{"starts_at":"2026-01-12T09:30:00","ends_at":"2026-01-12T10:30:00"}'),
(60,'jenrhzdnport7zb2ukbt74qp',2,1768815000,1768818600,2461060,2461060,1798056000,0,NULL,NULL,1,'2026-01-19T09:30:00Z','2026-01-19T10:30:00Z','Work',NULL,'#2026-01-19T09:30:00',NULL,NULL,'{"starts_at":"2026-01-19T09:30:00","ends_at":"2026-01-19T10:30:00"}'),
(61,'a6po7rtccbxzhjqdk3y5us6s',2,1769419800,1769423400,2461067,2461067,1798056000,0,NULL,NULL,1,'2026-01-26T09:30:00Z','2026-01-26T10:30:00Z','Work',NULL,'#2026-01-26T09:30:00',NULL,NULL,'{"starts_at":"2026-01-26T09:30:00","ends_at":"2026-01-26T10:30:00"}'),
(62,'qwuvw7h4h2gmwlpijo2u6t5j',2,1770024600,1770028200,2461074,2461074,1798056000,0,NULL,NULL,1,'2026-02-02T09:30:00Z','2026-02-02T10:30:00Z','Work',NULL,'#2026-02-02T09:30:00',NULL,NULL,'{"starts_at":"2026-02-02T09:30:00","ends_at":"2026-02-02T10:30:00"}'),
(63,'wrd6dtkat4bqls6gx2agxn2h',2,1770629400,1770633000,2461081,2461081,1798056000,0,NULL,NULL,1,'2026-02-09T09:30:00Z','2026-02-09T10:30:00Z','Work',NULL,'#2026-02-09T09:30:00',NULL,NULL,'{"starts_at":"2026-02-09T09:30:00","ends_at":"2026-02-09T10:30:00"}'),
(64,'gucrasrjhazwltcfyqyumfzh',2,1771234200,1771237800,2461088,2461088,1798056000,0,NULL,NULL,1,'2026-02-16T09:30:00Z','2026-02-16T10:30:00Z','Work',NULL,'#2026-02-16T09:30:00',NULL,NULL,'{"starts_at":"2026-02-16T09:30:00","ends_at":"2026-02-16T10:30:00"}'),
(65,'c6qgwfhj7n77lbhbcueutwzo',2,1771839000,1771842600,2461095,2461095,1798056000,0,NULL,NULL,1,'2026-02-23T09:30:00Z','2026-02-23T10:30:00Z','Work',NULL,'#2026-02-23T09:30:00',NULL,NULL,'{"starts_at":"2026-02-23T09:30:00","ends_at":"2026-02-23T10:30:00"}'),
(66,'ofddbymikxr3n5lrtaiws4vv',2,1772443800,1772447400,2461102,2461102,1798056000,0,NULL,NULL,1,'2026-03-02T09:30:00Z','2026-03-02T10:30:00Z','Work',NULL,'#2026-03-02T09:30:00',NULL,NULL,'{"starts_at":"2026-03-02T09:30:00","ends_at":"2026-03-02T10:30:00"}'),
(67,'b5rtnt7ivs32ijxbixozf4je',2,1773048600,1773052200,2461109,2461109,1798056000,0,NULL,NULL,1,'2026-03-09T09:30:00Z','2026-03-09T10:30:00Z','Work',NULL,'#2026-03-09T09:30:00',NULL,NULL,'{"starts_at":"2026-03-09T09:30:00","ends_at":"2026-03-09T10:30:00"}'),
(68,'e4xolxbqw4glug3jcivmfz7y',2,1773653400,1773657000,2461116,2461116,1798056000,0,NULL,NULL,1,'2026-03-16T09:30:00Z','2026-03-16T10:30:00Z','Work',NULL,'#2026-03-16T09:30:00',NULL,NULL,'{"starts_at":"2026-03-16T09:30:00","ends_at":"2026-03-16T10:30:00"}'),
(69,'hxdn7i6qoaw6mjxpcxthyvb2',2,1774258200,1774261800,2461123,2461123,1798056000,0,NULL,NULL,1,'2026-03-23T09:30:00Z','2026-03-23T10:30:00Z','Work',NULL,'#2026-03-23T09:30:00',NULL,NULL,'{"starts_at":"2026-03-23T09:30:00","ends_at":"2026-03-23T10:30:00"}'),
(70,'6pblaq4k4khxo23brndefvfr',2,1774863000,1774866600,2461130,2461130,1798056000,0,NULL,NULL,1,'2026-03-30T09:30:00Z','2026-03-30T10:30:00Z','Work',NULL,'#2026-03-30T09:30:00',NULL,NULL,'{"starts_at":"2026-03-30T09:30:00","ends_at":"2026-03-30T10:30:00"}'),
(71,'zqfuu3civkjo2udu6i5ayydl',2,1775467800,1775471400,2461137,2461137,1798056000,0,NULL,NULL,1,'2026-04-06T09:30:00Z','2026-04-06T10:30:00Z','Work',NULL,'#2026-04-06T09:30:00',NULL,NULL,'{"starts_at":"2026-04-06T09:30:00","ends_at":"2026-04-06T10:30:00"}'),
(72,'cyduu3ps62sknzlhs26geyh7',2,1776072600,1776076200,2461144,2461144,1798056000,0,NULL,NULL,1,'2026-04-13T09:30:00Z','2026-04-13T10:30:00Z','Work',NULL,'#2026-04-13T09:30:00',NULL,NULL,'{"starts_at":"2026-04-13T09:30:00","ends_at":"2026-04-13T10:30:00"}'),
(73,'sxj5545w6bayyek7xqoceton',2,1776677400,1776681000,2461151,2461151,1798056000,0,NULL,NULL,1,'2026-04-20T09:30:00Z','2026-04-20T10:30:00Z','Work',NULL,'#2026-04-20T09:30:00',NULL,NULL,'{"starts_at":"2026-04-20T09:30:00","ends_at":"2026-04-20T10:30:00"}'),
(74,'krzgilmbkzmcxgk62arbqkwi',2,1777282200,1777285800,2461158,2461158,1798056000,0,NULL,NULL,1,'2026-04-27T09:30:00Z','2026-04-27T10:30:00Z','Work',NULL,'#2026-04-27T09:30:00',NULL,NULL,'{"starts_at":"2026-04-27T09:30:00","ends_at":"2026-04-27T10:30:00"}'),
(75,'zek3e3xfg6nfgdaadlo74lgj',2,1777887000,1777890600,2461165,2461165,1798056000,0,NULL,NULL,1,'2026-05-04T09:30:00Z','2026-05-04T10:30:00Z','Work',NULL,'#2026-05-04T09:30:00',NULL,NULL,'{"starts_at":"2026-05-04T09:30:00","ends_at":"2026-05-04T10:30:00"}'),
(76,'4qwuaql6yb4tc6xklkzw2rxj',2,1778491800,1778495400,2461172,2461172,1798056000,0,NULL,NULL,1,'2026-05-11T09:30:00Z','2026-05-11T10:30:00Z','Work',NULL,'#2026-05-11T09:30:00',NULL,NULL,'{"starts_at":"2026-05-11T09:30:00","ends_at":"2026-05-11T10:30:00"}'),
(77,'6ounml5zlge2nlzos34ijrad',2,1779096600,1779100200,2461179,2461179,1798056000,0,NULL,NULL,1,'2026-05-18T09:30:00Z','2026-05-18T10:30:00Z','Work',NULL,'#2026-05-18T09:30:00',NULL,NULL,'{"starts_at":"2026-05-18T09:30:00","ends_at":"2026-05-18T10:30:00"}'),
(78,'aryimlhbjyggojytbbnsddom',2,1779701400,1779705000,2461186,2461186,1798056000,0,NULL,NULL,1,'2026-05-25T09:30:00Z','2026-05-25T10:30:00Z','Work',NULL,'#2026-05-25T09:30:00',NULL,NULL,'{"starts_at":"2026-05-25T09:30:00","ends_at":"2026-05-25T10:30:00"}'),
(79,'ictfjyc77rqwyjyw4kukoftw',2,1780306200,1780309800,2461193,2461193,1798056000,0,NULL,NULL,1,'2026-06-01T09:30:00Z','2026-06-01T10:30:00Z','Work',NULL,'#2026-06-01T09:30:00',NULL,NULL,'{"starts_at":"2026-06-01T09:30:00","ends_at":"2026-06-01T10:30:00"}'),
(80,'5rjulc6fy42o5tk3lsulb5na',2,1780911000,1780914600,2461200,2461200,1798056000,0,NULL,NULL,1,'2026-06-08T09:30:00Z','2026-06-08T10:30:00Z','Work',NULL,'#2026-06-08T09:30:00',NULL,NULL,'{"starts_at":"2026-06-08T09:30:00","ends_at":"2026-06-08T10:30:00"}'),
(81,'7xoon57zt6zokx54vxp33poo',2,1781515800,1781519400,2461207,2461207,1798056000,0,NULL,NULL,1,'2026-06-15T09:30:00Z','2026-06-15T10:30:00Z','Work',NULL,'#2026-06-15T09:30:00',NULL,NULL,'{"starts_at":"2026-06-15T09:30:00","ends_at":"2026-06-15T10:30:00"}'),
(82,'jz2z4334vukejsubcepgycnt',2,1782120600,1782124200,2461214,2461214,1798056000,0,NULL,NULL,1,'2026-06-22T09:30:00Z','2026-06-22T10:30:00Z','Work',NULL,'#2026-06-22T09:30:00',NULL,NULL,'{"starts_at":"2026-06-22T09:30:00","ends_at":"2026-06-22T10:30:00"}'),
(83,'n6ksqrdjh3cw7gz7ec76is66',2,1782725400,1782729000,2461221,2461221,1798056000,0,NULL,NULL,1,'2026-06-29T09:30:00Z','2026-06-29T10:30:00Z','Work',NULL,'#2026-06-29T09:30:00',NULL,NULL,'{"starts_at":"2026-06-29T09:30:00","ends_at":"2026-06-29T10:30:00"}'),
(84,'ntui4u435mvunvomqjh2s4f5',2,1783330200,1783333800,2461228,2461228,1798056000,0,NULL,NULL,1,'2026-07-06T09:30:00Z','2026-07-06T10:30:00Z','Work',NULL,'#2026-07-06T09:30:00',NULL,NULL,'{"starts_at":"2026-07-06T09:30:00","ends_at":"2026-07-06T10:30:00"}'),
(85,'axi35mlmpqzpe6kfy2mmwq5s',2,1783935000,1783938600,2461235,2461235,1798056000,0,NULL,NULL,1,'2026-07-13T09:30:00Z','2026-07-13T10:30:00Z','Work',NULL,'#2026-07-13T09:30:00',NULL,NULL,'{"starts_at":"2026-07-13T09:30:00","ends_at":"2026-07-13T10:30:00"}'),
(86,'hfnrxt5eeeoczxy6uee7vpvk',2,1784539800,1784543400,2461242,2461242,1798056000,0,NULL,NULL,1,'2026-07-20T09:30:00Z','2026-07-20T10:30:00Z','Work',NULL,'#2026-07-20T09:30:00',NULL,NULL,'{"starts_at":"2026-07-20T09:30:00","ends_at":"2026-07-20T10:30:00"}'),
(87,'bybktmodhfuky56zu27m2xiy',2,1785144600,1785148200,2461249,2461249,1798056000,0,NULL,NULL,1,'2026-07-27T09:30:00Z','2026-07-27T10:30:00Z','Work',NULL,'#2026-07-27T09:30:00',NULL,NULL,'{"starts_at":"2026-07-27T09:30:00","ends_at":"2026-07-27T10:30:00"}'),
(88,'yh7n6rj5yxfpfctuwbue6oph',2,1785749400,1785753000,2461256,2461256,1798056000,0,NULL,NULL,1,'2026-08-03T09:30:00Z','2026-08-03T10:30:00Z','Work',NULL,'#2026-08-03T09:30:00',NULL,NULL,'{"starts_at":"2026-08-03T09:30:00","ends_at":"2026-08-03T10:30:00"}'),
(89,'br3c2nwjyjtadpgghc6z4yp2',2,1786354200,1786357800,2461263,2461263,1798056000,0,NULL,NULL,1,'2026-08-10T09:30:00Z','2026-08-10T10:30:00Z','Work',NULL,'#2026-08-10T09:30:00',NULL,NULL,'{"starts_at":"2026-08-10T09:30:00","ends_at":"2026-08-10T10:30:00"}'),
(90,'562r75cshby76mkedhkebbg3',2,1786959000,1786962600,2461270,2461270,1798056000,0,NULL,NULL,1,'2026-08-17T09:30:00Z','2026-08-17T10:30:00Z','Work',NULL,'#2026-08-17T09:30:00',NULL,NULL,'{"starts_at":"2026-08-17T09:30:00","ends_at":"2026-08-17T10:30:00"}'),
(91,'pyy2xidyvc264urxw3zhyia5',2,1787563800,1787567400,2461277,2461277,1798056000,0,NULL,NULL,1,'2026-08-24T09:30:00Z','2026-08-24T10:30:00Z','Work',NULL,'#2026-08-24T09:30:00',NULL,NULL,'{"starts_at":"2026-08-24T09:30:00","ends_at":"2026-08-24T10:30:00"}'),
(92,'k44riqiol5wj43woh7adbo4g',2,1788168600,1788172200,2461284,2461284,1798056000,0,NULL,NULL,1,'2026-08-31T09:30:00Z','2026-08-31T10:30:00Z','Work',NULL,'#2026-08-31T09:30:00',NULL,NULL,'{"starts_at":"2026-08-31T09:30:00","ends_at":"2026-08-31T10:30:00"}'),
(93,'h7yt2h277ymawehhoreuzl43',2,1788773400,1788777000,2461291,2461291,1798056000,0,NULL,NULL,1,'2026-09-07T09:30:00Z','2026-09-07T10:30:00Z','Work',NULL,'#2026-09-07T09:30:00',NULL,NULL,'{"starts_at":"2026-09-07T09:30:00","ends_at":"2026-09-07T10:30:00"}'),
(94,'zjttvhunkurzuktdlb5eb25d',2,1789378200,1789381800,2461298,2461298,1798056000,0,NULL,NULL,1,'2026-09-14T09:30:00Z','2026-09-14T10:30:00Z','Work',NULL,'#2026-09-14T09:30:00',NULL,NULL,'{"starts_at":"2026-09-14T09:30:00","ends_at":"2026-09-14T10:30:00"}'),
(95,'te5vpegmjdcf7wlyq4ci53u6',2,1789983000,1789986600,2461305,2461305,1798056000,0,NULL,NULL,1,'2026-09-21T09:30:00Z','2026-09-21T10:30:00Z','Work',NULL,'#2026-09-21T09:30:00',NULL,NULL,'{"starts_at":"2026-09-21T09:30:00","ends_at":"2026-09-21T10:30:00"}'),
(96,'znfargat75orhulotitxnfl4',2,1790587800,1790591400,2461312,2461312,1798056000,0,NULL,NULL,1,'2026-09-28T09:30:00Z','2026-09-28T10:30:00Z','Work',NULL,'#2026-09-28T09:30:00',NULL,NULL,'{"starts_at":"2026-09-28T09:30:00","ends_at":"2026-09-28T10:30:00"}'),
(97,'q3c7wick5qe2g5htjriz4ojx',2,1791192600,1791196200,2461319,2461319,1798056000,0,NULL,NULL,1,'2026-10-05T09:30:00Z','2026-10-05T10:30:00Z','Work',NULL,'#2026-10-05T09:30:00',NULL,NULL,'{"starts_at":"2026-10-05T09:30:00","ends_at":"2026-10-05T10:30:00"}'),
(98,'wesnkah3wk75yh64eoljfq3p',2,1791797400,1791801000,2461326,2461326,1798056000,0,NULL,NULL,1,'2026-10-12T09:30:00Z','2026-10-12T10:30:00Z','Work',NULL,'#2026-10-12T09:30:00',NULL,NULL,'{"starts_at":"2026-10-12T09:30:00","ends_at":"2026-10-12T10:30:00"}'),
(99,'y7rzcdu73dn3gpa356r5xa7a',2,1792402200,1792405800,2461333,2461333,1798056000,0,NULL,NULL,1,'2026-10-19T09:30:00Z','2026-10-19T10:30:00Z','Work',NULL,'#2026-10-19T09:30:00',NULL,NULL,'{"starts_at":"2026-10-19T09:30:00","ends_at":"2026-10-19T10:30:00"}'),
(100,'7bzpmu3cg3rsjurvbwq7qiuu',2,1793007000,1793010600,2461340,2461340,1798056000,0,NULL,NULL,1,'2026-10-26T09:30:00Z','2026-10-26T10:30:00Z','Work',NULL,'#2026-10-26T09:30:00',NULL,NULL,'{"starts_at":"2026-10-26T09:30:00","ends_at":"2026-10-26T10:30:00"}'),
(101,'sk3o7j4zqujifccfudmworew',2,1793611800,1793615400,2461347,2461347,1798056000,0,NULL,NULL,1,'2026-11-02T09:30:00Z','2026-11-02T10:30:00Z','Work',NULL,'#2026-11-02T09:30:00',NULL,NULL,'{"starts_at":"2026-11-02T09:30:00","ends_at":"2026-11-02T10:30:00"}'),
(102,'weqg2r7kbxx2ga4cme5jttai',2,1794216600,1794220200,2461354,2461354,1798056000,0,NULL,NULL,1,'2026-11-09T09:30:00Z','2026-11-09T10:30:00Z','Work',NULL,'#2026-11-09T09:30:00',NULL,NULL,'{"starts_at":"2026-11-09T09:30:00","ends_at":"2026-11-09T10:30:00"}'),
(103,'v5ct2cfsxwh4hbkft4bq7gur',2,1794821400,1794825000,2461361,2461361,1798056000,0,NULL,NULL,1,'2026-11-16T09:30:00Z','2026-11-16T10:30:00Z','Work',NULL,'#2026-11-16T09:30:00',NULL,NULL,'{"starts_at":"2026-11-16T09:30:00","ends_at":"2026-11-16T10:30:00"}'),
(104,'5sr5dkz3qdkkizjs5slgiiq6',2,1795426200,1795429800,2461368,2461368,1798056000,0,NULL,NULL,1,'2026-11-23T09:30:00Z','2026-11-23T10:30:00Z','Work',NULL,'#2026-11-23T09:30:00',NULL,NULL,'{"starts_at":"2026-11-23T09:30:00","ends_at":"2026-11-23T10:30:00"}'),
(105,'bxfa2lbqcu72lemeixzeefxw',2,1796031000,1796034600,2461375,2461375,1798056000,0,NULL,NULL,1,'2026-11-30T09:30:00Z','2026-11-30T10:30:00Z','Work',NULL,'#2026-11-30T09:30:00',NULL,NULL,'{"starts_at":"2026-11-30T09:30:00","ends_at":"2026-11-30T10:30:00"}'),
(106,'a2hvyhsi3evw7x6nfm73bghz',2,1796635800,1796639400,2461382,2461382,1798056000,0,NULL,NULL,1,'2026-12-07T09:30:00Z','2026-12-07T10:30:00Z','Work',NULL,'#2026-12-07T09:30:00',NULL,NULL,'{"starts_at":"2026-12-07T09:30:00","ends_at":"2026-12-07T10:30:00"}'),
(107,'u4v6hkjpsn6gnkdxd5xf3uo2',2,1797240600,1797244200,2461389,2461389,1798056000,0,NULL,NULL,1,'2026-12-14T09:30:00Z','2026-12-14T10:30:00Z','Work',NULL,'#2026-12-14T09:30:00',NULL,NULL,'{"starts_at":"2026-12-14T09:30:00","ends_at":"2026-12-14T10:30:00"}'),
(108,'im7crysvvry6qgwzzwoxwblx',2,1797845400,1797849000,2461396,2461396,1798056000,0,NULL,NULL,1,'2026-12-21T09:30:00Z','2026-12-21T10:30:00Z','Work',NULL,'#2026-12-21T09:30:00',NULL,NULL,'{"starts_at":"2026-12-21T09:30:00","ends_at":"2026-12-21T10:30:00"}'),
(109,'zmfstjeftcagnevwifgsncle',2,1798450200,1798453800,2461403,2461403,1798056000,0,NULL,NULL,1,'2026-12-28T09:30:00Z','2026-12-28T10:30:00Z','Work',NULL,'#2026-12-28T09:30:00',NULL,NULL,'{"starts_at":"2026-12-28T09:30:00","ends_at":"2026-12-28T10:30:00"}'),
(110,'tiyrhanolerbfiduvmkflkj2',2,1799055000,1799058600,2461410,2461410,1798056000,0,NULL,NULL,1,'2027-01-04T09:30:00Z','2027-01-04T10:30:00Z','Work',NULL,'#2027-01-04T09:30:00',NULL,NULL,'{"starts_at":"2027-01-04T09:30:00","ends_at":"2027-01-04T10:30:00"}'),
(111,'np73vo3md6n2knmrfmyb7gs6',2,1799659800,1799663400,2461417,2461417,1798056000,0,NULL,NULL,1,'2027-01-11T09:30:00Z','2027-01-11T10:30:00Z','Work',NULL,'#2027-01-11T09:30:00',NULL,NULL,'{"starts_at":"2027-01-11T09:30:00","ends_at":"2027-01-11T10:30:00"}'),
(112,'ctcxpbw5hxzaymeqetmafgiz',2,1800264600,1800268200,2461424,2461424,1798056000,0,NULL,NULL,1,'2027-01-18T09:30:00Z','2027-01-18T10:30:00Z','Work',NULL,'#2027-01-18T09:30:00',NULL,NULL,'{"starts_at":"2027-01-18T09:30:00","ends_at":"2027-01-18T10:30:00"}'),
(113,'4jgbzrnm6hdxsax4d3p4lsba',2,1800869400,1800873000,2461431,2461431,1798056000,0,NULL,NULL,1,'2027-01-25T09:30:00Z','2027-01-25T10:30:00Z','Work',NULL,'#2027-01-25T09:30:00',NULL,NULL,'{"starts_at":"2027-01-25T09:30:00","ends_at":"2027-01-25T10:30:00"}'),
(114,'ggdnpueed7kkixhewt5txtbr',2,1801474200,1801477800,2461438,2461438,1798056000,0,NULL,NULL,1,'2027-02-01T09:30:00Z','2027-02-01T10:30:00Z','Work',NULL,'#2027-02-01T09:30:00',NULL,NULL,'{"starts_at":"2027-02-01T09:30:00","ends_at":"2027-02-01T10:30:00"}'),
(115,'wrnhd5runt7yqkosispmo5jh',2,1802079000,1802082600,2461445,2461445,1798056000,0,NULL,NULL,1,'2027-02-08T09:30:00Z','2027-02-08T10:30:00Z','Work',NULL,'#2027-02-08T09:30:00',NULL,NULL,'{"starts_at":"2027-02-08T09:30:00","ends_at":"2027-02-08T10:30:00"}'),
(116,'5okw62pdylfate5cg5vgfqhw',2,1802683800,1802687400,2461452,2461452,1798056000,0,NULL,NULL,1,'2027-02-15T09:30:00Z','2027-02-15T10:30:00Z','Work',NULL,'#2027-02-15T09:30:00',NULL,NULL,'{"starts_at":"2027-02-15T09:30:00","ends_at":"2027-02-15T10:30:00"}'),
(117,'xjw7zqu5lawqzfscqtpoa54w',2,1803288600,1803292200,2461459,2461459,1798056000,0,NULL,NULL,1,'2027-02-22T09:30:00Z','2027-02-22T10:30:00Z','Work',NULL,'#2027-02-22T09:30:00',NULL,NULL,'{"starts_at":"2027-02-22T09:30:00","ends_at":"2027-02-22T10:30:00"}'),
(118,'ac35hb4ckxk2v76v3zkn65fq',2,1803893400,1803897000,2461466,2461466,1798056000,0,NULL,NULL,1,'2027-03-01T09:30:00Z','2027-03-01T10:30:00Z','Work',NULL,'#2027-03-01T09:30:00',NULL,NULL,'{"starts_at":"2027-03-01T09:30:00","ends_at":"2027-03-01T10:30:00"}'),
(119,'bh77axh6gjvvfewgopll3uzb',2,1804498200,1804501800,2461473,2461473,1798056000,0,NULL,NULL,1,'2027-03-08T09:30:00Z','2027-03-08T10:30:00Z','Work',NULL,'#2027-03-08T09:30:00',NULL,NULL,'{"starts_at":"2027-03-08T09:30:00","ends_at":"2027-03-08T10:30:00"}'),
(120,'mdtgd3wppbyiv7pzr627w3nh',2,1805103000,1805106600,2461480,2461480,1798056000,0,NULL,NULL,1,'2027-03-15T09:30:00Z','2027-03-15T10:30:00Z','Work',NULL,'#2027-03-15T09:30:00',NULL,NULL,'{"starts_at":"2027-03-15T09:30:00","ends_at":"2027-03-15T10:30:00"}'),
(121,'tu3loicdyjpjow2nqww45hhn',2,1805707800,1805711400,2461487,2461487,1798056000,0,NULL,NULL,1,'2027-03-22T09:30:00Z','2027-03-22T10:30:00Z','Work',NULL,'#2027-03-22T09:30:00',NULL,NULL,'{"starts_at":"2027-03-22T09:30:00","ends_at":"2027-03-22T10:30:00"}'),
(122,'fknfdumtqwqqktttn536n7pi',2,1806312600,1806316200,2461494,2461494,1798056000,0,NULL,NULL,1,'2027-03-29T09:30:00Z','2027-03-29T10:30:00Z','Work',NULL,'#2027-03-29T09:30:00',NULL,NULL,'{"starts_at":"2027-03-29T09:30:00","ends_at":"2027-03-29T10:30:00"}'),
(123,'ggyrxaikr3a6jq3bcbwwjthl',2,1806917400,1806921000,2461501,2461501,1798056000,0,NULL,NULL,1,'2027-04-05T09:30:00Z','2027-04-05T10:30:00Z','Work',NULL,'#2027-04-05T09:30:00',NULL,NULL,'{"starts_at":"2027-04-05T09:30:00","ends_at":"2027-04-05T10:30:00"}'),
(124,'vf5zixytzvtf5sqjtdheogox',2,1807522200,1807525800,2461508,2461508,1798056000,0,NULL,NULL,1,'2027-04-12T09:30:00Z','2027-04-12T10:30:00Z','Work',NULL,'#2027-04-12T09:30:00',NULL,NULL,'{"starts_at":"2027-04-12T09:30:00","ends_at":"2027-04-12T10:30:00"}'),
(125,'ukp7boeasg4iomiahsmkov7h',2,1808127000,1808130600,2461515,2461515,1798056000,0,NULL,NULL,1,'2027-04-19T09:30:00Z','2027-04-19T10:30:00Z','Work',NULL,'#2027-04-19T09:30:00',NULL,NULL,'{"starts_at":"2027-04-19T09:30:00","ends_at":"2027-04-19T10:30:00"}'),
(126,'qgxgvm7mntwozc5b6vfznduc',2,1808731800,1808735400,2461522,2461522,1798056000,0,NULL,NULL,1,'2027-04-26T09:30:00Z','2027-04-26T10:30:00Z','Work',NULL,'#2027-04-26T09:30:00',NULL,NULL,'{"starts_at":"2027-04-26T09:30:00","ends_at":"2027-04-26T10:30:00"}'),
(127,'sdhh42kw3z44msvidl4eeph6',2,1809336600,1809340200,2461529,2461529,1798056000,0,NULL,NULL,1,'2027-05-03T09:30:00Z','2027-05-03T10:30:00Z','Work',NULL,'#2027-05-03T09:30:00',NULL,NULL,'{"starts_at":"2027-05-03T09:30:00","ends_at":"2027-05-03T10:30:00"}'),
(128,'l247smvabxhijj2grehsnatd',2,1809941400,1809945000,2461536,2461536,1798056000,0,NULL,NULL,1,'2027-05-10T09:30:00Z','2027-05-10T10:30:00Z','Work',NULL,'#2027-05-10T09:30:00',NULL,NULL,'{"starts_at":"2027-05-10T09:30:00","ends_at":"2027-05-10T10:30:00"}'),
(129,'urseh7fapqohdcgsj4ov3tru',2,1810546200,1810549800,2461543,2461543,1798056000,0,NULL,NULL,1,'2027-05-17T09:30:00Z','2027-05-17T10:30:00Z','Work',NULL,'#2027-05-17T09:30:00',NULL,NULL,'{"starts_at":"2027-05-17T09:30:00","ends_at":"2027-05-17T10:30:00"}'),
(130,'yzwf6lxmqez27lu4qwvagv5v',2,1811151000,1811154600,2461550,2461550,1798056000,0,NULL,NULL,1,'2027-05-24T09:30:00Z','2027-05-24T10:30:00Z','Work',NULL,'#2027-05-24T09:30:00',NULL,NULL,'{"starts_at":"2027-05-24T09:30:00","ends_at":"2027-05-24T10:30:00"}'),
(131,'rypiv7ov34ya4xyeqbke2nwm',2,1811755800,1811759400,2461557,2461557,1798056000,0,NULL,NULL,1,'2027-05-31T09:30:00Z','2027-05-31T10:30:00Z','Work',NULL,'#2027-05-31T09:30:00',NULL,NULL,'{"starts_at":"2027-05-31T09:30:00","ends_at":"2027-05-31T10:30:00"}'),
(132,'zrdb7vsvmdpcbub3mpguwg2f',2,1812360600,1812364200,2461564,2461564,1798056000,0,NULL,NULL,1,'2027-06-07T09:30:00Z','2027-06-07T10:30:00Z','Work',NULL,'#2027-06-07T09:30:00',NULL,NULL,'{"starts_at":"2027-06-07T09:30:00","ends_at":"2027-06-07T10:30:00"}'),
(133,'vqwnoixzyhpbxpqfj73vhuso',2,1812965400,1812969000,2461571,2461571,1798056000,0,NULL,NULL,1,'2027-06-14T09:30:00Z','2027-06-14T10:30:00Z','Work',NULL,'#2027-06-14T09:30:00',NULL,NULL,'{"starts_at":"2027-06-14T09:30:00","ends_at":"2027-06-14T10:30:00"}'),
(134,'gzykhhckoeae5lyh3yaedceg',2,1813570200,1813573800,2461578,2461578,1798056000,0,NULL,NULL,1,'2027-06-21T09:30:00Z','2027-06-21T10:30:00Z','Work',NULL,'#2027-06-21T09:30:00',NULL,NULL,'{"starts_at":"2027-06-21T09:30:00","ends_at":"2027-06-21T10:30:00"}'),
(135,'wx3fmvyhms5pzxyc4liwbkx2',2,1814175000,1814178600,2461585,2461585,1798056000,0,NULL,NULL,1,'2027-06-28T09:30:00Z','2027-06-28T10:30:00Z','Work',NULL,'#2027-06-28T09:30:00',NULL,NULL,'{"starts_at":"2027-06-28T09:30:00","ends_at":"2027-06-28T10:30:00"}'),
(136,'fhj6uvvgrprz3srifqez7vpe',2,1814779800,1814783400,2461592,2461592,1798056000,0,NULL,NULL,1,'2027-07-05T09:30:00Z','2027-07-05T10:30:00Z','Work',NULL,'#2027-07-05T09:30:00',NULL,NULL,'{"starts_at":"2027-07-05T09:30:00","ends_at":"2027-07-05T10:30:00"}'),
(137,'bca44xdpgt5ti465yl6aqg5q',2,1815384600,1815388200,2461599,2461599,1798056000,0,NULL,NULL,1,'2027-07-12T09:30:00Z','2027-07-12T10:30:00Z','Work',NULL,'#2027-07-12T09:30:00',NULL,NULL,'{"starts_at":"2027-07-12T09:30:00","ends_at":"2027-07-12T10:30:00"}'),
(138,'7j73alongexivtm55vkbzj5u',2,1815989400,1815993000,2461606,2461606,1798056000,0,NULL,NULL,1,'2027-07-19T09:30:00Z','2027-07-19T10:30:00Z','Work',NULL,'#2027-07-19T09:30:00',NULL,NULL,'{"starts_at":"2027-07-19T09:30:00","ends_at":"2027-07-19T10:30:00"}'),
(139,'cgqju7uheakyl7purwdd2rt5',2,1816594200,1816597800,2461613,2461613,1798056000,0,NULL,NULL,1,'2027-07-26T09:30:00Z','2027-07-26T10:30:00Z','Work',NULL,'#2027-07-26T09:30:00',NULL,NULL,'{"starts_at":"2027-07-26T09:30:00","ends_at":"2027-07-26T10:30:00"}'),
(140,'7ykrryyd7tk5hhfqmkljwghl',2,1817199000,1817202600,2461620,2461620,1798056000,0,NULL,NULL,1,'2027-08-02T09:30:00Z','2027-08-02T10:30:00Z','Work',NULL,'#2027-08-02T09:30:00',NULL,NULL,'{"starts_at":"2027-08-02T09:30:00","ends_at":"2027-08-02T10:30:00"}'),
(141,'em2kzemoxwg236eewfbyuq3o',2,1817803800,1817807400,2461627,2461627,1798056000,0,NULL,NULL,1,'2027-08-09T09:30:00Z','2027-08-09T10:30:00Z','Work',NULL,'#2027-08-09T09:30:00',NULL,NULL,'{"starts_at":"2027-08-09T09:30:00","ends_at":"2027-08-09T10:30:00"}'),
(142,'v6id4hvoplytzn5qx72mb4ak',2,1818408600,1818412200,2461634,2461634,1798056000,0,NULL,NULL,1,'2027-08-16T09:30:00Z','2027-08-16T10:30:00Z','Work',NULL,'#2027-08-16T09:30:00',NULL,NULL,'{"starts_at":"2027-08-16T09:30:00","ends_at":"2027-08-16T10:30:00"}'),
(143,'ttzjq4f3rwdclkij6qtwmjbt',2,1819013400,1819017000,2461641,2461641,1798056000,0,NULL,NULL,1,'2027-08-23T09:30:00Z','2027-08-23T10:30:00Z','Work',NULL,'#2027-08-23T09:30:00',NULL,NULL,'{"starts_at":"2027-08-23T09:30:00","ends_at":"2027-08-23T10:30:00"}'),
(144,'x5hjfh4zb25pgs7c2taztoii',2,1819618200,1819621800,2461648,2461648,1798056000,0,NULL,NULL,1,'2027-08-30T09:30:00Z','2027-08-30T10:30:00Z','Work',NULL,'#2027-08-30T09:30:00',NULL,NULL,'{"starts_at":"2027-08-30T09:30:00","ends_at":"2027-08-30T10:30:00"}'),
(145,'vadgxp6zslf6l6ruodnzx2o3',2,1820223000,1820226600,2461655,2461655,1798056000,0,NULL,NULL,1,'2027-09-06T09:30:00Z','2027-09-06T10:30:00Z','Work',NULL,'#2027-09-06T09:30:00',NULL,NULL,'{"starts_at":"2027-09-06T09:30:00","ends_at":"2027-09-06T10:30:00"}'),
(146,'t3pppy76oi2z5ywgbidrfzwl',2,1820827800,1820831400,2461662,2461662,1798056000,0,NULL,NULL,1,'2027-09-13T09:30:00Z','2027-09-13T10:30:00Z','Work',NULL,'#2027-09-13T09:30:00',NULL,NULL,'{"starts_at":"2027-09-13T09:30:00","ends_at":"2027-09-13T10:30:00"}'),
(147,'hhlyh5cg7vvgiqeqwtilpxpe',2,1821432600,1821436200,2461669,2461669,1798056000,0,NULL,NULL,1,'2027-09-20T09:30:00Z','2027-09-20T10:30:00Z','Work',NULL,'#2027-09-20T09:30:00',NULL,NULL,'{"starts_at":"2027-09-20T09:30:00","ends_at":"2027-09-20T10:30:00"}'),
(148,'tp33livivq2vpvq7xjeexipr',2,1822037400,1822041000,2461676,2461676,1798056000,0,NULL,NULL,1,'2027-09-27T09:30:00Z','2027-09-27T10:30:00Z','Work',NULL,'#2027-09-27T09:30:00',NULL,NULL,'{"starts_at":"2027-09-27T09:30:00","ends_at":"2027-09-27T10:30:00"}'),
(149,'536gebxvaxxchn66gwjabnk7',2,1822642200,1822645800,2461683,2461683,1798056000,0,NULL,NULL,1,'2027-10-04T09:30:00Z','2027-10-04T10:30:00Z','Work',NULL,'#2027-10-04T09:30:00',NULL,NULL,'{"starts_at":"2027-10-04T09:30:00","ends_at":"2027-10-04T10:30:00"}'),
(150,'jljzkzhxjahglcc5h3c3rldz',2,1823247000,1823250600,2461690,2461690,1798056000,0,NULL,NULL,1,'2027-10-11T09:30:00Z','2027-10-11T10:30:00Z','Work',NULL,'#2027-10-11T09:30:00',NULL,NULL,'{"starts_at":"2027-10-11T09:30:00","ends_at":"2027-10-11T10:30:00"}'),
(151,'hvdducyukcslmlfv453oebgc',2,1823851800,1823855400,2461697,2461697,1798056000,0,NULL,NULL,1,'2027-10-18T09:30:00Z','2027-10-18T10:30:00Z','Work',NULL,'#2027-10-18T09:30:00',NULL,NULL,'{"starts_at":"2027-10-18T09:30:00","ends_at":"2027-10-18T10:30:00"}'),
(152,'jr5ish44n5kmhnyrgs6y47za',2,1824456600,1824460200,2461704,2461704,1798056000,0,NULL,NULL,1,'2027-10-25T09:30:00Z','2027-10-25T10:30:00Z','Work',NULL,'#2027-10-25T09:30:00',NULL,NULL,'{"starts_at":"2027-10-25T09:30:00","ends_at":"2027-10-25T10:30:00"}'),
(153,'jaysu2x32ixzfhgpre2wmr54',2,1825061400,1825065000,2461711,2461711,1798056000,0,NULL,NULL,1,'2027-11-01T09:30:00Z','2027-11-01T10:30:00Z','Work',NULL,'#2027-11-01T09:30:00',NULL,NULL,'{"starts_at":"2027-11-01T09:30:00","ends_at":"2027-11-01T10:30:00"}'),
(154,'mvh4mcotmsuk5v5qp7akz2vq',2,1825666200,1825669800,2461718,2461718,1798056000,0,NULL,NULL,1,'2027-11-08T09:30:00Z','2027-11-08T10:30:00Z','Work',NULL,'#2027-11-08T09:30:00',NULL,NULL,'{"starts_at":"2027-11-08T09:30:00","ends_at":"2027-11-08T10:30:00"}'),
(155,'vn22kmrhqjzeizu5v5cptng7',2,1826271000,1826274600,2461725,2461725,1798056000,0,NULL,NULL,1,'2027-11-15T09:30:00Z','2027-11-15T10:30:00Z','Work',NULL,'#2027-11-15T09:30:00',NULL,NULL,'{"starts_at":"2027-11-15T09:30:00","ends_at":"2027-11-15T10:30:00"}'),
(156,'f3fex5lqghllyijjcsxadrwf',2,1826875800,1826879400,2461732,2461732,1798056000,0,NULL,NULL,1,'2027-11-22T09:30:00Z','2027-11-22T10:30:00Z','Work',NULL,'#2027-11-22T09:30:00',NULL,NULL,'{"starts_at":"2027-11-22T09:30:00","ends_at":"2027-11-22T10:30:00"}'),
(157,'magn2z5cuhsshtwfd2ggy7y2',2,1827480600,1827484200,2461739,2461739,1798056000,0,NULL,NULL,1,'2027-11-29T09:30:00Z','2027-11-29T10:30:00Z','Work',NULL,'#2027-11-29T09:30:00',NULL,NULL,'{"starts_at":"2027-11-29T09:30:00","ends_at":"2027-11-29T10:30:00"}'),
(158,'hvbge3pki7su6teormhlqllo',2,1828085400,1828089000,2461746,2461746,1798056000,0,NULL,NULL,1,'2027-12-06T09:30:00Z','2027-12-06T10:30:00Z','Work',NULL,'#2027-12-06T09:30:00',NULL,NULL,'{"starts_at":"2027-12-06T09:30:00","ends_at":"2027-12-06T10:30:00"}'),
(159,'yb74gzgtnflwzwn32bhfqdrl',2,1828690200,1828693800,2461753,2461753,1798056000,0,NULL,NULL,1,'2027-12-13T09:30:00Z','2027-12-13T10:30:00Z','Work',NULL,'#2027-12-13T09:30:00',NULL,NULL,'{"starts_at":"2027-12-13T09:30:00","ends_at":"2027-12-13T10:30:00"}'),
(160,'n3ww4ne4j7z27a2nrhql63mt',2,1829295000,1829298600,2461760,2461760,1798056000,0,NULL,NULL,1,'2027-12-20T09:30:00Z','2027-12-20T10:30:00Z','Work',NULL,'#2027-12-20T09:30:00',NULL,NULL,'{"starts_at":"2027-12-20T09:30:00","ends_at":"2027-12-20T10:30:00"}'),
(161,'fmggwy7jgrf7qrfzf3wyn6ni',2,1829899800,1829903400,2461767,2461767,1798056000,0,NULL,NULL,1,'2027-12-27T09:30:00Z','2027-12-27T10:30:00Z','Work',NULL,'#2027-12-27T09:30:00',NULL,NULL,'{"starts_at":"2027-12-27T09:30:00","ends_at":"2027-12-27T10:30:00"}'),
(162,'uekerevwsprfzwhcstbulhbz',2,1830504600,1830508200,2461774,2461774,1798056000,0,NULL,NULL,1,'2028-01-03T09:30:00Z','2028-01-03T10:30:00Z','Work',NULL,'#2028-01-03T09:30:00',NULL,NULL,'{"starts_at":"2028-01-03T09:30:00","ends_at":"2028-01-03T10:30:00"}'),
(163,'wbgkpx4dbwxlgcyfdwho5syb',2,1831109400,1831113000,2461781,2461781,1798056000,0,NULL,NULL,1,'2028-01-10T09:30:00Z','2028-01-10T10:30:00Z','Work',NULL,'#2028-01-10T09:30:00',NULL,NULL,'{"starts_at":"2028-01-10T09:30:00","ends_at":"2028-01-10T10:30:00"}'),
(164,'bufayvpqti6mldb3ozd3tjol',2,1831714200,1831717800,2461788,2461788,1798056000,0,NULL,NULL,1,'2028-01-17T09:30:00Z','2028-01-17T10:30:00Z','Work',NULL,'#2028-01-17T09:30:00',NULL,NULL,'{"starts_at":"2028-01-17T09:30:00","ends_at":"2028-01-17T10:30:00"}'),
(165,'j7ccrtr6drqu425d37oxbplq',2,1832319000,1832322600,2461795,2461795,1798056000,0,NULL,NULL,1,'2028-01-24T09:30:00Z','2028-01-24T10:30:00Z','Work',NULL,'#2028-01-24T09:30:00',NULL,NULL,'{"starts_at":"2028-01-24T09:30:00","ends_at":"2028-01-24T10:30:00"}'),
(166,'hcv7w7ja5czqp4o6skdnmobx',2,1832923800,1832927400,2461802,2461802,1798056000,0,NULL,NULL,1,'2028-01-31T09:30:00Z','2028-01-31T10:30:00Z','Work',NULL,'#2028-01-31T09:30:00',NULL,NULL,'{"starts_at":"2028-01-31T09:30:00","ends_at":"2028-01-31T10:30:00"}'),
(167,'hhyxxcz2khztvebcsf7ut453',2,1833528600,1833532200,2461809,2461809,1798056000,0,NULL,NULL,1,'2028-02-07T09:30:00Z','2028-02-07T10:30:00Z','Work',NULL,'#2028-02-07T09:30:00',NULL,NULL,'{"starts_at":"2028-02-07T09:30:00","ends_at":"2028-02-07T10:30:00"}'),
(168,'3j3p35r6vtwkxrvw4ybbtiqm',2,1834133400,1834137000,2461816,2461816,1798056000,0,NULL,NULL,1,'2028-02-14T09:30:00Z','2028-02-14T10:30:00Z','Work',NULL,'#2028-02-14T09:30:00',NULL,NULL,'{"starts_at":"2028-02-14T09:30:00","ends_at":"2028-02-14T10:30:00"}'),
(169,'zvnaputc5mfvadzg7tl4dkjm',2,1834738200,1834741800,2461823,2461823,1798056000,0,NULL,NULL,1,'2028-02-21T09:30:00Z','2028-02-21T10:30:00Z','Work',NULL,'#2028-02-21T09:30:00',NULL,NULL,'{"starts_at":"2028-02-21T09:30:00","ends_at":"2028-02-21T10:30:00"}'),
(170,'wsh3tamcoz4q7lgdlaj75a7q',3,1800554400,1800558000,2461427,2461427,1798056000,0,NULL,NULL,1,'2027-01-21T18:00:00Z','2027-01-21T19:00:00Z','Work',NULL,'',NULL,NULL,'{"starts_at":"2027-01-21T18:00:00","ends_at":"2027-01-21T19:00:00"}'),
(171,'hckmiywjhaoyrfnvqu4rnw2j',4,1807812000,1807815600,2461511,2461511,1798056000,0,NULL,NULL,1,'2027-04-15T18:00:00Z','2027-04-15T19:00:00Z','Work',NULL,'',NULL,NULL,'{"starts_at":"2027-04-15T18:00:00","ends_at":"2027-04-15T19:00:00"}'),
(172,'diwgsxagnq4qarenz2jnsxvk',5,1798203600,1798207200,2461400,2461400,1798056000,0,NULL,NULL,0,'2026-12-25T13:00:00Z','2026-12-25T14:00:00Z','Work',NULL,'',NULL,NULL,'{"starts_at":"2026-12-25T13:00:00","ends_at":"2026-12-25T14:00:00"}'),
(173,'s4mwtgurka2dfkwzgsrkzaee',6,1798731000,1798734600,2461406,2461406,1798056000,0,NULL,NULL,1,'2026-12-31T15:30:00Z','2026-12-31T16:30:00Z','Work',NULL,'',NULL,NULL,'{"starts_at":"2026-12-31T15:30:00","ends_at":"2026-12-31T16:30:00"}'),
(174,'mxfpigqa245zopn5jnz43bgu',7,1799413200,1799416800,2461414,2461414,1798056000,0,NULL,NULL,0,'2027-01-08T13:00:00Z','2027-01-08T14:00:00Z','Work',NULL,'',NULL,NULL,'{"starts_at":"2027-01-08T13:00:00","ends_at":"2027-01-08T14:00:00"}'),
(175,'bqoj4ectesdhwog2zpmickud',8,1799940600,1799944200,2461420,2461420,1798056000,0,NULL,NULL,1,'2027-01-14T15:30:00Z','2027-01-14T16:30:00Z','Work',NULL,'',NULL,NULL,'{"starts_at":"2027-01-14T15:30:00","ends_at":"2027-01-14T16:30:00"}'),
(176,'hot54bsbosemfqvngtu35f7d',9,1800622800,1800626400,2461428,2461428,1798056000,0,NULL,NULL,0,'2027-01-22T13:00:00Z','2027-01-22T14:00:00Z','Work',NULL,'',NULL,NULL,'{"starts_at":"2027-01-22T13:00:00","ends_at":"2027-01-22T14:00:00"}'),
(177,'z6gfhhdkoyrlfi7k2cmdrdny',10,1801832400,1801836000,2461442,2461442,1798056000,0,NULL,NULL,0,'2027-02-05T13:00:00Z','2027-02-05T14:00:00Z','Work',NULL,'',NULL,NULL,'{"starts_at":"2027-02-05T13:00:00","ends_at":"2027-02-05T14:00:00"}'),
(178,'kjavposz7jbohdetq4c6eqo2',11,1802257200,1802260800,2461447,2461447,1798056000,0,NULL,NULL,1,'2027-02-10T11:00:00Z','2027-02-10T12:00:00Z','Work',NULL,'',NULL,NULL,'{"starts_at":"2027-02-10T11:00:00","ends_at":"2027-02-10T12:00:00"}'),
(179,'yamnil7fnkr42npokl4tmach',12,1802862000,1802865600,2461454,2461454,1798056000,0,NULL,NULL,1,'2027-02-17T11:00:00Z','2027-02-17T12:00:00Z','Work',NULL,'',NULL,NULL,'{"starts_at":"2027-02-17T11:00:00","ends_at":"2027-02-17T12:00:00"}'),
(180,'zeqfqnazapm3goltqelr3bcg',13,1803042000,1803045600,2461456,2461456,1798056000,0,NULL,NULL,0,'2027-02-19T13:00:00Z','2027-02-19T14:00:00Z','Work',NULL,'',NULL,NULL,'{"starts_at":"2027-02-19T13:00:00","ends_at":"2027-02-19T14:00:00"}'),
(181,'yhyfgripw2nu4eyozaukennl',14,1804251600,1804255200,2461470,2461470,1798056000,0,NULL,NULL,0,'2027-03-05T13:00:00Z','2027-03-05T14:00:00Z','Work',NULL,'',NULL,NULL,'{"starts_at":"2027-03-05T13:00:00","ends_at":"2027-03-05T14:00:00"}'),
(182,'mzx3bvnvrhry2gwr3j4gjlxf',15,1804676400,1804680000,2461475,2461475,1798056000,0,NULL,NULL,1,'2027-03-10T11:00:00Z','2027-03-10T12:00:00Z','Work',NULL,'',NULL,NULL,'{"starts_at":"2027-03-10T11:00:00","ends_at":"2027-03-10T12:00:00"}'),
(183,'ml6rs4wwt4227n75yxeollqf',16,1804773600,1804777200,2461476,2461476,1798056000,0,NULL,NULL,1,'2027-03-11T14:00:00Z','2027-03-11T15:00:00Z','Work',NULL,'',NULL,NULL,'{"starts_at":"2027-03-11T14:00:00","ends_at":"2027-03-11T15:00:00"}'),
(184,'sdawihvi2aouio424wrlrjkg',17,1805461200,1805464800,2461484,2461484,1798056000,0,NULL,NULL,0,'2027-03-19T13:00:00Z','2027-03-19T14:00:00Z','Work',NULL,'',NULL,NULL,'{"starts_at":"2027-03-19T13:00:00","ends_at":"2027-03-19T14:00:00"}'),
(185,'2abz3fjn62kzvabewr7gpdtz',18,1805902200,1805905800,2461489,2461489,1798056000,0,NULL,NULL,1,'2027-03-24T15:30:00Z','2027-03-24T16:30:00Z','Work',NULL,'',NULL,NULL,'{"starts_at":"2027-03-24T15:30:00","ends_at":"2027-03-24T16:30:00"}'),
(186,'t46cfyy4i2rxz7zhf2cdhlit',19,1806670800,1806674400,2461498,2461498,1798056000,0,NULL,NULL,0,'2027-04-02T13:00:00Z','2027-04-02T14:00:00Z','Work',NULL,'',NULL,NULL,'{"starts_at":"2027-04-02T13:00:00","ends_at":"2027-04-02T14:00:00"}'),
(187,'atmib64xb3q7ejtbieh2sthg',20,1807711200,1807714800,2461510,2461510,1798056000,0,NULL,NULL,1,'2027-04-14T14:00:00Z','2027-04-14T15:00:00Z','Work',NULL,'',NULL,NULL,'{"starts_at":"2027-04-14T14:00:00","ends_at":"2027-04-14T15:00:00"}'),
(188,'slagr6fkf2oi6l34bk5xqy6i',21,1807880400,1807884000,2461512,2461512,1798056000,0,NULL,NULL,0,'2027-04-16T13:00:00Z','2027-04-16T14:00:00Z','Work',NULL,'',NULL,NULL,'{"starts_at":"2027-04-16T13:00:00","ends_at":"2027-04-16T14:00:00"}'),
(189,'jca5frqgewyuclcwe4yd24pn',22,1808305200,1808308800,2461517,2461517,1798056000,0,NULL,NULL,1,'2027-04-21T11:00:00Z','2027-04-21T12:00:00Z','Work',NULL,'',NULL,NULL,'{"starts_at":"2027-04-21T11:00:00","ends_at":"2027-04-21T12:00:00"}'),
(190,'2ubhjt367lurf3uwakvshfjj',23,1798574400,1798578000,2461404,2461404,1798056000,0,NULL,NULL,0,'2026-12-29T20:00:00Z','2026-12-29T21:00:00Z','robin.sample@example.org',NULL,'',NULL,NULL,'{"starts_at":"2026-12-29T20:00:00","ends_at":"2026-12-29T21:00:00"}'),
(191,'chh6woe63txts7eyy3wedc5m',24,1799784000,1799787600,2461418,2461418,1798056000,0,NULL,NULL,1,'2027-01-12T20:00:00Z','2027-01-12T21:00:00Z','robin.sample@example.org',NULL,'',NULL,NULL,'{"starts_at":"2027-01-12T20:00:00","ends_at":"2027-01-12T21:00:00"}'),
(192,'7cstrw3jigolke6e4cueyxe4',25,1800993600,1800997200,2461432,2461432,1798056000,0,NULL,NULL,1,'2027-01-26T20:00:00Z','2027-01-26T21:00:00Z','robin.sample@example.org',NULL,'',NULL,NULL,'{"starts_at":"2027-01-26T20:00:00","ends_at":"2027-01-26T21:00:00"}'),
(193,'m7x2unlgh3envwabqj2xwuqn',26,1802203200,1802206800,2461446,2461446,1798056000,0,NULL,NULL,0,'2027-02-09T20:00:00Z','2027-02-09T21:00:00Z','robin.sample@example.org',NULL,'',NULL,NULL,'{"starts_at":"2027-02-09T20:00:00","ends_at":"2027-02-09T21:00:00"}'),
(194,'7z4bmim7azvnuc6a2j5bcexj',27,1803412800,1803416400,2461460,2461460,1798056000,0,NULL,NULL,0,'2027-02-23T20:00:00Z','2027-02-23T21:00:00Z','robin.sample@example.org',NULL,'',NULL,NULL,'{"starts_at":"2027-02-23T20:00:00","ends_at":"2027-02-23T21:00:00"}'),
(195,'w2hx36gfsbgj4wapknv43hpc',28,1804622400,1804626000,2461474,2461474,1798056000,0,NULL,NULL,0,'2027-03-09T20:00:00Z','2027-03-09T21:00:00Z','robin.sample@example.org',NULL,'',NULL,NULL,'{"starts_at":"2027-03-09T20:00:00","ends_at":"2027-03-09T21:00:00"}'),
(196,'ictlmm3og4gi34jz4odlbuun',29,1805832000,1805835600,2461488,2461488,1798056000,0,NULL,NULL,0,'2027-03-23T20:00:00Z','2027-03-23T21:00:00Z','robin.sample@example.org',NULL,'',NULL,NULL,'{"starts_at":"2027-03-23T20:00:00","ends_at":"2027-03-23T21:00:00"}'),
(197,'nhycu5oo3dfc6k4bimbgjte2',30,1807041600,1807045200,2461502,2461502,1798056000,0,NULL,NULL,0,'2027-04-06T20:00:00Z','2027-04-06T21:00:00Z','robin.sample@example.org',NULL,'',NULL,NULL,'{"starts_at":"2027-04-06T20:00:00","ends_at":"2027-04-06T21:00:00"}'),
(198,'5ijiaqx3jvhv5r2zrdl7xdl4',31,1808251200,1808254800,2461516,2461516,1798056000,0,NULL,NULL,0,'2027-04-20T20:00:00Z','2027-04-20T21:00:00Z','robin.sample@example.org',NULL,'',NULL,NULL,'{"starts_at":"2027-04-20T20:00:00","ends_at":"2027-04-20T21:00:00"}');
INSERT INTO "quotas" VALUES
('mail-c17fcf11','{"polls":[]}',1798142400.0);
INSERT INTO "records_contacts" VALUES
(1,'yu5mzv6dgrolv4m67nqrvx5u','import-contacts','','demo-0',NULL,'2025-01-01T12:00:00Z','2025-01-01','Maria Okonkwo',NULL,'Maria',NULL,'Okonkwo',NULL,'maria.okonkwo@example.org',NULL,'+447700900100',NULL,'["maria.okonkwo@example.org"]','maria.okonkwo@example.org','["+447700900100"]','+447700900100','Larch Lettings',NULL,'Landlord',NULL,'--01-09',NULL,'01-09',NULL,NULL,'maria okonkwo maria okonkwo maria okonkwo example org maria okonkwo example org 447700900100 larch lettings landlord holds the spare key ring before noon 2 larch row dublin d00 x001 ireland','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-0\r\nFN:Maria Okonkwo\r\nN:Okonkwo;Maria;;;\r\nEMAIL:maria.okonkwo@example.org\r\nTEL;TYPE=CELL:+44 7700 900100\r\nBDAY:--01-09\r\nREV:20250101T120000Z\r\nORG:Larch Lettings\r\nTITLE:Landlord\r\nADR;TYPE=WORK:;;2 Larch Row;Dublin;;D00 X001;Ireland\r\nNOTE:Holds the spare key. Ring before noon.\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,'Holds the spare key. Ring before noon.',NULL,'["2 Larch Row, Dublin, D00 X001, Ireland"]','2 larch row, dublin, d00 x001, ireland'),
(2,'46pglap7ktrvoll2z7htg2yj','import-contacts','','demo-1',NULL,'2025-02-01T12:00:00Z','2025-02-01','Tomás Varga','tomás varga','Tomás','tomás','Varga',NULL,'tomas.varga@example.org',NULL,'+447700900101',NULL,'["tomas.varga@example.org"]','tomas.varga@example.org','["+447700900101"]','+447700900101','Quayside Dental',NULL,'Dentist',NULL,'1971-02-23',NULL,'02-23',NULL,NULL,'tomas varga tomas varga tomas varga example org tomas varga example org 447700900101 quayside dental dentist tom 18 sample quay dublin d00 x002 ireland','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-1\r\nFN:Tomás Varga\r\nN:Varga;Tomás;;;\r\nEMAIL:tomas.varga@example.org\r\nTEL;TYPE=CELL:+44 7700 900101\r\nBDAY:1971-02-23\r\nREV:20250201T120000Z\r\nORG:Quayside Dental\r\nTITLE:Dentist\r\nNICKNAME:Tom\r\nADR;TYPE=WORK:;;18 Sample Quay;Dublin;;D00 X002;Ireland\r\nEND:VCARD"','2026-12-23T20:00:00Z','Tom',NULL,NULL,NULL,'["18 Sample Quay, Dublin, D00 X002, Ireland"]','18 sample quay, dublin, d00 x002, ireland'),
(3,'o63yzf76gmmby5vyqo7tybj7','import-contacts','','demo-2',NULL,'2025-03-01T12:00:00Z','2025-03-01','Ines Halloran',NULL,'Ines',NULL,'Halloran',NULL,'ines.halloran@example.org',NULL,'+447700900102',NULL,'["ines.halloran@example.org"]','ines.halloran@example.org','["+447700900102"]','+447700900102','Northwind Maps',NULL,'Team lead',NULL,'1972-03-17',NULL,'03-17',NULL,NULL,'ines halloran ines halloran ines halloran example org ines halloran example org 447700900102 northwind maps team lead','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-2\r\nFN:Ines Halloran\r\nN:Halloran;Ines;;;\r\nEMAIL:ines.halloran@example.org\r\nTEL;TYPE=CELL:+44 7700 900102\r\nBDAY:1972-03-17\r\nREV:20250301T120000Z\r\nORG:Northwind Maps\r\nTITLE:Team lead\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,NULL,NULL,'[]',NULL),
(4,'excipiigugpbyressgfmunza','import-contacts','','demo-3',NULL,'2025-04-01T12:00:00Z','2025-04-01','Kofi Brandt',NULL,'Kofi',NULL,'Brandt',NULL,'kofi.brandt@example.org',NULL,'+447700900103',NULL,'["kofi.brandt@example.org"]','kofi.brandt@example.org','["+447700900103"]','+447700900103','Northwind Maps',NULL,'Designer',NULL,'1974-04-02',NULL,'04-02',NULL,NULL,'kofi brandt kofi brandt kofi brandt example org kofi brandt example org 447700900103 northwind maps designer vegetarian has a van that he lends out','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-3\r\nFN:Kofi Brandt\r\nN:Brandt;Kofi;;;\r\nEMAIL:kofi.brandt@example.org\r\nTEL;TYPE=CELL:+44 7700 900103\r\nBDAY:1974-04-02\r\nREV:20250401T120000Z\r\nORG:Northwind Maps\r\nTITLE:Designer\r\nNOTE:Vegetarian. Has a van that he lends out.\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,'Vegetarian. Has a van that he lends out.',NULL,'[]',NULL),
(5,'pfkrhgmkgoimczu34xyelsjp','import-contacts','','demo-4',NULL,'2025-05-01T12:00:00Z','2025-05-01','Yuki Marchetti',NULL,'Yuki',NULL,'Marchetti',NULL,'yuki.marchetti@example.org',NULL,'+447700900104',NULL,'["yuki.marchetti@example.org"]','yuki.marchetti@example.org','["+447700900104"]','+447700900104','Northwind Maps',NULL,'Surveyor',NULL,'1982-05-18',NULL,'05-18',NULL,NULL,'yuki marchetti yuki marchetti yuki marchetti example org yuki marchetti example org 447700900104 northwind maps surveyor','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-4\r\nFN:Yuki Marchetti\r\nN:Marchetti;Yuki;;;\r\nEMAIL:yuki.marchetti@example.org\r\nTEL;TYPE=CELL:+44 7700 900104\r\nBDAY:1982-05-18\r\nREV:20250501T120000Z\r\nORG:Northwind Maps\r\nTITLE:Surveyor\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,NULL,NULL,'[]',NULL),
(6,'xxswaxf7ziiqyplpcvxp7ncy','import-contacts','','demo-5',NULL,'2025-06-01T12:00:00Z','2025-06-01','Amara Ashby',NULL,'Amara',NULL,'Ashby',NULL,'amara.ashby@example.org',NULL,'+447700900105',NULL,'["amara.ashby@example.org"]','amara.ashby@example.org','["+447700900105"]','+447700900105',NULL,NULL,NULL,NULL,'--06-07',NULL,'06-07',NULL,NULL,'amara ashby amara ashby amara ashby example org amara ashby example org 447700900105','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-5\r\nFN:Amara Ashby\r\nN:Ashby;Amara;;;\r\nEMAIL:amara.ashby@example.org\r\nTEL;TYPE=CELL:+44 7700 900105\r\nBDAY:--06-07\r\nREV:20250601T120000Z\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,NULL,NULL,'[]',NULL),
(7,'rzaf6sx5emiblfya3pnbp3tf','import-contacts','','demo-6',NULL,'2025-07-01T12:00:00Z','2025-07-01','Amara Novak',NULL,'Amara',NULL,'Novak',NULL,'amara.novak@example.org',NULL,'+447700900106',NULL,'["amara.novak@example.org"]','amara.novak@example.org','["+447700900106"]','+447700900106',NULL,NULL,NULL,NULL,'1995-07-16',NULL,'07-16',NULL,NULL,'amara novak amara novak amara novak example org amara novak example org 447700900106 mara allergic to peanuts her children are ida and sam 7 heron lane galway h00 x003 ireland','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-6\r\nFN:Amara Novak\r\nN:Novak;Amara;;;\r\nEMAIL:amara.novak@example.org\r\nTEL;TYPE=CELL:+44 7700 900106\r\nBDAY:1995-07-16\r\nREV:20250701T120000Z\r\nNICKNAME:Mara\r\nADR;TYPE=HOME:;;7 Heron Lane;Galway;;H00 X003;Ireland\r\nNOTE:Allergic to peanuts. Her children are Ida and Sam.\r\nEND:VCARD"','2026-12-23T20:00:00Z','Mara',NULL,'Allergic to peanuts. Her children are Ida and Sam.',NULL,'["7 Heron Lane, Galway, H00 X003, Ireland"]','7 heron lane, galway, h00 x003, ireland'),
(8,'yb2tschfhbykoakilion47ab','import-contacts','','demo-7',NULL,'2025-08-01T12:00:00Z','2025-08-01','Amara Quintero',NULL,'Amara',NULL,'Quintero',NULL,'amara.quintero@example.org',NULL,'+447700900107',NULL,'["amara.quintero@example.org"]','amara.quintero@example.org','["+447700900107"]','+447700900107',NULL,NULL,NULL,NULL,'1980-08-06',NULL,'08-06',NULL,NULL,'amara quintero amara quintero amara quintero example org amara quintero example org 447700900107','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-7\r\nFN:Amara Quintero\r\nN:Quintero;Amara;;;\r\nEMAIL:amara.quintero@example.org\r\nTEL;TYPE=CELL:+44 7700 900107\r\nBDAY:1980-08-06\r\nREV:20250801T120000Z\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,NULL,NULL,'[]',NULL),
(9,'bkurncy22jb2kachpwe4bept','import-contacts','','demo-8',NULL,'2025-09-01T12:00:00Z','2025-09-01','Amara Thorne',NULL,'Amara',NULL,'Thorne',NULL,'amara.thorne@example.org',NULL,'+447700900108',NULL,'["amara.thorne@example.org"]','amara.thorne@example.org','["+447700900108"]','+447700900108',NULL,NULL,NULL,NULL,'1975-09-19',NULL,'09-19',NULL,NULL,'amara thorne amara thorne amara thorne example org amara thorne example org 447700900108','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-8\r\nFN:Amara Thorne\r\nN:Thorne;Amara;;;\r\nEMAIL:amara.thorne@example.org\r\nTEL;TYPE=CELL:+44 7700 900108\r\nBDAY:1975-09-19\r\nREV:20250901T120000Z\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,NULL,NULL,'[]',NULL),
(10,'hlkktj6xai5dgdslgewgir2d','import-contacts','','demo-9',NULL,'2025-10-01T12:00:00Z','2025-10-01','Björn Ashby','björn ashby','Björn','björn','Ashby',NULL,'bjorn.ashby@example.org',NULL,'+447700900109',NULL,'["bjorn.ashby@example.org"]','bjorn.ashby@example.org','["+447700900109"]','+447700900109',NULL,NULL,NULL,NULL,'1990-10-16',NULL,'10-16',NULL,NULL,'bjorn ashby bjorn ashby bjorn ashby example org bjorn ashby example org 447700900109','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-9\r\nFN:Björn Ashby\r\nN:Ashby;Björn;;;\r\nEMAIL:bjorn.ashby@example.org\r\nTEL;TYPE=CELL:+44 7700 900109\r\nBDAY:1990-10-16\r\nREV:20251001T120000Z\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,NULL,NULL,'[]',NULL),
(11,'pp3zoc76qjs4uzgiq27feu3c','import-contacts','','demo-10',NULL,'2025-11-01T12:00:00Z','2025-11-01','Björn Novak','björn novak','Björn','björn','Novak',NULL,'bjorn.novak@example.org',NULL,'+447700900110',NULL,'["bjorn.novak@example.org"]','bjorn.novak@example.org','["+447700900110"]','+447700900110',NULL,NULL,NULL,NULL,'--11-26',NULL,'11-26',NULL,NULL,'bjorn novak bjorn novak bjorn novak example org bjorn novak example org 447700900110','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-10\r\nFN:Björn Novak\r\nN:Novak;Björn;;;\r\nEMAIL:bjorn.novak@example.org\r\nTEL;TYPE=CELL:+44 7700 900110\r\nBDAY:--11-26\r\nREV:20251101T120000Z\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,NULL,NULL,'[]',NULL),
(12,'xp3ijffdyfagdrcmaxjw5wqr','import-contacts','','demo-11',NULL,'2025-12-01T12:00:00Z','2025-12-01','Björn Quintero','björn quintero','Björn','björn','Quintero',NULL,'bjorn.quintero@example.org',NULL,'+447700900111',NULL,'["bjorn.quintero@example.org"]','bjorn.quintero@example.org','["+447700900111"]','+447700900111',NULL,NULL,NULL,NULL,'1997-12-20',NULL,'12-20',NULL,NULL,'bjorn quintero bjorn quintero bjorn quintero example org bjorn quintero example org 447700900111','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-11\r\nFN:Björn Quintero\r\nN:Quintero;Björn;;;\r\nEMAIL:bjorn.quintero@example.org\r\nTEL;TYPE=CELL:+44 7700 900111\r\nBDAY:1997-12-20\r\nREV:20251201T120000Z\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,NULL,NULL,'[]',NULL),
(13,'tpwqhivo626lrmmvboaxmjjh','import-contacts','','demo-12',NULL,'2025-01-01T12:00:00Z','2025-01-01','Björn Thorne','björn thorne','Björn','björn','Thorne',NULL,'bjorn.thorne@example.org',NULL,'+447700900112',NULL,'["bjorn.thorne@example.org"]','bjorn.thorne@example.org','["+447700900112"]','+447700900112',NULL,NULL,NULL,NULL,'1968-01-03',NULL,'01-03',NULL,NULL,'bjorn thorne bjorn thorne bjorn thorne example org bjorn thorne example org 447700900112 bear exempelgatan 5 malmo 200 00 sweden','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-12\r\nFN:Björn Thorne\r\nN:Thorne;Björn;;;\r\nEMAIL:bjorn.thorne@example.org\r\nTEL;TYPE=CELL:+44 7700 900112\r\nBDAY:1968-01-03\r\nREV:20250101T120000Z\r\nNICKNAME:Bear\r\nADR;TYPE=HOME:;;Exempelgatan 5;Malmö;;200 00;Sweden\r\nEND:VCARD"','2026-12-23T20:00:00Z','Bear',NULL,NULL,NULL,'["Exempelgatan 5, Malmö, 200 00, Sweden"]','exempelgatan 5, malmö, 200 00, sweden'),
(14,'bhkxsa5pfg6lv77gsvpzwxqd','import-contacts','','demo-13',NULL,'2025-02-01T12:00:00Z','2025-02-01','Chloé Ashby','chloé ashby','Chloé','chloé','Ashby',NULL,'chloe.ashby@example.org',NULL,'+447700900113',NULL,'["chloe.ashby@example.org"]','chloe.ashby@example.org','["+447700900113"]','+447700900113',NULL,NULL,NULL,NULL,'1972-02-08',NULL,'02-08',NULL,NULL,'chloe ashby chloe ashby chloe ashby example org chloe ashby example org 447700900113 clo 31 teal street galway h00 x004 ireland 1 example square cork t00 x005 ireland','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-13\r\nFN:Chloé Ashby\r\nN:Ashby;Chloé;;;\r\nEMAIL:chloe.ashby@example.org\r\nTEL;TYPE=CELL:+44 7700 900113\r\nBDAY:1972-02-08\r\nREV:20250201T120000Z\r\nNICKNAME:Clo\r\nADR;TYPE=HOME:;;31 Teal Street;Galway;;H00 X004;Ireland\r\nADR;TYPE=WORK:;;1 Example Square;Cork;;T00 X005;Ireland\r\nEND:VCARD"','2026-12-23T20:00:00Z','Clo',NULL,NULL,NULL,'["31 Teal Street, Galway, H00 X004, Ireland","1 Example Square, Cork, T00 X005, Ireland"]','31 teal street, galway, h00 x004, ireland1 example square, cork, t00 x005, ireland'),
(15,'qpqsda5czy3emw4d2t3ti6in','import-contacts','','demo-14',NULL,'2025-03-01T12:00:00Z','2025-03-01','Chloé Novak','chloé novak','Chloé','chloé','Novak',NULL,'chloe.novak@example.org',NULL,'+447700900114',NULL,'["chloe.novak@example.org"]','chloe.novak@example.org','["+447700900114"]','+447700900114',NULL,NULL,NULL,NULL,'1975-03-15',NULL,'03-15',NULL,NULL,'chloe novak chloe novak chloe novak example org chloe novak example org 447700900114','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-14\r\nFN:Chloé Novak\r\nN:Novak;Chloé;;;\r\nEMAIL:chloe.novak@example.org\r\nTEL;TYPE=CELL:+44 7700 900114\r\nBDAY:1975-03-15\r\nREV:20250301T120000Z\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,NULL,NULL,'[]',NULL),
(16,'psqka2oppmdzdyapyu3naaoo','import-contacts','','demo-15',NULL,'2025-04-01T12:00:00Z','2025-04-01','Chloé Quintero','chloé quintero','Chloé','chloé','Quintero',NULL,'chloe.quintero@example.org',NULL,'+447700900115',NULL,'["chloe.quintero@example.org"]','chloe.quintero@example.org','["+447700900115"]','+447700900115',NULL,NULL,NULL,NULL,'--04-17',NULL,'04-17',NULL,NULL,'chloe quintero chloe quintero chloe quintero example org chloe quintero example org 447700900115','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-15\r\nFN:Chloé Quintero\r\nN:Quintero;Chloé;;;\r\nEMAIL:chloe.quintero@example.org\r\nTEL;TYPE=CELL:+44 7700 900115\r\nBDAY:--04-17\r\nREV:20250401T120000Z\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,NULL,NULL,'[]',NULL),
(17,'xrjtswgqrzkblqfmfginor6i','import-contacts','','demo-16',NULL,'2025-05-01T12:00:00Z','2025-05-01','Chloé Thorne','chloé thorne','Chloé','chloé','Thorne',NULL,'chloe.thorne@example.org',NULL,'+447700900116',NULL,'["chloe.thorne@example.org"]','chloe.thorne@example.org','["+447700900116"]','+447700900116',NULL,NULL,NULL,NULL,'1998-05-05',NULL,'05-05',NULL,NULL,'chloe thorne chloe thorne chloe thorne example org chloe thorne example org 447700900116','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-16\r\nFN:Chloé Thorne\r\nN:Thorne;Chloé;;;\r\nEMAIL:chloe.thorne@example.org\r\nTEL;TYPE=CELL:+44 7700 900116\r\nBDAY:1998-05-05\r\nREV:20250501T120000Z\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,NULL,NULL,'[]',NULL),
(18,'jqqsnambgpd7fzgksvel4up2','import-contacts','','demo-17',NULL,'2025-06-01T12:00:00Z','2025-06-01','Dev Ashby',NULL,'Dev',NULL,'Ashby',NULL,'dev.ashby@example.org',NULL,'+447700900117',NULL,'["dev.ashby@example.org"]','dev.ashby@example.org','["+447700900117"]','+447700900117',NULL,NULL,NULL,NULL,'1977-06-27',NULL,'06-27',NULL,NULL,'dev ashby dev ashby dev ashby example org dev ashby example org 447700900117','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-17\r\nFN:Dev Ashby\r\nN:Ashby;Dev;;;\r\nEMAIL:dev.ashby@example.org\r\nTEL;TYPE=CELL:+44 7700 900117\r\nBDAY:1977-06-27\r\nREV:20250601T120000Z\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,NULL,NULL,'[]',NULL),
(19,'szqhcxdmlw6c7ffpqebqghkg','import-contacts','','demo-18',NULL,'2025-07-01T12:00:00Z','2025-07-01','Dev Novak',NULL,'Dev',NULL,'Novak',NULL,'dev.novak@example.org',NULL,'+447700900118',NULL,'["dev.novak@example.org"]','dev.novak@example.org','["+447700900118"]','+447700900118',NULL,NULL,NULL,NULL,'1959-07-20',NULL,'07-20',NULL,NULL,'dev novak dev novak dev novak example org dev novak example org 447700900118','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-18\r\nFN:Dev Novak\r\nN:Novak;Dev;;;\r\nEMAIL:dev.novak@example.org\r\nTEL;TYPE=CELL:+44 7700 900118\r\nBDAY:1959-07-20\r\nREV:20250701T120000Z\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,NULL,NULL,'[]',NULL),
(20,'c5tetzdc66a3exu44iuaoffx','import-contacts','','demo-19',NULL,'2025-08-01T12:00:00Z','2025-08-01','Dev Quintero',NULL,'Dev',NULL,'Quintero',NULL,'dev.quintero@example.org',NULL,'+447700900119',NULL,'["dev.quintero@example.org"]','dev.quintero@example.org','["+447700900119"]','+447700900119',NULL,NULL,NULL,NULL,'1986-08-06',NULL,'08-06',NULL,NULL,'dev quintero dev quintero dev quintero example org dev quintero example org 447700900119 met at choir recommended a good plumber','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-19\r\nFN:Dev Quintero\r\nN:Quintero;Dev;;;\r\nEMAIL:dev.quintero@example.org\r\nTEL;TYPE=CELL:+44 7700 900119\r\nBDAY:1986-08-06\r\nREV:20250801T120000Z\r\nNOTE:Met at choir. Recommended a good plumber.\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,'Met at choir. Recommended a good plumber.',NULL,'[]',NULL),
(21,'3y3ss73snep6ri4gm53iga6n','import-contacts','','demo-20',NULL,'2025-09-01T12:00:00Z','2025-09-01','Dev Thorne',NULL,'Dev',NULL,'Thorne',NULL,'dev.thorne@example.org',NULL,'+447700900120',NULL,'["dev.thorne@example.org"]','dev.thorne@example.org','["+447700900120"]','+447700900120',NULL,NULL,NULL,NULL,'--09-09',NULL,'09-09',NULL,NULL,'dev thorne dev thorne dev thorne example org dev thorne example org 447700900120','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-20\r\nFN:Dev Thorne\r\nN:Thorne;Dev;;;\r\nEMAIL:dev.thorne@example.org\r\nTEL;TYPE=CELL:+44 7700 900120\r\nBDAY:--09-09\r\nREV:20250901T120000Z\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,NULL,NULL,'[]',NULL),
(22,'pl4tuiplwlefinmuau3flndt','import-contacts','','demo-21',NULL,'2025-10-01T12:00:00Z','2025-10-01','Elif Ashby',NULL,'Elif',NULL,'Ashby',NULL,'elif.ashby@example.org',NULL,'+447700900121',NULL,'["elif.ashby@example.org"]','elif.ashby@example.org','["+447700900121"]','+447700900121',NULL,NULL,NULL,NULL,'1974-10-21',NULL,'10-21',NULL,NULL,'elif ashby elif ashby elif ashby example org elif ashby example org 447700900121','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-21\r\nFN:Elif Ashby\r\nN:Ashby;Elif;;;\r\nEMAIL:elif.ashby@example.org\r\nTEL;TYPE=CELL:+44 7700 900121\r\nBDAY:1974-10-21\r\nREV:20251001T120000Z\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,NULL,NULL,'[]',NULL),
(23,'evfwhzks5zlonnn57szl4zem','import-contacts','','demo-22',NULL,'2025-11-01T12:00:00Z','2025-11-01','Elif Novak',NULL,'Elif',NULL,'Novak',NULL,'elif.novak@example.org',NULL,'+447700900122',NULL,'["elif.novak@example.org"]','elif.novak@example.org','["+447700900122"]','+447700900122',NULL,NULL,NULL,NULL,'1969-11-21',NULL,'11-21',NULL,NULL,'elif novak elif novak elif novak example org elif novak example org 447700900122','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-22\r\nFN:Elif Novak\r\nN:Novak;Elif;;;\r\nEMAIL:elif.novak@example.org\r\nTEL;TYPE=CELL:+44 7700 900122\r\nBDAY:1969-11-21\r\nREV:20251101T120000Z\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,NULL,NULL,'[]',NULL),
(24,'vztmcoolvsnltioigtjbguyr','import-contacts','','demo-23',NULL,'2025-12-01T12:00:00Z','2025-12-01','Elif Quintero',NULL,'Elif',NULL,'Quintero',NULL,'elif.quintero@example.org',NULL,'+447700900123',NULL,'["elif.quintero@example.org"]','elif.quintero@example.org','["+447700900123"]','+447700900123',NULL,NULL,NULL,NULL,'1997-12-01',NULL,'12-01',NULL,NULL,'elif quintero elif quintero elif quintero example org elif quintero example org 447700900123','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-23\r\nFN:Elif Quintero\r\nN:Quintero;Elif;;;\r\nEMAIL:elif.quintero@example.org\r\nTEL;TYPE=CELL:+44 7700 900123\r\nBDAY:1997-12-01\r\nREV:20251201T120000Z\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,NULL,NULL,'[]',NULL),
(25,'iqbppe3n3b42az6rpzzbalwe','import-contacts','','demo-24',NULL,'2025-01-01T12:00:00Z','2025-01-01','Elif Thorne',NULL,'Elif',NULL,'Thorne',NULL,'elif.thorne@example.org',NULL,'+447700900124',NULL,'["elif.thorne@example.org"]','elif.thorne@example.org','["+447700900124"]','+447700900124',NULL,NULL,NULL,NULL,'1964-01-09',NULL,'01-09',NULL,NULL,'elif thorne elif thorne elif thorne example org elif thorne example org 447700900124','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-24\r\nFN:Elif Thorne\r\nN:Thorne;Elif;;;\r\nEMAIL:elif.thorne@example.org\r\nTEL;TYPE=CELL:+44 7700 900124\r\nBDAY:1964-01-09\r\nREV:20250101T120000Z\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,NULL,NULL,'[]',NULL),
(26,'7autcsokt6dhfavym3nppqvw','import-contacts','','demo-25',NULL,'2025-02-01T12:00:00Z','2025-02-01','Femi Ashby',NULL,'Femi',NULL,'Ashby',NULL,'femi.ashby@example.org',NULL,'+447700900125',NULL,'["femi.ashby@example.org"]','femi.ashby@example.org','["+447700900125"]','+447700900125',NULL,NULL,NULL,NULL,'--02-05',NULL,'02-05',NULL,NULL,'femi ashby femi ashby femi ashby example org femi ashby example org 447700900125','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-25\r\nFN:Femi Ashby\r\nN:Ashby;Femi;;;\r\nEMAIL:femi.ashby@example.org\r\nTEL;TYPE=CELL:+44 7700 900125\r\nBDAY:--02-05\r\nREV:20250201T120000Z\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,NULL,NULL,'[]',NULL),
(27,'k76cjqxh6avz227si43jlt63','import-contacts','','demo-26',NULL,'2025-03-01T12:00:00Z','2025-03-01','Femi Novak',NULL,'Femi',NULL,'Novak',NULL,'femi.novak@example.org',NULL,'+447700900126',NULL,'["femi.novak@example.org"]','femi.novak@example.org','["+447700900126"]','+447700900126',NULL,NULL,NULL,NULL,'1985-03-06',NULL,'03-06',NULL,NULL,'femi novak femi novak femi novak example org femi novak example org 447700900126','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-26\r\nFN:Femi Novak\r\nN:Novak;Femi;;;\r\nEMAIL:femi.novak@example.org\r\nTEL;TYPE=CELL:+44 7700 900126\r\nBDAY:1985-03-06\r\nREV:20250301T120000Z\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,NULL,NULL,'[]',NULL),
(28,'7zo3oicxr2xxcafcamonhb5s','import-contacts','','demo-27',NULL,'2025-04-01T12:00:00Z','2025-04-01','Femi Quintero',NULL,'Femi',NULL,'Quintero',NULL,'femi.quintero@example.org',NULL,'+447700900127',NULL,'["femi.quintero@example.org"]','femi.quintero@example.org','["+447700900127"]','+447700900127',NULL,NULL,NULL,NULL,'1980-04-20',NULL,'04-20',NULL,NULL,'femi quintero femi quintero femi quintero example org femi quintero example org 447700900127','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-27\r\nFN:Femi Quintero\r\nN:Quintero;Femi;;;\r\nEMAIL:femi.quintero@example.org\r\nTEL;TYPE=CELL:+44 7700 900127\r\nBDAY:1980-04-20\r\nREV:20250401T120000Z\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,NULL,NULL,'[]',NULL),
(29,'ur344s5yjn66c6td7dufugi2','import-contacts','','demo-28',NULL,'2025-05-01T12:00:00Z','2025-05-01','Femi Thorne',NULL,'Femi',NULL,'Thorne',NULL,'femi.thorne@example.org',NULL,'+447700900128',NULL,'["femi.thorne@example.org"]','femi.thorne@example.org','["+447700900128"]','+447700900128',NULL,NULL,NULL,NULL,'1969-05-09',NULL,'05-09',NULL,NULL,'femi thorne femi thorne femi thorne example org femi thorne example org 447700900128','"BEGIN:VCARD\r\nVERSION:3.0\r\nUID:demo-28\r\nFN:Femi Thorne\r\nN:Thorne;Femi;;;\r\nEMAIL:femi.thorne@example.org\r\nTEL;TYPE=CELL:+44 7700 900128\r\nBDAY:1969-05-09\r\nREV:20250501T120000Z\r\nEND:VCARD"','2026-12-23T20:00:00Z',NULL,NULL,NULL,NULL,'[]',NULL);
INSERT INTO "records_finance_account" VALUES
(1,'hpre5qgyw3dq4exgts4zzjuh','import-finance','','27d5b8b99e9f7144',NULL,'2026-12-23T00:00:00Z','2026-12-23','Current account',NULL,NULL,NULL,'EUR',NULL,2500000000,'2500.00',NULL,NULL,'Demo Bank',NULL,'1234',NULL,'{"balance_at":"2026-12-23"}','current account demo bank',NULL,'2026-12-23T20:00:00Z'),
(2,'l2yrlrdy3sdzxsjz2dbxemyh','import-finance','','662c7f2d21e27c93',NULL,'2026-12-23T00:00:00Z','2026-12-23','Savings account',NULL,NULL,NULL,'EUR',NULL,4000000000,'4000.00',NULL,NULL,'Demo Bank',NULL,'4321',NULL,'{"balance_at":"2026-12-23"}','savings account demo bank',NULL,'2026-12-23T20:00:00Z'),
(3,'i54ntflk3w3njbdag2arbs4y','import-finance','','85cf204e39a57a98',NULL,NULL,NULL,'Demo Card',NULL,NULL,NULL,'EUR',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'demo card',NULL,'2026-12-23T20:00:00Z'),
(4,'q5z647jp2xpicucko3bfbhxo','import-finance','','8e03134422c1ccbc',NULL,'2026-12-23T00:00:00Z','2026-12-23','Investment 5678',NULL,'investment',NULL,'EUR',NULL,23633500000,'23633.50',125500000,'125.50','Demo Broker',NULL,'5678',NULL,'{"balance_at":"2026-12-23"}','investment 5678 demo broker',NULL,'2026-12-23T20:00:00Z'),
(5,'hafy36jp5f6vus3oc6iw3zvh','import-finance','','e00cc7b208e0b3c2',NULL,NULL,NULL,'Saver',NULL,NULL,NULL,'EUR',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'saver',NULL,'2026-12-23T20:00:00Z'),
(6,'vukascfyt2p4fcuy7shizwzd','import-finance','','3f4a047f45f9b6a0',NULL,NULL,NULL,'Bills',NULL,NULL,NULL,'EUR',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'bills',NULL,'2026-12-23T20:00:00Z'),
(7,'kyn6gntdwujpp6gf7bsnranp','import-finance','','4e42c526fec580ec',NULL,NULL,NULL,'Closed',NULL,NULL,NULL,'EUR',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'closed',NULL,'2026-12-23T20:00:00Z');
INSERT INTO "records_finance_holding" VALUES
(1,'fqt64ixl2ptceq5xatolumcv','import-finance','8e03134422c1ccbc','8e03134422c1ccbc:e6fcbc14950d5164',NULL,'2026-12-23T00:00:00Z','2026-12-23','q5z647jp2xpicucko3bfbhxo',NULL,'DEMOW',NULL,'Demo World Equity Fund',NULL,182,17799600000,'17799.60',NULL,NULL,'EUR',NULL,'{"as_of":"2026-12-23"}','demow demo world equity fund','{"UNIQUEID":"DEMOW","UNIQUEIDTYPE":"OTHER","HELDINACCT":"CASH","POSTYPE":"LONG","UNITS":"182","UNITPRICE":"97.80","MKTVAL":"17799.60","DTPRICEASOF":"20261223"}','2026-12-23T20:00:00Z'),
(2,'vq4nglicveda7ybkeqwteznr','import-finance','8e03134422c1ccbc','8e03134422c1ccbc:b00e53a264b0e30b',NULL,'2026-12-23T00:00:00Z','2026-12-23','q5z647jp2xpicucko3bfbhxo',NULL,'DEMOB',NULL,'Demo Bond Fund',NULL,120,5708400000,'5708.40',NULL,NULL,'EUR',NULL,'{"as_of":"2026-12-23"}','demob demo bond fund','{"UNIQUEID":"DEMOB","UNIQUEIDTYPE":"OTHER","HELDINACCT":"CASH","POSTYPE":"LONG","UNITS":"120","UNITPRICE":"47.57","MKTVAL":"5708.40","DTPRICEASOF":"20261223"}','2026-12-23T20:00:00Z');
INSERT INTO "records_finance_recurring" VALUES
(1,'2026-12-23T20:00:00Z','37szszk4e2isepqtnqdbrsmx','import-finance','rent','5pe3yp4uqokrcfwnffuco73z',NULL,'2026-12-01','Rent',NULL,'vukascfyt2p4fcuy7shizwzd',NULL,'monthly',NULL,-900000000,'-900.00',NULL,NULL,'EUR',NULL,'2027-01-01',1,NULL,'rent',NULL),
(2,'2026-12-23T20:00:00Z','ff9b698514614c70/37szszk4e2isepqtnqdbrsmx','import-finance','ff9b698514614c70/rent','5pe3yp4uqokrcfwnffuco73z',NULL,'2026-12-01','Rent',NULL,'vukascfyt2p4fcuy7shizwzd',NULL,'monthly',NULL,-900000000,'-900.00',NULL,NULL,'EUR',NULL,'2027-01-01',1,NULL,'rent',NULL);
INSERT INTO "records_finance_transaction" VALUES
(1,'5mhn7yicjbao5lwxorfknrp4','import-finance','85cf204e39a57a98','85cf204e39a57a98:booked:2026-12-21:-56.14::d65d0da222f52007:0:EUR',NULL,'2026-12-21T00:00:00Z','2026-12-21','i54ntflk3w3njbdag2arbs4y',NULL,'Demo Card',NULL,-56140000,'-56.14','EUR',NULL,'POS 21/12 GREENFIELD SUPERMARKET',NULL,'POS 21/12 GREENFIELD SUPERMARKET',NULL,0,'Groceries',NULL,'{"posted_at":"2026-12-21"}','pos 21 12 greenfield supermarket greenfield supermarket groceries','{"Date":"2026-12-21","Payee":"POS 21/12 GREENFIELD SUPERMARKET","Category":"Groceries","Amount":"-56.14","Currency":"EUR"}','2026-12-23T20:00:00Z','Greenfield Supermarket',NULL,'spending',NULL,'Groceries','purchase','2026-12-21',NULL,0),
(2,'mqb5ck3mb5ko7qgcokmd7qha','import-finance','85cf204e39a57a98','85cf204e39a57a98:booked:2026-12-22:-3.28::bbe6b77f0f146a87:0:EUR',NULL,'2026-12-22T00:00:00Z','2026-12-22','i54ntflk3w3njbdag2arbs4y',NULL,'Demo Card',NULL,-3280000,'-3.28','EUR',NULL,'Kestrel Coffee Ltd',NULL,'Kestrel Coffee Ltd',NULL,0,'Eating out',NULL,'{"posted_at":"2026-12-22"}','kestrel coffee ltd kestrel coffee eating out','{"Date":"2026-12-22","Payee":"Kestrel Coffee Ltd","Category":"Eating out","Amount":"-3.28","Currency":"EUR"}','2026-12-23T20:00:00Z','Kestrel Coffee',NULL,'spending',NULL,'Eating out','','2026-12-22',NULL,0),
(3,'ewhdqb3o2kton2evz2uwfc4u','import-finance','85cf204e39a57a98','85cf204e39a57a98:booked:2026-12-22:-2.8::31158b80b6f32138:0:EUR',NULL,'2026-12-22T00:00:00Z','2026-12-22','i54ntflk3w3njbdag2arbs4y',NULL,'Demo Card',NULL,-2800000,'-2.80','EUR',NULL,'CONTACTLESS CITY TRAM REF 46545808',NULL,'CONTACTLESS CITY TRAM REF 46545808',NULL,0,'Transport',NULL,'{"posted_at":"2026-12-22"}','contactless city tram ref 46545808 city tram transport','{"Date":"2026-12-22","Payee":"CONTACTLESS CITY TRAM REF 46545808","Category":"Transport","Amount":"-2.80","Currency":"EUR"}','2026-12-23T20:00:00Z','City Tram',NULL,'spending',NULL,'Transport','purchase','2026-12-22',NULL,0),
(4,'kq64dskxvwt7q3tj4zlv3uov','import-finance','85cf204e39a57a98','85cf204e39a57a98:booked:2026-12-23:-47.49::4f1db3adef78550f:0:EUR',NULL,'2026-12-23T00:00:00Z','2026-12-23','i54ntflk3w3njbdag2arbs4y',NULL,'Demo Card',NULL,-47490000,'-47.49','EUR',NULL,'POS 23/12 GREENFIELD SUPERMARKET',NULL,'POS 23/12 GREENFIELD SUPERMARKET',NULL,0,'Groceries',NULL,'{"posted_at":"2026-12-23"}','pos 23 12 greenfield supermarket greenfield supermarket groceries','{"Date":"2026-12-23","Payee":"POS 23/12 GREENFIELD SUPERMARKET","Category":"Groceries","Amount":"-47.49","Currency":"EUR"}','2026-12-23T20:00:00Z','Greenfield Supermarket',NULL,'spending',NULL,'Groceries','purchase','2026-12-23',NULL,0),
(5,'o45sf2xzpjgyrw66aelk3lsa','import-finance','e00cc7b208e0b3c2','e00cc7b208e0b3c2:booked:2026-11-03:-5::97b92c7c819fdca0:0:EUR',NULL,'2026-11-03T00:00:00Z','2026-11-03','hafy36jp5f6vus3oc6iw3zvh',NULL,'Saver',NULL,-5000000,'-5.00','EUR',NULL,'Transfer to savings',NULL,NULL,NULL,0,NULL,NULL,'{"posted_at":"2026-11-03"}','transfer to savings savings','{"Date":"2026-11-03","Description":"Transfer to savings","Amount":"-5.00"}','2026-12-23T20:00:00Z','Savings',NULL,'transfer',NULL,NULL,'own','2026-11-03',NULL,1),
(6,'5pe3yp4uqokrcfwnffuco73z','import-finance','3f4a047f45f9b6a0','3f4a047f45f9b6a0:booked:2026-10-01:-900::75877c0cd40b7be4:0:EUR',NULL,'2026-10-01T00:00:00Z','2026-10-01','vukascfyt2p4fcuy7shizwzd',NULL,'Bills',NULL,-900000000,'-900.00','EUR',NULL,'Rent',NULL,NULL,NULL,0,'Home',NULL,'{"posted_at":"2026-10-01"}','rent home','{"1":"2026-10-01","2":"Rent","3":"-900.00"}','2026-12-23T20:00:00Z','Rent',NULL,'spending',NULL,NULL,'','2026-10-01',NULL,0),
(7,'uj4pctb3rv2mfgyun3ouyxks','import-finance','3f4a047f45f9b6a0','3f4a047f45f9b6a0:booked:2026-11-01:-900::75877c0cd40b7be4:0:EUR',NULL,'2026-11-01T00:00:00Z','2026-11-01','vukascfyt2p4fcuy7shizwzd',NULL,'Bills',NULL,-900000000,'-900.00','EUR',NULL,'Rent',NULL,NULL,NULL,0,'Home',NULL,'{"posted_at":"2026-11-01"}','rent home','{"1":"2026-11-01","2":"Rent","3":"-900.00"}','2026-12-23T20:00:00Z','Rent',NULL,'spending',NULL,NULL,'','2026-11-01',NULL,0),
(8,'ldqu7fw7mmsanpa3beb5tsbi','import-finance','3f4a047f45f9b6a0','3f4a047f45f9b6a0:booked:2026-12-01:-900::75877c0cd40b7be4:0:EUR',NULL,'2026-12-01T00:00:00Z','2026-12-01','vukascfyt2p4fcuy7shizwzd',NULL,'Bills',NULL,-900000000,'-900.00','EUR',NULL,'Rent',NULL,NULL,NULL,0,'Home',NULL,'{"posted_at":"2026-12-01"}','rent home','{"1":"2026-12-01","2":"Rent","3":"-900.00"}','2026-12-23T20:00:00Z','Rent',NULL,'spending',NULL,NULL,'','2026-12-01',NULL,0),
(9,'ncalblr2cdz3kxexfdohryat','import-finance','4e42c526fec580ec','4e42c526fec580ec:booked:2026-11-02:-2.8::5bef651d258cc45f:0:EUR',NULL,'2026-11-02T00:00:00Z','2026-11-02','kyn6gntdwujpp6gf7bsnranp',NULL,'Closed',NULL,-2800000,'-2.80','EUR',NULL,'Bakery',NULL,NULL,NULL,0,NULL,NULL,'{"posted_at":"2026-11-02"}','bakery','{"Date":"2026-11-02","Description":"Bakery","Amount":"-2.80"}','2026-12-23T20:00:00Z','Bakery',NULL,'spending',NULL,NULL,'','2026-11-02',NULL,0);
INSERT INTO "records_health_daily" VALUES
(1,'deho2zu5swcl72za4mn26bik','import-health','resting_heart_rate','2026-12-21|resting_heart_rate',NULL,'2026-12-21','resting_heart_rate',NULL,55,'count/min',NULL,'avg',NULL,NULL,'{"connection_id":"import-health","aggregation":null,"samples":1,"sources":["Demo Watch"]}','2026-12-21|resting_heart_rate',0,'2026-12-23T20:00:00Z'),
(2,'34v3iwn5cgt2edalax2wb5y7','import-health','resting_heart_rate','2026-12-22|resting_heart_rate',NULL,'2026-12-22','resting_heart_rate',NULL,54,'count/min',NULL,'avg',NULL,NULL,'{"connection_id":"import-health","aggregation":null,"samples":1,"sources":["Demo Watch"]}','2026-12-22|resting_heart_rate',0,'2026-12-23T20:00:00Z'),
(3,'ggl6zztpvh7e5wuy7nrapyts','import-health','resting_heart_rate','2026-12-23|resting_heart_rate',NULL,'2026-12-23','resting_heart_rate',NULL,56,'count/min',NULL,'avg',NULL,NULL,'{"connection_id":"import-health","aggregation":null,"samples":1,"sources":["Demo Watch"]}','2026-12-23|resting_heart_rate',0,'2026-12-23T20:00:00Z'),
(4,'ioe7xfzj5gjcdhgu5xc5hg57','import-health','hrv_sdnn','2026-12-21|hrv_sdnn',NULL,'2026-12-21','hrv_sdnn',NULL,64,'ms',NULL,'avg',NULL,NULL,'{"connection_id":"import-health","aggregation":null,"samples":1,"sources":["Demo Watch"]}','2026-12-21|hrv_sdnn',0,'2026-12-23T20:00:00Z'),
(5,'qk76lweqyi65i35u5kasdfwm','import-health','hrv_sdnn','2026-12-22|hrv_sdnn',NULL,'2026-12-22','hrv_sdnn',NULL,57,'ms',NULL,'avg',NULL,NULL,'{"connection_id":"import-health","aggregation":null,"samples":1,"sources":["Demo Watch"]}','2026-12-22|hrv_sdnn',0,'2026-12-23T20:00:00Z'),
(6,'b4eg6pba5tno3vemv5syrn5f','import-health','hrv_sdnn','2026-12-23|hrv_sdnn',NULL,'2026-12-23','hrv_sdnn',NULL,39,'ms',NULL,'avg',NULL,NULL,'{"connection_id":"import-health","aggregation":null,"samples":1,"sources":["Demo Watch"]}','2026-12-23|hrv_sdnn',0,'2026-12-23T20:00:00Z'),
(7,'px2lquqoekbctylaxtfkdu7e','import-health','step_count','2026-12-21|step_count',NULL,'2026-12-21','step_count',NULL,8060,'count',NULL,'sum',NULL,NULL,'{"connection_id":"import-health","aggregation":null,"samples":4,"sources":["Demo Watch","Demo iPhone"]}','2026-12-21|step_count',0,'2026-12-23T20:00:00Z'),
(8,'2avgd2bq3f7xgqa242lqzvul','import-health','step_count','2026-12-22|step_count',NULL,'2026-12-22','step_count',NULL,6873,'count',NULL,'sum',NULL,NULL,'{"connection_id":"import-health","aggregation":null,"samples":4,"sources":["Demo Watch","Demo iPhone"]}','2026-12-22|step_count',0,'2026-12-23T20:00:00Z'),
(9,'ackx7qgb7oyu4heex56wxypp','import-health','step_count','2026-12-23|step_count',NULL,'2026-12-23','step_count',NULL,10042,'count',NULL,'sum',NULL,NULL,'{"connection_id":"import-health","aggregation":null,"samples":4,"sources":["Demo Watch","Demo iPhone"]}','2026-12-23|step_count',0,'2026-12-23T20:00:00Z'),
(10,'3mqoahwdi4qkly36js2fjgo4','import-health','heart_rate','2026-12-21|heart_rate',NULL,'2026-12-21','heart_rate',NULL,87.333333,'count/min',NULL,'avg',NULL,NULL,'{"connection_id":"import-health","aggregation":null,"samples":3,"sources":["Demo Watch"]}','2026-12-21|heart_rate',0,'2026-12-23T20:00:00Z'),
(11,'xnzirhodxfcbhwwlcxmmdkrf','import-health','heart_rate','2026-12-22|heart_rate',NULL,'2026-12-22','heart_rate',NULL,85.666667,'count/min',NULL,'avg',NULL,NULL,'{"connection_id":"import-health","aggregation":null,"samples":3,"sources":["Demo Watch"]}','2026-12-22|heart_rate',0,'2026-12-23T20:00:00Z'),
(12,'vqh772jpgovlz4234wcaqq3v','import-health','heart_rate','2026-12-23|heart_rate',NULL,'2026-12-23','heart_rate',NULL,101,'count/min',NULL,'avg',NULL,NULL,'{"connection_id":"import-health","aggregation":null,"samples":3,"sources":["Demo Watch"]}','2026-12-23|heart_rate',0,'2026-12-23T20:00:00Z'),
(13,'3ycdol4ydvom3m4swytsk2p3','import-health','active_energy','2026-12-21|active_energy',NULL,'2026-12-21','active_energy',NULL,376,'kcal',NULL,'sum',NULL,NULL,'{"connection_id":"import-health","aggregation":null,"samples":1,"sources":["Demo Watch"]}','2026-12-21|active_energy',0,'2026-12-23T20:00:00Z'),
(14,'6g2girochxsywif3epokxg67','import-health','active_energy','2026-12-22|active_energy',NULL,'2026-12-22','active_energy',NULL,609,'kcal',NULL,'sum',NULL,NULL,'{"connection_id":"import-health","aggregation":null,"samples":1,"sources":["Demo Watch"]}','2026-12-22|active_energy',0,'2026-12-23T20:00:00Z'),
(15,'h2nuasw64rw2v22bsngkkb6a','import-health','active_energy','2026-12-23|active_energy',NULL,'2026-12-23','active_energy',NULL,606,'kcal',NULL,'sum',NULL,NULL,'{"connection_id":"import-health","aggregation":null,"samples":1,"sources":["Demo Watch"]}','2026-12-23|active_energy',0,'2026-12-23T20:00:00Z');
INSERT INTO "records_health_sleep_session" VALUES
(1,'p43e7gqb64r25obnt5usn2hb','import-health','sleep','2026-12-20T22:30:00Z',NULL,'2026-12-20T22:30:00Z','2026-12-20','2026-12-21T06:37:00Z','2026-12-21',0,27120,29220,NULL,'{"connection_id":"import-health","sources":["Demo Watch"]}','2026-12-20T22:30:00Z',0,'2026-12-23T20:00:00Z',3900,5220,18000,480),
(2,'a2bf7v5osh6qyin6f2ceemja','import-health','sleep','2026-12-21T23:23:00Z',NULL,'2026-12-21T23:23:00Z','2026-12-21','2026-12-22T06:54:00Z','2026-12-22',0,24540,27060,NULL,'{"connection_id":"import-health","sources":["Demo Watch"]}','2026-12-21T23:23:00Z',0,'2026-12-23T20:00:00Z',3960,4440,16140,900),
(3,'xrpgfwcq6glqznb5ge2djigh','import-health','sleep','2026-12-22T23:06:00Z',NULL,'2026-12-22T23:06:00Z','2026-12-22','2026-12-23T06:44:00Z','2026-12-23',0,25560,27480,NULL,'{"connection_id":"import-health","sources":["Demo Watch"]}','2026-12-22T23:06:00Z',0,'2026-12-23T20:00:00Z',4560,5700,15300,300),
(4,'1f832322ecb230a2/p43e7gqb64r25obnt5usn2hb','import-health','1f832322ecb230a2/sleep','2026-12-20T22:30:00Z',NULL,'2026-12-20T22:30:00Z','2026-12-20','2026-12-21T06:37:00Z','2026-12-21',0,27120,29220,NULL,'{"connection_id":"import-health","sources":["Demo Watch"]}','2026-12-20T22:30:00Z',0,'2026-12-23T20:00:00Z',3900,5220,18000,480),
(5,'1f832322ecb230a2/a2bf7v5osh6qyin6f2ceemja','import-health','1f832322ecb230a2/sleep','2026-12-21T23:23:00Z',NULL,'2026-12-21T23:23:00Z','2026-12-21','2026-12-22T06:54:00Z','2026-12-22',0,24540,27060,NULL,'{"connection_id":"import-health","sources":["Demo Watch"]}','2026-12-21T23:23:00Z',0,'2026-12-23T20:00:00Z',3960,4440,16140,900),
(6,'1f832322ecb230a2/xrpgfwcq6glqznb5ge2djigh','import-health','1f832322ecb230a2/sleep','2026-12-22T23:06:00Z',NULL,'2026-12-22T23:06:00Z','2026-12-22','2026-12-23T06:44:00Z','2026-12-23',0,25560,27480,NULL,'{"connection_id":"import-health","sources":["Demo Watch"]}','2026-12-22T23:06:00Z',0,'2026-12-23T20:00:00Z',4560,5700,15300,300);
INSERT INTO "records_health_workout" VALUES
(1,'cuhvkgx5drgfzmpdkyfm5fxc','import-health','','running|Demo Watch|2026-12-22T10:00:00Z',NULL,'2026-12-22T10:00:00Z','2026-12-22','2026-12-22T10:32:00Z','2026-12-22','running',NULL,1920,320,5330,146,178,NULL,'running','{"duration":"32","durationUnit":"min","endDate":"2026-12-22 10:32:00 +0000","sourceName":"Demo Watch","startDate":"2026-12-22 10:00:00 +0000","workoutActivityType":"HKWorkoutActivityTypeRunning"}','2026-12-23T20:00:00Z','Demo Watch',NULL,'cuhvkgx5drgfzmpdkyfm5fxc',0),
(2,'yrzrwzqtxynrcib7vquakc5v','import-health','','running|Demo Run Tracker|2026-12-22T10:01:00Z',NULL,'2026-12-22T10:01:00Z','2026-12-22','2026-12-22T10:32:00Z','2026-12-22','running',NULL,1860,NULL,5420,NULL,NULL,NULL,'running','{"duration":"31","durationUnit":"min","endDate":"2026-12-22 10:32:00 +0000","sourceName":"Demo Run Tracker","startDate":"2026-12-22 10:01:00 +0000","workoutActivityType":"HKWorkoutActivityTypeRunning"}','2026-12-23T20:00:00Z','Demo Run Tracker',NULL,'cuhvkgx5drgfzmpdkyfm5fxc',1);
INSERT INTO "records_mail" VALUES
(1,'ef43bgq2jxrxgndgkcbkddm5','import-mail','','594654f91d7ef4166a5a3dae',NULL,'2026-12-22T08:06:00Z','2026-12-22','2026-12-22T08:06:00Z','2026-12-22','d06e504d58b1e710f59de439',NULL,'<2026-12-22.0@example.org>',NULL,'inkwell.books@example.org',NULL,'Inkwell Books',NULL,'["robin.sample@example.org"]','robin.sample@example.org','New on our shelves',NULL,'Hello Robin, Three novels for a rainy weekend. Inkwell Books',NULL,0,0,'inbox',NULL,'Inbox, Unread',NULL,NULL,'new on our shelves hello robin three novels for a rainy weekend inkwell books inkwell books inkwell books example org robin sample example org','{"headers":{"date":"Tue, 22 Dec 2026 08:06:00 +0000","from":"Inkwell Books <inkwell.books@example.org>","to":"Robin Sample <robin.sample@example.org>","subject":"New on our shelves","message-id":"<2026-12-22.0@example.org>","list-unsubscribe":"<https://example.org/leave>"},"body":"Hello Robin,\n\nThree novels for a rainy weekend.\n\nInkwell Books","attachments":[],"answered":false,"draft":false}','2026-12-23T20:00:00Z','[]',NULL,1,0,0,'[]',NULL,'ef43bgq2jxrxgndgkcbkddm5',0,'["Inbox","Unread"]','inboxunread'),
(2,'qrlwcsqfrpbfbtmqn5zler3r','import-mail','','309981e67802b6f6f28fbb95',NULL,'2026-12-23T08:02:00Z','2026-12-23','2026-12-23T08:02:00Z','2026-12-23','0abb004db08501c1dbec1429',NULL,'<2026-12-23.0@example.org>',NULL,'amara.quintero@example.org',NULL,'Amara Quintero',NULL,'["robin.sample@example.org"]','robin.sample@example.org','Photos from the walk',NULL,'Hello Robin, I have finally sorted them. The one by the lighthouse is the best. Amara Quintero',NULL,0,0,'inbox',NULL,'Inbox, Unread',NULL,NULL,'photos from the walk hello robin i have finally sorted them the one by the lighthouse is the best amara quintero amara quintero amara quintero example org robin sample example org','{"headers":{"date":"Wed, 23 Dec 2026 08:02:00 +0000","from":"Amara Quintero <amara.quintero@example.org>","to":"Robin Sample <robin.sample@example.org>","subject":"Photos from the walk","message-id":"<2026-12-23.0@example.org>"},"body":"Hello Robin,\n\nI have finally sorted them. The one by the lighthouse is the best.\n\nAmara Quintero","attachments":[],"answered":false,"draft":false}','2026-12-23T20:00:00Z','[]',NULL,0,0,0,'[]',NULL,'qrlwcsqfrpbfbtmqn5zler3r',0,'["Inbox","Unread"]','inboxunread'),
(3,'6bggnx6g2kxhewbwaivnpshd','import-mail','','3093e8ae090d02f2638ec569',NULL,NULL,NULL,NULL,NULL,'ade2c1da668627b10d6337cb',NULL,NULL,NULL,'a@example.org',NULL,NULL,NULL,'[]',NULL,'Hi',NULL,'Hi',NULL,1,0,'other',NULL,NULL,NULL,NULL,'hi hi a example org','{"headers":{"from":"a@example.org","subject":"Hi"},"body":"Hi","attachments":[],"answered":false,"draft":false}','2026-12-23T20:00:00Z','[]',NULL,0,0,0,'[]',NULL,'6bggnx6g2kxhewbwaivnpshd',0,NULL,NULL);
INSERT INTO "renames" VALUES
(1,'mail-c17fcf11','mail:folder_name','2c5b4f6c5cb07666','personal',1);
INSERT INTO "sample_days" VALUES
(1,'2026-12-20',1797805800,1797805800,1,1,29220.0,29220,29220),
(1,'2026-12-21',1797895380,1797895380,1,1,27060.0,27060,27060),
(1,'2026-12-22',1797980760,1797980760,1,1,27480.0,27480,27480),
(2,'2026-12-21',1797821700,1797821700,1,1,480.0,480,480),
(2,'2026-12-22',1797908220,1797908220,1,1,900.0,900,900),
(2,'2026-12-23',1797993540,1797993540,1,1,300.0,300,300),
(3,'2026-12-20',1797806700,1797806700,1,1,3900.0,3900,3900),
(3,'2026-12-21',1797896280,1797896280,1,1,3960.0,3960,3960),
(3,'2026-12-22',1797981660,1797981660,1,1,4560.0,4560,4560),
(4,'2026-12-20',1797810600,1797810600,1,1,11100.0,11100,11100),
(4,'2026-12-21',1797822180,1797822180,1,1,6900.0,6900,6900),
(4,'2026-12-22',1797900240,1797909120,2,2,16140.0,7980,8160),
(4,'2026-12-23',1797986220,1797993840,2,2,15300.0,7320,7980),
(5,'2026-12-21',1797829080,1797829080,1,1,5220.0,5220,5220),
(5,'2026-12-22',1797917280,1797917280,1,1,4440.0,4440,4440),
(5,'2026-12-23',1798001820,1798001820,1,1,5700.0,5700,5700),
(6,'2026-12-21',1797841800,1797841800,1,1,55.0,55,55),
(6,'2026-12-22',1797928200,1797928200,1,1,54.0,54,54),
(6,'2026-12-23',1798014600,1798014600,1,1,56.0,56,56),
(7,'2026-12-21',1797841800,1797841800,1,1,64.0,64,64),
(7,'2026-12-22',1797928200,1797928200,1,1,57.0,57,57),
(7,'2026-12-23',1798014600,1798014600,1,1,39.0,39,39),
(8,'2026-12-21',1797841800,1797874200,3,3,8060.0,1370,3999),
(8,'2026-12-22',1797928200,1797960600,3,3,6873.0,2113,2621),
(8,'2026-12-23',1798014600,1798047000,3,3,10042.0,1676,4248),
(9,'2026-12-21',1797841800,1797874200,3,3,262.0,85,90),
(9,'2026-12-22',1797928200,1797960600,3,3,257.0,82,91),
(9,'2026-12-23',1798014600,1798047000,3,3,303.0,99,104),
(10,'2026-12-21',1797874200,1797874200,1,1,3599.0,3599,3599),
(10,'2026-12-22',1797960600,1797960600,1,1,1901.0,1901,1901),
(10,'2026-12-23',1798047000,1798047000,1,1,1508.0,1508,1508),
(11,'2026-12-21',1797841800,1797841800,1,1,376.0,376,376),
(11,'2026-12-22',1797928200,1797928200,1,1,609.0,609,609),
(11,'2026-12-23',1798014600,1798014600,1,1,606.0,606,606);
INSERT INTO "sample_kinds" VALUES
(11,'["import-health","","active_energy",null,"kcal",null,null,null,"Demo Watch",null,"active_energy|\u0004|\u0001|\u0002|","","{\"type\":\"HKQuantityTypeIdentifierActiveEnergyBurned\",\"value\":\"","\",\"unit\":\"kcal\",\"startDate\":\"\u0003\"}",0," +0000"]'),
(9,'["import-health","","heart_rate",null,"count/min",null,null,null,"Demo Watch",null,"heart_rate|\u0004|\u0001|\u0001|","","{\"type\":\"HKQuantityTypeIdentifierHeartRate\",\"value\":\"","\",\"unit\":\"count/min\",\"startDate\":\"\u0003\"}",0," +0000"]'),
(7,'["import-health","","hrv_sdnn",null,"ms",null,null,null,"Demo Watch",null,"hrv_sdnn|\u0004|\u0001|\u0001|","","{\"type\":\"HKQuantityTypeIdentifierHeartRateVariabilitySDNN\",\"value\":\"","\",\"unit\":\"ms\",\"startDate\":\"\u0003\"}",0," +0000"]'),
(6,'["import-health","","resting_heart_rate",null,"count/min",null,null,null,"Demo Watch",null,"resting_heart_rate|\u0004|\u0001|\u0001|","","{\"type\":\"HKQuantityTypeIdentifierRestingHeartRate\",\"value\":\"","\",\"unit\":\"count/min\",\"startDate\":\"\u0003\"}",0," +0000"]'),
(2,'["import-health","","sleep_awake",null,"s",null,null,null,"Demo Watch",null,"sleep_awake|\u0004|\u0001|\u0002|","","{\"type\":\"HKCategoryTypeIdentifierSleepAnalysis\",\"value\":\"HKCategoryValueSleepAnalysisAwake\",\"unit\":\"\",\"startDate\":\"\u0003\"}","",0," +0000"]'),
(4,'["import-health","","sleep_core",null,"s",null,null,null,"Demo Watch",null,"sleep_core|\u0004|\u0001|\u0002|","","{\"type\":\"HKCategoryTypeIdentifierSleepAnalysis\",\"value\":\"HKCategoryValueSleepAnalysisAsleepCore\",\"unit\":\"\",\"startDate\":\"\u0003\"}","",0," +0000"]'),
(3,'["import-health","","sleep_deep",null,"s",null,null,null,"Demo Watch",null,"sleep_deep|\u0004|\u0001|\u0002|","","{\"type\":\"HKCategoryTypeIdentifierSleepAnalysis\",\"value\":\"HKCategoryValueSleepAnalysisAsleepDeep\",\"unit\":\"\",\"startDate\":\"\u0003\"}","",0," +0000"]'),
(1,'["import-health","","sleep_in_bed",null,"s",null,null,null,"Demo Watch",null,"sleep_in_bed|\u0004|\u0001|\u0002|","","{\"type\":\"HKCategoryTypeIdentifierSleepAnalysis\",\"value\":\"HKCategoryValueSleepAnalysisInBed\",\"unit\":\"\",\"startDate\":\"\u0003\"}","",0," +0000"]'),
(5,'["import-health","","sleep_rem",null,"s",null,null,null,"Demo Watch",null,"sleep_rem|\u0004|\u0001|\u0002|","","{\"type\":\"HKCategoryTypeIdentifierSleepAnalysis\",\"value\":\"HKCategoryValueSleepAnalysisAsleepREM\",\"unit\":\"\",\"startDate\":\"\u0003\"}","",0," +0000"]'),
(8,'["import-health","","step_count",null,"count",null,null,null,"Demo Watch",null,"step_count|\u0004|\u0001|\u0002|","","{\"type\":\"HKQuantityTypeIdentifierStepCount\",\"value\":\"","\",\"unit\":\"count\",\"startDate\":\"\u0003\"}",0," +0000"]'),
(10,'["import-health","","step_count",null,"count",null,null,null,"Demo iPhone",null,"step_count|\u0004|\u0001|\u0002|","","{\"type\":\"HKQuantityTypeIdentifierStepCount\",\"value\":\"","\",\"unit\":\"count\",\"startDate\":\"\u0003\"}",0," +0000"]');
INSERT INTO "samples" VALUES
(1,1,1797805800,29220,2461395,1,29220,1798056000,'sleep_in_bed',X'F72A0BF999672872772759B539','29220.0',NULL,''),
(2,2,1797821700,480,2461396,0,480,1798056000,'sleep_awake',X'62F43CD14FC23A93AB591B935B','480.0',NULL,''),
(3,3,1797806700,3900,2461395,0,3900,1798056000,'sleep_deep',X'B125CFBF020AA4D96CD4E243D1','3900.0',NULL,''),
(4,4,1797810600,11100,2461395,1,11100,1798056000,'sleep_core',X'73364BCA01A242EFD92ACF4111','11100.0',NULL,''),
(5,4,1797822180,6900,2461396,0,6900,1798056000,'sleep_core',X'73364B2A8F17B108948820879A','6900.0',NULL,''),
(6,5,1797829080,5220,2461396,0,5220,1798056000,'sleep_rem',X'60C72B519C56761045998C28F6','5220.0',NULL,''),
(7,6,1797841800,0,2461396,0,55,1798056000,'resting_heart_rate',X'893C2476E76C5CDA642B2F101D','55.0',NULL,'55'),
(8,7,1797841800,0,2461396,0,64,1798056000,'hrv_sdnn',X'709A39FE773549E4D281BCE9FA','64.0',NULL,'64'),
(9,8,1797841800,3600,2461396,0,1370,1798056000,'step_count',X'66A33CF1BF08B59CDDED6866AD','1370.0',NULL,'1370'),
(10,9,1797841800,0,2461396,0,90,1798056000,'heart_rate',X'97A59AC4856B9153FC7924FFA7','90.0',NULL,'90'),
(11,8,1797856200,3600,2461396,0,2691,1798056000,'step_count',X'66A33C8D14D8E5F9B3B2678FFC','2691.0',NULL,'2691'),
(12,9,1797856200,0,2461396,0,87,1798056000,'heart_rate',X'97A59A1D956AAB667D6AEC0365','87.0',NULL,'87'),
(13,8,1797874200,3600,2461396,0,3999,1798056000,'step_count',X'66A33CF9EAEFA9678DE2F68F70','3999.0',NULL,'3999'),
(14,9,1797874200,0,2461396,0,85,1798056000,'heart_rate',X'97A59A7A8604E611EE8E3434D0','85.0',NULL,'85'),
(15,10,1797874200,3600,2461396,0,3599,1798056000,'step_count',X'66A33CE265A4AA97D6EE042106','3599.0',NULL,'3599'),
(16,11,1797841800,36000,2461396,0,376,1798056000,'active_energy',X'FCAF0B65ED5ACA51EB5582AB51','376.0',NULL,'376'),
(17,1,1797895380,27060,2461396,1,27060,1798056000,'sleep_in_bed',X'F72A0B9E0902F79004852A4AA7','27060.0',NULL,''),
(18,2,1797908220,900,2461397,0,900,1798056000,'sleep_awake',X'62F43CC56A9F4CD93AEDDDE59E','900.0',NULL,''),
(19,3,1797896280,3960,2461396,1,3960,1798056000,'sleep_deep',X'B125CF187EF25BAC148610F575','3960.0',NULL,''),
(20,4,1797900240,7980,2461397,0,7980,1798056000,'sleep_core',X'73364B7448BF9C87FA3935BB94','7980.0',NULL,''),
(21,4,1797909120,8160,2461397,0,8160,1798056000,'sleep_core',X'73364BFFD4B4E89A2E46AB3B4E','8160.0',NULL,''),
(22,5,1797917280,4440,2461397,0,4440,1798056000,'sleep_rem',X'60C72B3E1E248155A69CBD3D94','4440.0',NULL,''),
(23,6,1797928200,0,2461397,0,54,1798056000,'resting_heart_rate',X'893C2480BEE8AB653658145939','54.0',NULL,'54'),
(24,7,1797928200,0,2461397,0,57,1798056000,'hrv_sdnn',X'709A396960B72E80C17B807F72','57.0',NULL,'57'),
(25,8,1797928200,3600,2461397,0,2621,1798056000,'step_count',X'66A33C2D7C3D4F993C3CFBFF42','2621.0',NULL,'2621'),
(26,9,1797928200,0,2461397,0,91,1798056000,'heart_rate',X'97A59A8A1F8C95008F365D755C','91.0',NULL,'91'),
(27,8,1797942600,3600,2461397,0,2139,1798056000,'step_count',X'66A33C8BA7C33A4BC739BFEFC5','2139.0',NULL,'2139'),
(28,9,1797942600,0,2461397,0,82,1798056000,'heart_rate',X'97A59A54730BAEF414960927A7','82.0',NULL,'82'),
(29,8,1797960600,3600,2461397,0,2113,1798056000,'step_count',X'66A33C2E9C4105933BD1E548D5','2113.0',NULL,'2113'),
(30,9,1797960600,0,2461397,0,84,1798056000,'heart_rate',X'97A59AB2AEB691858B18E2E935','84.0',NULL,'84'),
(31,10,1797960600,3600,2461397,0,1901,1798056000,'step_count',X'66A33C2A0E6BFD6FEA9FECCC38','1901.0',NULL,'1901'),
(32,11,1797928200,36000,2461397,0,609,1798056000,'active_energy',X'FCAF0B13BFC885E841EBC25D1E','609.0',NULL,'609'),
(33,1,1797980760,27480,2461397,1,27480,1798056000,'sleep_in_bed',X'F72A0B8B9E76C714A75F969DB3','27480.0',NULL,''),
(34,2,1797993540,300,2461398,0,300,1798056000,'sleep_awake',X'62F43C9ADE44B33242B54C453C','300.0',NULL,''),
(35,3,1797981660,4560,2461397,1,4560,1798056000,'sleep_deep',X'B125CFA48915FD5D0E07E61EEF','4560.0',NULL,''),
(36,4,1797986220,7320,2461398,0,7320,1798056000,'sleep_core',X'73364B54EA94EED3DA2756FB93','7320.0',NULL,''),
(37,4,1797993840,7980,2461398,0,7980,1798056000,'sleep_core',X'73364B66CAE195EAC9C2128CBB','7980.0',NULL,''),
(38,5,1798001820,5700,2461398,0,5700,1798056000,'sleep_rem',X'60C72BF34F12A0628A7FAFAE05','5700.0',NULL,''),
(39,6,1798014600,0,2461398,0,56,1798056000,'resting_heart_rate',X'893C24A8E59FB206D6ADC2C131','56.0',NULL,'56'),
(40,7,1798014600,0,2461398,0,39,1798056000,'hrv_sdnn',X'709A3931E4B24680E47609583A','39.0',NULL,'39'),
(41,8,1798014600,3600,2461398,0,4118,1798056000,'step_count',X'66A33CC19414E897562D2FEDE0','4118.0',NULL,'4118'),
(42,9,1798014600,0,2461398,0,99,1798056000,'heart_rate',X'97A59AF5E48B91F2EF7C001043','99.0',NULL,'99'),
(43,8,1798029000,3600,2461398,0,4248,1798056000,'step_count',X'66A33C449C2440527DCA48DCB5','4248.0',NULL,'4248'),
(44,9,1798029000,0,2461398,0,104,1798056000,'heart_rate',X'97A59AB8698E6D9AB26CAA5CE8','104.0',NULL,'104'),
(45,8,1798047000,3600,2461398,0,1676,1798056000,'step_count',X'66A33C5AFF828834B109BA8F2E','1676.0',NULL,'1676'),
(46,9,1798047000,0,2461398,0,100,1798056000,'heart_rate',X'97A59A108C5908227F3F437EAC','100.0',NULL,'100'),
(47,10,1798047000,3600,2461398,0,1508,1798056000,'step_count',X'66A33CC2E22962391F23D9820C','1508.0',NULL,'1508'),
(48,11,1798014600,36000,2461398,0,606,1798056000,'active_energy',X'FCAF0BB759751B3F9ECEDFD388','606.0',NULL,'606');
INSERT INTO "sessions" VALUES
('13376b0d2b65d6eb75bca7fc920af4ee47bb3fc004c4aba8bd72f5f427fa6213','18445d5233223cf8',0,'2025-11-25',1798056000.0,NULL),
('9771372cc7e407b83204b0517d34be93d6a482e7b7217b853ae27285cce19788','46e095999b9f821b',0,'2025-11-25',1798056000.0,NULL);
INSERT INTO "shared_amounts" VALUES
('2026-10-01','vukascfyt2p4fcuy7shizwzd','vukascfyt2p4fcuy7shizwzd',1,0),
('2026-11-01','vukascfyt2p4fcuy7shizwzd','vukascfyt2p4fcuy7shizwzd',1,0),
('2026-11-02','kyn6gntdwujpp6gf7bsnranp','kyn6gntdwujpp6gf7bsnranp',1,0),
('2026-11-03','hafy36jp5f6vus3oc6iw3zvh','hafy36jp5f6vus3oc6iw3zvh',1,0),
('2026-12-01','vukascfyt2p4fcuy7shizwzd','vukascfyt2p4fcuy7shizwzd',1,0),
('2026-12-21','i54ntflk3w3njbdag2arbs4y','i54ntflk3w3njbdag2arbs4y',1,0),
('2026-12-22','i54ntflk3w3njbdag2arbs4y','i54ntflk3w3njbdag2arbs4y',2,0),
('2026-12-23','i54ntflk3w3njbdag2arbs4y','i54ntflk3w3njbdag2arbs4y',1,0);
INSERT INTO "shared_months" VALUES
('hafy36jp5f6vus3oc6iw3zvh','hafy36jp5f6vus3oc6iw3zvh','2026-11',1,0,'2026-11-03','2026-11-03'),
('i54ntflk3w3njbdag2arbs4y','i54ntflk3w3njbdag2arbs4y','2026-12',4,0,'2026-12-21','2026-12-23'),
('kyn6gntdwujpp6gf7bsnranp','kyn6gntdwujpp6gf7bsnranp','2026-11',1,0,'2026-11-02','2026-11-02'),
('vukascfyt2p4fcuy7shizwzd','vukascfyt2p4fcuy7shizwzd','2026-10',1,0,'2026-10-01','2026-10-01'),
('vukascfyt2p4fcuy7shizwzd','vukascfyt2p4fcuy7shizwzd','2026-11',1,0,'2026-11-01','2026-11-01'),
('vukascfyt2p4fcuy7shizwzd','vukascfyt2p4fcuy7shizwzd','2026-12',1,0,'2026-12-01','2026-12-01');
DELETE FROM sqlite_sequence;
INSERT INTO "sqlite_sequence" VALUES
('dirty_days',50),
('finance_backlog',111),
('imports',15),
('finance_rules',1);
INSERT INTO "sync_state" VALUES
('import-finance','bank-account','27d5b8b99e9f7144','{"source_id":"27d5b8b99e9f7144","name":"Current account","number":"27f4b8f58c87ba8a","mask":"1234","account_type":null,"institution":"Demo Bank","currency":"EUR","mixed":false,"balance_at":"2026-12-23","balance":"2500","available":null,"positions_at":null,"reach":"2026-12-23","formats":{"camt":{"named":"1081e05fdde1d2c1"}},"inverted":null,"reworded":false,"marks":[],"opening":[],"default_for":"","payees":{}}'),
('import-finance','bank-account','662c7f2d21e27c93','{"source_id":"662c7f2d21e27c93","name":"Savings account","number":"8d88e7404a2fb7f7","mask":"4321","account_type":null,"institution":"Demo Bank","currency":"EUR","mixed":false,"balance_at":"2026-12-23","balance":"4000","available":null,"positions_at":null,"reach":"2026-12-23","formats":{"camt":{"named":"480729ad1f606f2f"}},"inverted":null,"reworded":false,"marks":[],"opening":[],"default_for":"","payees":{}}'),
('import-finance','bank-account','85cf204e39a57a98','{"source_id":"85cf204e39a57a98","name":"Demo Card","number":null,"mask":null,"account_type":null,"institution":null,"currency":"EUR","mixed":false,"balance_at":null,"balance":null,"available":null,"positions_at":null,"reach":"2026-12-23","formats":{"ea46e5b7fe052ee2":{"signs":"as-written","signs-basis":"evident","signs-stored":"as-written","decimal":"point","currency":"EUR","decimal-basis":"evident","figures":"1,5","named":"72537a84a02e2a55"}},"inverted":false,"reworded":false,"marks":[],"opening":[],"default_for":"","payees":{"ea46e5b7fe052ee2":{"3c494bf3ac7d8fac":-2,"c60869840c21a850":-1,"1a16d3adfc7ce91a":-1}}}'),
('import-finance','bank-account','8e03134422c1ccbc','{"source_id":"8e03134422c1ccbc","name":"Investment 5678","number":"6b4713d2dacf4ef7","mask":"5678","account_type":"investment","institution":"Demo Broker","currency":"EUR","mixed":false,"balance_at":"2026-12-23","balance":"23633.50","available":"125.50","positions_at":"2026-12-23","reach":"2026-12-23","formats":{"OFX":{"named":"711de6f034739f3d"}},"inverted":null,"reworded":false,"marks":[],"opening":[],"default_for":"","payees":{}}'),
('import-finance','bank-account','e00cc7b208e0b3c2','{"source_id":"e00cc7b208e0b3c2","name":"Saver","number":null,"mask":null,"account_type":null,"institution":null,"currency":"EUR","mixed":false,"balance_at":null,"balance":null,"available":null,"positions_at":null,"reach":"2026-11-03","formats":{"76cbeb4763957139":{"signs":"as-written","signs-basis":"guessed","decimal":"point","currency":"EUR","decimal-basis":"evident","figures":"1,3"}},"inverted":null,"reworded":false,"marks":[],"opening":[],"default_for":"","payees":{"76cbeb4763957139":{"cefa285c0f324831":-1}}}'),
('import-finance','bank-account','3f4a047f45f9b6a0','{"source_id":"3f4a047f45f9b6a0","name":"Bills","number":null,"mask":null,"account_type":null,"institution":null,"currency":"EUR","mixed":false,"balance_at":null,"balance":null,"available":null,"positions_at":null,"reach":"2026-12-01","formats":{"3 columns":{"signs":"as-written","signs-basis":"guessed","decimal":"point","currency":"EUR","decimal-basis":"evident","figures":"1,3"}},"inverted":null,"reworded":false,"marks":[],"opening":[],"default_for":"","payees":{"3 columns":{"75877c0cd40b7be4":-3}}}'),
('import-finance','bank-account','4e42c526fec580ec','{"source_id":"4e42c526fec580ec","name":"Closed","number":null,"mask":null,"account_type":null,"institution":null,"currency":"EUR","mixed":false,"balance_at":null,"balance":null,"available":null,"positions_at":null,"reach":"2026-11-02","formats":{"76cbeb4763957139":{"signs":"as-written","signs-basis":"guessed","decimal":"point","currency":"EUR","decimal-basis":"evident","figures":"1,3"}},"inverted":null,"reworded":false,"marks":[],"opening":[],"default_for":"","payees":{"76cbeb4763957139":{"5bef651d258cc45f":-1}}}');
INSERT INTO "unfinished_imports" VALUES
('import-mail','0000000000000000000000000000000000000000000000000000000000000000','cut short.mbox');
INSERT INTO "vault" VALUES
('ledger-key',X'B1311CE2D666E2C068FB90905F87114C29AC9A189CAA6D968E5C0BB9D3A27738BF587FB1C4A1241CE8CB4070E383D6B5FB96B99F8610423CD7931EBB'),
('credential:c17fcf11ebb322bc72fdc76e1deb4e708dcbf68d575dc6bdda2f0897a64cf920',X'0F5228603530276CAA28A1A9170DC5DDF200C9628D82E3175ADB2F1E6E3BD78E8A119231A535E39D0C5F17400C95E27EFE35E3A26EF568D87C4F89A7A8'),
('alert:alert-bf18acfa',X'46B0B623332A367E1277AD10259D99A7D5F2E354FC05F455AC3C8191DD52D7A4B271C80A435F889E5CA4773817E1B753498760602AC6CC5CD600ED9CAD');
INSERT INTO "zone_offsets" VALUES
('0001-01-01T00:00:00Z','+0 seconds');
CREATE TRIGGER mail_text_insert AFTER INSERT ON records_mail BEGIN
    INSERT INTO mail_text (message, connection, arrived, missing)
    VALUES (new._row, new.connection_id, new.received_at, iif(new.has_attachments, 3, 1));
END;
CREATE TRIGGER mail_folders_insert AFTER INSERT ON records_mail BEGIN
    INSERT INTO mail_folders SELECT DISTINCT * FROM mail_folder_names WHERE message = new._row;
END;
COMMIT;
