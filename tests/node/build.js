// Runs Netlify's own build, offline, for each line of JSON on standard input, because loading it
// takes longer than a build. The log goes to standard output, and the exit status to the file
// descriptor that the argument names. Each build starts our plugin in a process of its own.
import { writeSync } from "node:fs";
import { createInterface } from "node:readline";

import build from "@netlify/build";

for await (const line of createInterface({ input: process.stdin })) {
  const { folder, context, env } = JSON.parse(line);
  process.chdir(folder);
  const { success } = await build({
    cwd: folder,
    repositoryRoot: folder,
    context,
    env,
    offline: true,
    telemetry: false,
  });
  writeSync(Number(process.argv[2]), success ? "0\n" : "1\n");
}
process.exit();
