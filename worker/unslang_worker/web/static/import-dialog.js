// Imports a file or a pasted list. A dry run always comes first, and shows what would change.

import * as api from "./api.js";
import { debounce, dialog, field, fill, h, select, turns } from "./dom.js";
import { counted, difference, failed, languageChoices, notices } from "./format.js";
import { saved } from "./shell.js";

export function importEntries(status, reload) {
  const kind = select("terms", "Contents", {
    false: "Entries: word,replacement",
    true: "Domain terms, one a line",
  });
  const lang = select("lang", "Language", languageChoices(status, "*"));
  const file = h("input", { type: "file", accept: ".csv,.tsv,.txt" });
  const pasted = h("textarea", { rows: 4, placeholder: "tmrw,tomorrow" });
  const shown = h("div");
  const submit = h("button.primary", { disabled: true }, "Import");
  const turn = turns();

  function send(dryRun) {
    const name = file.files[0]?.name ?? "the pasted list";
    const query = { terms: kind.value, lang: lang.value, name, dry_run: dryRun };
    return api.upload("import", query, file.files[0] ?? pasted.value).catch((error) => error);
  }

  const tryOut = debounce(async () => {
    const isLast = turn();
    if (!file.files.length && !pasted.value.trim()) return void fill(shown);
    fill(shown, h("p.muted", {}, "Checking…"));
    const outcome = await send(true);
    if (!isLast()) return;
    if (outcome instanceof Error) return void fill(shown, failed(outcome));
    const entries = counted(outcome.size, "entry", "entries");
    Object.assign(submit, {
      disabled: !outcome.size,
      textContent: outcome.size ? `Import ${entries}` : "Import",
    });
    fill(
      shown,
      h(
        "p",
        {},
        outcome.size
          ? `${entries} would be added or changed. Nothing is saved yet.`
          : "Nothing would change.",
      ),
      h("div.scrolls", {}, notices(outcome), h("ul.differences", {}, outcome.differences.map(difference))),
    );
  }, 250);

  async function save() {
    submit.disabled = true;
    const outcome = await send(false);
    if (outcome instanceof Error) return void fill(shown, failed(outcome));
    saved(outcome, `Imported ${counted(outcome.size, "entry", "entries")}.`, reload);
    return true;
  }

  const fields = [
    h("div.fields", {}, field("Contents", kind), field("Language, for rows that give none", lang)),
    field("A CSV, TSV or text file", file),
    field("Or paste the lines", pasted),
  ];
  dialog("Import", [fields, shown], save, submit).oninput = ({ target }) => {
    if (target === pasted) file.value = "";
    if (target === file) pasted.value = "";
    submit.disabled = true;
    turn();
    tryOut();
  };
}
