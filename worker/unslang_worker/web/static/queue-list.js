// The queue's rows: which words are shown, and which of them the keys are bound to. It never reorders itself.

import * as api from "./api.js";
import { $, button, copyOf, fill, h } from "./dom.js";
import * as filters from "./filters.js";
import { counted, named, notice } from "./format.js";
import { queueRow, stopEditing } from "./queue-row.js";
import { status } from "./shell.js";

const PAGE_SIZE = 30;
const REACH = 900;
const KEEPS_FOCUS = ".toolbar *, header *, [aria-current] *";
const [list, end] = [$(".queue"), $("#end")];
const bounds = (element) => element.getBoundingClientRect();
const listed = (row) => document.getElementById(row.id);
const load = api.follow(fetchMore, append);
let isLoading = true;

/** Rows whose words still wait on the server, but must not be fetched again. */
export const [skipped, unsaved] = [new Set(), new Set()];
export const all = () => [...list.children];
export const current = () => $("[aria-current]", list);
export const selected = () => all().filter((row) => $(":checked", row));

export function select(rows, checked) {
  for (const row of rows) $("input", row).checked = checked;
  fill($("#selected"), selected().length && `Selected: ${named(selected())}`);
}

/** The old rows go at once, so that no key can reach them while the new ones load. */
export function restart() {
  select(all(), false);
  fill(list);
  fill(end, h("div.more.muted", "Loading…"));
  isLoading = true;
  load();
}

function topUp() {
  if (isLoading || document.hidden || bounds(end).top > innerHeight + REACH) return;
  isLoading = true;
  load();
}

/** The first words that are not here yet, wherever colleagues and new posts have moved them. */
async function fetchMore(start = 0) {
  const without = [...all(), ...skipped, ...unsaved].map(({ item }) => [item.lang, item.word]);
  const query = { min_posts: 2, ...filters.values(), limit: PAGE_SIZE, start };
  const page = await api.post("queue", { without }, query);
  return page.next && !page.words.length ? fetchMore(page.next) : page;
}

function append({ error, unanswered, words = [], next }) {
  isLoading = unanswered;
  list.append(...words.map(queueRow).filter((row) => !listed(row)));
  goTo(current() ?? all()[0], false);
  const note = error ? notice(`the queue can't be read: ${error}`, "error") : next === null && ending();
  if (end.textContent !== note.textContent) fill(end, note);
  if (next) topUp();
}

function ending() {
  const { sort, min_posts: least = 2, ...others } = filters.values();
  const isNarrowed = Object.keys(others).length > 0 || least > 2;
  const showSkipped = () => {
    skipped.clear();
    restart();
  };
  const showRare = () => filters.set("min_posts", 1);
  const ways = [
    skipped.size && button(`Show ${counted(skipped.size, "skipped word")}`, showSkipped),
    least > 1 && status.waiting > status.repeated && button("Show the words seen only once", showRare),
    isNarrowed && h("a", { href: "/queue" }, "Clear the filters"),
  ];
  if (current()) return h("div.more", ways);
  const title = h("h2", isNarrowed ? "No word matches" : "No more words in this view");
  return h("div.empty", ways.some(Boolean) ? [title, ways] : copyOf("no-words"));
}

/** Whether a row's word stands clear of the bars at the top and the bottom. */
export function isOnScreen(row) {
  const { top, bottom } = bounds($("h2", row));
  return top >= bounds($(".pinned")).bottom && bottom <= bounds($(".keys")).top;
}

function leave(row) {
  stopEditing(row);
  row.ariaCurrent = null;
}

/** The focus follows, unless it is in a box or a menu. */
export function goTo(row, scroll = true) {
  if (!row?.isConnected) return;
  if (row !== current()) {
    if (current()) leave(current());
    row.ariaCurrent = "true";
    if (!document.activeElement.matches(KEEPS_FOCUS)) row.focus({ preventScroll: true });
  }
  if (scroll) row.scrollIntoView({ block: "nearest" });
}

/** Moves rows to `skipped` or `unsaved`. Each leaves a gap, which marks its place. */
export function take(rows, away) {
  const following = all().slice(all().indexOf(current())).find((row) => !rows.includes(row));
  for (const row of rows) {
    away?.add(row);
    leave(row);
    row.replaceWith((row.gap = new Comment()));
  }
  if (!current()) goTo(following ?? all().at(-1));
  select(rows, false);
  topUp();
}

/** Only into their gaps. Those go when the view changes, since the rows may not match the new one. */
export function putBack(rows, goThere = true) {
  for (const row of rows) {
    skipped.delete(row);
    if (!row.gap.isConnected) continue;
    listed(row)?.remove(); // The list may have fetched the word again just now.
    row.gap.replaceWith(row);
  }
  if (rows[0].isConnected) fill(end);
  if (!current() || (goThere && !$(".editor:focus-within"))) goTo(rows[0]);
  topUp();
}

// A mouse moves the focus before its click ends, and rows change their height when they become current.
list.addEventListener("focusin", () => goTo($(".row :focus-visible")?.closest(".row"), false));
list.onchange = () => select([]);
addEventListener("scroll", topUp);
setInterval(topUp, 2000);
