import { ConfigError } from "@gaia/bash-agent";
import { LIBRARIES, type SurfaceOptions } from "./terminal/blessed-screen.ts";

/** The screen's settings from the environment. An empty variable counts as unset. */
export function tuiSettings(env: NodeJS.ProcessEnv): Omit<SurfaceOptions, "write"> {
  const oneOf = <Value extends string>(name: string, values: readonly [Value, ...Value[]]): Value => {
    const value = values.find((candidate) => candidate === (env[name]?.trim() || values[0]));
    if (!value) throw new ConfigError(`${name} must be ${values.join(" or ")}, not ${JSON.stringify(env[name])}.`);
    return value;
  };
  return {
    library: oneOf("GAIA_TUI_LIBRARY", LIBRARIES),
    mouse: oneOf("GAIA_TUI_MOUSE", ["1", "0"]) === "1",
    colour: !env.NO_COLOR,
  };
}
