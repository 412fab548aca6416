// Builds the page's elements. Users' text only ever enters as text nodes.

const HUES = [212, 22, 152, 278, 345, 186, 48, 100];

export const byId = (id) => document.getElementById(id);
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

function tinted(node, place) {
  node.style.setProperty("--hue", HUES[place % HUES.length]);
  return node;
}

const badge = (place) => element("span", { className: "number" }, String(place + 1));

export function storyLink(story) {
  const facts = dotted(counted(story.kept, "article"), story.removed && `${story.removed} removed`);
  const link = element(
    "a",
    { href: `#${encodeURIComponent(story.id)}` },
    element("strong", { dir: "auto" }, story.headline),
    element("span", { className: "soft" }, facts),
  );
  return element("li", {}, link);
}

export function paragraph(text, className = "") {
  return element("p", { dir: "auto", className }, text);
}

export function summaryLine(sentence, number) {
  const type = sentence.type && element("span", { className: "type" }, sentence.type);
  const text = element("span", { className: "sentence", dir: "auto" }, element("span", {}, sentence.text), type);
  if (sentence.place === null) {
    const mark = element("span", { className: "number new", title: "This sentence stands in no source" }, "new");
    return element("li", {}, element("button", { type: "button", disabled: true }, mark, text));
  }
  const button = element("button", { type: "button" }, badge(sentence.place), text);
  button.dataset.sentence = number;
  return element("li", {}, tinted(button, sentence.place));
}

export function keptArticle(article, place, sentences) {
  // Offsets count code points, while a JavaScript string is indexed by UTF-16 units.
  const characters = Array.from(article.text);
  const slice = (start, end) => characters.slice(start, end).join("");
  const text = paragraph("", "text");
  let done = 0;
  const cited = [...sentences.entries()].filter(([, sentence]) => sentence.place === place);
  for (const [number, sentence] of cited.sort(([, a], [, b]) => a.start - b.start)) {
    if (sentence.start < done) continue; // a user's method may quote one passage twice
    const mark = element("mark", {}, slice(sentence.start, sentence.end));
    mark.dataset.sentence = number;
    text.append(slice(done, sentence.start), mark);
    done = sentence.end;
  }
  text.append(slice(done));
  const outlets = article.outlets > 1 && `carried by ${article.outlets} outlets`;
  const facts = dotted(article.source, article.date?.slice(0, 10), outlets, `${counted(cited.length, "sentence")} used`);
  return tinted(card(badge(place), article.title || article.doc_id, facts, text), place);
}

export function removedArticle(article) {
  const facts = dotted(
    article.duplicate_of && `a copy of ${article.duplicate_of}`,
    article.note,
    article.score != null && `score ${article.score.toFixed(2)}`,
  );
  const reason = element("span", { className: "reason" }, article.reason);
  return card(reason, article.doc_id, facts, paragraph(article.why, "why"), paragraph(article.text, "text"));
}

function card(lead, title, facts, ...body) {
  const names = element("div", {}, element("h3", { dir: "auto" }, title), paragraph(facts, "soft"));
  return element("article", { className: "card" }, element("header", {}, lead, names), ...body);
}
