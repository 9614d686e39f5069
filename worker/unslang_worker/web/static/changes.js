// Every change to the dictionary goes through here: one at a time, once, and reported as it really went.

import * as api from "./api.js";
import { button, dialog, h } from "./dom.js";
import { message, outcomeInFull } from "./format.js";
import { complain, refreshStatus, status, toast } from "./shell.js";

const REACTION_TIME = 400;
const steps = [];
const waiting = new Set();
let last = Promise.resolve();

/** Not zero while rows are about to come back, or just have. A key would then reach an unexpected one. */
export let unsettled = 0;

function unsettling(promise) {
  unsettled += 1;
  return promise.finally(() => (unsettled -= 1));
}

addEventListener("beforeunload", (event) => waiting.size && event.preventDefault());

/** Runs `send` after those before it. If one of those gets no answer, it is given up unsent. */
function inTurn(send) {
  waiting.add(send);
  return (last = last.then(async () => {
    const outcome = waiting.has(send) ? await send() : { error: api.NO_ANSWER };
    if (outcome.unanswered) waiting.clear();
    waiting.delete(send);
    refreshStatus();
    return outcome;
  }));
}

export function reportFailure(verb, what, { error, unanswered }) {
  const inDoubt = `No answer (${what}): it may or may not be ${verb}. Try again; nothing is done twice`;
  complain(unanswered && navigator.onLine ? inDoubt : `Not ${verb} (${what}): ${error}`, what);
  toast();
}

function reportSuccess(what, text, { size, published, warnings = [] }, wayBack) {
  const waits = size > 0 && !published && status.published !== null;
  complain(null, what);
  const buts = [size === 1 && warnings[0], waits && "the workers don't have it yet"];
  toast(h("span", text, buts.map((but) => but && h("p.waits", message(but)))), wayBack);
}

/**
 * Makes a change, and says whether it was made. A step has:
 * - `what`, which names it in messages;
 * - `send()`, which gives the server's outcome. A step without one changes only the page;
 * - `said(outcome)`, which reports success;
 * - `done()`, `failed(outcome)` and `undone()`, which redraw the page. The first stands in for the others;
 * - `key`, if a key undoes it, which then needs no asking.
 */
export async function change(step) {
  steps.push(step);
  step.outcome = step.send ? inTurn(step.send) : {};
  const slow = setTimeout(toast, api.SLOW, `Saving ${step.what}…`);
  const outcome = await step.outcome;
  clearTimeout(slow);
  step.isOver ||= Boolean(outcome.error) || outcome.size === 0;
  if (outcome.error) {
    (step.failed ?? step.done)(outcome);
    if (!outcome.current) await unsettling(new Promise((resolve) => setTimeout(resolve, REACTION_TIME)));
    reportFailure("saved", step.what, outcome);
    return false;
  }
  step.done?.();
  const wayBack = !step.isOver && button("Undo", () => undo(step), step.key && { value: step.key });
  reportSuccess(step.what, outcome.size === 0 ? "Nothing to change." : step.said(outcome), outcome, wayBack);
  return true;
}

/** A step whose undo fails stays the last one, so that trying again can't reach an earlier one. */
export async function undo(step = steps.findLast((each) => !each.isOver)) {
  if (!step) return toast("Nothing to undo here. The history has earlier changes.");
  if (step.isOver) return;
  step.isOver = true;
  step.isOver = await unsettling(reverse(step));
}

async function reverse({ what, key, outcome: saving, done, undone = done }) {
  const { error, version, size } = await saving;
  const path = `history/${version}/undo`;
  if (error) return true;
  if (size > 1 && !key && !(await triedFirst("Undo", what, path))) return false;
  toast(`Undoing ${what}…`);
  const outcome = await inTurn(() => (size ? api.write(path, {}, { size }) : {}));
  if (outcome.error) {
    reportFailure("undone", what, outcome);
    return Boolean(outcome.current); // What a colleague has changed since can never be undone.
  }
  undone();
  reportSuccess(what, `Undone: ${what}.`, outcome);
  return true;
}

/** Shows what a request would change, and asks. Gives the dry run's outcome if the answer is yes. */
export async function triedFirst(verb, what, path) {
  const part = (range) => api.post(path, {}, { dry_run: true, ...range });
  const trial = await part();
  if (trial.error) return complain(`Nothing was changed (${what}): ${trial.error}`, what);
  const details = outcomeInFull(trial, part, " Every worker follows. This can be undone in turn.");
  return (await dialog(`${verb} ${what}?`, details, verb).closed) && trial;
}
