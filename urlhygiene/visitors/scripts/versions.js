// Finds a page and a section of one version of a site in another. `version_map.py` writes what
// each version knows. One that was built without urlhygiene is asked for the page itself.
import { askedPath, decode, fetchJson, fetchOurs, folders, loose, trimmings, urlOf } from "./paths.js";

const [MOST_TRIES, MOST_OTHERS] = [10, 5];

const topOf = (root) => new URL("..", root).href;
const listOf = (root) => fetchJson(`${topOf(root)}versions.json`);
const namesOf = (version) => [version.version, ...(version.aliases ?? [])];
const rootFor = (top, name) => `${top}${encodeURIComponent(name)}/`;

async function fetchPage(url) {
  const response = await fetch(url).catch(() => null);
  return response?.ok ? new DOMParser().parseFromString(await response.text(), "text/html") : null;
}

// `age` is its place in mike's list, which starts with the newest.
export async function openVersion(root) {
  const [map, list] = await Promise.all([fetchOurs(root, "moves.json"), listOf(root)]);
  const name = decode(root.split("/").at(-2));
  const age = (list ?? []).findIndex((each) => namesOf(each).includes(name));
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
  const tries = new Set([...(page?.was ?? []), ...(wasAnothers ? [] : [path]), ...merged]);
  const isAnother = (there) => from.pathOfId.has(to.pages[there].id);
  for (const each of [...tries].slice(0, MOST_TRIES)) {
    const moved = to.redirects[each];
    if (to.pages[each]) {
      if (!page || !isAnother(each)) return [each, ""];
    } else if (moved) {
      // Only a newer version can have merged this page into one that both have.
      if (!page || to.age < from.age || !isAnother(moved[0])) return moved;
    } else if (!to.hasMap && (await fetchPage(urlOf(to.root, each)))) {
      return [each, ""];
    }
  }
  return null;
}

function urlAt(version, path, id) {
  return Object.assign(urlOf(version.root, path), { hash: encodeURIComponent(id) });
}

// A newer version keeps old ids working by itself. For an older one, try those that the section had.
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
  const isUnlisted = !from.pages[path] && (await fetchPage(urlOf(to.root, path)));
  const same = isUnlisted ? urlAt(to, path, id) : await samePlace(path, id, from, to);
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
  if (root) return { root, path: askedPath(root), others };
  const refresh = (await fetchPage(top))?.querySelector("meta[http-equiv=refresh]");
  const usual = new URL(refresh?.content.split("url=")[1] ?? "latest/", top).href;
  return { root: roots.includes(usual) ? usual : roots[0], path: askedPath(top), others };
}

// For the 404 page: the page that has this path in the newest version that knows it.
export async function fromOthers({ root, path, others }) {
  const [to, ...sources] = await Promise.all([root, ...others].map(openVersion));
  const [wanted, id] = [trimmings(path).map(loose), decode(location.hash.slice(1))];
  for (const from of sources) {
    const known = [...Object.keys(from.pages), ...Object.keys(from.redirects)];
    const alike = wanted.map((w) => known.filter((e) => loose(e) === w)).find((some) => some.length);
    const ends = (alike ?? []).map((each) => from.redirects[each] ?? [each, ""]);
    if (new Set(ends.map(([end]) => end)).size !== 1) continue;
    const found = await samePlace(ends[0][0], id || ends[0][1], from, to);
    if (found) return found;
  }
  const same = urlAt(to, path, id);
  return (!to.hasMap || askedPath(root) === null) && (await fetchPage(same)) && same;
}
