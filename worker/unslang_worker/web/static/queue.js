// The queue's keys. A decided word leaves at once and is saved meanwhile; if that fails, it returns.

import * as api from "./api.js";
import { change, reportFailure, undo, unsettled } from "./changes.js";
import { button, confirmed, empty, fill, filterBar, h, muted, searchBox, select } from "./dom.js";
import { editEntry } from "./entry-dialog.js";
import { decision, languageMenu, message, named, warning, word } from "./format.js";
import { QueueList } from "./queue-list.js";
import { queueRow, verdictButtons, VERDICTS } from "./queue-row.js";
import { status, toast } from "./shell.js";

const STEPS = { j: 1, arrowdown: 1, k: -1, arrowup: -1 };
const KEYS = /^([1-5rewnisuxa/]|escape)$/;
const LEAST_POSTS = [["", "2+ posts"], [5, "5+ posts"], [20, "20+ posts"], [1, "Any count"]];
const legend = document.getElementById("legend").content;
const footer = h("footer.keys");
let list;

export function queuePage(main) {
  if (status.published === null) {
    const why = "The queue lives in Redis. Start `unslang serve --redis-url redis://HOST:6379` to see it";
    return fill(main, empty("No queue without Redis", muted(message(why))));
  }
  const controls = [
    searchBox("Search words"),
    select("sort", "Order", { "": "Most posts", growth: "Fastest growing" }),
    languageMenu("", "All languages", status.languages),
    select("min_posts", "Least posts", LEAST_POSTS),
    select("new", "First seen", { "": "Any age", true: "New today" }),
    button("Refresh", () => list.restart()),
  ];
  const filters = filterBar(controls, () => list.restart());
  // A menu gives the keys back after a choice. Choosing the same again is only a click that isn't counted.
  const letGo = ({ target, detail }) => !detail && target.matches("select") && target.blur();
  for (const type of ["change", "click"]) filters.form.addEventListener(type, letGo);
  const replace = (row, to) => decide([row], "fallback", to);
  list = new QueueList(filters, (item) => queueRow(item, press, replace), drawFooter);
  fill(main, filters.form, list.element, list.end, footer);
  document.addEventListener("keydown", onKey);
  list.restart();
}

function drawFooter(rows) {
  const clear = button("Clear", () => list.select(rows, false), { key: "esc" });
  const bulk = [h("strong", `Selected: ${named(rows)}`), verdictButtons((key) => give(key, rows)), clear];
  fill(footer, rows.length ? bulk : legend.cloneNode(true)).classList.toggle("bulk", rows.length > 0);
}

function onKey(event) {
  const { target, ctrlKey, metaKey, altKey, repeat } = event;
  const key = event.key.toLowerCase();
  if ((key === "enter" && target.type === "search") || (key === "escape" && target.matches(".toolbar *")))
    return target.blur();
  if (target.matches("input:not([type=checkbox]), select") || document.querySelector("dialog[open]")) return;
  const pressesUnseen = ["enter", " "].includes(key) && target.matches(".row button") && !list.isOnScreen();
  if (ctrlKey || metaKey || altKey || !(KEYS.test(key) || key in STEPS || pressesUnseen)) return;
  event.preventDefault();
  // A key that is held down must not decide word after word.
  if (key in STEPS || !repeat) command(key);
}

function command(key) {
  const { current, rows, selected } = list;
  if (key === "/") document.querySelector("[type=search]").select();
  else if (key === "u") undo();
  else if (key === "a" || key === "escape") list.select(rows, key === "a" && selected.length < rows.length);
  else if (!current || unsettled) return;
  else if (selected.length && key in VERDICTS) give(key, selected);
  else if (!list.isOnScreen()) list.goTo(rows.find(list.isOnScreen) ?? current);
  else if (key in STEPS) list.move(STEPS[key]);
  else if (key === "x") list.select([current], !current.checkbox.checked).move(1);
  else if (selected.length) toast("A replacement is for one word. Esc clears the selection.");
  else press(key, current);
}

/** What a key, or its button, does to one row. */
function press(key, row) {
  const { word, lang, suggestions } = row.item;
  if (key in VERDICTS) give(key, [row]);
  else if (suggestions[key - 1]) decide([row], "fallback", suggestions[key - 1].to);
  else if (key === "r") row.edit();
  else if (key === "e") {
    let bringBack;
    const redraws = { key: "u", done: () => (bringBack = list.take([row])), undone: () => bringBack() };
    editEntry(`Replace “${word}”`, { word, lang, action: "replace", to: suggestions[0]?.to }, redraws);
  }
}

async function give(key, rows) {
  const { action, label } = VERDICTS[key];
  if (!action) {
    const [what, undone] = [named(rows), list.take(rows, list.skipped)];
    return void change({ what: `skipping ${what}`, key: "u", said: () => `Skipped ${what}.`, undone });
  }
  const losses = rows
    .filter(({ item }) => item.readings.length && action !== "ignore")
    .map(({ item }) => warning(`the pack will no longer replace “${item.word}” with “${item.readings[0]}”`));
  const mayGoOn = !losses.length || (await confirmed(`${label}?`, h("div.scrolls", losses), "Save anyway"));
  if (mayGoOn) decide(rows, action);
}

function decide(chosen, action, to = null) {
  const bringBack = list.take(chosen, list.unsaved);
  let rows = chosen;

  function proposal({ item: { lang, word, readings } }) {
    // `ignore` would also stop the replacements that the pack is sure of.
    const narrowed = action === "ignore" && readings.length > 0 && { action: "fallback", to: word };
    return { lang, word, action, to, version: 0, ...narrowed };
  }

  /** Words that a colleague has decided are left out, and the rest sent again. */
  async function send() {
    const outcome = await api.write("decisions", { decisions: rows.map(proposal) });
    const lost = rows.filter(({ item }) => outcome.current?.some(({ word }) => word === item.word));
    if (!lost.length || lost.length === rows.length) return outcome;
    reportFailure("saved", named(lost), outcome);
    rows = rows.filter((row) => !lost.includes(row));
    step.what = named(rows);
    return send();
  }

  const done = () => chosen.forEach((row) => list.unsaved.delete(row));
  function failed({ current }) {
    done();
    if (current) return;
    bringBack(rows, !unsettled);
    list.select(rows, chosen.length > 1);
  }
  const said = () => ["Saved: ", word(step.what), " → ", decision({ action, to })];
  const step = { what: named(rows), key: "u", send, said, done, failed, undone: () => bringBack(rows) };
  change(step);
}
