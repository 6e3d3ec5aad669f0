import { expect, test } from "vitest";
import { meaningChange } from "../src/format/same-meaning.ts";

test.for([
  ["if a;then b  c;fi", "if a; then\n\tb c\nfi"],
  ["x=`a  b`", "x=$(a b)"],
  ["echo $[1+2] ${a[i+1]} ${s:i+1:2}", "echo $((1 + 2)) ${a[i + 1]} ${s:i + 1:2}"],
  ["case a in b) c\nesac", "case a in\nb) c ;;\nesac"],
  ["echo a >&2 b", "echo a b >&2"],
  ["cat <<-E\n$a\tb\nc\nE\n", "cat <<-E\n\t$a\tb\n\tc\n\tE\n"],
  ['@test "a b" {\nc\n}', '@test "a b" {\n\tc\n}'],
])("%j may become %j", ([before, after]) => {
  expect(meaningChange(before, after)).toBeUndefined();
});

test.for([
  ['echo "a  b"', 'echo "a b"'],
  ["a; b", "a & b"],
  ["a; b", "a"],
  ["a", "a; b"],
  ["a >f 2>&1", "a 2>&1 >f"],
  ["case a in b) c ;& esac", "case a in b) c ;; esac"],
  ["cat <<E\n\ta\nE\n", "cat <<E\na\nE\n"],
  ["cat <<-E\n\t$a\tb\nE\n", "cat <<-E\n\t$ab\nE\n"],
  ["cat <<-E\n\t${a}\tb\nE\n", "cat <<-E\n\t${a}b\nE\n"],
  ["declare -A m=([a-b]=1)", "declare -A m=([a - b]=1)"],
  ["echo ${ports[web-server]}", "echo ${ports[web - server]}"],
  ['x="`a \\"$1\\"`"', 'x="$(a \\"$1\\")"'],
  ["echo $((a + 1))", "echo $((a - 1))"],
  ['@test "a  b" {\nc\n}', '@test "a b" {\nc\n}'],
])("%j must not become %j", ([before, after]) => {
  expect(meaningChange(before, after)).toMatch(/would change what line 1 does/);
});
