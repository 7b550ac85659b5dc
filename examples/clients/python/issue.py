"""Issues one boleta, however many attempts or runs it takes:

UNAVEZ_URL=http://127.0.0.1:8080 UNAVEZ_API_KEY=uv_test_… python3 issue.py venta-1042
"""

import http.client
import json
import os
import random
import sys
import time
import urllib.error
import urllib.request


def call(path, body=None, key=None):
    request = urllib.request.Request(os.environ["UNAVEZ_URL"] + path, body, {"Content-Type": "application/json"})
    request.add_unredirected_header("Authorization", "Bearer " + os.environ["UNAVEZ_API_KEY"])
    if key:
        request.add_header("Idempotency-Key", key)

    for attempt in range(10):
        wait = min(30, 2**attempt) * random.uniform(1, 2)
        try:
            try:
                response = urllib.request.urlopen(request, timeout=60)
            except urllib.error.HTTPError as refusal:
                response = refusal
            with response:
                answer = json.load(response)
            if response.status != 429 and response.status < 500 and answer.get("code") != "idempotency_in_progress":
                return answer
            wait = max(wait, int(response.headers.get("Retry-After", 0)))
        except (OSError, http.client.HTTPException, ValueError) as failure:
            print("Trying again:", failure, file=sys.stderr)
        time.sleep(wait)
    sys.exit("No answer. Run this again: it cannot issue twice.")


# The sale's own id is its key, so a new process makes the same one.
sale_id = sys.argv[1]
# Encode once: a retry must send the same bytes.
sale = json.dumps({
    "external_id": sale_id,
    "type": "boleta",
    "lines": [{"description": "Café pasado", "quantity": 2, "unit_price": "7.50"}],
}).encode()

answer = call("/v1/documents", sale, sale_id)
if answer.get("code") == "external_id_conflict":  # issued before, and its key has expired
    answer = call("/v1/documents/" + answer["document_id"])
if "code" in answer:
    sys.exit(json.dumps(answer))
print(f"{answer['series']}-{answer['number']}", answer["totals"]["payable"], answer["id"])
