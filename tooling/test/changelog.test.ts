import { expect, it } from "vitest";
import { withRelease } from "../release/changelog.ts";

const plan = (version, id, summary) => ({
  changesets: [{ id, summary }],
  releases: [{ name: "gaia-bash", newVersion: version }],
});

it("puts each release above the last, and keeps the rest", () => {
  const first = withRelease("# Changelog\n\nIntro.\n", plan("0.2.0", "exit-codes", "One.\n"));
  expect(withRelease(first, plan("0.3.0", "undo", "Two."))).toBe(
    "# Changelog\n\nIntro.\n\n## 0.3.0\n\n### Undo\n\nTwo.\n\n## 0.2.0\n\n### Exit codes\n\nOne.\n",
  );
});

it("refuses a release with no changeset", () => {
  expect(() => withRelease("# Changelog\n", { changesets: [], releases: [] })).toThrow("no changeset");
});
