// A story's articles: kept, removed, and along a timeline.

import { badge, counted, dayOf, days, dotted, element, marked, match, paragraph, tinted } from "./elements.js";
import { ask } from "./requests.js";

// In a larger story, an article that nothing points to starts folded.
const MOST_UNFOLDED = 8;
const TITLE_WORDS = 14;

function webAddress(article) {
  const url = URL.canParse(article.url) && new URL(article.url);
  return url && ["http:", "https:"].includes(url.protocol) ? url : null;
}

export const outletOf = (article) => article.source || webAddress(article)?.hostname.replace(/^www\./, "");

function titleOf(article) {
  if (article.title) return article.title;
  const words = article.text.trim().slice(0, 200).split(/\s+/);
  return words.slice(0, TITLE_WORDS).join(" ") + (words.length > TITLE_WORDS ? "…" : "") || article.doc_id;
}

function header(article, dir, lead, ...facts) {
  const url = webAddress(article);
  const name = article.title || outletOf(article) || article.doc_id;
  const title = url ? element("a", { href: url.href, target: "_blank", rel: "noopener noreferrer" }, name) : name;
  const about = paragraph("soft", ...dotted(outletOf(article), days(dayOf(article)), ...facts));
  return element("header", {}, lead, element("div", {}, element("h3", { dir }, title), about));
}

const text = (dir, pieces) => element("p", { className: "text", dir }, ...pieces);

export const keyOf = (sentence) => `${sentence.place}:${sentence.end}`;

// Sentences are marked whole, and the matches of a search within and between them.
function quoted(article, cited, matches) {
  const characters = Array.from(article.text);
  const piece = (start, end) => {
    const inside = matches.filter(([from, to]) => from >= start && to <= end);
    return marked(characters.slice(start, end).join(""), inside.map(([from, to]) => [from - start, to - start]), match);
  };
  const pieces = [];
  let done = 0;
  for (const sentence of cited.toSorted((first, second) => first.start - second.start)) {
    if (sentence.start < done) continue; // the update may quote what the summary does
    const properties = { tabIndex: 0, role: "button", dataset: { sentence: keyOf(sentence) } };
    pieces.push(...piece(done, sentence.start), element("mark", properties, ...piece(sentence.start, sentence.end)));
    done = sentence.end;
  }
  return [...pieces, ...piece(done, characters.length)];
}

export function keptArticles(story, summary) {
  const sentences = [...summary.sentences, ...story.summary.update, ...summary.conflicts.flat()];
  return story.documents.map((article, place) => {
    const cited = sentences.filter((sentence) => sentence.place === place);
    const used = summary.sentences.filter((sentence) => sentence.place === place).length;
    const facts = [article.outlets > 1 && `carried by ${article.outlets} outlets`, used && `${counted(used, "sentence")} used`];
    const dir = story.directions[place];
    const open = story.documents.length <= MOST_UNFOLDED || cited.length > 0;
    const body = text(dir, quoted(article, cited, story.matches[place]));
    const folded = element("details", { open }, element("summary", { className: "soft" }, "Text"), body);
    const properties = { className: "card", tabIndex: -1, dataset: { place, article: article.doc_id } };
    return tinted(element("article", properties, header(article, dir, badge(place), ...facts), folded), place);
  });
}

export function timeline(story) {
  const when = (article) => `${dayOf(article) ?? "9"} ${article.date ?? ""}`;
  const inOrder = [...story.documents.entries()].sort(([, first], [, second]) => when(first).localeCompare(when(second)));
  return [...Map.groupBy(inOrder, ([, article]) => dayOf(article))].map(([day, articles]) => {
    const lines = articles.map(([place, article]) => {
      const title = element("span", { dir: story.directions[place] }, titleOf(article), " ");
      title.append(element("bdi", { className: "soft" }, outletOf(article)));
      return element("button", { type: "button", dataset: { opens: place } }, badge(place), title);
    });
    const name = element("summary", {}, element("b", {}, days(day) ?? "Undated"), ` · ${counted(lines.length, "article")}`);
    return element("li", {}, element("details", { open: lines.length <= MOST_UNFOLDED }, name, ...lines));
  });
}

export function removedArticle(story, row, order) {
  const reason = element("span", { className: "reason" }, row.name);
  const address = row.url && paragraph("soft address", row.url);
  const favoured = row.in_favour_of != null && story.documents[row.in_favour_of];
  const later = favoured && element("button", { type: "button", className: "link", dataset: { opens: row.in_favour_of } });
  if (later) later.append(`See article ${row.in_favour_of + 1}: ${titleOf(favoured)}`);
  const body = text(row.direction, marked(row.text, row.matches ?? [], match));
  const properties = { className: "card", tabIndex: -1, dataset: { article: row.doc_id } };
  const why = paragraph("why", row.why, row.note && ` (${row.note})`);
  const card = element("article", properties, header(row, row.direction, reason), address, why, later, body);
  if (row.duplicate_of) card.append(comparison(story, row, body, order < MOST_UNFOLDED));
  return card;
}

// It is fetched when first seen, since a story may have a thousand copies.
function comparison(story, row, body, open) {
  const name = element("summary", { className: "soft" }, "Beside the copy that stayed");
  const details = element("details", { className: "comparison" }, name);
  details.ontoggle = async () => {
    const where = new URLSearchParams({ id: story.cluster_id, position: row.position });
    const copy = details.open && details.childElementCount === 1 && (await ask(`copy ${row.position}`, `copy?${where}`));
    if (copy) details.append(copy.other ? sideBySide(row, copy) : paragraph("soft", `It is ${row.duplicate_of}, in another story.`));
    body.hidden = details.open && Boolean(details.querySelector(".sides"));
  };
  if (open) details.dataset.opensWhenSeen = "";
  return details;
}

function sideBySide(row, { other, is_kept, ours, theirs }) {
  const side = (name, article, spans, tag) => {
    const pieces = marked(article.text, spans, (passage) => element(tag, {}, passage));
    return element("div", {}, paragraph("label", name), header(article, row.direction), text(row.direction, pieces));
  };
  const own = `${counted(ours.length, "passage")} only in the removed text, and ${theirs.length} only in the other.`;
  const verdict = paragraph("soft verdict", ours.length || theirs.length ? own : "The two texts have the same words.");
  const kept = side(is_kept ? "Kept" : "Also removed", other, theirs, "ins");
  return element("div", { className: "sides" }, verdict, side("Removed", row, ours, "del"), kept);
}
