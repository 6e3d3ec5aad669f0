/** What `changeset status --output` says of the next release. */
export interface ReleasePlan {
  changesets: { id: string; summary: string }[];
  releases: { name: string; newVersion: string }[];
}

/** The changelog with a section for the plan's release above the others. Each changeset's file name is its heading. */
export function withRelease(changelog: string, { changesets, releases }: ReleasePlan): string {
  const version = releases.find(({ name }) => name === "gaia-bash")?.newVersion;
  if (version === undefined) throw new Error("There is no changeset, so nothing was released.");
  const parts = changesets.map(({ id, summary }) => {
    const heading = id.charAt(0).toUpperCase() + id.slice(1).replaceAll("-", " ");
    return `### ${heading}\n\n${summary.trim()}\n`;
  });
  const [intro = "", ...older] = changelog.split(/^(?=## )/m);
  return [`${intro.trimEnd()}\n`, `## ${version}\n`, ...parts, ...(older.length > 0 ? [older.join("")] : [])].join(
    "\n",
  );
}
