// A shell around urlhygiene/build/netlify.py, which runs inside the site's own build and so
// inside whatever Python environment that uses. The two talk through the files of one folder.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const FOLDER = resolve(".netlify", "urlhygiene");
const HISTORY = join(FOLDER, "urls.lock");
const REPORT = join(FOLDER, "report.json");

const NOT_RUN = `urlhygiene did not run, so this deploy would have no redirects.
Check that the build installs it, and that mkdocs.yml lists urlhygiene under plugins or that
pelicanconf.py sets URLHYGIENE. urlhygiene init does either.
With any other generator, end the build command with: urlhygiene apply DIR`;

const isProduction = () => process.env.CONTEXT === "production";
const readReport = () => (existsSync(REPORT) ? JSON.parse(readFileSync(REPORT, "utf8")) : null);
const clear = () => rmSync(FOLDER, { recursive: true, force: true });

export async function onPreBuild({ constants, inputs, netlifyConfig, utils }) {
  clear();
  mkdirSync(FOLDER, { recursive: true });
  await utils.cache.restore(HISTORY);
  const { URL, DEPLOY_URL, DEPLOY_PRIME_URL } = process.env;
  const request = {
    production: isProduction(),
    publish_history: String(inputs.publish_history) !== "false",
    publish_dir: resolve(constants.PUBLISH_DIR),
    production_url: String(inputs.site_url ?? URL ?? ""),
    deploy_urls: [DEPLOY_URL, DEPLOY_PRIME_URL].filter(Boolean),
  };
  writeFileSync(join(FOLDER, "request.json"), JSON.stringify(request));
  netlifyConfig.build.environment.URLHYGIENE_NETLIFY = FOLDER;
}

// The build command's exit status is not enough: Pelican exits 0 when a plugin is missing.
export function onPostBuild({ utils }) {
  const report = readReport();
  if (!report) {
    utils.build.failBuild(NOT_RUN);
  } else if (report.failure) {
    utils.build.failBuild(`${report.details}\n${report.failure}`.trim());
  }
}

export async function onSuccess({ utils }) {
  if (isProduction()) {
    await utils.cache.save(HISTORY);
  }
}

export function onEnd({ utils }) {
  const report = readReport();
  if (report) {
    const text = `${report.details}\n${report.failure}`.trim();
    // Indented, so that Markdown shows it as it is.
    utils.status.show({ summary: report.summary, text: text && text.replace(/^/gm, "    ") });
  }
  clear();
}
