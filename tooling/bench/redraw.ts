import { openSurface, type Surface } from "../../apps/cli/src/tui/terminal/blessed-screen.ts";
import { View } from "../../apps/cli/src/tui/view.ts";
import { highest, type Row } from "./measure.ts";

const SIZE = { width: 120, height: 40 };
const [SHORT, LONG] = [100, 10_000];
const ROUNDS = 15;
const TARGET = 2;

/** Ten lines of an answer. */
const PASSAGE = `## A heading
Some **bold** prose with \`code\` in it, long enough that a line of it is more than a few cells to lay out.
- an item
\`\`\`bash
for file in "$dir"/*.log; do
  gzip -- "$file"  # keeps the name
done
\`\`\`
| option | meaning |
|---|---|
`;
const TOKENS = PASSAGE.match(/\s*\S+/g) ?? [];

/** The cost of taking in a token and redrawing with 10,000 lines of transcript, as a ratio to that with 100. */
export async function benchRedraw(): Promise<Row[]> {
  const surface = await openSurface({ library: "neo-blessed", write: () => {}, colour: true, mouse: false });
  const shapes = [
    { measure: "in 1,000 messages", passagesPerMessage: 1 },
    { measure: "in one streaming message", passagesPerMessage: Infinity },
  ];
  const rows = shapes.map(({ measure, passagesPerMessage }) => {
    const time = (lines: number): number => timeStreaming(filled(lines, passagesPerMessage), surface);
    const ratios = Array.from({ length: ROUNDS }, () => time(LONG) / time(SHORT)).sort((a, b) => a - b);
    return { measure, value: ratios[Math.floor(ROUNDS / 2)] ?? Number.NaN, target: TARGET };
  });
  return [highest("Redraw with 10,000 lines of transcript / with 100", rows)];
}

function filled(lines: number, passagesPerMessage: number): View {
  const view = new View();
  for (let passage = 0; passage < lines / 10; passage++) {
    if (passage % passagesPerMessage === 0) view.see({ type: "step", step: 1, maxSteps: 1 }, 0);
    view.see({ type: "text", text: PASSAGE }, 0);
  }
  return view;
}

function timeStreaming(view: View, surface: Surface): number {
  surface.draw(view.frame(SIZE, 0), SIZE);
  const start = performance.now();
  for (const text of TOKENS) {
    view.see({ type: "text", text }, 0);
    surface.draw(view.frame(SIZE, 0), SIZE);
  }
  return performance.now() - start;
}
