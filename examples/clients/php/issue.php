<?php
// Issues one boleta, however many attempts or runs it takes:
//   UNAVEZ_URL=http://127.0.0.1:8080 UNAVEZ_API_KEY=uv_test_… php issue.php venta-1042

function call(string $path, ?string $body = null, ?string $key = null): array
{
    $headers = ['Authorization: Bearer ' . getenv('UNAVEZ_API_KEY'), 'Content-Type: application/json'];
    $curl = curl_init(getenv('UNAVEZ_URL') . $path);
    if ($body !== null) {
        $headers[] = "Idempotency-Key: $key";
        curl_setopt($curl, CURLOPT_POSTFIELDS, $body);
    }
    curl_setopt_array($curl, [CURLOPT_HTTPHEADER => $headers, CURLOPT_RETURNTRANSFER => true, CURLOPT_TIMEOUT => 60]);

    for ($attempt = 0; $attempt < 10; $attempt++) {
        $answer = json_decode((string) curl_exec($curl), true);
        $status = curl_getinfo($curl, CURLINFO_RESPONSE_CODE);
        $again = !is_array($answer) || $status === 429 || $status >= 500
            || ($answer['code'] ?? '') === 'idempotency_in_progress';
        if (!$again) {
            return $answer;
        }
        $backoff = min(30, 2 ** $attempt) * random_int(100, 200) / 100;
        usleep((int) (1e6 * max($backoff, curl_getinfo($curl, CURLINFO_RETRY_AFTER))));
    }
    throw new RuntimeException('No answer. Run this again: it cannot issue twice.');
}

// The sale's own id is its key, so a new process makes the same one.
$saleId = $argv[1];
// Encode once: a retry must send the same bytes.
$sale = json_encode([
    'external_id' => $saleId,
    'type' => 'boleta',
    'lines' => [['description' => 'Café pasado', 'quantity' => 2, 'unit_price' => '7.50']],
], JSON_THROW_ON_ERROR);

$answer = call('/v1/documents', $sale, $saleId);
if (($answer['code'] ?? '') === 'external_id_conflict') { // issued before, and its key has expired
    $answer = call('/v1/documents/' . $answer['document_id']);
}
if (isset($answer['code'])) {
    throw new RuntimeException(json_encode($answer));
}
echo "{$answer['series']}-{$answer['number']} {$answer['totals']['payable']} {$answer['id']}\n";
