// Every screen works without this file. It only spares page loads and adds keys.
"use strict";

const REFRESH_MS = 500;

async function fetchPage(url, options) {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

// Live regions: fetch this page again and swap in those that the server now renders differently.
const rendered = new Map();

function swapRegion(fresh) {
  const old = document.getElementById(fresh.id);
  const markup = fresh.outerHTML;
  if (!old || rendered.get(fresh.id) === markup) return;
  rendered.set(fresh.id, markup);
  const alike = document.activeElement.localName;
  const focused = [...old.querySelectorAll(alike)].indexOf(document.activeElement);
  for (const details of old.querySelectorAll("details[id]")) {
    fresh.querySelector(`#${details.id}`)?.toggleAttribute("open", details.open);
  }
  old.replaceWith(fresh);
  const target = fresh.querySelector("[autofocus]") ?? fresh.querySelectorAll(alike)[focused];
  target?.focus({ preventScroll: focused >= 0 });
}

async function refresh(url = location.href, options = {}) {
  const page = await fetchPage(url, options);
  for (const fallback of page.querySelectorAll("noscript")) fallback.remove();
  page.querySelectorAll("[data-live]").forEach(swapRegion);
}

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function keepLive() {
  for (const fallback of document.querySelectorAll("noscript")) fallback.remove();
  for (const region of document.querySelectorAll("[data-live]")) rendered.set(region.id, region.outerHTML);
  let stale = false;
  const address = document.querySelector("[data-events]")?.dataset.events;
  const stream = address && new EventSource(address);
  for (const name of ["message", "end"]) stream?.addEventListener(name, () => (stale = true));
  while (document.querySelector("[data-events], [data-poll]")) {
    await pause(REFRESH_MS);
    if (!stale && stream) continue;
    stale = false;
    await refresh().catch(() => (stale = true)); // the server may be restarting
  }
  stream?.close();
}

// The Evidence Board: show a sentence's proof without moving the report.
let wantedProof = null;

async function showProof(link) {
  wantedProof = link;
  const page = await fetchPage(link.href).catch(() => location.assign(link.href));
  if (!page || wantedProof !== link) return;
  const previous = document.querySelector(".sentence[aria-current]");
  document.getElementById("proof").replaceWith(page.getElementById("proof"));
  for (const sentence of document.querySelectorAll(".sentence")) {
    sentence.ariaCurrent = sentence.href === link.href ? "true" : null;
  }
  history.replaceState(null, "", link.href);
  if ("close" in link.dataset) previous?.focus({ preventScroll: true });
  if (link.matches(".sentence")) link.scrollIntoView({ block: "nearest" });
  revealQuotes();
}

function revealQuotes() {
  for (const text of document.querySelectorAll("#proof .stored")) {
    text.scrollTop = (text.querySelector("mark")?.offsetTop ?? 0) - text.clientHeight / 4;
  }
}

function stepThroughSentences(step) {
  const sentences = [...document.querySelectorAll(".sentence")];
  const focused = sentences.indexOf(document.activeElement);
  const at = focused >= 0 ? focused : sentences.findIndex((sentence) => sentence.ariaCurrent);
  sentences[at + step]?.focus();
  sentences[at + step]?.click();
}

document.addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  const row = event.target.closest(".report tbody tr");
  const link = event.target.closest(".sentence, [data-proof]") ?? row?.querySelector(".sentence");
  if (!link) return;
  event.preventDefault();
  showProof(link);
});

document.addEventListener("keydown", (event) => {
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (event.target.matches("input, textarea, select")) {
    if (event.key === "Enter" && modified) event.target.form?.requestSubmit();
  } else if (event.key === "Escape") {
    document.querySelector("[data-close]")?.click();
  } else if (!modified && (event.key === "j" || event.key === "k")) {
    stepThroughSentences(event.key === "j" ? 1 : -1);
  }
});

// Starting a run takes a moment, and a second click would start a second run.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post" || event.submitter?.name === "save") return;
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = "true";
  if ("inPlace" in form.dataset) {
    event.preventDefault();
    const body = new URLSearchParams(new FormData(form, event.submitter));
    refresh(form.action, { method: "POST", body }).catch(() => location.reload());
  }
});

window.addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});

window.addEventListener("resize", revealQuotes);
revealQuotes();
keepLive();
