// npm install && WEBHOOK_SECRET=whsec_… node consumer.js
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import sqlite from "node-sqlite3-wasm";
import { Webhook, WebhookVerificationError } from "standardwebhooks";

const MAX_BYTES = 16 * 1024 * 1024;
const sql = (name) => readFileSync(new URL(`../${name}.sql`, import.meta.url), "utf8");
const upsertMessage = sql("upsert-message");
const placeMessage = sql("place-message");
const STATE_COLUMNS = ["text", "status", "sent_at", "direction", "type", "media_id"];
const webhook = new Webhook(process.env.WEBHOOK_SECRET);
const db = new sqlite.Database(process.env.DATABASE ?? "consumer.db");
db.exec(sql("schema"));

// The event's id is recorded in the same transaction as its effect, so a repeat does nothing and a crash loses nothing.
function handleOnce(event) {
  db.exec("BEGIN IMMEDIATE");
  try {
    if (db.run("INSERT OR IGNORE INTO handled_events VALUES (?)", [event.id]).changes) apply(event);
    db.exec("COMMIT");
  } catch (error) {
    db.exec("ROLLBACK");
    throw error;
  }
}

// Every other type is acknowledged and ignored.
function apply({ type, timestamp, data, context, subject, other_subjects: others = [] }) {
  if (type === "coinland.order.paid") {
    db.run("INSERT INTO shipments VALUES (?, ?)", [data.reference_id, data.payment_id]);
  } else if (type.startsWith("meta.")) {
    const { contact, conversation } = context;
    if (contact) {
      db.run("INSERT INTO contacts VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET name = coalesce(excluded.name, name)",
        [idOf(contact), contact.name]);
    }
    const conversationId = conversation ? idOf(conversation) : null;
    if (conversation) db.run("INSERT OR IGNORE INTO conversations VALUES (?)", [conversationId]);
    for (const { id, version, state } of subject && subject.id !== conversation?.key ? [subject, ...others] : []) {
      db.run(upsertMessage, [id, conversationId, version, state.deleted ?? false, ...STATE_COLUMNS.map((name) => state[name] ?? null)]);
    }
    if (/[._](message|echo|history)$/.test(type) && subject) {
      db.run(placeMessage, [data.id ?? data.message.mid, timestamp, context.position ?? 0]);
    }
  }
}

function idOf({ key, keys }) {
  const id = keys.map((each) => db.get("SELECT id FROM known_keys WHERE key = ?", [each])).find(Boolean)?.id ?? key;
  for (const each of keys) db.run("INSERT OR IGNORE INTO known_keys VALUES (?, ?)", [each, id]);
  return id;
}

const server = createServer(async (request, response) => {
  if (!(request.headers["content-length"] <= MAX_BYTES)) return response.writeHead(413).end();
  try {
    handleOnce(webhook.verify(await buffer(request), request.headers));
    response.writeHead(204).end();
  } catch (error) {
    console.error(error.message);
    response.writeHead(error instanceof WebhookVerificationError ? 401 : 500).end();
  }
});
server.listen(process.env.PORT ?? 3000, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
