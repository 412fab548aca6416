// Articles a day. Each bar narrows the list to its days.

import { byId, counted, days, element } from "./elements.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

export function drawChart(bars, { since, until }, narrow) {
  byId("days").hidden = !bars.length;
  if (!bars.length) return;
  const peak = bars.reduce((best, bar) => (bar.articles > best.articles ? bar : best));
  const buttons = bars.map((bar) => {
    const isChosen = Boolean(since || until) && bar.last >= (since ?? "") && bar.first <= (until ?? bar.first);
    const name = `${days(bar.first, bar.last)}: ${counted(bar.articles, "article")}`;
    const column = element("span", { hidden: !bar.articles });
    column.style.height = `${(100 * bar.articles) / (peak.articles || 1)}%`;
    const onclick = ({ shiftKey }) => {
      if (since === bar.first && until === bar.last) return narrow(null, null);
      const ends = [bar.first, bar.last, ...(shiftKey ? [since, until].filter(Boolean) : [])].sort();
      narrow(ends[0], ends.at(-1));
    };
    const properties = { type: "button", title: name, ariaLabel: name, ariaPressed: isChosen, tabIndex: -1, onclick };
    return element("button", { ...properties, dataset: { first: bar.first } }, column);
  });
  const chart = byId("chart");
  const focused = chart.contains(document.activeElement) && document.activeElement.dataset.first;
  const entry =
    buttons.find((button) => button.dataset.first === focused) ??
    buttons.find((button) => button.ariaPressed === "true") ??
    buttons.at(-1);
  entry.tabIndex = 0;
  chart.replaceChildren(...buttons);
  if (focused) entry.focus();
  // The chart is one stop for Tab, and arrows move within it.
  chart.onkeydown = (event) => {
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    const place = Math.min(Math.max(buttons.indexOf(event.target) + STEPS[event.key], 0), buttons.length - 1);
    for (const [other, button] of buttons.entries()) button.tabIndex = other === place ? 0 : -1;
    buttons[place].focus();
  };
  byId("days-name").textContent = `Articles a ${peak.unit}`;
  byId("days-peak").textContent = `at most ${counted(peak.articles, "article")}`;
  const ends = new Set([days(bars[0].first), days(bars.at(-1).last)]);
  byId("days-ends").replaceChildren(...[...ends].map((day) => element("span", {}, day)));
}
