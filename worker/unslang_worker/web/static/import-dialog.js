// Imports a file or a pasted list. A dry run always comes first, and shows what would change.

import * as api from "./api.js";
import { change } from "./changes.js";
import { button, dialog, field, fill, h, muted, select } from "./dom.js";
import { entries, languageMenu, notices, number, outcomeInFull } from "./format.js";
import { status } from "./shell.js";

const KINDS = { false: "Entries: word,replacement", true: "Domain terms, one a line" };

export function importEntries(done) {
  const kind = select("terms", "Contents", KINDS);
  const lang = languageMenu("*", "All languages", status.languages);
  const picker = h("input", { type: "file", accept: ".csv,.tsv,.txt", hidden: true });
  const pasted = h("textarea", { rows: 4, placeholder: "tmrw,tomorrow" });
  const [chosen, shown] = [h("span.muted"), h("div.trial")];
  const submit = h("button.primary", { disabled: true }, "Import");
  let file = null;
  let seen = null;

  const query = () => ({ terms: kind.value, lang: lang.value, name: file.name });
  const tryOut = (range) => api.post("import", file, { ...query(), dry_run: true, ...range });
  function show(trial) {
    const { size, replaced, version: latest } = (seen = trial);
    Object.assign(submit, { disabled: !size, textContent: size ? `Import ${entries(size)}` : "Import" });
    if (!size) return fill(shown, size === 0 ? h("p", "Nothing would change.") : notices(trial));
    const overwrites = replaced > 0 && h("strong", ` ${number(replaced)} of them would replace a decision.`);
    const summary = h("p", `${entries(size)} would be added or changed.`, overwrites);
    fill(shown, summary, outcomeInFull(trial, (range) => tryOut({ ...range, latest })));
  }
  const tryOutSoon = api.follow(() => (form.isConnected && file?.size ? tryOut() : {}), show, 250);

  async function edited({ target }) {
    if (target === pasted) file = new File([pasted.value], "the pasted list");
    if (target === picker && picker.files.length) {
      // A copy, so that what is imported is what was shown. An empty picker takes the same file again.
      file = new File([await picker.files[0].arrayBuffer()], picker.files[0].name);
      picker.value = pasted.value = "";
    }
    fill(chosen, !pasted.value && file?.size > 0 && file.name);
    fill(shown, file?.size > 0 && muted("Checking…"));
    submit.disabled = true;
    tryOutSoon();
  }

  function save() {
    const { size, version: latest } = seen;
    const send = api.write.bind(null, "import", file, { query: { ...query(), latest }, size });
    const said = (outcome) => `Imported ${entries(outcome.size)}.`;
    const failed = ({ current }) => current && edited({});
    return change({ what: `the import of ${file.name}`, send, said, done, failed });
  }

  const fields = [
    h("div.fields", field("Contents", kind), field("Language, for rows that give none", lang)),
    h("div.check", button("Choose a CSV, TSV or text file…", () => picker.click()), picker, chosen),
    field("Or paste the lines", pasted),
  ];
  const form = Object.assign(dialog("Import", [fields, shown], submit, save), { oninput: edited });
}
