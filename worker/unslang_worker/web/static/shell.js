// What surrounds every page: the state of the service, the reviewer's name, and messages.

import * as api from "./api.js";
import { button, fill, h, remembered, sleep } from "./dom.js";
import { message, notice, number } from "./format.js";

const element = (id) => document.getElementById(id);
let toastTimer;

/** As the server last gave it. */
export const status = {};

export async function refreshStatus() {
  const answer = await api.get("status");
  if (answer.error) return showState("bad", "Offline", `Nothing can be saved: ${answer.error}`);
  const { version, published, problem, repeated, author } = Object.assign(status, answer);
  element("waiting").textContent = repeated ? number(repeated) : "";
  if (author !== "anonymous") element("author").placeholder = author;
  const consequence = "Decisions are saved, and reach the workers once this is mended.";
  if (problem) showState("bad", `Version ${version} · Redis failing`, `${consequence} ${problem}`);
  else if (published === null) showState("off", `Version ${version} · no Redis`);
  else showState("good", `Version ${version} · ${published >= version ? "live" : "publishing"}`);
}

function showState(kind, text, problem) {
  Object.assign(element("state"), { className: `state ${kind}`, textContent: text });
  fill(element("problem"), problem && message(problem)).hidden = !problem;
}

export function toast(...content) {
  fill(element("toast"), content.length > 0 && h("div.toast", content));
  clearTimeout(toastTimer);
  if (content.length) toastTimer = setTimeout(toast, 8000);
}

/** Stays until it is dismissed or `topic` has gone well: a fast reviewer is three words further on by now. */
export function complain(text, topic = text) {
  const others = [...element("errors").children].filter((note) => note.topic !== topic);
  const dismiss = button("Dismiss", () => complain(null, topic));
  const note = text && h("div.toast.error", { topic }, h("span", message(text)), dismiss);
  fill(element("errors"), others.slice(-3), note);
  // A dialog covers the messages.
  if (text) for (const place of document.querySelectorAll(".complaint")) fill(place, notice(text, "error"));
}

/** Returns once the server has answered. */
export async function startShell(path) {
  document.querySelector(`nav a[href="${path}"]`).ariaCurrent = "page";
  const author = Object.assign(element("author"), { value: remembered.author ?? "" });
  author.oninput = () => (remembered.author = author.value.trim().toWellFormed());
  author.addEventListener("keydown", (event) => event.key === "Enter" && author.blur());
  setInterval(() => document.hidden || refreshStatus(), 3000);
  await refreshStatus();
  while (!status.languages) await sleep(200);
}
