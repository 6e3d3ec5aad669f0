// Whoever tunes an agent on the short tasks should not read this file.
import { clock, lines, pick } from "./made-up-data.ts";
import { NUMBER, oneOf } from "./reply-values.ts";
import { type QuestionTask, text } from "./task.ts";

const PRINTERS = ["basement", "reception", "studio", "workshop", "mezzanine", "annex"];

function office(): Pick<QuestionTask, "files" | "setup"> {
  const files = {
    "mail.log": lines(2700, (below, index) => {
      const to = `${pick(below, ["info", "jo", "sam", "billing"])}@example${below(40)}.org`;
      const status = pick(below, ["sent", "sent", "sent", "sent", "deferred", "bounced"]);
      return `Jun 12 ${clock(index * 31)} mx postfix/smtp[${4000 + below(900)}]: to=<${to}>, status=${status}`;
    }),
    "print jobs.log": lines(2100, (below, index) => {
      return `${pick(below, [...PRINTERS, "studio"])} job${index} ${clock(index * 40)} pages=${1 + below(30)}`;
    }),
    "inventory.csv": `tag,model,owner\n${lines(1400, (below, index) => {
      return `PC${index},${pick(below, ["laptop", "desktop", "thin client"])},staff${below(430)}`;
    })}`,
    "power readings.csv": `time,rack,watts\n${lines(1650, (below, index) => {
      return `${clock(index * 50)},${pick(below, ["left", "middle", "right"])},${index === 977 ? 2346 : 310 + below(1500)}`;
    })}`,
    "todo.txt": "Order toner.\nRenew the mail certificate.\n",
  };
  const setup = text`
    n=0
    for team in legal 'front desk' finance/archive design; do
      mkdir -p "exports/$team"
      for name in {contacts,calendar,'time sheet',expenses,assets}_{spring,summer,autumn,winter}; do
        : > "exports/$team/$name.json"
        ((++n * n % 11 == 3)) || echo '{"rows": []}' > "exports/$team/$name.json"
      done
    done`;
  return { files, setup };
}

/** Made on demand, as the logs are long. Their names say nothing, since those are printed. */
export function heldOutQuestions(): QuestionTask[] {
  const tasks: Omit<QuestionTask, "kind" | "id">[] = [
    {
      difficulty: "easy",
      prompt: "How many messages bounced, going by mail.log?",
      mistake: "grep -vc status=sent mail.log",
      solution: "grep -c status=bounced mail.log",
      answer: "442",
      shape: NUMBER,
    },
    {
      difficulty: "easy",
      prompt: "which printer got the most jobs? it's the first field in the print log",
      mistake: "cut -d' ' -f1 'print jobs.log' | sort | tail -n1",
      solution: "cut -d' ' -f1 'print jobs.log' | sort | uniq -c | sort -rn | awk 'NR == 1 { print $2 }'",
      answer: "studio",
      shape: oneOf(PRINTERS),
    },
    {
      difficulty: "medium",
      prompt: "Tell me the highest watts value in power readings.csv",
      mistake: "tail -n+2 'power readings.csv' | cut -d, -f3 | sort | tail -n1",
      solution: "cut -d, -f3 'power readings.csv' | sort -n | tail -n1",
      answer: "2346",
      shape: NUMBER,
    },
    {
      difficulty: "easy",
      prompt: "Last night's export half failed. How many files under exports/ are empty?",
      mistake: "find exports -type f | wc -l",
      solution: "find exports -type f -empty | wc -l",
      answer: "14",
      shape: NUMBER,
    },
    {
      difficulty: "easy",
      prompt: "number of thin clients listed in inventory.csv?",
      mistake: "wc -l < inventory.csv",
      solution: "grep -c 'thin client' inventory.csv",
      answer: "436",
      shape: NUMBER,
    },
  ];
  const folder = office();
  return tasks.map((task, index) => ({ ...folder, ...task, kind: "question", id: `held-out-question-${index + 1}` }));
}
