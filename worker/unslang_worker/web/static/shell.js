// What surrounds every page: the state of the service, the reviewer's name, and messages.

import * as api from "./api.js";
import { button, fill, h } from "./dom.js";
import { message, number } from "./format.js";

const element = (id) => document.getElementById(id);
let toastTimer;

export async function refreshStatus() {
  let status;
  try {
    status = await api.get("status");
  } catch (error) {
    showState("bad", "Offline", `Nothing can be saved: ${error.message}`);
    return null;
  }
  element("waiting").textContent = status.waiting ? number(status.waiting) : "";
  if (status.author !== "anonymous") element("author").placeholder = status.author;
  const version = `Version ${status.version}`;
  if (status.problem) {
    showState(
      "bad",
      `${version} · Redis failing`,
      `Decisions are saved, and reach the workers once this is mended. ${status.problem}`,
    );
  } else if (status.published === null) {
    showState("off", `${version} · no Redis`);
  } else {
    showState("good", `${version} · ${status.published >= status.version ? "live" : "publishing"}`);
  }
  return status;
}

function showState(kind, text, problem) {
  Object.assign(element("state"), { className: `state ${kind}`, textContent: text });
  fill(element("problem"), problem && message(problem)).hidden = !problem;
}

export function toast(...content) {
  fill(element("toast"), h("div.toast", {}, content));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(element("toast")), 6000);
}

/** Stays until it is dismissed: a fast reviewer is three words further on by the time it shows. */
export function complain(text) {
  const note = h(
    "div.toast.error",
    {},
    h("span", {}, message(text)),
    button("Dismiss", () => note.remove()),
  );
  fill(element("errors"), [...element("errors").children].slice(-2), note);
}

/** Reports a saved change, with a way back. */
export function saved(outcome, text, reload) {
  const undo = async () => {
    try {
      await api.post(`history/${outcome.version}/undo`);
      toast("Undone.");
    } catch (error) {
      complain(`Not undone: ${error.message}`);
    }
    refreshStatus();
    reload();
  };
  toast(outcome.size ? [h("span", {}, text), button("Undo", undo)] : "Nothing to change.");
  refreshStatus();
  reload();
}

export function startShell(path) {
  document.querySelector(`nav a[href="${path}"]`).ariaCurrent = "page";
  const author = element("author");
  author.value = localStorage.getItem("author") ?? "";
  author.oninput = () => localStorage.setItem("author", author.value.trim().toWellFormed());
  author.addEventListener("keydown", (event) => event.key === "Enter" && author.blur());
  setInterval(() => document.hidden || refreshStatus(), 3000);
  return refreshStatus();
}
