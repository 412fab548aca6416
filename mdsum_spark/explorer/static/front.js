// The front page: the list of stories, and what narrows it.

import { LIST_KEYS, addressOf, current, encoded, go, only } from "./address.js";
import { drawChart } from "./chart.js";
import { byId, changeMark, counted, dotted, element, marked, match, number, paragraph, storyFacts } from "./elements.js";
import { ask } from "./requests.js";

const INDEX_POLL_MS = 700;
const STATUSES = {
  new: "New", updated: "Updated", unchanged: "Unchanged", ok: "Summarized", empty: "No summary: nothing to quote",
  removed: "Removed", refused: "No summary: past a limit", failed: "No summary: failed",
};
const MATCHED = { removed: "In a removed article", cut: "In a passage that was cut", summary: "In the summary" };
const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });
const filters = byId("filters");
let pollTimer, drawn, offered;

const change = (changes) => go({ ...only(current(), LIST_KEYS), page: null, ...changes });

export function listenToFilters() {
  byId("filtering").open = matchMedia("(min-width: 901px)").matches;
  filters.onsubmit = (event) => event.preventDefault();
  filters.onchange = ({ target }) => target.validity.valid && change({ [target.name]: target.value });
}

export function leaveFront() {
  clearTimeout(pollTimer);
}

export async function showFront(run, state, isPoll = false) {
  clearTimeout(pollTimer);
  const choice = only(state, LIST_KEYS);
  byId("stories").ariaBusy = !isPoll;
  const found = await ask("page", `stories?${encoded(choice)}`);
  if (found === undefined) return false;
  byId("stories").ariaBusy = false;
  byId("clear").hidden = !encoded({ ...choice, page: null });
  if (!found) return true;
  showIndexing(found.indexing);
  if (found.indexing && !found.indexing.fault) pollTimer = setTimeout(showFront, INDEX_POLL_MS, run, state, true);
  // Drawing the same again would take the focus, and close an open menu.
  const content = JSON.stringify([choice, found.total, found.stories, found.bars, !found.indexing]);
  if (content === drawn) return true;
  drawn = content;
  offerFilters(run, found, choice, isPoll);
  drawChart(found.bars, choice, (since, until) => change({ since, until }));
  byId("found").textContent = found.total ? counted(found.total, "story", "stories") : "No stories";
  byId("stories").hidden = !found.total;
  const focused = byId("stories").contains(document.activeElement) && document.activeElement.dataset.story;
  byId("stories").replaceChildren(...found.stories.map((story) => storyItem(story, run, choice)));
  if (focused) linkTo(focused)?.focus();
  showPages(found, choice);
  return true;
}

export const linkTo = (id) => [...byId("stories").querySelectorAll("a")].find((link) => link.dataset.story === id);

function showIndexing(indexing) {
  byId("indexing").hidden = !indexing;
  if (!indexing) return;
  const state = indexing.fault ? `${indexing.fault}.` : `Indexing this run: ${Math.floor(100 * indexing.share)}%.`;
  byId("indexing").textContent =
    `${state} Without the index, a search reads only the leading headlines, and dates and outlets cannot be chosen.`;
}

function languageName(code) {
  try {
    return LANGUAGES.of(code);
  } catch {
    return code;
  }
}

function offerFilters(run, { offers }, choice, isPoll) {
  const fields = filters.elements;
  const offer = (menu, counts, nameOf) => {
    const options = Object.entries(counts).map(([key, count]) => new Option(`${nameOf(key)} (${number(count)})`, key));
    menu.replaceChildren(new Option("Any", ""), ...options);
  };
  if (offered !== JSON.stringify(offers)) {
    offered = JSON.stringify(offers);
    offer(fields.status, { ...(run.is_continued && offers.change), ...offers.status }, (key) => STATUSES[key] ?? key);
    offer(fields.language, offers.language, languageName);
    byId("outlets").replaceChildren(...offers.outlet.map((name) => new Option(name)));
  }
  const set = [choice.since || choice.until, choice.outlet, choice.language, choice.status].filter(Boolean).length;
  Object.assign(byId("filters-set"), { textContent: counted(set, "filter"), hidden: !set });
  fields.sort.options[0].text = choice.search ? "Best match" : "Rank";
  fields.sort.options[1].hidden = !choice.search;
  fields.since.disabled = fields.until.disabled = !offers.has_days;
  fields.outlet.disabled = !offers.outlet.length;
  for (const field of fields) {
    // Setting a date that is being typed would start it anew.
    const value = choice[field.name] ?? "";
    if (field.value !== value && !(isPoll && field.type === "text" && field === document.activeElement)) field.value = value;
  }
}

function storyItem(story, run, choice) {
  const found = story.match;
  const tab = ["removed", "cut"].includes(found?.kind) && "removed";
  const href = addressOf({ ...choice, story: story.cluster_id, tab, article: found?.doc_id });
  const link = element("a", { href, dataset: { story: story.cluster_id } }, story.headline || story.cluster_id);
  const status = story.status !== "ok" && STATUSES[story.status];
  const facts = dotted(...storyFacts(story), story.removed && `${number(story.removed)} removed`, status);
  const where = found && (MATCHED[found.kind] ?? found.source);
  return element(
    "li",
    {},
    element("span", { className: "rank", title: "Rank" }, story.rank && number(story.rank)),
    element(
      "div",
      {},
      element("h2", { dir: story.direction }, link),
      paragraph("soft", changeMark(story, run), ...facts),
      found && element("p", { className: "snippet", dir: found.direction }, ...marked(found.text, found.spans, match)),
      where && paragraph(tab ? "soft loss" : "soft", where),
    ),
  );
}

function showPages(found, choice) {
  const last = found.first + found.stories.length;
  byId("pages").hidden = found.stories.length === found.total;
  byId("page").textContent = `${number(found.first + 1)}–${number(last)} of ${number(found.total)}`;
  for (const [id, page, isThere] of [["previous", found.page - 1, found.first], ["next", found.page + 1, last < found.total]]) {
    if (isThere) byId(id).href = addressOf({ ...choice, page });
    else byId(id).removeAttribute("href");
  }
}
