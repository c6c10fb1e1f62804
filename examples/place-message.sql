-- A message's place comes from its own event, even when an edit or a receipt came first. Of two copies, the earlier counts.
UPDATE messages SET received_at = ?2, position = ?3
WHERE id = ?1 AND (received_at IS NULL OR julianday(?2) < julianday(received_at))
