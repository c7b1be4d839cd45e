// What is certain about a path. `page_index.py` writes the index, and spells its keys alike.
import { decode, encode, folders, loose, trimmings } from "./paths.js";

export const GONE = Symbol();
const PRIME = 812345678909;

const exact = (path) => `=${path.replace(/\/(index\.html)?$/, "")}`;
const key = (path) =>
  new TextEncoder()
    .encode(path)
    .reduce((sum, byte) => (sum * 256 + byte) % PRIME, 0)
    .toString(16);

// Returns a URL, GONE, or false.
export function lookUp(index, root, asked, hash) {
  const live = new Map(index.pages.map(([url], at) => [loose(decode(url)), at]));
  const spelledOut = (answer) => (typeof answer === "number" ? index.pages[answer][0] : answer);

  const byName = (path) => {
    const known = [key(exact(path)), key(loose(path))].find((each) => each in index.answers);
    return spelledOut(known ? index.answers[known] : live.get(loose(path)));
  };
  const byTree = (path) => {
    const folder = folders(path).find((each) => key(`${loose(each)}/*`) in index.answers);
    const target = folder && spelledOut(index.answers[key(`${loose(folder)}/*`)]);
    if (!target?.endsWith("*")) return target;
    const moved = target.slice(0, -1) + encode(path.slice(folder.length));
    return (moved.startsWith("/") && firstByName(decode(moved))) || moved;
  };
  const firstByName = (path) =>
    trimmings(path)
      .map(byName)
      .find((each) => each !== undefined);

  let target = firstByName(asked);
  if (target === undefined) target = byTree(asked);
  if (target === null) return GONE;
  if (!target) return false;
  const url = new URL(target.startsWith("/") ? root + target.slice(1) : target);
  url.hash = hash || url.hash;
  return url;
}
