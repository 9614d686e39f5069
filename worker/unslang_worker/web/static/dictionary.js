// The dictionary: own and shipped entries in one list.

import * as api from "./api.js";
import { change } from "./changes.js";
import { $, button, h } from "./dom.js";
import { editEntry } from "./entry-dialog.js";
import * as filters from "./filters.js";
import { decision, muted, signed, tag, word } from "./format.js";
import { importEntries } from "./import-dialog.js";
import { paged } from "./paged.js";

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
  const href = `/history?search=${encodeURIComponent(entry.word)}`;
  const source = own
    ? [h("span.tag.own", "own"), " ", h("a.muted", { href }, signed(entry))]
    : tag(origin === "file" ? "settings file" : `shipped, ${origin}`);
  return h(
    overruled ? "tr.overruled" : "tr",
    h("td", word(entry.written ?? entry.word, lang)),
    h("td", decision(entry), problem && h("p.waits", problem)),
    h("td", source, overruled && muted("overruled")),
    h("td.controls", opener, own && button("Remove", () => remove(entry))),
  );
}

const done = paged({ path: "dictionary", field: "entries", cursor: "after" }, row);
$("#import").onclick = () => importEntries(done);
$("#add").onclick = () => {
  const { search, lang } = filters.values();
  editEntry("Add an entry", { word: search, lang, action: "replace" }, { done });
};
