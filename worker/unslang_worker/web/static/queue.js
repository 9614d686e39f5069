// The queue. A decided word leaves at once and is saved behind the reviewer's back, in order;
// if saving fails it returns with a message. The list never reorders itself under the keyboard.

import * as api from "./api.js";
import { button, empty, fill, filterBar, h, searchBox, select, turns } from "./dom.js";
import { counted, decision, languageChoices, message } from "./format.js";
import { Row, VERDICTS } from "./queue-row.js";
import { complain, refreshStatus, toast } from "./shell.js";

const PAGE_SIZE = 30;
const KEYS = [
  ["1–5", "accept"],
  ["r", "replace"],
  ["w", "valid word"],
  ["n", "name"],
  ["i", "ignore"],
  ["s", "skip"],
  ["u", "undo"],
  ["j k", "move"],
  ["x", "select"],
  ["a", "all"],
  ["/", "search"],
];

const keyOf = ({ lang, word }) => `${lang}\t${word}`;

export function queuePage(main, status) {
  if (status.published === null) {
    const why = "The queue lives in Redis. Start `unslang serve --redis-url redis://HOST:6379` to see it";
    const rest = [
      h("a", { href: "/dictionary" }, "The dictionary"),
      " and ",
      h("a", { href: "/try" }, "Try it"),
    ];
    fill(
      main,
      empty("No queue without Redis", h("p", {}, message(why)), h("p", {}, rest, " work as they are.")),
    );
  } else {
    new Queue(main, status).reload();
  }
}

class Queue {
  rows = [];
  current = null;
  next = null;
  skipped = new Set();
  unsaved = new Set();
  undoable = [];
  saving = Promise.resolve();
  turn = turns();

  constructor(main, status) {
    this.search = searchBox("search", "Search words");
    this.filters = filterBar(
      [
        this.search,
        select("sort", "Order", { posts: "Most posts", growth: "Fastest growing" }),
        select("lang", "Language", languageChoices(status)),
        select("case", "Letter case", {
          "": "Any case",
          lower: "Mostly lower case",
          capitalized: "Likely names",
        }),
        select(
          "min_posts",
          "Least posts",
          new Map([["", "Any count"], ...[2, 5, 20].map((n) => [n, `${n}+ posts`])]),
        ),
        select("new", "First seen", { "": "Any age", true: "New today" }),
        button("Refresh", () => this.reload()),
      ],
      () => this.reload(),
    );
    this.list = h("ol.queue", { ariaLabel: "Unknown words" });
    this.end = h("div");
    this.footer = h("footer.keys");
    fill(main, this.filters.form, this.list, this.end, this.footer);
    this.selectionChanged();
    new IntersectionObserver(() => this.topUp(), { rootMargin: "600px" }).observe(this.end);
    document.addEventListener("keydown", (event) => this.press(event));
    addEventListener("beforeunload", (event) => this.unsaved.size && event.preventDefault());
    setInterval(() => this.rows.length || this.loading || document.hidden || this.reload(), 2000);
  }

  reload() {
    return this.load(0, true);
  }

  topUp() {
    const nearEnd = this.end.getBoundingClientRect().top < innerHeight + 900;
    if (nearEnd && this.next !== null && !this.loading) this.load(this.next, false);
  }

  async load(start, afresh) {
    const isLast = this.turn();
    this.loading = true;
    const page = await this.inOrder(() =>
      api.get("queue", { ...this.filters.values(), start, limit: PAGE_SIZE }),
    );
    if (!isLast()) return;
    this.loading = false;
    if (afresh) this.take(this.rows);
    if (page instanceof Error) {
      this.next = null;
      fill(this.end, empty("The queue can't be read", h("p", {}, message(page.message))));
      return;
    }
    const known = new Set([...this.skipped, ...this.unsaved, ...this.rows.map((row) => keyOf(row.item))]);
    const rows = page.words.filter((item) => !known.has(keyOf(item))).map((item) => new Row(item, this));
    this.rows.push(...rows);
    this.list.append(...rows.map((row) => row.element));
    this.next = page.next;
    if (!this.current) this.focus(this.rows[0], { scroll: false });
    this.settle();
  }

  /** Runs requests one after another, so that each sees those before it. Gives an error as a result. */
  inOrder(request) {
    this.saving = this.saving.then(request).catch((error) => error);
    return this.saving;
  }

  settle() {
    this.selectionChanged();
    const finished = !this.rows.length && this.next === null;
    if (!finished) fill(this.end);
    else if (this.end.textContent !== this.nothingLeft().textContent) fill(this.end, this.nothingLeft());
    this.topUp();
  }

  nothingLeft() {
    if (this.skipped.size) {
      const again = button("Show them again", () => (this.skipped.clear(), this.reload()));
      return empty("That's all", h("p", {}, `You skipped ${counted(this.skipped.size, "word")}.`), again);
    }
    if (Object.keys(this.filters.values()).some((name) => name !== "sort")) {
      return empty("No word matches", h("p", {}, h("a", { href: "/queue" }, "Clear the filters")));
    }
    const how = "Unknown words appear here as `unslang run` or `unslang normalize --feed-queue` meets them";
    return empty("No words wait", h("p", {}, message(how)));
  }

  focus(row, { scroll = true } = {}) {
    if (row === this.current || (row && !this.rows.includes(row))) return;
    this.current?.stopEditing();
    this.current?.element.removeAttribute("aria-current");
    this.current = row ?? null;
    if (!row) return;
    row.element.ariaCurrent = "true";
    if (scroll) row.element.scrollIntoView({ block: "nearest" });
  }

  move(step) {
    const row = this.rows[this.rows.indexOf(this.current) + step];
    if (row) this.focus(row);
  }

  /** Takes rows off the list, and gives a function that puts them back where they were. */
  take(rows) {
    const places = rows.map((row) => this.rows.indexOf(row));
    const position = this.rows.indexOf(this.current);
    const following = this.rows.slice(position).find((row) => !rows.includes(row));
    this.rows = this.rows.filter((row) => !rows.includes(row));
    for (const row of rows) {
      row.element.remove();
      row.checkbox.checked = false;
    }
    this.focus(following ?? this.rows.at(-1));
    return () => {
      rows.forEach((row, index) => {
        if (this.rows.some((other) => keyOf(other.item) === keyOf(row.item))) return;
        this.list.insertBefore(row.element, this.rows[places[index]]?.element ?? null);
        this.rows.splice(places[index], 0, row);
      });
      if (!this.current) this.focus(this.rows[0]);
      this.settle();
    };
  }

  async decide(rows, action, to = null) {
    const putBack = this.take(rows);
    const decisions = rows.map(({ item }) => ({ lang: item.lang, word: item.word, action, to, version: 0 }));
    for (const each of decisions) this.unsaved.add(keyOf(each));
    const request = this.inOrder(async () => {
      const outcome = await api.post("decisions", { decisions });
      // The words have left the ranking, so the next page starts that much earlier.
      if (this.next !== null) this.next = Math.max(0, this.next - rows.length);
      return outcome;
    });
    const undo = async () => {
      const outcome = await request;
      if (outcome instanceof Error) return;
      await api.post(`history/${outcome.version}/undo`);
      putBack();
      this.focus(rows[0]);
    };
    this.undoable.push(undo);
    this.settle();
    const outcome = await request;
    for (const each of decisions) this.unsaved.delete(keyOf(each));
    const what = rows.length === 1 ? rows[0].item.word : counted(rows.length, "word");
    if (outcome instanceof Error) {
      this.undoable = this.undoable.filter((other) => other !== undo);
      complain(`Not saved (${what}): ${outcome.message}`);
      if (outcome.status !== 409) putBack();
      else if (rows.length > 1) this.reload();
    } else {
      for (const warning of outcome.warnings) complain(`Saved, but ${warning}`);
      this.offerUndo("Saved: ", h("bdi.word", {}, what), " → ", decision({ action, to }));
    }
    refreshStatus();
  }

  skip(rows) {
    const putBack = this.take(rows);
    for (const row of rows) this.skipped.add(keyOf(row.item));
    this.undoable.push(() => {
      for (const row of rows) this.skipped.delete(keyOf(row.item));
      putBack();
      this.focus(rows[0]);
    });
    this.settle();
    this.offerUndo("Skipped for now.");
  }

  offerUndo(...content) {
    toast(
      h("span", {}, content),
      button("Undo", () => this.undo(), { key: "u" }),
    );
  }

  async undo() {
    const step = this.undoable.pop();
    if (!step) return toast("Nothing to undo here. The history has earlier changes.");
    const error = await this.inOrder(step);
    if (error) complain(`Not undone: ${error.message}`);
    else toast("Undone.");
    refreshStatus();
  }

  selected() {
    return this.rows.filter((row) => row.checkbox.checked);
  }

  select(rows, checked) {
    for (const row of rows) row.checkbox.checked = checked;
    this.selectionChanged();
  }

  selectionChanged() {
    const rows = this.selected();
    this.footer.classList.toggle("bulk", rows.length > 0);
    const legend = KEYS.map(([keys, label]) =>
      h(
        "span",
        {},
        keys.split(" ").map((key) => h("kbd", {}, key)),
        label,
      ),
    );
    const bulk = [
      h("strong", {}, `${counted(rows.length, "word")} selected`),
      VERDICTS.map((verdict) => button(verdict.label, () => this.decide(rows, verdict.action), verdict)),
      button("Skip", () => this.skip(rows), { key: "s" }),
      button("Clear", () => this.select(rows, false), { key: "esc" }),
    ];
    fill(this.footer, rows.length ? bulk : legend);
  }

  press(event) {
    const typing = event.target.matches("input:not([type=checkbox]), select");
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    const step = { j: 1, arrowdown: 1, k: -1, arrowup: -1 }[key];
    const command = step ? () => this.move(step) : this.commands()[key];
    if (!command) return;
    event.preventDefault();
    // A key that is held down must not decide word after word.
    if (step || !event.repeat) command();
  }

  commands() {
    const always = { u: () => this.undo(), "/": () => this.search.select() };
    const row = this.current;
    if (!row) return always;
    const rows = this.selected().length ? this.selected() : [row];
    return {
      ...always,
      ...Object.fromEntries(VERDICTS.map(({ key, action }) => [key, () => this.decide(rows, action)])),
      ...Object.fromEntries([0, 1, 2, 3, 4].map((index) => [index + 1, () => row.accept(index)])),
      r: () => row.edit(),
      s: () => this.skip(rows),
      x: () => (this.select([row], !row.checkbox.checked), this.move(1)),
      a: () => this.select(this.rows, this.selected().length < this.rows.length),
      escape: () => this.select(this.rows, false),
    };
  }
}
