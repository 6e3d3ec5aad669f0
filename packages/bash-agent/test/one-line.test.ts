import { expect, it } from "vitest";
import { onOneLine } from "../src/user-shell/one-line.ts";

it.for([
  ["#!/bin/bash\n# it's a list\n$ ls -l # long\n", "ls -l"],
  ["grep '# a' \"b # c\" ${#d} \\\n  | sort |\n  uniq", "grep '# a' \"b # c\" ${#d}   | sort | uniq"],
  ["cd build\r\n\r\nrm -r out\r\n", "cd build && rm -r out"],
  ["a || b\nc; d\ne", "a || b\nc; d\ne"],
  ["find . -exec ls {} \\;\npwd", "find . -exec ls {} \\; && pwd"],
  [
    "cd a\nfor f in *; do\n  if [ -f $f ]\n  then\n    ls\n  fi\ndone\npwd",
    "cd a && for f in *; do if [ -f $f ]; then ls; fi; done && pwd",
  ],
  ["for f in *\n  echo $f\nend", "for f in *; echo $f; end"],
  ["sleep 1 &\nwait", "sleep 1 & wait"],
  ["df -h\n# Or, by inodes:\ndf -i", "df -h"],
  ["echo 'a\nb'", "echo 'a\nb'"],
])("%j becomes %j", ([code, line]) => {
  expect(onOneLine(code)).toBe(line);
});
