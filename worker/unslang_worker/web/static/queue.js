// The queue's keys and buttons: which rows each is meant for.

import { undo, unsettled } from "./changes.js";
import { $, copyOf, fill } from "./dom.js";
import * as filters from "./filters.js";
import { press } from "./queue-decisions.js";
import * as list from "./queue-list.js";
import { status, toast } from "./shell.js";

const KEYS = /^([1-5rewnisujkxa/]|esc)$/;
const ALIASES = { ArrowDown: "j", ArrowUp: "k", Escape: "esc" };

function onKey(event) {
  const { target, ctrlKey, metaKey, altKey, repeat } = event;
  const key = ALIASES[event.key] ?? event.key.toLowerCase();
  if ((key === "enter" && target.type === "search") || (key === "esc" && target.matches(".toolbar *")))
    return target.blur();
  const isTyping = target.matches("input:not([type=checkbox]), select");
  if (ctrlKey || metaKey || altKey || isTyping || $("dialog[open]")) return;
  const pressesButton = ["enter", " "].includes(key) && target.matches(".row button");
  if (pressesButton ? list.isOnScreen(list.current()) : !KEYS.test(key)) return;
  event.preventDefault();
  // A key that is held down must not decide word after word.
  if (!repeat || "jk".includes(key)) command(key);
}

function command(key) {
  const [row, rows, selected] = [list.current(), list.all(), list.selected()];
  if (key === "/") filters.form.search.select();
  else if (key === "u") undo();
  else if (key === "a" || key === "esc") list.select(rows, key === "a" && selected.length < rows.length);
  else if (!row || unsettled) return;
  else if (selected.length && "wnis".includes(key)) press(key, selected);
  else if (!list.isOnScreen(row)) list.goTo(rows.find(list.isOnScreen) ?? row);
  else if (key === "j") list.goTo(row.nextElementSibling);
  else if (key === "k") list.goTo(row.previousElementSibling);
  else if (key === "x") {
    $("input", row).click();
    list.goTo(row.nextElementSibling);
  } else if (selected.length) toast("A replacement is for one word. Esc clears the selection.");
  else press(key, [row]);
}

/** A row's button acts on that row, and one in the footer on the selection. */
function onClick({ target }) {
  const [key, row] = [target.closest("button")?.value, target.closest(".row")];
  if (key && row) press(key, [row]);
  else if (key) {
    list.current().focus({ preventScroll: true });
    command(key);
  }
  list.goTo(row, false);
}

if (status.published === null) fill($("main"), copyOf("no-redis"));
else {
  $("#selected").after(copyOf("actions"));
  $("#refresh").onclick = list.restart;
  $("main").onclick = onClick;
  addEventListener("keydown", onKey);
  // A menu gives the keys back after a choice. Choosing the same again is only a click that isn't counted.
  filters.form.onchange = filters.form.onclick = ({ target, detail }) => {
    if (!detail && target.matches("select")) target.blur();
  };
  filters.watch(list.restart);
}
