import { type TestToolbeltOptions, testToolbelt } from "@gaia/test-kit";
import { gitTools } from "../src/index.ts";

/** The git tools in a new repository, after `script` has run there. */
export async function repository(script = "", options: TestToolbeltOptions = {}, tools = gitTools()) {
  const belt = await testToolbelt(tools, options);
  belt.sh(`git init -q; git symbolic-ref HEAD refs/heads/main\n${script}`);
  return belt;
}

export const TWO_COMMITS = `
  mkdir lib; echo one > a.sh; echo one > 'lib/b c.sh'; git add .; git commit -qm first
  echo two >> a.sh; git commit -qam second -m 'Because of reasons.'
`;

/** Every name, time and content under a folder, .git included. */
export const FINGERPRINT = "find . -printf '%p %T@ %i\\n' | sort; find . -type f -exec cksum {} + | sort";
