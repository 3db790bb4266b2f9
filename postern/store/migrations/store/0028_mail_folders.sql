-- Lets a key that is limited to a folder, or to one of Gmail's labels, read its mail in order.

ALTER TABLE records_mail ADD COLUMN labels TEXT;
ALTER TABLE records_mail ADD COLUMN labels__caseless TEXT;
-- So that limits hold from the start. store/sectors/mail/filling.py then reads what `raw` has.
UPDATE records_mail SET
    labels = '[' || replace(json_quote(folder_name), ', ', '","') || ']',
    labels__caseless = replace(coalesce(folder_name__caseless, lower(folder_name)), ', ', char(31))
WHERE folder_name NOT NULL
    AND (connection_id = 'import-mail' OR json_array_length(raw, '$.labels'));

-- The names that each message is filed under, in lower case: its labels, or else its folder's.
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
INSERT OR IGNORE INTO mail_folders SELECT * FROM mail_folder_names;
CREATE INDEX mail_folders_in_order ON mail_folders (name, received_at, id DESC);

CREATE TRIGGER mail_folders_insert AFTER INSERT ON records_mail BEGIN
    INSERT INTO mail_folders SELECT DISTINCT * FROM mail_folder_names WHERE message = new._row;
END;
CREATE TRIGGER mail_folders_delete AFTER DELETE ON records_mail BEGIN
    DELETE FROM mail_folders WHERE message = old._row;
END;
CREATE TRIGGER mail_folders_update
AFTER UPDATE OF id, received_at, folder_name, folder_name__caseless, labels__caseless
ON records_mail BEGIN
    DELETE FROM mail_folders WHERE message = old._row;
    INSERT INTO mail_folders SELECT DISTINCT * FROM mail_folder_names WHERE message = new._row;
END;

-- Release 0.1's imports whose labels were split above. A later import has `draft` in its `raw`.
CREATE INDEX mail_with_split_labels ON records_mail (connection_id)
WHERE connection_id = 'import-mail' AND instr(folder_name, ', ') AND json_type(raw, '$.draft') IS NULL;
