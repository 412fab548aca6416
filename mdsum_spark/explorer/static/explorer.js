import { byId, counted, dotted, keptArticle, paragraph, removedArticle, storyLink, summaryLine } from "./view.js";

const SEARCH_DELAY_MS = 150;
const controls = byId("controls");
const fields = controls.elements;
const requests = new Map();
let run, story, searchTimer;
let page = 0;

// A pane shows only the answer to its latest request: an earlier one is cancelled.
async function ask(pane, path, body) {
  requests.get(pane)?.abort();
  const request = new AbortController();
  requests.set(pane, request);
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  try {
    const response = await fetch(`api/${path}`, { signal: request.signal, ...post });
    const answer = await response.json();
    showError(answer.error);
    return response.ok ? answer : null;
  } catch {
    if (!request.signal.aborted) showError("The server does not answer. Is mdsum serve still running?");
    return null;
  }
}

function showError(message) {
  Object.assign(byId("error"), { textContent: message ?? "", hidden: !message });
}

async function listStories(wantedPage) {
  const found = await ask("list", `stories?${new URLSearchParams({ search: byId("search").value, page: wantedPage })}`);
  if (!found) return [];
  page = wantedPage;
  const last = found.first + found.stories.length;
  const numbers = [found.first + 1, last, found.total].map((number) => number.toLocaleString("en"));
  byId("found").textContent = found.total ? `${numbers[0]}–${numbers[1]} of ${numbers[2]}` : "No stories";
  byId("previous").disabled = page === 0;
  byId("next").disabled = last >= found.total;
  byId("stories").replaceChildren(...found.stories.map(storyLink));
  byId("stories").scrollTop = 0;
  markOpenStory();
  return found.stories;
}

function markOpenStory() {
  for (const link of byId("stories").querySelectorAll("a")) link.ariaCurrent = link.hash === location.hash;
}

async function openStory() {
  if (!location.hash) return;
  const opened = await ask("story", `story?id=${location.hash.slice(1)}`);
  if (!opened) return;
  story = opened;
  document.title = `${story.headline} · mdsum`;
  byId("headline").textContent = story.headline;
  byId("facts").textContent = dotted(story.id, counted(story.documents.length, "article"));
  byId("kept-tab").textContent = `Sources ${story.documents.length}`;
  byId("references").hidden = !story.references.length;
  byId("references").lastElementChild.replaceChildren(...story.references.map((text) => paragraph(text)));
  byId("story").hidden = byId("sources").hidden = false;
  controls.hidden = !story.documents.length;
  restore();
  showTab(story.removed.length && !story.documents.length ? "removed" : "kept");
  for (const pane of [document.querySelector("main"), byId("kept"), byId("removed")]) pane.scrollTop = 0;
  markOpenStory();
}

function fill(id, children, whenEmpty) {
  byId(id).replaceChildren(...(children.length ? children : [paragraph(whenEmpty, "soft")]));
}

function restore() {
  for (const [name, value] of Object.entries({ ...run.choices, query: story.query })) fields[name].value = value ?? "";
  offerSteering();
  showSummary(story.summary);
}

function offerSteering() {
  fields.query.disabled = fields.summary_type.disabled = !run.steered_methods.includes(fields.method.value);
}

function showSummary(summary) {
  const { sentences } = summary;
  const isStored = summary === story.summary;
  byId("summary-name").textContent = isStored ? dotted("The run's summary", run.own_method) : "New summary";
  byId("summary-facts").textContent = sentences.length
    ? dotted(counted(sentences.length, "sentence"), counted(summary.words, "word"))
    : `none: ${summary.status}`;
  byId("note").textContent = summary.note ?? "";
  byId("restore").hidden = isStored;
  byId("summary").ariaBusy = false;
  byId("summary").replaceChildren(...sentences.map(summaryLine));
  const articles = story.documents.map((article, place) => keptArticle(article, place, sentences));
  fill("kept", articles, "Every article of this story was removed.");
  showRemoved(summary.left_out);
}

function showRemoved(leftOut) {
  const cuts = story.removed.filter((row) => row.reason === "cut").length;
  const others = [cuts && counted(cuts, "cut"), leftOut.length && `${leftOut.length} left out`];
  byId("removed-tab").textContent = dotted(`Removed ${story.removed.length - cuts}`, ...others);
  fill("removed", [...story.removed, ...leftOut].map(removedArticle), "Nothing was removed from this story.");
}

async function summarize() {
  offerSteering();
  if (!controls.reportValidity()) return;
  byId("summary").ariaBusy = true;
  const summary = await ask("story", "summary", {
    id: story.id,
    query: fields.query.value,
    method: fields.method.value,
    summary_type: (!fields.summary_type.disabled && fields.summary_type.value) || null,
    limit: fields.limit.valueAsNumber || null,
    unit: fields.unit.value,
  });
  byId("summary").ariaBusy = false;
  if (summary) showSummary(summary);
}

function showTab(shown) {
  for (const tab of ["kept", "removed"]) {
    byId(tab).hidden = tab !== shown;
    byId(`${tab}-tab`).ariaPressed = tab === shown;
  }
}

// A sentence stands twice, in the summary and in its article. A click on either brings the other into view.
function findTwin(event) {
  const clicked = event.target.closest("[data-sentence]");
  if (!clicked) return;
  showTab("kept");
  for (const node of document.querySelectorAll("[data-sentence]")) {
    const isTwin = node.dataset.sentence === clicked.dataset.sentence;
    node.ariaCurrent = isTwin;
    if (isTwin && node !== clicked) node.scrollIntoView({ block: "center" });
  }
}

function listen() {
  addEventListener("hashchange", openStory);
  document.addEventListener("click", findTwin);
  byId("search").oninput = () => {
    clearTimeout(searchTimer);
    searchTimer = setTimeout(() => listStories(0), SEARCH_DELAY_MS);
  };
  byId("previous").onclick = () => listStories(page - 1);
  byId("next").onclick = () => listStories(page + 1);
  byId("kept-tab").onclick = () => showTab("kept");
  byId("removed-tab").onclick = () => showTab("removed");
  byId("restore").onclick = restore;
  controls.onsubmit = (event) => {
    event.preventDefault();
    summarize();
  };
  for (const menu of controls.querySelectorAll("select")) menu.onchange = summarize;
  fields.query.onkeydown = (event) => {
    // Enter also confirms a word that is being composed, as in Japanese.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    summarize();
  };
}

run = await ask("run", "run");
if (run) {
  byId("run-name").textContent = run.name;
  fields.method.append(...run.methods.map((name) => new Option(name)));
  fields.summary_type.append(...run.summary_types.map((name) => new Option(name)));
  listen();
  const [first] = await listStories(0);
  if (first && !location.hash) history.replaceState(null, "", `#${encodeURIComponent(first.id)}`);
  await openStory();
}
