// The dictionary: own and shipped entries in one list.

import * as api from "./api.js";
import { change } from "./changes.js";
import { button, empty, fill, filterBar, h, muted, searchBox, select, table } from "./dom.js";
import { editEntry } from "./entry-dialog.js";
import { ACTIONS, decision, entries, languageMenu, signed, tag, word } from "./format.js";
import { importEntries } from "./import-dialog.js";
import { paged } from "./paged.js";
import { status } from "./shell.js";

const ORIGINS = { own: "own", file: "settings file" };

export function dictionaryPage(main) {
  const [body, total] = [h("tbody"), h("p.total")];
  function add() {
    const { search = "", lang = "*" } = filters.values();
    editEntry("Add an entry", { word: search, lang, action: "replace" }, { done });
  }
  const controls = [
    searchBox("Search words and replacements"),
    select("origin", "Origin", { "": "Own and shipped", own: "Own", shipped: "Shipped" }),
    languageMenu("", "All languages", status.languages),
    select("action", "Decision", { "": "Any decision", ...ACTIONS }),
    button("Add entry", add, { kind: "primary" }),
    button("Import…", () => importEntries(done)),
    h("a.button", { href: "/v1/export", title: "Your own entries, as CSV" }, "Export"),
  ];
  const filters = filterBar(controls, () => restart());

  async function fetchPage(limit, after = "") {
    const page = await api.get("dictionary", { ...filters.values(), after, limit });
    fill(total, page.total > 0 && entries(page.total));
    return { ...page, items: page.entries };
  }

  function remove({ lang, word, version }) {
    const send = () => api.write("decisions", { decisions: [{ lang, word, action: null, version }] });
    return change({ what: `the removal of ${word}`, send, done, said: () => `Removed “${word}”.` });
  }

  function row(entry) {
    const { lang, origin, overruled, problem } = entry;
    const own = origin === "own";
    const [verb, proposed] = own ? ["Edit", entry] : ["Overrule", { lang, word: entry.word, action: "word" }];
    const edit = () => editEntry(`${verb} “${entry.word}”`, proposed, { done });
    const opener = !overruled && button(verb, edit, { id: `edit ${lang} ${entry.word}` });
    const source = h(own ? "span.tag.own" : "span.tag", ORIGINS[origin] ?? `shipped, ${origin}`);
    const href = `/history?${new URLSearchParams({ search: entry.word })}`;
    return h(
      overruled ? "tr.overruled" : "tr",
      h("td", word(entry.written ?? entry.word), " ", tag(lang)),
      h("td", decision(entry), problem && h("p.waits", problem)),
      h("td", source, " ", own && h("a.muted", { href }, signed(entry)), overruled && muted("overruled")),
      h("td.controls", opener, own && button("Remove", () => remove(entry))),
    );
  }

  const nothing = empty("No entries here", muted("Decide words in the queue, import a file, or add one."));
  const { end, refresh: done, restart } = paged(body, fetchPage, row, nothing);
  fill(main, filters.form, total, table("entries", ["Word", "Becomes", "Origin", ""], body), end);
}
