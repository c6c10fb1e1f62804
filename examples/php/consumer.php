<?php
// WEBHOOK_SECRET=whsec_… php -S 127.0.0.1:3000 consumer.php
declare(strict_types=1);

function isSigned(string $body): bool
{
    $key = base64_decode(substr((string) getenv('WEBHOOK_SECRET'), strlen('whsec_')), true);
    $time = $_SERVER['HTTP_WEBHOOK_TIMESTAMP'] ?? '';
    if (!$key || !ctype_digit($time) || abs(time() - (int) $time) > 300) {
        return false;
    }
    $signed = ($_SERVER['HTTP_WEBHOOK_ID'] ?? '') . ".$time.$body";
    $expected = 'v1,' . base64_encode(hash_hmac('sha256', $signed, $key, true));
    // During a rotation there are two signatures.
    $offered = explode(' ', $_SERVER['HTTP_WEBHOOK_SIGNATURE'] ?? '');
    return (bool) array_filter($offered, fn ($signature) => hash_equals($expected, $signature));
}

function run(PDO $db, string $sql, array $values): PDOStatement
{
    $statement = $db->prepare($sql);
    $statement->execute($values);
    return $statement;
}

function idOf(PDO $db, array $named): string
{
    $known = array_map(fn ($key) => run($db, 'SELECT id FROM known_keys WHERE key = ?', [$key])->fetchColumn(), $named['keys']);
    $id = current(array_filter($known)) ?: $named['key'];
    foreach ($named['keys'] as $key) {
        run($db, 'INSERT OR IGNORE INTO known_keys VALUES (?, ?)', [$key, $id]);
    }
    return $id;
}

// Every other type is acknowledged and ignored.
function apply(PDO $db, array $event): void
{
    if ($event['type'] === 'coinland.order.paid') {
        run($db, 'INSERT INTO shipments VALUES (?, ?)', [$event['data']['reference_id'], $event['data']['payment_id']]);
    } elseif (str_starts_with($event['type'], 'meta.')) {
        $contact = $event['context']['contact'] ?? null;
        $conversation = $event['context']['conversation'] ?? null;
        if ($contact) {
            run($db, 'INSERT INTO contacts VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET name = coalesce(excluded.name, name)',
                [idOf($db, $contact), $contact['name']]);
        }
        $conversationId = $conversation ? idOf($db, $conversation) : null;
        if ($conversation) {
            run($db, 'INSERT OR IGNORE INTO conversations VALUES (?)', [$conversationId]);
        }
        $isMessage = isset($event['subject']) && $event['subject']['id'] !== ($conversation['key'] ?? null);
        foreach ($isMessage ? [$event['subject'], ...$event['other_subjects'] ?? []] : [] as $message) {
            $state = $message['state'];
            $columns = array_map(fn ($name) => $state[$name] ?? null, ['text', 'status', 'sent_at', 'direction', 'type', 'media_id']);
            run($db, file_get_contents(__DIR__ . '/../upsert-message.sql'),
                [$message['id'], $conversationId, $message['version'], (int) isset($state['deleted']), ...$columns]);
        }
        if ($isMessage && preg_match('/[._](message|echo|history)$/', $event['type'])) {
            run($db, file_get_contents(__DIR__ . '/../place-message.sql'),
                [$event['data']['id'] ?? $event['data']['message']['mid'], $event['timestamp'], $event['context']['position'] ?? 0]);
        }
    }
}

// Whatever goes wrong below, Darban must not hear a 2xx.
http_response_code(500);
$body = file_get_contents('php://input');
if (!isSigned($body)) {
    http_response_code(401);
    exit;
}
$event = json_decode($body, true, flags: JSON_THROW_ON_ERROR | JSON_BIGINT_AS_STRING);
$db = new PDO('sqlite:' . (getenv('DATABASE') ?: 'consumer.db'));
$db->exec(file_get_contents(__DIR__ . '/../schema.sql'));

// The event's id is recorded in the same transaction as its effect, so a repeat does nothing and a crash loses nothing.
$db->exec('BEGIN IMMEDIATE');
if (run($db, 'INSERT OR IGNORE INTO handled_events VALUES (?)', [$event['id']])->rowCount() === 1) {
    apply($db, $event);
}
$db->exec('COMMIT');
http_response_code(204);
