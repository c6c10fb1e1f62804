-- The tables of both example consumers, for SQLite.
CREATE TABLE IF NOT EXISTS handled_events (id TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS shipments (reference TEXT NOT NULL, payment_id TEXT NOT NULL);

-- Meta may name one person by several keys. Each key leads to the id of one contact or conversation.
CREATE TABLE IF NOT EXISTS known_keys (key TEXT PRIMARY KEY, id TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS contacts (id TEXT PRIMARY KEY, name TEXT);
CREATE TABLE IF NOT EXISTS conversations (id TEXT PRIMARY KEY);

CREATE TABLE IF NOT EXISTS messages (
  id TEXT PRIMARY KEY,
  conversation_id TEXT,
  version INTEGER NOT NULL,
  text TEXT,
  status TEXT,
  deleted INTEGER NOT NULL,
  sent_at TEXT,
  direction TEXT,
  type TEXT,
  media_id TEXT,
  received_at TEXT,
  position INTEGER
);

-- WhatsApp's times are whole seconds. Within one, messages stand as Darban received them, and then as their delivery listed them.
CREATE VIEW IF NOT EXISTS inbox AS
SELECT * FROM messages ORDER BY conversation_id, julianday(sent_at), julianday(received_at), position;
