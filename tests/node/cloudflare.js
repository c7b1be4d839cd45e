// Answers lines of JSON from standard input with Cloudflare's own engines, Pages' or Workers'.
import { createInterface } from "node:readline";

import { Log, Miniflare, Request } from "miniflare";
import wrangler from "wrangler";

const SITE = "http://site.example";
let warnings = [];

class Collecting extends Log {
  warn = (message) => warnings.push(message);
  error = this.warn;
  log = () => {};
  info = this.log;
}

let watching, worker, ask;

const engines = {
  async pages(directory) {
    watching?.abort();
    watching = new AbortController();
    const options = { directory, log: new Collecting(), signal: watching.signal };
    const handle = await wrangler.unstable_generateASSETSBinding(options);
    return (path) => handle(new Request(SITE + path));
  },
  async workers(directory, assetConfig) {
    const assets = { directory, assetConfig };
    const script = "export default { fetch: () => new Response(null, { status: 404 }) };";
    const options = { cf: false, modules: true, script, assets, log: new Collecting() };
    await (worker ? worker.setOptions(options) : (worker = new Miniflare(options)).ready);
    return (path) => worker.dispatchFetch(SITE + path, { redirect: "manual" });
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { engine, directory, config, path } = JSON.parse(line);
  if (engine) {
    warnings = [];
    ask = await engines[engine](directory, config);
    console.log(JSON.stringify(warnings));
  } else {
    const response = await ask(path);
    await response.arrayBuffer();
    console.log(JSON.stringify([response.status, response.headers.get("Location")]));
  }
}
await worker?.dispose();
process.exit();
