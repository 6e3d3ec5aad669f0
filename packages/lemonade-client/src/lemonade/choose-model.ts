import { DEFAULT_MODEL } from "../defaults.ts";
import { serverError, unknownModel } from "../errors.ts";
import { at, listAt, stringAt } from "../json.ts";
import type { Transport } from "../transport.ts";
import { isForChat, listing } from "./catalogue.ts";

export function entryUrl(api: string, model: string): string {
  return `${api}/models/${encodeURIComponent(model.toWellFormed())}`;
}

/** The catalogue's entries for chat, downloaded or not. */
export async function chatEntries(transport: Transport, api: string, model: string): Promise<unknown[]> {
  const catalogue = await transport.json(model, `${api}/models?show_all=true`);
  return listAt(catalogue, "data").filter((entry) => stringAt(entry, "id") && isForChat(entry));
}

/**
 * A model's catalogue entry, under the id to use. That id can differ from the name: in case, or because no model was
 * named and only one is on disk.
 */
export async function lookUp(transport: Transport, api: string, named: string | undefined): Promise<unknown> {
  const model = named ?? DEFAULT_MODEL;
  const answer = await transport.ask(entryUrl(api, model));
  if (answer.status === 200) return { ...Object(answer.body), id: model };
  if (answer.status !== 404 || (named && at(answer.body, "error", "code") === "model_not_supported")) {
    throw serverError(answer, model, transport.address);
  }
  const models = (await chatEntries(transport, api, model)).map((entry) => ({ entry, ...listing(entry) }));
  const onDisk = models.filter(({ downloaded, remote }) => downloaded && !remote);
  const meant =
    models.find(({ id }) => id.toLowerCase() === model.toLowerCase()) ??
    (!named && onDisk.length === 1 ? onDisk[0] : undefined);
  if (meant) return meant.entry;
  const ids = (named || onDisk.length === 0 ? models : onDisk).map(({ id }) => id);
  throw unknownModel(model, ids, transport.address);
}

/**
 * A loaded model to use in place of the default, since loading the default would evict it. One without tool calling is
 * accepted only if it is pinned, or if the default would have to be downloaded.
 */
export async function suitableLoaded(transport: Transport, api: string, loaded: unknown[]): Promise<unknown> {
  const names = loaded.map((each) => at(each, "model_name"));
  if (names.length === 0 || names.includes(DEFAULT_MODEL)) return undefined;
  const models = (await chatEntries(transport, api, DEFAULT_MODEL)).map((entry) => ({ entry, ...listing(entry) }));
  // A conversation leaves the machine only for a model that the user has named.
  const inMemory = models.filter(({ id, remote }) => names.includes(id) && !remote);
  const hasDefault = models.some(({ id, downloaded }) => id === DEFAULT_MODEL && downloaded);
  const isPinned = (id: string): boolean => at(loaded[names.indexOf(id)], "pinned") === true;
  return (inMemory.find(({ tools }) => tools) ?? inMemory.find(({ id }) => !hasDefault || isPinned(id)))?.entry;
}

/** The name under which `/health` lists the model that an alias stands for. Their entries differ only in the id. */
export async function aliasTarget(
  transport: Transport,
  api: string,
  entry: unknown,
  loaded: unknown[],
): Promise<string | undefined> {
  const traits = (of: unknown): string =>
    JSON.stringify(["checkpoint", "recipe", "recipe_options", "labels"].map((key) => at(of, key)));
  const checkpoint = stringAt(entry, "checkpoint");
  for (const each of loaded.filter((one) => checkpoint && at(one, "checkpoint") === checkpoint)) {
    const name = stringAt(each, "model_name") ?? "";
    if (traits(await transport.optional(entryUrl(api, name))) === traits(entry)) return name;
  }
  return undefined;
}
