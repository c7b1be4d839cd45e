// Written by urlhygiene: takes a visitor to a section whose id has left this page.
(() => {
  const script = document.currentScript;
  const askedId = () => {
    try {
      return decodeURIComponent(location.hash.slice(1));
    } catch {
      return location.hash.slice(1);
    }
  };
  // A 301 names a section by this parameter, as a fragment would replace the visitor's own.
  const askedSection = () => new URLSearchParams(location.search).get("section");
  const leaveFor = (to) => {
    to.search ||= askedSection() ? "" : location.search;
    location.replace(to);
  };

  // A plain page has a note for each id that is elsewhere. Material runs this file again on each
  // instant navigation, and changes the fragment on a click with no event.
  const followNotes = () => {
    const follow = () => {
      const note = document.getElementById(askedId());
      if (note?.hasAttribute("data-moved")) leaveFor(new URL(note.querySelector("a").href));
    };
    for (const note of document.querySelectorAll("[data-moved]")) note.hidden = true;
    if (!window.urlhygieneFollows) {
      window.urlhygieneFollows = true;
      addEventListener("hashchange", follow);
      addEventListener("click", () => setTimeout(follow), true);
    }
    follow();
    if (!document.getElementById(askedId()) && document.getElementById(askedSection() ?? "")) {
      location.replace(`#${encodeURIComponent(askedSection())}`);
    }
  };

  // An app owns the body, so a page lists its old ids on this script's tag. The app changes pages
  // without loading them, and their lists are then fetched. One list for all would name hidden pages.
  const followInApp = () => {
    const listOn = (tag) => new Map(Object.entries(JSON.parse(tag?.dataset.anchors || "{}")));
    const fetchList = async (path) => {
      const page = new DOMParser().parseFromString(await (await fetch(path)).text(), "text/html");
      return listOn(page.querySelector("script[data-anchors]"));
    };
    const lists = new Map([[location.pathname, listOn(script)]]);

    // The app may render the page a while after it has changed the address.
    const show = (id, shown = null, tries = 50) => {
      const heading = document.getElementById(id);
      if (askedId() !== id || !tries) return;
      if (heading && heading !== shown) {
        heading.scrollIntoView();
        const clearsHeader = parseInt(getComputedStyle(heading).scrollMarginTop);
        if (!clearsHeader) scrollBy(0, heading.getBoundingClientRect().top - 100);
      }
      setTimeout(show, 100, id, heading, tries - 1);
    };
    const follow = async () => {
      const { pathname, hash } = location;
      if (!hash && !askedSection()) return;
      if (!lists.has(pathname)) lists.set(pathname, fetchList(pathname).catch(() => new Map()));
      const list = await lists.get(pathname);
      const to = hash ? list.get(askedId()) : `#${encodeURIComponent(askedSection())}`;
      if (!to || location.pathname !== pathname || (!hash && !list.has(""))) return;
      if (!to.startsWith("#")) return leaveFor(new URL(to, location.href));
      history.replaceState(history.state, "", to);
      show(askedId());
    };
    const push = history.pushState;
    history.pushState = function (...given) {
      push.apply(this, given);
      follow();
    };
    addEventListener("hashchange", follow);
    addEventListener("popstate", follow);
    follow();
  };

  if (script.hasAttribute("data-anchors")) followInApp();
  else followNotes();
})();
