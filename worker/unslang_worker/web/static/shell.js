// What surrounds every page: the state of the service, the reviewer's name, and messages.

import * as api from "./api.js";
import { $, button, fill, h, storage } from "./dom.js";
import { languageName, message, notice, number } from "./format.js";

const firstAnswer = Promise.withResolvers();
let toastTimer;

/** As the server last gave it. */
export const status = {};

export async function refreshStatus() {
  const answer = await api.get("status");
  if (answer.error) return showState("bad", "Offline", `Nothing can be saved: ${answer.error}`);
  const { version, published, problem, repeated, author } = Object.assign(status, answer);
  fill($("#waiting"), repeated && number(repeated));
  if (author !== "anonymous") $("#author").placeholder = author;
  const consequence = "Decisions are saved, and reach the workers once this is mended.";
  if (problem) showState("bad", `Version ${version} · Redis failing`, `${consequence} ${problem}`);
  else if (published === null) showState("off", `Version ${version} · no Redis`);
  else showState("good", `Version ${version} · ${published >= version ? "live" : "publishing"}`);
  firstAnswer.resolve();
}

function showState(kind, text, problem) {
  fill($("#state"), text).className = kind;
  fill($("#problem"), problem && message(problem));
}

export function toast(...content) {
  fill($("#toast"), content.length && h("div.toast", content));
  clearTimeout(toastTimer);
  if (content.length) toastTimer = setTimeout(toast, 8000);
}

/** Stays until it is dismissed or `topic` has gone well: a fast reviewer is three words further on by now. */
export function complain(text, topic) {
  const others = [...$("#errors").children].filter((note) => note.topic !== topic);
  const dismiss = button("Dismiss", () => complain(null, topic));
  const note = text && h("div.toast.error", { topic }, h("span", message(text)), dismiss);
  fill($("#errors"), others.slice(-3), note);
  // A dialog covers the messages.
  if (text && $(".complaint")) fill($(".complaint"), notice(text, "error"));
}

const [author, remembered] = [$("#author"), storage("localStorage")];
author.value = remembered.author ?? "";
author.oninput = () => (remembered.author = author.value);
author.onkeydown = ({ key }) => void (key === "Enter" && author.blur());
setInterval(() => document.hidden || refreshStatus(), 3000);
refreshStatus();

// A page's own script runs after this, so nothing shows that does not work yet.
await firstAnswer.promise;
const templates = [...document.querySelectorAll("template")].map(({ content }) => content);
const options = () => status.languages.map((lang) => new Option(languageName(lang), lang));
for (const part of [$("main"), ...templates]) $("[name=lang] option", part)?.after(...options());
$("main").hidden = false;
