-- Upsert if newer. A field that the state lacks is unknown, so what is stored stays; a deleted message keeps no content.
INSERT INTO messages (id, conversation_id, version, deleted, text, status, sent_at, direction, type, media_id)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
  conversation_id = coalesce(conversation_id, excluded.conversation_id),
  version = excluded.version,
  deleted = deleted OR excluded.deleted,
  text = CASE WHEN deleted OR excluded.deleted THEN NULL ELSE coalesce(excluded.text, text) END,
  status = coalesce(excluded.status, status),
  sent_at = coalesce(excluded.sent_at, sent_at),
  direction = coalesce(excluded.direction, direction),
  type = coalesce(excluded.type, type),
  media_id = CASE WHEN deleted OR excluded.deleted THEN NULL ELSE coalesce(excluded.media_id, media_id) END
WHERE excluded.version > version
