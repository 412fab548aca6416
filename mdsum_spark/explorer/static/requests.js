import { byId } from "./elements.js";

const latest = new Map();

export function cancel(...panes) {
  for (const pane of panes) latest.get(pane)?.abort();
}

export function showError(message) {
  Object.assign(byId("error"), { textContent: message ?? "", hidden: !message });
}

// A pane shows only the answer to its latest request. Gives undefined for an older one, and null for a failure.
export async function ask(pane, path, body) {
  cancel(pane);
  const request = new AbortController();
  latest.set(pane, request);
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let answer;
  try {
    answer = await (await fetch(`api/${path}`, { signal: request.signal, ...post })).json();
  } catch {
    answer = { error: "The server does not answer. Is mdsum serve still running?" };
  }
  if (request.signal.aborted) return undefined;
  if (!answer.error) return answer;
  showError(answer.error);
  return null;
}
