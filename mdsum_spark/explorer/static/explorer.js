import { LIST_KEYS, current, go, only } from "./address.js";
import { byId } from "./elements.js";
import { leaveFront, linkTo, listenToFilters, showFront } from "./front.js";
import { ask, showError } from "./requests.js";
import { focusStory, listenToStory, showStory } from "./story.js";

const SEARCH_DELAY_MS = 120;
const search = byId("search");
let shown = {};
let searchTimer = null;

async function show() {
  const state = current();
  showError(null);
  if (searchTimer === null && search.value !== (state.search ?? "")) search.value = state.search ?? "";
  leaveFront();
  const isShown = await (state.story ? showStory : showFront)(run, state);
  if (isShown === null) byId("story").hidden = byId("front").hidden = true;
  if (!isShown) return;
  const before = shown;
  shown = state;
  byId("story").hidden = !state.story;
  byId("front").hidden = Boolean(state.story);
  if (state.story) return state.story !== before.story && focusStory(state);
  document.title = `${run.name} · mdsum`;
  if (document.activeElement === search) return;
  if (before.story) (linkTo(before.story) ?? byId("found")).focus();
  else if (before.page !== state.page) byId("found").focus();
}

function startSearch() {
  clearTimeout(searchTimer);
  searchTimer = null;
  const state = current();
  go({ ...only(state, LIST_KEYS), search: search.value, page: null }, { replace: Boolean(state.search && !state.story) });
}

function listen() {
  addEventListener("hashchange", show);
  search.oninput = () => {
    clearTimeout(searchTimer);
    searchTimer = setTimeout(startSearch, SEARCH_DELAY_MS);
  };
  byId("searching").onsubmit = (event) => {
    event.preventDefault();
    startSearch();
  };
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, textarea, select")) return;
    event.preventDefault();
    search.select();
    search.focus();
  });
  listenToFilters();
  listenToStory(run);
}

const run = await ask("run", "run");
if (run) {
  byId("run-name").textContent = run.name;
  listen();
  // A search may have been typed while the page was loading.
  if (search.value && !location.hash) startSearch();
  else show();
}
