// How many sources each month has, as bars that narrow the list to their period.

import { bar, counted, element, formatDate } from "./dom.js";
import { address, current } from "./state.js";

const MOST_MONTHS = 36; // a longer span is shown by year

/** `months` maps "2024-05" to a count, oldest first. */
export function chart(months) {
  const names = Object.keys(months);
  if (!names.length) return [];
  const chosen = current("since") === current("until") ? current("since") : "";
  const year = /^\d{4}/.exec(chosen)?.[0];
  let periods = year ? between(`${year}-01`, `${year}-12`) : between(names[0], names.at(-1));
  if (periods.length > MOST_MONTHS) periods = [...new Set(names.map((it) => it.slice(0, 4)))];

  const counts = periods.map((period) =>
    names.filter((it) => it.startsWith(period)).reduce((sum, it) => sum + months[it], 0),
  );
  const most = Math.max(1, ...counts);
  const bars = periods.map((period, at) => {
    const title = `${label(period)}: ${counted(counts[at], "source")}`;
    const href = address({ since: period, until: period });
    const ariaCurrent = String(period === chosen);
    return element("a", { href, title, ariaLabel: title, ariaCurrent }, bar(counts[at] / most));
  });
  const ends = [periods[0], periods.at(-1)].map((it) => element("span", {}, label(it)));
  return [element("div.bars", {}, bars), element("div.axis", {}, ends)];
}

const label = (period) =>
  period.length === 4 ? period : formatDate(period, { year: "numeric", month: "short" });

function between(first, last) {
  const months = [];
  const end = new Date(last);
  for (const day = new Date(first); day <= end; day.setUTCMonth(day.getUTCMonth() + 1)) {
    months.push(day.toISOString().slice(0, 7));
  }
  return months;
}
