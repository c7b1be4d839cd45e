// Paths within a site. They are decoded, and start with a slash. A site's `root` is a full URL
// that ends with one.

export const rootOf = (scriptUrl) => new URL("..", scriptUrl).href;

export function decode(text) {
  try {
    return decodeURIComponent(text).normalize();
  } catch {
    return text;
  }
}

// The path that the visitor is at, or null if that is outside the site.
export function askedPath(root) {
  const base = decode(new URL(root).pathname);
  const path = decode(location.pathname).replace(/\/+/g, "/");
  const isInside = `${path}/`.toLowerCase().startsWith(base.toLowerCase());
  return isInside ? `/${path.slice(base.length)}` : null;
}

export const encode = (path) => path.split("/").map(encodeURIComponent).join("/");

// A path is added to the root as text, so none can lead to another host.
export const urlOf = (root, path) => new URL(root + encode(path.slice(1)));

// One spelling for a path in any case, with or without a last slash and `.html`.
export const loose = (path) => path.toLowerCase().replace(/(\/index)?(\.html?)?\/?$/, "");

// A path, and what is left as each sign that a sentence may have stuck to it is taken off.
export function trimmings(path) {
  const found = [path];
  while (found.length < 10 && /[.,;:!?)\]}>'"*`|\\\s\u200b’”»…。，、）]\/?$/.test(path)) {
    found.push((path = path.replace(/.\/?$/s, "")));
  }
  return found;
}

// The folders that a path is or lies in, deepest first.
export function folders(path) {
  const parts = path.replace(/\/$/, "").split("/");
  return parts.map((_, at) => `${parts.slice(0, parts.length - at).join("/")}/`);
}

// Null if the site has no such file.
export async function fetchJson(url) {
  try {
    const response = await fetch(url);
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}

export const fetchOurs = (root, name) => fetchJson(`${root}urlhygiene-scripts/${name}`);
