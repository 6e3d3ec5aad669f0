import { posix } from "node:path";
import { readOptions } from "../options.ts";
import { absolute } from "../shell-state.ts";
import { type ProgramCall, recordChange } from "./call.ts";

const CURL_FILES = "-D -c --dump-header --cookie-jar --trace --trace-ascii --stderr --etag-save --libcurl";
const CURL_SENDS = "-d -F -T --data --data-raw --data-binary --data-urlencode --json --form --upload-file";
const CURL_VALUED = `${CURL_FILES} ${CURL_SENDS} -o -X -H -A -b -C -e -E -K -m -r -u -U -w -x -y -Y -z --output --output-dir
  --request --header --head[=] --user --user-agent --cookie --max-time --connect-timeout --retry --write-out --proxy --url`;
const WGET_FILES = "-O -o -a --output-document --output-file --append-output --save-cookies";
const WGET_SENDS = "--post-data --post-file --method --body-data --body-file";
const WGET_VALUED = `${WGET_FILES} ${WGET_SENDS} -P -t -T -w -U -e -i -l -A -R -n --directory-prefix --header --tries --timeout`;

function fileName(url: string): string {
  return posix.basename(
    url
      .replace(/^\w+:\/\//, "")
      .replace(/^[^/]*/, "")
      .replace(/#.*/s, ""),
  );
}

export function curl(call: ProgramCall): undefined {
  const { changes } = call.shell;
  const given = readOptions(call.args, CURL_VALUED);
  const urls = [...given.operands, ...given.values("--url")];
  if (given.has(CURL_SENDS) || given.values("-X --request").some((method) => !/^(GET|HEAD)$/i.test(method)))
    changes.otherEffect();
  const named = given.has("-O --remote-name --remote-name-all")
    ? urls.map((url) => fileName(url.replace(/\?.*/s, "")))
    : [];
  const outputs = [...given.values("-o --output").filter((file) => file !== "-"), ...named];
  // These take names from a file, from the server or from curl's own globs.
  if (given.has("-K -J --config --remote-header-name --no-clobber") || outputs.some((file) => /#\d|[[{]/.test(file)))
    changes.unknown();
  const folder = given.value("--output-dir");
  for (const file of outputs) recordChange(call, folder ? `${folder}/${file}` : file, { operation: "write" });
  for (const file of given.values(CURL_FILES)) if (file !== "-") recordChange(call, file, { operation: "write" });
}

export function wget(call: ProgramCall): undefined {
  const { changes } = call.shell;
  const given = readOptions(call.args, WGET_VALUED);
  if (given.has(WGET_SENDS)) changes.otherEffect();
  if (given.has("-e -b --execute --background --config")) changes.unknown();
  for (const file of given.values(WGET_FILES)) if (file !== "-") recordChange(call, file, { operation: "write" });
  if (given.has("-O --output-document --spider")) return;
  const folder = absolute(call.state.cwd, given.value("-P --directory-prefix") ?? ".");
  const many = given.has(
    "-r -m -p -x -i -E --recursive --mirror --page-requisites --input-file --content-disposition --trust-server-names",
  );
  if (many || given.operands.some((url) => url.includes("%")))
    return changes.add(folder, { operation: "write", tree: true });
  for (const name of given.operands.map((url) => (url.endsWith("/") ? "" : fileName(url)) || "index.html")) {
    // Where the name is taken, wget adds the first free number.
    const taken = changes.list(folder).filter((entry) => entry.name === name || entry.name.startsWith(`${name}.`));
    for (const suffix of ["", ...taken.map((_, index) => `.${index + 1}`)])
      changes.add(`${folder}/${name}${suffix}`, { operation: "write" });
  }
}
