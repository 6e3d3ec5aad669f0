import { calling, withTarget } from "@gaia/test-kit";
import { expect, it } from "vitest";

const commands = (...each) => ({ calls: each.flatMap((command) => calling("bash_execute", { command }).calls) });

it.for(["ssh", "container"])(
  "over %s, looking needs no approval and shows no process's secret",
  async (kind, context) => {
    const worker = "sh -c 'sleep 60; :' --password=hunter2 hunter2 >/dev/null 2>&1 &";
    const looks = [
      "awk '$2 == 502 { print $1 }' a.log | sort | uniq -c",
      "ps aux | grep passw",
      "ps -ef | grep passw",
      "ps",
    ];
    const host = await withTarget(context, kind, {
      there: { "a.log": "10.0.0.7 502\n", "start.sh": worker },
      replies: [commands("sh start.sh", ...looks, "top -bn1"), "Done."],
    });
    await host.run([...host.flag, "--allow", "exact:sh start.sh", "-p", "go"]);
    const [, counted, aux, full, ...others] = host.lemonade.chats
      .at(-1)
      .messages.flatMap(({ role, content }) => (role === "tool" ? content : []));
    expect(counted).toContain("1 10.0.0.7");
    for (const listing of [aux, full]) expect(listing).toContain("--password=***");
    expect([aux, full, ...others].join()).not.toContain("hunter2");
  },
);
