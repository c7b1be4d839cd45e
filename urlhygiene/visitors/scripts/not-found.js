// Runs on the site's 404 page. It redirects where the answer is certain, and otherwise says that
// the page was removed, or suggests some.
import { GONE, lookUp } from "./lookup.js";
import { askedPath, fetchOurs, rootOf } from "./paths.js";
import { rank } from "./ranking.js";
import { WORDS } from "./words.js";

const [MOST_REDIRECTS, WITHIN_MS, LONGEST_PATH] = [3, 30000, 3000];
const CONTENT = ".md-content__inner, [role=main], #main-content, main, #content, article".split(
  ", ",
);

// A host may send the visitor back here, so each address is left only a few times in a row.
function mayLeave() {
  try {
    const name = `urlhygiene 404 ${location.href}`;
    const [times, last] = JSON.parse(sessionStorage.getItem(name) ?? "[0, 0]");
    const count = Date.now() - last < WITHIN_MS ? times + 1 : 1;
    sessionStorage.setItem(name, JSON.stringify([count, Date.now()]));
    return count <= MOST_REDIRECTS;
  } catch {
    return false;
  }
}

function element(name, ...children) {
  const made = document.createElement(name);
  made.append(...children);
  return made;
}

function listOf(links, label) {
  const item = ([href, title]) => element("li", Object.assign(element("a", title), { href }));
  const list = element("nav", element("p", label), element("ul", ...links.map(item)));
  list.setAttribute("aria-label", label);
  // Some themes lay out every `nav` as their own menu.
  Object.assign(list.style, { display: "block", position: "static" });
  return list;
}

// It goes below the page's own text. An app may render that late or twice, and then go elsewhere.
async function show(content, language) {
  if (document.readyState !== "complete")
    await new Promise((done) => addEventListener("load", done));
  const box = Object.assign(element("div"), { id: "urlhygiene-404", lang: language });
  box.setAttribute("role", "status");
  const here = location.pathname;
  const place = () => {
    if (location.pathname !== here) return box.remove();
    const main = CONTENT.map((each) => document.querySelector(each)).find(Boolean) ?? document.body;
    const heading = main.querySelector("h1");
    const parent = heading?.parentElement.closest(":not(header, hgroup, a)") ?? main;
    if (box.parentElement === parent) return;
    const isCentred = getComputedStyle(heading ?? parent).textAlign === "center";
    const centred = { width: "fit-content", margin: "1.5em auto", textAlign: "start" };
    if (isCentred) Object.assign(box.style, centred);
    parent.append(box);
  };
  place();
  new MutationObserver(place).observe(document.body, { childList: true, subtree: true });
  setTimeout(() => box.append(content)); // a screen reader announces only a change to the box
}

// The root and the index of the site, or of its version, that the visitor has asked for a path in.
async function request() {
  const root = rootOf(import.meta.url);
  const own = await fetchOurs(root, "pages.json");
  const versions = own?.is_a_version && (await import("./versions.js"));
  const version = versions && (await versions.askedVersion(root));
  if (!version) return { own, index: own, root, path: askedPath(root) };
  const index = version.home === root ? own : await fetchOurs(version.home, "pages.json");
  return { own, index, ...version, askOthers: () => versions.fromOthers(version) };
}

async function help() {
  const { own, index, root, path, askOthers } = await request();
  if (!own || !path || path.length > LONGEST_PATH) return;
  const code = (document.documentElement.lang || own.language).toLowerCase().split(/[-_]/)[0];
  const language = Object.hasOwn(WORDS, code) ? code : "en";
  const words = { ...WORDS[language], ...own.words };
  const say = (content) => show(content, Object.keys(own.words).length ? code : language);
  const isElsewhere = (url) => url.origin + url.pathname !== location.origin + location.pathname;

  const to = (index && lookUp(index, root, path, location.hash)) || (await askOthers?.());
  if (to === GONE) return say(element("p", words.removed));
  if (to && isElsewhere(to)) {
    to.search ||= location.search;
    return mayLeave() ? location.replace(to) : say(listOf([[to, to.href]], words.suggestions));
  }
  const links = rank(index?.pages ?? [], path)
    .map(([url, title]) => [new URL(root + url.slice(1)), title])
    .filter(([url]) => isElsewhere(url));
  if (links.length) say(listOf(links, words.suggestions));
}

help();
