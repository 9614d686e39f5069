// Try it: a text box, and the panels that follow it as it is typed in.

import * as api from "./api.js";
import { $, fill, setValues, storage } from "./dom.js";
import { notices } from "./format.js";
import { PANELS } from "./try-panels.js";
import { fetchScripts, SCRIPT_PANELS } from "./try-scripts.js";

const [form, inThisTab] = [$("form"), storage("sessionStorage")];
const { post, lang, script } = form.elements;
let result;

/** `panels` has, by an element's id, the function that gives its content. */
function draw(panels, failure, answer) {
  const context = { ...answer, reload, redraw: () => draw(panels, failure, answer) };
  fill($(failure), notices(answer));
  for (const [id, render] of Object.entries(panels)) fill($(`#${id}`), answer.result && render(context));
}

function explain() {
  const text = post.value.toWellFormed();
  return text.trim() && api.post("explain", { text, lang: lang.value || null, detect: !lang.value });
}

const drawScripts = (answer) => draw(SCRIPT_PANELS, "#script-failure", answer);
const loadScripts = api.follow(() => result && fetchScripts(result, script.value), drawScripts, 0);
const reload = api.follow(explain, (answer) => {
  result = answer.result;
  draw(PANELS, "#failure", answer);
  loadScripts();
});

setValues(form, inThisTab);
form.oninput = ({ target }) => {
  inThisTab[target.name] = target.value;
  reload();
};
post.select();
reload();
