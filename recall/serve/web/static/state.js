// All that the page shows follows from its address.

export const FILTERS = "wing room kind tag speaker agent path where since until".split(" ");
export const RANKING = ["mode", "deep"];

export const current = (name) => new URLSearchParams(location.search).get(name) ?? "";

/** The address's values for these names, as pairs. A filter may be there several times. */
export const pairs = (names) =>
  [...new URLSearchParams(location.search)].filter(([name, it]) => it && names.includes(name));

/** The address with some values changed, and whatever was open closed. An empty value is removed. */
export function address(changes = {}) {
  const parameters = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries({ id: "", view: "", ...changes })) {
    if (value) parameters.set(name, value);
    else parameters.delete(name);
  }
  return parameters.size ? `/?${parameters}` : "/";
}
