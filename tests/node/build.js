// Runs Netlify's own build, offline, on the site in a folder.
import build from "@netlify/build";

const [folder, context] = process.argv.slice(2);
const { success } = await build({
  cwd: folder,
  repositoryRoot: folder,
  context,
  offline: true,
  telemetry: false,
});
process.exit(success ? 0 : 1);
