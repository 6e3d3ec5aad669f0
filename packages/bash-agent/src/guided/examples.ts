import type { Message } from "@gaia/core";

const r = String.raw;

/** The system message of every request to a guided model. It is the same in every folder. */
export const SYSTEM: Message = {
  role: "system",
  content: "You are gaia-bash, a shell expert on the user's machine. Be brief and exact.",
};

// A small model follows examples better than rules. These show the form of a reply, and solve no evaluation task.

export const ASK_TO_LOOK = "Write one short command that shows the answer:";
export const LOOK_EXAMPLES: readonly Message[] = examples([
  [
    `A line of 'pet scans.txt', with its fields: May $2=4 scanned $4=Tom at $6=home
Idioms:
# the last value of field N, with its line number
awk '{ print NR, $N }' 'pet scans.txt' | tail -n 1
${ASK_TO_LOOK} which pet was scanned last?`,
    r`awk '{ print NR, $4 }' 'pet scans.txt' | tail -n 1`,
  ],
]);

export const ASK_TO_CHANGE = "Do this and nothing else, in few commands:";
export const CHANGE_EXAMPLES: readonly Message[] = examples([
  [
    `Files: 'a b.png', c.png, logo.png\n${ASK_TO_CHANGE} copy the pictures to art, except the logo`,
    r`mkdir -p art
find . -maxdepth 1 -name '*.png' ! -name 'logo.png' -exec cp {} art/ \;`,
  ],
]);

export const ASK_FOR_SCRIPT = "Write the shortest correct script:";
export const REPORTING_SCRIPT_EXAMPLES: readonly Message[] = examples([
  [
    `Idioms:
# the owner of each file
find "$dir" -type f -printf '%u\\n'
# the first N different lines
sort -u | head -n N
${ASK_FOR_SCRIPT} a script that shows up to five of the files' owners`,
    `#!/usr/bin/env bash
# Usage: owners.sh [DIR]
dir=\${1:-.}
find "$dir" -type f -printf '%u\\n' | sort -u | head -n 5`,
  ],
]);
export const CHANGING_SCRIPT_EXAMPLES: readonly Message[] = examples([
  [
    `Idioms:
# give matching files to a group
find "$dir" -type f -name '*.ext' -exec chgrp "$group" {} +
${ASK_FOR_SCRIPT} share.sh takes a folder and a group, and gives the group its .odt files`,
    `#!/usr/bin/env bash
# Usage: share.sh DIR GROUP
dir=$1
group=$2
find "$dir" -type f -name '*.odt' -exec chgrp "$group" {} +`,
  ],
]);

/** The longest set of examples, for working out how much of the context window a prompt can take. */
export const LONGEST_EXAMPLES: readonly Message[] = REPORTING_SCRIPT_EXAMPLES;

function examples(pairs: readonly (readonly [request: string, code: string])[]): Message[] {
  return pairs.flatMap(([request, code]): Message[] => [
    { role: "user", content: request },
    { role: "assistant", content: `\`\`\`bash\n${code}\n\`\`\`` },
  ]);
}
