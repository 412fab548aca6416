// All that the page shows follows from its address.

export const LIST_KEYS = ["search", "sort", "since", "until", "outlet", "language", "status", "page"];
export const SUMMARY_KEYS = ["method", "query", "summary_type", "limit", "unit"];

export function current() {
  const hash = location.hash.slice(1);
  // In version 0.2.0, an address held only a story's id.
  return Object.fromEntries(new URLSearchParams(hash.includes("=") || !hash ? hash : `story=${hash}`));
}

export const only = (state, keys) => Object.fromEntries(keys.map((key) => [key, state[key]]));
export const encoded = (state) => String(new URLSearchParams(Object.entries(state).filter(([, value]) => value)));
export const addressOf = (state) => `#${encoded(state)}`;

// With `replace`, Back skips the change, as it should each letter of a search.
export function go(state, { replace = false } = {}) {
  const isSame = encoded(state) === encoded(current());
  history[replace || isSame ? "replaceState" : "pushState"](null, "", addressOf(state));
  dispatchEvent(new HashChangeEvent("hashchange"));
}
