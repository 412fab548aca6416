// Users' text only ever enters the page as text nodes.

const HUES = [212, 22, 152, 278, 345, 186, 48, 100];
const DAYS = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

export const byId = (id) => document.getElementById(id);
export const number = (count) => count.toLocaleString("en");
export const counted = (count, noun, nouns = `${noun}s`) => `${number(count)} ${count === 1 ? noun : nouns}`;
export const dayOf = (article) => article.local_day ?? article.date?.slice(0, 10);
export const days = (first, last = first) => first && DAYS.formatRange(new Date(first), new Date(last));

export function element(tag, properties, ...children) {
  const { dataset, ...others } = properties;
  const node = Object.assign(document.createElement(tag), others);
  Object.assign(node.dataset, dataset);
  node.append(...children.filter(Boolean));
  return node;
}

export const paragraph = (className, ...children) => element("p", { className }, ...children);

// Each part keeps its own direction.
export const dotted = (...parts) =>
  parts.filter(Boolean).flatMap((part, place) => [place ? " · " : "", element("bdi", {}, part)]);

// An article keeps its number and hue wherever it is cited.
export function tinted(node, place) {
  node.style.setProperty("--hue", HUES[place % HUES.length]);
  return node;
}

export const badge = (place) => tinted(element("span", { className: "number" }, String(place + 1)), place);

export function changeMark(story, run) {
  const isNews = run.is_continued && ["new", "updated"].includes(story.change);
  return isNews && element("span", { className: `change ${story.change}` }, story.change);
}

export const storyFacts = (story) => [
  days(story.first_day, story.last_day),
  story.articles && counted(story.articles, "article"),
  story.outlets && counted(story.outlets, "independent outlet"),
];

// Gives the text's pieces, with `wrap` around each span. Offsets count code points, and not UTF-16 units.
export function marked(text, spans, wrap) {
  const characters = Array.from(text);
  const slice = (start, end) => characters.slice(start, end).join("");
  const pieces = [];
  let done = 0;
  for (const span of spans.toSorted(([first], [second]) => first - second)) {
    const [start, end] = span;
    if (start < done) continue; // two terms may match one word
    pieces.push(slice(done, start), wrap(slice(start, end), span));
    done = end;
  }
  return [...pieces, slice(done)];
}

export const match = (text) => element("b", { className: "match" }, text);
