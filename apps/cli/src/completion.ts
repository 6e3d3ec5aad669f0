import { UsageError } from "@gaia/bash-agent/command-line";
import { type FlagName, flagList } from "./flags.ts";

/** Lists the session ids. Each script sets `target` to the --ssh, --container or --pod flag on the command line. */
const SESSION_IDS = "$(gaia-bash --list-sessions ${target:+\"$target\"} 2>/dev/null | cut -d' ' -f1)";
const TARGET_FLAG = "'(--(ssh|container|pod))[ =]+([^ ]+)'";

/** The script that teaches a shell our flags. */
export function completionScript(shell: string): string {
  if (shell === "bash") return bashScript();
  if (shell === "zsh") return zshScript();
  throw new UsageError(`--completion takes bash or zsh, not ${JSON.stringify(shell)}.`);
}

function bashScript(): string {
  const flags = flagList().map(([name]) => `--${name}`);
  return `_gaia_bash() {
  local word=\${COMP_WORDS[COMP_CWORD]} words='' target='' flag=${TARGET_FLAG}
  [[ $COMP_LINE =~ $flag ]] && target=\${BASH_REMATCH[1]}=\${BASH_REMATCH[3]}
  case \${COMP_WORDS[COMP_CWORD - 1]} in
    --resume) words=${SESSION_IDS} ;;
    --ssh) words=$(compgen -A hostname) ;;
    --completion) words='bash zsh' ;;
    --shell-init) words='bash zsh fish' ;;
    *) [[ $word == -* ]] && words='${flags.join(" ")}' ;;
  esac
  # shellcheck disable=SC2207 # None of these words holds a space, and bash 3 has no mapfile.
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _gaia_bash gaia-bash
`;
}

function zshScript(): string {
  const actions: Partial<Record<FlagName, string>> = {
    resume: "_gaia_bash_sessions",
    ssh: "_hosts",
    cwd: "_files -/",
    completion: "(bash zsh)",
    "shell-init": "(bash zsh fish)",
    model: '_files -g "*.gguf"',
  };
  const specs = flagList().map(([name, { help, value, optional, multiple, group }]) => {
    const argument = value ? `${optional ? "::" : ":"}${value}:${actions[name] ?? " "}` : "";
    const spec = `${multiple && group !== "Targets" ? "*" : ""}--${name}[${help.replace(/[[\]:]/g, "\\$&")}]${argument}`;
    return `    '${spec.replaceAll("'", "'\\''")}' \\`;
  });
  return `_gaia_bash_sessions() {
  local target= flag=${TARGET_FLAG} match mbegin mend MATCH MBEGIN MEND
  [[ $BUFFER =~ $flag ]] && target=$match[1]=$match[3]
  compadd -- ${SESSION_IDS}
}
_gaia_bash() {
  _arguments \\
${specs.join("\n")}
    '*:query:_files'
}
compdef _gaia_bash gaia-bash
`;
}
