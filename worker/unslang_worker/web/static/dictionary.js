// The dictionary: own and shipped entries in one list.

import * as api from "./api.js";
import { button, empty, fill, filterBar, h, searchBox, select, table } from "./dom.js";
import { editEntry } from "./entry-dialog.js";
import { ACTIONS, counted, decision, language, languageChoices, time } from "./format.js";
import { importEntries } from "./import-dialog.js";
import { paged } from "./paged.js";
import { complain, saved } from "./shell.js";

export function dictionaryPage(main, status) {
  const [body, end, total] = [h("tbody"), h("div"), h("p.total")];
  const blank = () => ({
    word: filters.values().search ?? "",
    lang: filters.values().lang ?? "*",
    action: "replace",
  });
  const add = () => editEntry("Add an entry", blank(), status, reload);
  const filters = filterBar(
    [
      searchBox("search", "Search words and replacements"),
      select("origin", "Origin", { "": "Own and shipped", own: "Own", shipped: "Shipped" }),
      select("lang", "Language", languageChoices(status)),
      select("action", "Decision", { "": "Any decision", ...ACTIONS }),
      button("Add entry", add, { kind: "primary" }),
      button("Import…", () => importEntries(status, reload)),
      h("a.button", { href: "/v1/export", title: "Your own entries, as CSV" }, "Export"),
    ],
    () => reload(),
  );

  async function fetchPage(after = "") {
    const page = await api.get("dictionary", { ...filters.values(), after });
    fill(total, page.total > 0 && counted(page.total, "entry", "entries"));
    return { rows: page.entries.map(row), next: page.next };
  }
  const nothing = () =>
    empty(
      "No entries here",
      h("p", {}, "Decide words in the queue, import a file, or add one."),
      button("Add entry", add),
    );
  const reload = paged(body, end, fetchPage, nothing);

  async function remove({ lang, word, version }) {
    try {
      const outcome = await api.post("decisions", { decisions: [{ lang, word, action: null, version }] });
      saved(outcome, `Removed “${word}”.`, reload);
    } catch (error) {
      complain(`Not removed: ${error.message}`);
      reload();
    }
  }

  function controls(entry) {
    if (entry.origin === "own") {
      return [
        button("Edit", () => editEntry("Change an entry", entry, status, reload)),
        button("Remove", () => remove(entry)),
      ];
    }
    const kept = { lang: entry.lang, word: entry.word, action: "word" };
    return (
      !entry.overruled &&
      button("Overrule", () => editEntry(`Overrule “${entry.word}”`, kept, status, reload))
    );
  }

  function row(entry) {
    const own = entry.origin === "own";
    const origin = own ? "own" : entry.origin === "file" ? "settings file" : `shipped, ${entry.origin}`;
    const changed =
      own &&
      h(
        "a.muted",
        { href: `/history?${new URLSearchParams({ word: entry.word })}` },
        h("bdi", {}, entry.author),
        ", ",
        time(entry.time),
      );
    return h(
      entry.overruled ? "tr.overruled" : "tr",
      {},
      h("td", {}, h("bdi.word", {}, entry.word), " ", language(entry.lang)),
      h("td", {}, decision(entry)),
      h(
        "td",
        {},
        h(own ? "span.tag.own" : "span.tag", {}, origin),
        " ",
        changed,
        entry.overruled && h("span.muted", {}, "overruled"),
      ),
      h("td.controls", {}, controls(entry)),
    );
  }

  fill(main, filters.form, total, table("entries", ["Word", "Becomes", "Origin", ""], body), end);
  reload();
}
