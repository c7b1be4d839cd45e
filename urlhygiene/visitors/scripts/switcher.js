// Keeps a visitor on the same page and section when they choose a version in Material's switcher.
import { askedPath, decode, rootOf } from "./paths.js";
import { nearestPlace, openVersion } from "./versions.js";

async function switchTo(root) {
  const own = rootOf(import.meta.url);
  const [from, to] = await Promise.all([own, root].map(openVersion));
  const asked = askedPath(own).replace(/\/index\.html$/, "/");
  const path = [asked, `${asked}.html`].find((each) => from.pages[each]) ?? asked;
  const url = await nearestPlace(path, decode(location.hash.slice(1)), from, to);
  url.search = location.search;
  return url;
}

function onClick(event) {
  const link = event.target.closest?.("a.md-version__link");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  event.stopPropagation();
  switchTo(link.href)
    .catch(() => link.href)
    .then((url) => location.assign(url));
}

// In the capturing phase, so as to come before Material's own listener.
addEventListener("click", onClick, true);
