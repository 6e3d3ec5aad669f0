/** Keeps `limit` UTF-16 units, half from each end, since an error is usually at the end. */
export function truncateOutput(text: string, limit: number, stream: "stdout" | "stderr"): string {
  if (text.length <= limit) return text;
  const head = text.slice(0, characterStart(text, Math.ceil(limit / 2)));
  const tail = text.slice(text.length - Math.floor(limit / 2)).replace(/^[\udc00-\udfff]/, "");
  const notice = `[${stream} truncated: ${text.length - head.length - tail.length} characters removed]`;
  return `${head}\n\n${notice}${tail && `\n\n${tail}`}`;
}

/** The index, or the one before it where it would split a surrogate pair. */
export function characterStart(text: string, index: number): number {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}
