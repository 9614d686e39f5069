// Calls to the HTTP API.

export class ApiError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

async function call(method, path, query, body) {
  const url = new URL(`/v1/${path}?${new URLSearchParams(query)}`, location.origin);
  const headers = { "X-Author": encodeURIComponent(localStorage.getItem("author") ?? "") };
  let response;
  try {
    response = await fetch(url, { method, headers, body });
  } catch {
    throw new ApiError("the server does not answer", 0);
  }
  const answer = await response.json().catch(() => null);
  if (!response.ok || !answer)
    throw new ApiError(answer?.error ?? `status ${response.status}`, response.status);
  return answer;
}

export const get = (path, query = {}) => call("GET", path, query);
export const post = (path, body = {}) => call("POST", path, {}, JSON.stringify(body));
export const upload = (path, query, file) => call("POST", path, query, file);
