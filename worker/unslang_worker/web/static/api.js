// Calls to the HTTP API. None throws: a failure is an answer with `error`, and `unanswered` if none came.

import { $ } from "./dom.js";

const PATIENCE = 8000;
const PATIENCE_IN_BULK = 180_000;
export const SLOW = 1500;
export const NO_ANSWER = "the server does not answer";
const unansweredKeys = new Map();

/** `isBulk` is for a request that may touch half a million entries. */
async function call(method, path, query, body, isBulk, headers) {
  const author = encodeURIComponent($("#author").value.toWellFormed());
  const response = await fetch(`${location.origin}/v1/${path}?${new URLSearchParams(query)}`, {
    method,
    headers: { "X-Author": author, ...headers },
    body: body instanceof Blob ? body : JSON.stringify(body),
    signal: AbortSignal.timeout(isBulk ? PATIENCE_IN_BULK : PATIENCE),
  }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (answer && (response.ok || answer.error)) return answer;
  if (response?.status >= 400 && response.status < 500) return { error: `status ${response.status}` };
  return { error: NO_ANSWER, unanswered: true };
}

export const get = (path, query) => call("GET", path, query);
export const post = (path, body, query) => call("POST", path, query, body, query?.dry_run);

/** Asks for a change. The server does it once however often its key comes, so it is safe to ask again. */
export async function write(path, body, { query, size } = {}) {
  const request = JSON.stringify([path, body, query]);
  const key = unansweredKeys.get(request) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  const send = () => call("POST", path, query, body, size > 1000, { "Idempotency-Key": key });
  let answer = await send();
  if (answer.unanswered) answer = await send();
  const found = answer.unanswered ? await get(`requests/${key}`) : {};
  if (found.size) answer = found;
  if (answer.unanswered) unansweredKeys.set(request, key);
  else unansweredKeys.delete(request);
  return answer;
}

/**
 * Gives a function to call whenever the question has changed. `show` gets only the answer to the latest
 * `ask()` (`{}` if that asks nothing), or an error as soon as it is slow. Without an answer, it asks again.
 */
export function follow(ask, show, delay = 120) {
  let turn = 0;
  let slow = null;
  async function run(mine) {
    if (mine !== turn) return;
    slow ??= setTimeout(show, SLOW, { error: "waiting for the server…", unanswered: true });
    const answer = (await ask()) || {};
    if (mine !== turn) return;
    clearTimeout(slow);
    slow = null;
    show(answer);
    if (answer.unanswered) setTimeout(run, SLOW, mine);
  }
  return () => void setTimeout(run, delay, ++turn);
}
