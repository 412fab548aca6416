// One story: its summary, what is new, its conflicts and its sources.

import { LIST_KEYS, SUMMARY_KEYS, addressOf, current, encoded, go, only } from "./address.js";
import { keptArticles, keyOf, outletOf, removedArticle, timeline } from "./articles.js";
import { badge, byId, changeMark, counted, dayOf, days, dotted, element, paragraph, storyFacts, tinted } from "./elements.js";
import { ask, cancel } from "./requests.js";

const controls = byId("controls");
const fields = controls.elements;
const NO_OPTIONS = only({}, SUMMARY_KEYS);
let story, shownStory, shownOptions;

// Gives whether the page now shows this story.
export async function showStory(run, state) {
  const lookup = encoded({ id: state.story, search: state.search });
  const isNew = lookup !== shownStory;
  cancel("page");
  if (isNew) {
    cancel("summary");
    shownOptions = null;
    const opened = await ask("page", `story?${lookup}`);
    if (!opened) return opened;
    [story, shownStory] = [opened, lookup];
    drawStory(run);
  }
  document.title = `${story.headline} · mdsum`;
  byId("back").href = addressOf(only(state, LIST_KEYS));
  byId("restore").href = addressOf({ ...state, ...NO_OPTIONS });
  const options = encoded(only(state, SUMMARY_KEYS));
  if (options !== shownOptions) {
    shownOptions = options;
    if (isNew || !options) drawSummary(run, story.summary);
    chooseSummary(run, options ? state : null);
  }
  showTab(state.tab ?? (story.documents.length ? "kept" : "removed"));
  return true;
}

export function focusStory(state) {
  const pane = byId(state.tab === "removed" ? "removed" : "kept");
  const found = [...pane.children].find((card) => state.article && card.dataset.article === state.article);
  byId("headline").focus({ preventScroll: true });
  for (const scrolled of [document.documentElement, ...document.querySelectorAll("#reading, .articles")]) scrolled.scrollTop = 0;
  if (found) reveal(found.querySelector(".match") ?? found, false);
}

function drawStory(run) {
  Object.assign(byId("headline"), { textContent: story.headline || story.cluster_id, dir: story.direction });
  const rank = story.rank && `rank ${story.rank}`;
  byId("facts").replaceChildren(changeMark(story, run) || "", ...dotted(...storyFacts(story), rank, story.cluster_id));
  const nothingNew = story.change === "updated" && [element("li", { className: "soft" }, "Its new articles add nothing.")];
  section("update", story.summary.update.length ? sentenceLines(story.summary.update) : nothingNew || []);
  section("timeline", story.documents.some(dayOf) ? timeline(story) : []);
  section("references", story.references.map(({ text, direction }) => element("p", { dir: direction }, text)));
  byId("kept-tab").textContent = `Sources ${story.documents.length}`;
  byId("asking").hidden = !story.documents.length;
}

function section(id, children) {
  byId(id).hidden = !children.length;
  byId(id).lastElementChild.replaceChildren(...children);
}

// With no `options`, the run's own summary stands, and only the remarks on it are still to come.
async function chooseSummary(run, options) {
  const values = options ? { unit: "words", method: run.choices.method, ...options } : { ...run.choices, query: story.query };
  for (const name of SUMMARY_KEYS) fields[name].value = values[name] ?? "";
  if (options || story.query || !story.summary.status) byId("asking").open = true;
  const isSteered = run.steered_methods.includes(values.method);
  fields.query.disabled = fields.summary_type.disabled = !isSteered;
  byId("summary").ariaBusy = Boolean(options);
  const request = options && {
    id: story.cluster_id,
    method: values.method,
    query: values.query ?? "",
    summary_type: (isSteered && values.summary_type) || null,
    limit: Number(values.limit) || null,
    unit: values.unit,
  };
  const answer = await ask("summary", options ? "summary" : `remarks?${encoded({ id: story.cluster_id })}`, request);
  if (answer === undefined) return;
  byId("summary").ariaBusy = false;
  if (!answer) return void (shownOptions = null); // so that the same can be asked again
  if (options) drawSummary(run, answer);
  for (const [place, type] of byId("summary").querySelectorAll(".type").entries()) type.textContent = answer.types[place] ?? "";
  byId("notices").append(...answer.notices.map((notice) => paragraph("notice", notice)));
}

function drawSummary(run, summary) {
  const { sentences, left_out } = summary;
  const isStored = summary === story.summary;
  byId("summary-name").replaceChildren(...(isStored ? dotted("The run's summary", run.own_method) : ["New summary"]));
  const length = sentences.length ? dotted(counted(sentences.length, "sentence"), counted(summary.words, "word")) : [];
  byId("summary-facts").replaceChildren(...length);
  byId("restore").hidden = isStored;
  const none = summary.why ? `There is no summary. ${summary.why}` : "This run made no summaries. Summarize makes one.";
  byId("notices").replaceChildren(sentences.length || !(summary.status || story.documents.length) ? "" : paragraph("notice mild", none));
  byId("summary").replaceChildren(...sentenceLines(sentences));
  const leftOut = element("button", { type: "button", className: "link" }, `${left_out.length} left out of the summary`);
  leftOut.onclick = () => {
    chooseTab("removed");
    reveal(byId("removed").children[story.removals.length]);
  };
  byId("note").replaceChildren(...dotted(summary.note, left_out.length && leftOut));
  section("conflicts", summary.conflicts.map(conflict));
  fill("kept", keptArticles(story, summary), "Every article of this story was removed.");
  const rows = [...story.removals, ...left_out];
  const count = (kind) => rows.filter((row) => row.kind === kind).length;
  const others = [count("cut") && counted(count("cut"), "cut"), left_out.length && `${left_out.length} left out`];
  byId("removed-tab").replaceChildren(...dotted(`Removed ${count("removed")}`, ...others));
  fill("removed", rows.map((row, order) => removedArticle(story, row, order)), "Nothing was removed from this story.");
  if (!byId("removed").hidden) showTab("removed");
}

function fill(id, children, whenEmpty) {
  byId(id).replaceChildren(...(children.length ? children : [paragraph("soft", whenEmpty)]));
}

// "On Tuesday" means something only beside its article's day, so the day stands wherever it changes.
function sentenceLines(sentences) {
  const hasDays = new Set(story.documents.map(dayOf).filter(Boolean)).size > 1;
  let day = null;
  return sentences.map((sentence) => {
    const isTurn = hasDays && sentence.place !== null && sentence.day !== day;
    if (isTurn) day = sentence.day;
    return element("li", {}, isTurn && paragraph("day", days(day) ?? "Undated"), sentenceButton(sentence));
  });
}

function sentenceButton(sentence, remark) {
  const words = element("span", {}, sentence.text);
  const dir = story.directions[sentence.place] ?? story.direction;
  const text = element("span", { className: "sentence" }, words, " ", element("bdi", { className: "type" }, remark));
  if (sentence.place === null) {
    const mark = element("span", { className: "number unsourced", title: "This sentence stands in no source" }, "new");
    return element("button", { type: "button", disabled: true, dir }, mark, text);
  }
  const properties = { type: "button", dir, dataset: { sentence: keyOf(sentence) } };
  return tinted(element("button", properties, badge(sentence.place), text), sentence.place);
}

function conflict(pair) {
  const about = (sentence) => [outletOf(story.documents[sentence.place]), days(sentence.day)].filter(Boolean).join(", ");
  const lines = pair.map((sentence) => element("li", {}, sentenceButton(sentence, about(sentence))));
  return element("ul", { className: "sentences" }, ...lines);
}

function showTab(shown) {
  for (const tab of ["kept", "removed"]) {
    byId(tab).hidden = (tab === "removed") !== (shown === "removed");
    byId(`${tab}-tab`).ariaPressed = !byId(tab).hidden;
  }
  if (shown !== "removed") return;
  for (const details of byId("removed").querySelectorAll("[data-opens-when-seen]")) {
    delete details.dataset.opensWhenSeen;
    details.open = true;
  }
}

function chooseTab(tab) {
  showTab(tab);
  go({ ...current(), tab, article: null }, { replace: true });
}

function reveal(node, takesFocus = true) {
  const details = node.closest("details") ?? node.querySelector("details");
  if (details && node.closest("#kept")) details.open = true;
  node.scrollIntoView({ block: node.matches("article") ? "start" : "center" });
  if (takesFocus) node.focus({ preventScroll: true });
}

// A sentence stands twice, in the summary and in its article. Either leads to the other, and takes the focus along.
function follow({ target }) {
  const opener = target.closest("[data-opens]");
  const clicked = target.closest("[data-sentence]");
  if (!opener && !clicked) return;
  chooseTab("kept");
  if (opener) return reveal(byId("kept").children[opener.dataset.opens]);
  const all = [...document.querySelectorAll("[data-sentence]")];
  for (const node of all) node.ariaCurrent = node.dataset.sentence === clicked.dataset.sentence;
  const twin = all.find((node) => node.ariaCurrent === "true" && node.tagName !== clicked.tagName);
  if (twin) reveal(twin);
}

function summarize(event) {
  event.preventDefault();
  if (!controls.reportValidity()) return;
  go({ ...current(), ...Object.fromEntries(SUMMARY_KEYS.map((name) => [name, fields[name].value])) });
}

export function listenToStory(run) {
  fields.method.append(...run.methods.map((name) => new Option(name)));
  fields.summary_type.append(...run.summary_types.map((name) => new Option(name)));
  byId("story").onclick = follow;
  byId("kept").onkeydown = (event) => {
    if (!event.target.matches("mark") || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    follow(event);
  };
  for (const tab of ["kept", "removed"]) byId(`${tab}-tab`).onclick = () => chooseTab(tab);
  controls.onsubmit = summarize;
  for (const menu of controls.querySelectorAll("select")) menu.onchange = summarize;
  // Enter also confirms a word that is being composed, as in Japanese.
  fields.query.onkeydown = (event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) summarize(event);
  };
}
