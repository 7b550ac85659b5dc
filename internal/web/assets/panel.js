// Comforts. Every page works without them.
"use strict";

// Totals as one types. The server does the arithmetic, so they are the document's.
const sale = document.querySelector("form[data-totals]");
if (sale) {
  let timer, request;
  const refresh = async () => {
    request?.abort();
    request = new AbortController();
    const body = new URLSearchParams(new FormData(sale));
    body.set("action", "totals");
    let totals = "";
    try {
      const response = await fetch(sale.getAttribute("action"), { method: "POST", body, signal: request.signal });
      if (response.ok && !response.redirected) totals = await response.text();
    } catch (error) {
      if (error.name === "AbortError") return;
    }
    document.getElementById("totals").innerHTML = totals;
  };
  sale.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, 250);
  });
  refresh();
}

// A document that waits for SUNAT reloads when it has news.
const waiting = document.querySelector("[data-watch]");
if (waiting) {
  const watch = async () => {
    const response = await fetch(waiting.dataset.watch);
    if (!response.ok || response.redirected) return;
    if ((await response.text()) !== waiting.dataset.status) return location.replace(waiting.dataset.page + location.search);
    setTimeout(watch, 1000);
  };
  watch().catch(() => {});
}

// A second click would find the sign-in link spent by the first.
document.querySelector("form[data-single]")?.addEventListener("submit", (event) => (event.submitter.disabled = true));

// The clipboard exists only over HTTPS and on localhost.
for (const button of navigator.clipboard ? document.querySelectorAll("[data-copy]") : []) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.previousElementSibling.textContent);
    button.textContent = "Copiado";
  });
}
