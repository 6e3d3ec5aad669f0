export function initScript(_shell: string): string {
  throw new Error("This mode is not built yet.");
}
