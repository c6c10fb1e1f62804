-- Upsert if newer. A field that the state lacks is unknown, so what is stored stays; a deleted message keeps no text.
INSERT INTO messages (id, conversation_id, version, text, status, deleted) VALUES (?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
  conversation_id = coalesce(conversation_id, excluded.conversation_id),
  version = excluded.version,
  text = CASE WHEN deleted OR excluded.deleted THEN NULL ELSE coalesce(excluded.text, text) END,
  status = coalesce(excluded.status, status),
  deleted = deleted OR excluded.deleted
WHERE excluded.version > version
