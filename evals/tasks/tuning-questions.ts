import { clock, lines, pick } from "./made-up-data.ts";
import { NUMBER, oneOf } from "./reply-values.ts";
import { type QuestionTask, text } from "./task.ts";

type Folder = Pick<QuestionTask, "files" | "setup">;

const LOGINS = ["root", "admin", "deploy", "postgres", "ubuntu", "jenkins", "backup"];
const UPLOADS = ["team photo", "floor plan", "contract", "price list", "brochure", "old logo", "survey", "road map"];
const STAGES = ["draft", "final", "signed", "scan", "copy"];

function server(): Folder {
  const pages = ["/", "/cart", "/login", "/search", "/api/items", "/static/app.js"];
  const events = ["INFO job done", "INFO job queued", "DEBUG polling", "WARN slow reply", "ERROR job crashed"];
  const files = {
    "access.log": lines(3100, (below, index) => {
      const client = `198.51.100.${below(16) === 0 ? 73 : 2 + below(187)}`;
      const outcome = `${pick(below, [200, 200, 200, 200, 302, 404, 500])} ${500 + below(9000)}`;
      return `${client} - - [14/May/2025:${clock(index * 27)} +0000] "GET ${pick(below, pages)} HTTP/1.1" ${outcome}`;
    }),
    "worker output.log": lines(2300, (below, index) => `2025-05-14 ${clock(index * 37)} ${pick(below, events)}`),
    "auth.log": lines(1900, (below, index) => {
      const failed = below(3) === 0;
      const user = pick(below, [...LOGINS, failed ? "postgres" : "deploy"]);
      const what = `${failed ? "Failed" : "Accepted"} password for ${user} from 203.0.113.${below(250)}`;
      return `May 14 ${clock(index * 45)} web1 sshd[${2000 + index}]: ${what} port ${30_000 + below(9000)} ssh2`;
    }),
    "nginx.conf": "server {\n  listen 8080;\n  root /srv/shop;\n}\n",
    "on-call notes.md": "# On call\n\nRestart the worker before the web server.\n",
  };
  return { files };
}

function shop(): Folder {
  const files = {
    "README.md": "# Shop\n\nThe code is in src. Customers' files are in uploads.\n",
    "users.csv": `id,email,plan,country\n${lines(1250, (below, index) => {
      const plan = pick(below, ["free", "free", "free", "pro", "team"]);
      return `${index + 1},user${index + 1}@example.com,${plan},${pick(below, ["DE", "FR", "JP", "US"])}`;
    })}`,
    "sales export.csv": `order,item,amount\n${lines(1730, (below, index) => {
      return `A${5000 + index},${pick(below, ["lamp", "desk chair", "shelf", "rug"])},${4 + below(380)}`;
    })}`,
    ...Object.fromEntries(
      uploads().map((name, index) => [`uploads/${name}`, "x".repeat(index === 16 ? 91_000 : 900 + index * 1370)]),
    ),
  };
  const setup = text`
    n=0
    for area in api billing 'admin tools' mail/templates search/index; do
      mkdir -p "src/$area"
      for part in models views forms urls tasks cache signals export client schema hooks; do
        ((++n % 7)) && kind=py || kind=html
        printf 'import json\nimport os\n' > "src/$area/\${area//[ \/]/_}_$part.$kind"
      done
    done
    echo 'import telnetlib' >> 'src/admin tools/admin_tools_cache.py'`;
  return { files, setup };
}

function uploads(): string[] {
  return UPLOADS.flatMap((subject) => STAGES.map((stage) => `${subject} ${stage}.pdf`));
}

/** Made on demand, as the logs are long. */
export function tuningQuestions(): QuestionTask[] {
  const [logs, project] = [server(), shop()];
  const tasks: Omit<QuestionTask, "kind">[] = [
    {
      ...logs,
      id: "short-not-found",
      difficulty: "easy",
      prompt: "how many requests in access.log got a 404?",
      mistake: "grep -c 404 access.log",
      solution: "awk '$9 == 404' access.log | wc -l",
      answer: "447",
      shape: NUMBER,
    },
    {
      ...logs,
      id: "short-top-client",
      difficulty: "easy",
      prompt: "Someone is hammering the site. Which IP shows up most in access.log?",
      mistake: "cut -d' ' -f1 access.log | sort | tail -n1",
      solution: "cut -d' ' -f1 access.log | sort | uniq -c | sort -rn | awk 'NR == 1 { print $2 }'",
      answer: "198.51.100.73",
      shape: /\d+\.\d+\.\d+\.\d+/g,
    },
    {
      ...logs,
      id: "short-visitors",
      difficulty: "easy",
      prompt: "count the unique client addresses in the access log",
      mistake: "cut -d' ' -f1 access.log | uniq | wc -l",
      solution: "cut -d' ' -f1 access.log | sort -u | wc -l",
      answer: "187",
      shape: NUMBER,
    },
    {
      ...logs,
      id: "short-worker-errors",
      difficulty: "easy",
      prompt: "I need the number of ERROR lines in the worker's log.",
      mistake: "wc -l < 'worker output.log'",
      solution: "grep -c ERROR 'worker output.log'",
      answer: "460",
      shape: NUMBER,
    },
    {
      ...logs,
      id: "short-failed-logins",
      difficulty: "medium",
      prompt: "Which user has the most failed password attempts in auth.log?",
      mistake: "awk '{ print $9 }' auth.log | sort | tail -n1",
      solution: "awk '/Failed/ { print $9 }' auth.log | sort | uniq -c | sort -rn | awk 'NR == 1 { print $2 }'",
      answer: "postgres",
      shape: oneOf(LOGINS),
    },
    {
      ...project,
      id: "short-plan",
      difficulty: "easy",
      prompt: "How many accounts in users.csv are on the pro plan?",
      mistake: "grep -vc free users.csv",
      solution: "grep -c ,pro, users.csv",
      answer: "251",
      shape: NUMBER,
    },
    {
      ...project,
      id: "short-sales",
      difficulty: "medium",
      prompt: "add up the amount column in sales export.csv for me",
      mistake: "awk -F, '{ total += $2 } END { print total }' 'sales export.csv'",
      solution: "awk -F, '{ total += $3 } END { print total }' 'sales export.csv'",
      answer: "334237",
      shape: NUMBER,
    },
    {
      ...project,
      id: "short-python-files",
      difficulty: "easy",
      prompt: "how many python files do we have under src, counting subfolders",
      mistake: "find src -type f | wc -l",
      solution: "find src -name '*.py' | wc -l",
      answer: "49",
      shape: NUMBER,
    },
    {
      ...project,
      id: "short-biggest-upload",
      difficulty: "easy",
      prompt: "what's the biggest file in uploads/?",
      mistake: "ls -S uploads | tail -n1",
      solution: "ls -S uploads | head -n1",
      answer: "price list final.pdf",
      shape: oneOf(uploads()),
    },
    {
      ...project,
      id: "short-old-import",
      difficulty: "easy",
      prompt: "One of our modules still imports telnetlib. Which file is it?",
      mistake: "grep -rl import src",
      solution: "grep -rl telnetlib src",
      answer: "admin_tools_cache.py",
      shape: /\w+\.py\b/g,
    },
  ];
  return tasks.map((task) => ({ ...task, kind: "question" }));
}
