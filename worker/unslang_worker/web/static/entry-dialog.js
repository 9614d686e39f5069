// Adds or changes one entry, with its effect shown before it is saved.

import * as api from "./api.js";
import { debounce, dialog, field, fill, h, select, textBox, turns } from "./dom.js";
import { ACTIONS, effects, failed, languageChoices, notices } from "./format.js";
import { saved } from "./shell.js";

const MEANINGS = {
  replace: "",
  word: "Left as written, and counted as standard.",
  name: "Left as written, and reported as a name.",
  term: "Left as written, and reported as a term. It may be a phrase.",
  ignore: "Left as written, and still counted as out of vocabulary.",
};

/** `entry.version` is given only when it is one of the operator's own, which is then being changed. */
export function editEntry(title, entry, status, reload) {
  const word = Object.assign(textBox("word", "Word or phrase", entry.word), { required: true });
  const lang = select("lang", "Language", { [entry.lang]: entry.lang, ...languageChoices(status, "*") });
  const action = select("action", "Decision", ACTIONS);
  const to = textBox("to", "Replacement", entry.to ?? "");
  const [replacement, meaning, shown] = [field("Replacement", to), h("p.muted"), h("div")];
  const submit = h("button.primary", {}, "Save");
  [lang.value, action.value] = [entry.lang, entry.action];
  word.readOnly = lang.disabled = Boolean(entry.version);

  const proposal = () => ({
    lang: lang.value,
    word: word.value,
    action: action.value,
    to: action.value === "replace" ? to.value : null,
  });
  let seen = null;
  const turn = turns();
  async function preview() {
    const [asked, isLast] = [proposal(), turn()];
    if (!asked.word.trim() || asked.to?.trim() === "") return void fill(shown);
    const answer = await api.post("preview", asked).catch((error) => error);
    if (!isLast()) return;
    if (answer instanceof Error) return void fill(shown, failed(answer));
    seen = answer;
    submit.textContent = answer.warnings.length ? "Save anyway" : "Save";
    fill(shown, notices(answer), answer.effects.length > 0 && h("ul.examples", {}, effects(answer)));
  }

  async function save() {
    if (!seen) {
      await preview();
      // Whoever was quicker than the preview still gets to see a warning, or the entry in the way.
      if (!seen || seen.warnings.length || (seen.version && !entry.version)) return false;
    }
    try {
      const outcome = await api.post("decisions", {
        decisions: [{ ...proposal(), version: entry.version ?? seen.version }],
      });
      saved(outcome, `Saved “${word.value.trim()}”.`, reload);
      return true;
    } catch (error) {
      fill(shown, failed(error));
      if (error.status === 409) {
        [entry, seen] = [{ ...entry, version: undefined }, null];
        reload();
      }
      return false;
    }
  }

  function showFields() {
    to.required = action.value === "replace";
    replacement.hidden = !to.required;
    fill(meaning, MEANINGS[action.value]).hidden = to.required;
  }

  const fields = [
    field("Word or phrase", word),
    field("Language", lang),
    field("Decision", action),
    replacement,
  ];
  const form = dialog(title, [h("div.fields", {}, fields, meaning), shown], save, submit);
  const previewSoon = debounce(preview, 150);
  form.oninput = () => {
    seen = null;
    turn();
    submit.textContent = "Save";
    showFields();
    previewSoon();
  };
  showFields();
  if (entry.word) (to.required ? to : action).focus();
  preview();
}
