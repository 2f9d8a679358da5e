/** A new element. Children that are strings become text, so no name can become markup. */
export function element(tag, attributes = {}, ...children) {
  const isDrawing = tag === "svg" || tag === "path";
  const made = isDrawing
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export const { format } = new Intl.NumberFormat("en", { maximumFractionDigits: 3 });

/** A successful response. A refusal is thrown, with the server's own words. */
export async function request(url, options = {}) {
  const response = await fetch(url, { ...options, headers: { Accept: "application/json" } });
  if (!response.ok) throw new Error((await response.json()).message);
  return response;
}
