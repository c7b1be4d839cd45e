// Answers lines of JSON from standard input with Netlify's own parser and matcher.
import { createInterface } from "node:readline";

import { parseAllRedirects } from "@netlify/redirect-parser";
import redirector from "netlify-redirector";

let matcher;
for await (const line of createInterface({ input: process.stdin })) {
  const { file, text, path, query } = JSON.parse(line);
  let answer;
  if (file) {
    matcher = await redirector.parsePlain(text, {});
    const { redirects, errors } = await parseAllRedirects({ redirectsFiles: [file], minimal: true });
    answer = { rules: redirects, errors: errors.map(String) };
  } else {
    const none = () => "";
    const request = { scheme: "https", host: "site.example", headers: {}, cookieValues: {} };
    answer = matcher.match({ ...request, path, query, getHeader: none, getCookie: none });
  }
  console.log(JSON.stringify(answer ?? null));
}
