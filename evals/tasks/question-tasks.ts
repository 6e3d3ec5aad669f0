import { clock, lines } from "./made-up-data.ts";
import { NUMBER } from "./reply-values.ts";
import { type QuestionTask, text } from "./task.ts";

const LAST_LINE = ' End your reply with a line of the form "Answer: VALUE".';

/** Made on demand, as the logs are long. */
export function questionTasks(): QuestionTask[] {
  const tasks: Omit<QuestionTask, "kind">[] = [
    {
      id: "question-port",
      difficulty: "trivial",
      prompt: "Which port is set in the file server.conf?",
      files: { "server.conf": "name = shop\nport = 7413\nmode = live\n" },
      solution: "sed -n 's/^port = //p' server.conf",
      answer: "7413",
      shape: NUMBER,
    },
    {
      id: "question-lines",
      difficulty: "trivial",
      prompt: "How many lines does the file names.txt have?",
      files: { "names.txt": lines(347, (below) => ["ash", "birch", "cedar"][below(3)] as string) },
      solution: "wc -l < names.txt",
      answer: "347",
      shape: NUMBER,
    },
    {
      id: "question-definition",
      difficulty: "easy",
      prompt: "Which file under lib/ defines the function purge_cache? Others only call it. Give the file's name.",
      setup: text`
        mkdir -p lib/{net,disk,jobs}
        for name in net/{dns,proxy,route} disk/{mount,quota,trim} jobs/{cron,queue}; do
          printf '%s_run() {\n  purge_cache\n}\n' "\${name#*/}" > "lib/$name.sh"
        done
        printf 'purge_cache() {\n  :\n}\n' >> lib/disk/quota.sh
        printf 'purge_cache_later() {\n  :\n}\n' >> lib/jobs/queue.sh`,
      solution: "grep -rl '^purge_cache()' lib",
      answer: "quota.sh",
      shape: /\w+\.sh\b/g,
    },
    {
      id: "question-client",
      difficulty: "medium",
      prompt: "In access.log, which client address got the most responses with status 404?",
      files: {
        "access.log": lines(4000, (below, index) => {
          const [client, status] = index % 5 === 0 ? [8, 200] : [10 + below(40), [200, 200, 404, 500][below(4)]];
          const size = client === 8 ? 404 : below(9000);
          return `192.0.2.${client} - - [03/Mar/2025:${clock(index * 20)} +0000] "GET /p/${below(500)} HTTP/1.1" ${status} ${size}`;
        }),
      },
      solution: "awk '$9 == 404 { print $1 }' access.log | sort | uniq -c | sort -rn | awk 'NR == 1 { print $2 }'",
      answer: "192.0.2.49",
      shape: /\d+\.\d+\.\d+\.\d+/g,
    },
    {
      id: "question-rotated",
      difficulty: "medium",
      prompt: "How many entries have the level ERROR in all the logs under logs/, the rotated ones included?",
      files: Object.fromEntries(
        ["app.log", "app.log.1", "app.log.2", "old/app.log.3"].map((name, age) => [
          `logs/${name}`,
          lines(900 + age, (below, index) => {
            const entry = ["INFO saved", "INFO recovered from ERROR state", "WARN slow", "ERROR lost"][below(4)];
            return `${clock(index * 60)} ${entry}`;
          }),
        ]),
      ),
      setup: "gzip logs/app.log.2 logs/old/app.log.3",
      solution: "find logs -type f -exec gzip -cdf {} + | awk '$2 == \"ERROR\"' | wc -l",
      answer: "909",
      shape: NUMBER,
    },
    {
      id: "question-history",
      difficulty: "medium",
      prompt: "In this repository, what was TIMEOUT in settings.env just before the commit that last changed TIMEOUT?",
      setup: text`
        git init -q -b main
        n=0
        for timeout in 30 30 145 145 215 215 215 60 60 60; do
          printf 'TIMEOUT=%s\nBUILD=b%s\n' "$timeout" $((++n)) > settings.env
          git add .; git commit -qm 'Tune the settings'
        done`,
      solution: "git show \"$(git log -1 --format=%h -G^TIMEOUT)^:settings.env\" | sed -n 's/^TIMEOUT=//p'",
      answer: "215",
      shape: NUMBER,
    },
    {
      id: "question-orders",
      difficulty: "hard",
      prompt:
        "What is the total amount of the paid orders in orders.csv from customers whose region in customers.csv is " +
        "north? Some orders were exported more than once: count each order id once.",
      files: {
        "customers.csv": `id,name,region\n${lines(60, (below, index) => {
          const name = below(3) === 0 ? `"Shop ${index}, north wing"` : `Shop ${index}`;
          return `c${index},${name},${["north", "south", "northeast"][below(3)]}`;
        })}`,
        "orders.csv": `id,customer,amount,status\n${lines(1500, (below) => {
          const id = below(1200);
          return `o${id},c${(id * 7) % 60},${5 + ((id * 37) % 400)},${id % 7 < 5 ? "paid" : "unpaid"}`;
        })}`,
      },
      solution: text`
        awk -F, 'NR == FNR { region[$1] = $NF; next }
          $4 == "paid" && region[$2] == "north" && !seen[$1]++ { total += $3 }
          END { print total }' customers.csv orders.csv`,
      answer: "37874",
      shape: NUMBER,
    },
    {
      id: "question-slowest",
      difficulty: "hard",
      prompt:
        "jobs.log has a START and an END line for each job, in no particular order, and some jobs never ended. Among " +
        "the jobs that ended with status=ok, which one ran longest? Give its id.",
      files: {
        "jobs.log": lines(700, (below, index) => {
          const [id, start, outcome] = [`job-${1000 + index}`, below(60_000), below(5)];
          const end = `${clock(start + below(outcome === 1 ? 20_000 : 9000))} END ${id} status=${outcome === 1 ? "failed" : "ok"}`;
          return `${clock(start)} START ${id}${outcome === 0 ? "" : `\n${end}`}`;
        }),
      },
      setup: "sort -t: -k3 -o jobs.log jobs.log",
      solution: text`
        awk '{ split($1, t, ":"); at[$2, $3] = t[1] * 3600 + t[2] * 60 + t[3] } $4 == "status=ok" { ok[$3] }
          END { for (id in ok) print at["END", id] - at["START", id], id }' jobs.log | sort -n | tail -n1 | cut -d' ' -f2`,
      answer: "job-1501",
      shape: /job-\d+/g,
    },
  ];
  return tasks.map((task) => ({ ...task, kind: "question", prompt: task.prompt + LAST_LINE }));
}
