// Adds or changes one entry, with its effect shown before it is saved.

import * as api from "./api.js";
import { change } from "./changes.js";
import { $, copyOf, dialog, fill, h, isReady, setValues, valuesOf } from "./dom.js";
import { effects, notices } from "./format.js";

/** `entry` has a `version` if it is the operator's own. `redraws` are those of a step in changes.js. */
export function editEntry(title, { version = 0, written, ...entry }, redraws) {
  const form = dialog(title, copyOf("entry"), "Save", save);
  const { word, lang, action, to, match_case, meaning } = form.elements;
  let seen;

  const proposal = () => ({ ...valuesOf(form), lang: lang.value, match_case: match_case.checked });
  const ask = () => api.post("preview", { ...proposal(), version });
  const previewSoon = api.follow(() => isReady(form) && ask(), show);

  function show(preview) {
    seen = preview.effects && preview;
    fill(form.save, preview.warnings?.length ? "Save anyway" : "Save");
    fill($(".preview", form), notices(preview), h("ul.examples", effects(preview)));
  }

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
    const isAnother = version && word.value.trim().toLowerCase() !== (written ?? entry.word).toLowerCase();
    word.setCustomValidity(isAnother ? "Only its case can change. For another word, add an entry." : "");
    to.disabled = !["replace", "fallback"].includes(action.value);
    meaning.value = action.selectedOptions[0].title;
    seen = null;
    fill(form.save, "Save");
    previewSoon();
  }

  setValues(form, { ...entry, word: written ?? entry.word });
  match_case.checked = Boolean(written);
  lang.disabled = version > 0;
  form.oninput = edited;
  edited();
  if (entry.word) (to.disabled ? action : to).focus();
  to.select();
}
