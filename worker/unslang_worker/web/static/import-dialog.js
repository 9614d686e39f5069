// Imports a file or a pasted list. A dry run always comes first, and shows what would change.

import * as api from "./api.js";
import { change } from "./changes.js";
import { $, copyOf, dialog, fill, h, isReady } from "./dom.js";
import { entries, notices, number, outcomeInFull } from "./format.js";

export function importEntries(done) {
  const form = dialog("Import", copyOf("upload"), "Import", save);
  const { terms, lang, choose, picker, chosen, pasted } = form.elements;
  let file, seen;

  const query = (more) => ({ terms: terms.value, lang: lang.value, name: file.name, ...more });
  const tryOut = (more) => api.post("import", file, query({ dry_run: true, ...more }));
  const tryOutSoon = api.follow(() => isReady(form) && file?.size && tryOut(), show, 250);

  function show(trial) {
    const { size, replaced, version: latest } = (seen = trial);
    fill(form.save, size ? `Import ${entries(size)}` : "Import").disabled = !size;
    const overwrites = replaced && h("strong", ` ${number(replaced)} of them would replace a decision.`);
    const details = size >= 0 && outcomeInFull(trial, (range) => tryOut({ ...range, latest }), overwrites);
    fill($(".preview", form), details || notices(trial));
  }

  async function edited({ target }) {
    if (target === pasted) file = new File([pasted.value], "the pasted list");
    if (picker.files.length) {
      // A copy, so that what is imported is what was shown. An empty picker takes the same file again.
      const [picked] = picker.files;
      file = new File([await picked.arrayBuffer()], picked.name);
      picker.value = pasted.value = "";
    }
    fill(chosen, !pasted.value && file?.size && file.name);
    show({ notes: file?.size ? ["checking…"] : [] });
    tryOutSoon();
  }

  function save() {
    const { size, version: latest } = seen;
    const send = api.write.bind(null, "import", file, { query: query({ latest }), size });
    const said = (outcome) => `Imported ${entries(outcome.size)}.`;
    const failed = ({ current }) => current && edited({});
    return change({ what: `the import of ${file.name}`, send, said, done, failed });
  }

  choose.onclick = () => picker.click();
  form.oninput = edited;
  show({});
}
