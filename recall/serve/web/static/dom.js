// Making elements. A child that is a string stays text; only `innerHTML` from the server is markup.

export const $ = (selector) => document.querySelector(selector);

export function element(tagAndClasses, properties, ...children) {
  const [tag, ...classes] = tagAndClasses.split(".");
  const made = Object.assign(document.createElement(tag), properties);
  made.classList.add(...classes);
  made.append(...children.flat().filter(Boolean));
  return made;
}

/** An element that the style sheet sizes by a share from 0 to 1. */
export function bar(share) {
  const made = element("span.bar");
  made.style.setProperty("--share", share);
  return made;
}

export const counted = (number, noun) =>
  `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;

/** The day as it was written, whatever this browser's time zone. */
export const formatDate = (iso, options = { dateStyle: "medium" }) =>
  new Date(iso.slice(0, 10)).toLocaleDateString(undefined, { ...options, timeZone: "UTC" });

export const dotted = (...parts) => parts.filter(Boolean).join(" · ");
