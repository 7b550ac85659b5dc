// Issues one boleta, however many attempts or runs it takes:
//   export UNAVEZ_URL=http://127.0.0.1:8080 UNAVEZ_API_KEY=uv_test_…
//   npm ci && npm run types && npm start venta-1042
import { setTimeout as sleep } from "node:timers/promises";
import type { components } from "./unavez.js";

type Schemas = components["schemas"];

async function call(path: string, change?: { body: string; key: string }): Promise<Schemas["Document"] | Schemas["Error"]> {
  for (let attempt = 0; attempt < 10; attempt++) {
    let seconds = Math.min(30, 2 ** attempt) * (1 + Math.random());
    try {
      const response = await fetch(process.env.UNAVEZ_URL + path, {
        method: change ? "POST" : "GET",
        body: change?.body,
        headers: {
          Authorization: `Bearer ${process.env.UNAVEZ_API_KEY}`,
          ...(change && { "Content-Type": "application/json", "Idempotency-Key": change.key }),
        },
        signal: AbortSignal.timeout(60_000),
      });
      const answer = (await response.json()) as Schemas["Document"] | Schemas["Error"];
      const inProgress = "code" in answer && answer.code === "idempotency_in_progress";
      if (response.status !== 429 && response.status < 500 && !inProgress) return answer;
      seconds = Math.max(seconds, Number(response.headers.get("Retry-After")) || 0);
    } catch (failure) {
      console.error(`Trying again: ${failure}`);
    }
    await sleep(seconds * 1000);
  }
  throw new Error("No answer. Run this again: it cannot issue twice.");
}

// The sale's own id is its key, so a new process makes the same one.
const saleId = process.argv[2];
const sale: Schemas["Sale"] = {
  external_id: saleId,
  type: "boleta",
  lines: [{ description: "Café pasado", quantity: 2, unit_price: "7.50" }],
};

// Encode once: a retry must send the same bytes.
let answer = await call("/v1/documents", { body: JSON.stringify(sale), key: saleId });
if ("code" in answer && answer.code === "external_id_conflict") {
  answer = await call(`/v1/documents/${answer.document_id}`); // issued before, and its key has expired
}
if ("code" in answer) throw new Error(JSON.stringify(answer));
console.log(`${answer.series}-${answer.number}`, answer.totals.payable, answer.id);
