// Finds a page and a section of one version of a site in another. `version_map.py` writes what
// each version knows. One that was built without urlhygiene is asked for the page itself.
import {
  askedPath,
  decode,
  fetchJson,
  fetchOurs,
  folders,
  loose,
  trimmings,
  urlOf,
} from "./paths.js";

const [MOST_TRIES, MOST_OTHERS] = [10, 5];

const topOf = (root) => new URL("..", root).href;
const listOf = (root) => fetchJson(`${topOf(root)}versions.json`);
const namesOf = (version) => [version.version, ...(version.aliases ?? [])];
const rootFor = (top, name) => `${top}${encodeURIComponent(name)}/`;

async function fetchPage(url) {
  const response = await fetch(url).catch(() => null);
  return response?.ok ? new DOMParser().parseFromString(await response.text(), "text/html") : null;
}

// The text of a page's first heading, without the sign of a permalink.
const headingOf = (page) =>
  page.querySelector("article h1")?.textContent.replace(/[¶#]/g, "").trim();

// An alias may hold only redirects, so what a version knows is read from its own folder, `home`.
function find(root, list) {
  const name = decode(root.split("/").at(-2));
  const age = (list ?? []).findIndex((each) => namesOf(each).includes(name));
  return { root, age, home: age < 0 ? root : rootFor(topOf(root), list[age].version) };
}

// `age` is its place in mike's list, which starts with the newest.
export async function openVersion(root) {
  const { age, home } = find(root, await listOf(root));
  const map = await fetchOurs(home, "moves.json");
  const { pages = {}, redirects = {}, sections = {} } = map ?? {};
  const pathOfId = new Map(Object.entries(pages).map(([path, page]) => [page.id, path]));
  return { root, age, pages, redirects, sections, pathOfId, hasMap: Boolean(map) };
}

// Returns the page in `to` that is the one at `path` in `from`, and any section that it became.
async function counterpart(path, from, to) {
  const page = from.pages[path];
  if (to.pathOfId.has(page?.id)) return [to.pathOfId.get(page.id), ""];
  const wasAnothers = Object.values(from.pages).some((other) => other.was.includes(path));
  const merged = Object.keys(from.redirects).filter((old) => from.redirects[old][0] === path);
  const tries = [...new Set([...(page?.was ?? []), ...(wasAnothers ? [] : [path]), ...merged])];
  if (!to.hasMap) return byAsking(path, tries.slice(0, MOST_TRIES), from, to);
  const isAnother = (there) => page && from.pathOfId.has(to.pages[there].id);
  for (const each of tries) {
    const moved = to.redirects[each];
    if (to.pages[each] && !isAnother(each)) return [each, ""];
    // Only a newer version can have merged this page into one that both have.
    if (moved && (to.age < from.age || !isAnother(moved[0]))) return moved;
  }
  return null;
}

// A path may have held another page in a version with no map, so there the headings decide first.
async function byAsking(path, tries, from, to) {
  const ownSections = Object.keys(from.sections).filter((each) => each.startsWith(`${path}#`));
  const hints = ownSections.flatMap((each) => from.sections[each].map(([place]) => place));
  const paths = [...new Set([...tries, ...hints.slice(0, MOST_TRIES)])];
  const pages = await Promise.all(paths.map((each) => fetchPage(urlOf(to.root, each))));
  const headings = new Map(
    paths.flatMap((e, at) => (pages[at] ? [[e, headingOf(pages[at])]] : [])),
  );
  const known = new Set(Object.values(from.pages).map((each) => each.heading));
  const found =
    [...headings.keys()].find(
      (each) => from.pages[path] && headings.get(each) === from.pages[path].heading,
    ) ??
    tries.find(
      (each) => headings.has(each) && !(from.pages[path] && known.has(headings.get(each))),
    );
  return found ? [found, ""] : null;
}

function urlAt(version, path, id) {
  return Object.assign(urlOf(version.root, path), { hash: encodeURIComponent(id) });
}

// A newer version keeps old ids working by itself. For an older one, try those that it had.
async function samePlace(path, id, from, to) {
  const earlier = (id && from.sections[`${path}#${id}`]) || [];
  const own = await counterpart(path, from, to);
  for (const [place, name] of earlier.length ? [[path, id], ...earlier].slice(0, MOST_TRIES) : []) {
    const [there] = (place === path ? own : await counterpart(place, from, to)) ?? [];
    const page = there && (await fetchPage(urlOf(to.root, there)));
    if (page?.getElementById(name)) return urlAt(to, there, name);
  }
  return own && urlAt(to, own[0], id || own[1]);
}

// For the switcher: the same place, or else the nearest parent that `to` has.
export async function nearestPlace(path, id, from, to) {
  let same;
  if (from.pages[path]) {
    same = await samePlace(path, id, from, to);
  } else {
    // No map names an unlisted page, so it has only its path and its heading.
    const there = await fetchPage(urlOf(to.root, path));
    same =
      there && (!to.pages[path] || headingOf(there) === headingOf(document)) && urlAt(to, path, id);
  }
  for (const parent of same ? [] : folders(path).filter((each) => each !== path)) {
    const found = await counterpart(from.redirects[parent]?.[0] ?? parent, from, to);
    if (found) return urlAt(to, ...found);
  }
  return same || new URL(to.root);
}

// For the 404 page: the version that the visitor asked for, and the path in it.
export async function askedVersion(ownRoot) {
  const [top, list] = [topOf(ownRoot), await listOf(ownRoot)];
  if (!list?.length) return null;
  const others = list.slice(0, MOST_OTHERS).map((each) => rootFor(top, each.version));
  const roots = list.flatMap(namesOf).map((name) => rootFor(top, name));
  const root = roots.find((each) => askedPath(each) !== null);
  if (root) return { ...find(root, list), path: askedPath(root), others };
  const refresh = (await fetchPage(top))?.querySelector("meta[http-equiv=refresh]");
  const usual = new URL(refresh?.content.split("url=")[1] ?? "latest/", top).href;
  return { ...find(roots.includes(usual) ? usual : roots[0], list), path: askedPath(top), others };
}

// For the 404 page: the page that has this path in the newest version that knows it.
export async function fromOthers({ root, path, others }) {
  const [to, ...sources] = await Promise.all([root, ...others].map(openVersion));
  const [wanted, id] = [trimmings(path).map(loose), decode(location.hash.slice(1))];
  for (const from of sources) {
    const known = [...Object.keys(from.pages), ...Object.keys(from.redirects)];
    const alike = wanted
      .map((w) => known.filter((e) => loose(e) === w))
      .find((some) => some.length);
    // The path means the page that the version itself has there, if it has one.
    const own = alike && !to.hasMap && urlAt(to, alike[0], id);
    if (own && (await fetchPage(own))) return own;
    const ends = (alike ?? []).map((each) => from.redirects[each] ?? [each, ""]);
    if (new Set(ends.map(([end]) => end)).size !== 1) continue;
    const found = await samePlace(ends[0][0], id || ends[0][1], from, to);
    if (found) return found;
  }
  const same = urlAt(to, path, id);
  return (!to.hasMap || askedPath(root) === null) && (await fetchPage(same)) && same;
}
