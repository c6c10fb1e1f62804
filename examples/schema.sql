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
  deleted INTEGER NOT NULL
);
