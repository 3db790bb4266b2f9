-- Lets a key that is limited to a folder, or to one of Gmail's labels, read its mail in order.

-- The names that each message is filed under, in lower case: its labels, or else its folder's.
CREATE VIEW mail_folder_names AS
SELECT _row AS message, value AS name, received_at, records_mail.id
FROM records_mail, json_each('[' || replace(
    json_quote(coalesce(folder_name__caseless, lower(folder_name))),
    ', ',
    iif(connection_id = 'import-mail' OR json_extract(raw, '$.labels') IS NOT NULL, '","', ', ')
) || ']')
WHERE folder_name NOT NULL;

CREATE TABLE mail_folders (
    message INTEGER NOT NULL,
    name TEXT NOT NULL,
    received_at TEXT,
    id TEXT NOT NULL,
    PRIMARY KEY (message, name)
) WITHOUT ROWID;
INSERT OR IGNORE INTO mail_folders SELECT * FROM mail_folder_names;
CREATE INDEX mail_folders_in_order ON mail_folders (name, received_at, id DESC);

CREATE TRIGGER mail_folders_insert AFTER INSERT ON records_mail BEGIN
    INSERT INTO mail_folders SELECT DISTINCT * FROM mail_folder_names WHERE message = new._row;
END;
CREATE TRIGGER mail_folders_delete AFTER DELETE ON records_mail BEGIN
    DELETE FROM mail_folders WHERE message = old._row;
END;
CREATE TRIGGER mail_folders_update
AFTER UPDATE OF id, connection_id, received_at, folder_name, folder_name__caseless, raw
ON records_mail BEGIN
    DELETE FROM mail_folders WHERE message = old._row;
    INSERT INTO mail_folders SELECT DISTINCT * FROM mail_folder_names WHERE message = new._row;
END;
