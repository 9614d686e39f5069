// Adds or changes one entry, with its effect shown before it is saved.

import * as api from "./api.js";
import { change } from "./changes.js";
import { dialog, field, fill, h, muted, select, textBox } from "./dom.js";
import { ACTIONS, effects, languageMenu, notices } from "./format.js";
import { status } from "./shell.js";

const MEANINGS = {
  fallback: "Only where it would be left for review. Names stay, and so does what the pack is sure of.",
  replace: "In every use, also where it is a name or the pack reads it otherwise.",
  word: "Left as written, and counted as standard.",
  name: "Left as written, and reported as a name.",
  term: "Left as written, and reported as a term. It may be a phrase.",
  ignore: "Left as written, and still counted as out of vocabulary.",
};

/** `entry` has a `version` if it is the operator's own. `redraws` are those of a step in changes.js. */
export function editEntry(title, entry, redraws) {
  const { version = 0 } = entry;
  const word = textBox("Word or phrase", { defaultValue: entry.written ?? entry.word });
  const lang = languageMenu("*", "All languages", [...status.languages, entry.lang]);
  Object.assign(lang, { value: entry.lang, disabled: version > 0 });
  const action = Object.assign(select("action", "Decision", ACTIONS), { value: entry.action });
  const to = textBox("Replacement", { value: entry.to ?? "" });
  const matchCase = h("input", { type: "checkbox", checked: Boolean(entry.written) });
  const [meaning, shown, submit] = [muted(), h("div"), h("button.primary")];
  let seen = null;

  const proposal = () => ({
    lang: lang.value,
    word: word.value,
    action: action.value,
    to: to.required ? to.value : null,
    match_case: matchCase.checked,
  });
  const isReady = () => form.isConnected && form.checkValidity();
  const ask = () => (isReady() ? api.post("preview", { ...proposal(), version }) : {});
  function show(preview) {
    seen = preview.effects ? preview : null;
    submit.textContent = preview.warnings?.length ? "Save anyway" : "Save";
    fill(shown, notices(preview), preview.effects?.length > 0 && h("ul.examples", effects(preview)));
  }
  const previewSoon = api.follow(ask, show);

  async function save() {
    const [asked, wasSeen] = [proposal(), seen];
    const preview = seen ?? (await ask());
    if (!form.isConnected || JSON.stringify(asked) !== JSON.stringify(proposal())) return;
    // Whoever was quicker than the preview still gets to see a warning.
    if (!wasSeen && (preview.error || preview.warnings.length)) return show(preview);
    const send = () => api.write("decisions", { decisions: [asked], latest: preview.latest });
    const what = asked.word.trim();
    const failed = ({ current }) => current && edited();
    return change({ what, send, said: () => `Saved “${what}”.`, failed, ...redraws });
  }

  function edited() {
    to.required = ["replace", "fallback"].includes(action.value);
    to.parentElement.hidden = !to.required;
    const isAnother = version && word.value.trim().toLowerCase() !== word.defaultValue.toLowerCase();
    word.setCustomValidity(isAnother ? "Only its case can change. For another word, add an entry." : "");
    fill(meaning, MEANINGS[action.value]);
    [seen, submit.textContent] = [null, "Save"];
    previewSoon();
  }

  const fields = h("div.fields", [word, lang, action, to].map((each) => field(each.ariaLabel, each)));
  const content = [fields, meaning, h("label.check", matchCase, "Only in this letter case"), shown];
  const form = Object.assign(dialog(title, content, submit, save), { oninput: edited });
  edited();
  if (entry.word) (to.required ? to : action).focus();
  to.select();
}
