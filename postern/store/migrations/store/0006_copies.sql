-- Lets daily figures and sleep have ranked copies. Each connection's figure for a day is one.

ALTER TABLE records_health_daily ADD COLUMN _copy_group TEXT;
ALTER TABLE records_health_daily ADD COLUMN _copy_rank INTEGER NOT NULL DEFAULT 0;
DROP INDEX idx_records_health_daily_id;
CREATE UNIQUE INDEX "idx_records_health_daily_id_connection_id"
    ON "records_health_daily" ("id", "connection_id");
CREATE INDEX "idx_records_health_daily__copy_group__copy_rank"
    ON "records_health_daily" ("_copy_group", "_copy_rank");
DROP INDEX idx_records_health_daily_day_id;
CREATE INDEX "idx_records_health_daily_day_id__copy_rank"
    ON "records_health_daily" ("day", "id" desc, "_copy_rank");
DROP INDEX idx_records_health_daily_metric_type_day_id;
CREATE INDEX "idx_records_health_daily_metric_type_day_id__copy_rank"
    ON "records_health_daily" ("metric_type", "day", "id" desc, "_copy_rank");

ALTER TABLE records_health_sleep_session ADD COLUMN _copy_group TEXT;
ALTER TABLE records_health_sleep_session ADD COLUMN _copy_rank INTEGER NOT NULL DEFAULT 0;
DROP INDEX idx_records_health_sleep_session_id;
CREATE UNIQUE INDEX "idx_records_health_sleep_session_id_connection_id"
    ON "records_health_sleep_session" ("id", "connection_id");
CREATE INDEX "idx_records_health_sleep_session__copy_group__copy_rank"
    ON "records_health_sleep_session" ("_copy_group", "_copy_rank");
DROP INDEX idx_records_health_sleep_session_started_at_id;
CREATE INDEX "idx_records_health_sleep_session_started_at_id__copy_rank"
    ON "records_health_sleep_session" ("started_at", "id" desc, "_copy_rank");

-- Only the best copies are stored so far. With samples from one connection, there are no others.
INSERT OR IGNORE INTO dirty_days (first_day, last_day, metric)
SELECT * FROM (
    SELECT day, day, metric_type FROM records_health_daily
    UNION SELECT ended_at__day, ended_at__day, 'sleep_in_bed' FROM records_health_sleep_session
)
WHERE (SELECT min(connection_id) != max(connection_id) FROM records_health_sample);
