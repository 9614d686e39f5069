// The queue's rows: which words are shown, and which of them the keys are bound to. It never reorders itself.

import * as api from "./api.js";
import { button, empty, fill, h, muted } from "./dom.js";
import { counted, message, notice } from "./format.js";
import { rowId } from "./queue-row.js";
import { status } from "./shell.js";

const PAGE_SIZE = 30;
const REACH = 900;
const bounds = (element) => element.getBoundingClientRect();

export class QueueList {
  element = h("ol.queue", { ariaLabel: "Unknown words" });
  end = h("div");
  current = null;
  /** Rows whose words still wait on the server, but must not be fetched again. */
  skipped = new Set();
  unsaved = new Set();
  load = api.follow(() => this.fetchMore(), (page) => this.append(page));

  constructor(filters, makeRow, onselect) {
    Object.assign(this, { filters, makeRow, onselect });
    const enter = ({ target }) => this.goTo(target.closest(".row"), false);
    // A mouse moves the focus before its click ends, and rows change their height when they become current.
    this.element.addEventListener("focusin", (e) => e.target.matches(":focus-visible") && enter(e));
    this.element.addEventListener("click", enter);
    this.element.addEventListener("change", () => this.select([]));
    new IntersectionObserver(() => this.topUp(), { rootMargin: `${REACH}px` }).observe(this.end);
    setInterval(() => this.topUp(), 2000);
  }

  get rows() {
    return [...this.element.children];
  }

  get selected() {
    return this.rows.filter((row) => row.checkbox.checked);
  }

  select(rows, checked) {
    for (const row of rows) row.checkbox.checked = checked;
    this.onselect(this.selected);
    return this;
  }

  /** The old rows go at once, so that no key can reach them while the new ones load. */
  restart() {
    fill(this.element);
    fill(this.end, h("div.more.muted", "Loading…"));
    [this.current, this.loading] = [null, true];
    this.select([]).load();
  }

  topUp() {
    if (this.loading || document.hidden || bounds(this.end).top > innerHeight + REACH) return;
    this.loading = true;
    this.load();
  }

  /** The first words that are not here yet, wherever colleagues and new posts have moved them. */
  async fetchMore() {
    const query = { min_posts: 2, ...this.filters.values(), limit: PAGE_SIZE };
    const known = [...this.rows, ...this.skipped, ...this.unsaved];
    const without = known.map(({ item }) => [item.lang, item.word]);
    let page = { next: 0, words: [] };
    while (page.words?.length === 0 && page.next !== null)
      page = await api.post("queue", { without }, { ...query, start: page.next });
    return page;
  }

  append({ error, unanswered, words = [], next }) {
    this.loading = unanswered;
    this.element.append(...words.filter((item) => !document.getElementById(rowId(item))).map(this.makeRow));
    this.goTo(this.current ?? this.rows[0], false);
    const end = error ? notice(`the queue can't be read: ${error}`, "error") : next === null && this.ending();
    if (this.end.textContent !== end.textContent) fill(this.end, end);
    if (next) this.topUp();
  }

  ending() {
    const { sort, min_posts: least = 2, ...others } = this.filters.values();
    const isNarrowed = Object.keys(others).length > 0 || least > 2;
    const showSkipped = () => {
      this.skipped.clear();
      this.restart();
    };
    const showAll = () => this.filters.set("min_posts", "1");
    const ways = [
      this.skipped.size > 0 && button(`Show ${counted(this.skipped.size, "skipped word")}`, showSkipped),
      least > 1 && status.waiting > status.repeated && button("Show the words seen only once", showAll),
      isNarrowed && h("a", { href: "/queue" }, "Clear the filters"),
    ];
    if (this.rows.length) return h("div.more", ways);
    if (ways.some(Boolean)) return empty(isNarrowed ? "No word matches" : "No more words in this view", ways);
    const how = "Unknown words appear here as `unslang run` or `unslang normalize --feed-queue` meets them";
    return empty("No words wait", muted(message(how)));
  }

  /** Whether a row's word stands clear of the bars at the top and the bottom. */
  isOnScreen(row = this.current) {
    const { top, bottom } = bounds(row.querySelector("h2"));
    const [header, footer] = [...document.querySelectorAll(".pinned, .keys")].map(bounds);
    return top >= header.bottom && bottom <= (footer.top || innerHeight);
  }

  /** The focus follows, unless it is in a box or a menu. */
  goTo(row, scroll = true) {
    if (!row?.isConnected) return;
    if (row !== this.current) {
      this.current?.leave();
      this.current = Object.assign(row, { ariaCurrent: "true" });
      const keepsFocus = document.activeElement.matches(".toolbar *, header *, .row[aria-current] *");
      if (!keepsFocus) row.focus({ preventScroll: true });
    }
    if (scroll) row.scrollIntoView({ block: "nearest" });
  }

  move(step) {
    this.goTo(this.rows[this.rows.indexOf(this.current) + step]);
  }

  /** Gives a function that puts the rows back, unless the view has changed, which they may not match. */
  take(rows, away = new Set()) {
    const staying = this.rows.filter((row) => row === this.current || !rows.includes(row));
    const place = staying.indexOf(this.current);
    const gaps = new Map(rows.map((row) => [row, new Comment()]));
    for (const [row, gap] of gaps) {
      away.add(row);
      row.leave();
      row.replaceWith(gap);
    }
    if (rows.includes(this.current)) this.current = null;
    if (!this.current) this.goTo(staying[place + 1] ?? staying[place - 1]);
    this.select(rows, false).topUp();
    return (back = rows, goThere = true) => {
      for (const row of back) {
        away.delete(row);
        if (gaps.get(row).isConnected && !document.getElementById(row.id)) gaps.get(row).replaceWith(row);
      }
      if (back[0].isConnected) fill(this.end);
      if (!this.current || (goThere && !document.activeElement.matches(".editor *"))) this.goTo(back[0]);
      this.topUp();
    };
  }
}
