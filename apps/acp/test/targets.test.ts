import { calling, withTarget } from "@gaia/test-kit";
import { expect, it } from "vitest";
import { connect } from "./editor.ts";

it("works on a target, and keeps its files apart from the editor's", async (context) => {
  const replies = [calling("file_write", { path: "a.txt", content: "new\n" }), "Done."];
  const user = await withTarget(context, "ssh", { replies });
  const editor = await connect(user, { args: user.flag });
  await (await editor.open()).prompt("Go");
  const [{ toolCall }] = editor.asked;
  expect(toolCall).toMatchObject({ title: `[${user.label}] Create a.txt`, locations: [] });
  expect(toolCall.content[0].content.text).toMatch(/^```diff\n.*^\+new$/ms);
  expect(user.sh(`ls; cat '${user.folder}/a.txt'`)).toBe("new\n");
  expect([editor.reads, editor.buffers.size]).toEqual([[], 0]);
});
