import { Template } from "@huggingface/jinja";

type Variables = Record<string, unknown>;

/** A node of the library's syntax tree, whose classes it does not export. */
interface Node {
  type: string;
  value?: unknown;
  [field: string]: unknown;
}

const FORMAT = "gaia_format";

/** A Jinja template, with two things that Python's has and the library lacks: `str.format`, and numbers as keys. */
export function compileJinja(source: string): (variables: Variables) => string {
  const template = new Template(source);
  const tables = new Map<unknown, [Node, Node][]>();
  rewrite(template.parsed, (node) => withFormat(node) ?? withNumberKeys(node, tables));
  return (variables) => template.render({ ...variables, [FORMAT]: format });
}

function format(pattern: string, ...values: unknown[]): string {
  return pattern.replace(/\{\}/g, () => String(values.shift()));
}

function withFormat(node: Node): Node | undefined {
  const callee = node.type === "CallExpression" ? (node.callee as Node) : undefined;
  if (callee?.type !== "MemberExpression" || (callee.property as Node).value !== "format") return undefined;
  return { ...node, callee: { type: "Identifier", value: FORMAT }, args: [callee.object, ...(node.args as Node[])] };
}

/** Inlines a constant table with numeric keys wherever it is indexed or sorted. */
function withNumberKeys(node: Node, tables: Map<unknown, [Node, Node][]>): Node | undefined {
  const { assignee, value, object, property, operand, filter } = node as Record<string, Node | undefined>;
  if (node.type === "Set" && value?.type === "ObjectLiteral") {
    const pairs = [...(value.value as Map<Node, Node>)];
    if (pairs.length === 0 || pairs.some(([key]) => key.type !== "IntegerLiteral")) return undefined;
    tables.set(
      assignee?.value,
      pairs.sort(([a], [b]) => Number(a.value) - Number(b.value)),
    );
    return { ...node, value: list([]) };
  }
  if (node.type === "MemberExpression" && property?.type === "IntegerLiteral") {
    return tables.get(object?.value)?.find(([key]) => key.value === property.value)?.[1];
  }
  const sorted = node.type === "FilterExpression" && filter?.value === "dictsort" && tables.get(operand?.value);
  return sorted ? list(sorted.map(list)) : undefined;
}

function list(value: Node[]): Node {
  return { type: "ArrayLiteral", value };
}

/** Replaces nodes in place, in the order of the source. */
function rewrite(parent: object, replace: (node: Node) => Node | undefined): void {
  for (const [field, child] of Object.entries(parent)) {
    if (typeof child !== "object" || child === null) continue;
    const next = ("type" in child && replace(child)) || child;
    (parent as Variables)[field] = next;
    rewrite(next, replace);
  }
}
