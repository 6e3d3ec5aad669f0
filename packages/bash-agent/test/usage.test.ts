import { spawnSync } from "node:child_process";
import { expect, it } from "vitest";
import { frameScript } from "../src/guided/script-frame.ts";

it.for([
  ["[DIR]", 'ls "$1"', "DIR"],
  ["[DIR]", 'ls "${1:?give a folder}"', "DIR"],
  ["[DIR]", 'if [ $# -eq 0 ]; then\n  echo "Usage: $0 [DIR]"\n  exit 1\nfi\nls "$1"', "DIR"],
  ["[DIR]", '[[ $# -ge 1 ]] || { echo "Usage: x.sh [DIR]"; exit 1; }\nls "$1"', "DIR"],
  ["[DIR]", 'dir=${1:-}\n[ -z "$dir" ] && exit 1\nls "$dir"', "DIR"],
  ["[DIR]", '(( $# < 1 )) && exit 1\nls "$1"', "DIR"],
  ["[DIR] COUNT", 'ls "${1:-.}" | head -n "$2"', "DIR COUNT"],
  ["[source dir] [COUNT]", 'ls "$1" | head -n "${2:-3}"', "<source dir> [COUNT]"],
  ["[DIR]", 'ls "${1:-.}"', "[DIR]"],
  ["<dir>", 'ls "${1:-.}"', "[dir]"],
  ["[DIR]", 'if [ $# -eq 0 ]; then dir=.; else dir=$1; fi\nls "$dir" || exit 1', "[DIR]"],
  ["[DIR]", '[ $# -gt 1 ] && exit 2\nls "${1:-.}"', "[DIR]"],
])("frames the usage %s of %j as %s", ([given, body, usage]) => {
  const script = frameScript(`#!/bin/bash\n# Usage: x.sh ${given}\n${body}\n`, "x.sh");
  const lines = [...script.matchAll(/Usage: \S+ ([^'"\n]*)/g)].map(([, rest]) => rest);
  expect(new Set(lines)).toEqual(new Set([usage]));
  expect(spawnSync("bash", ["-c", script]).status === 0).toBe(usage.startsWith("["));
});
