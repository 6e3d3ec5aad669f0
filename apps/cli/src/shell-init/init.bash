# gaia-bash in bash: ctrl-g turns the sentence on the line into a command, and gaia-why explains the last failure.

__gaia_bash_suggest() {
  [[ $READLINE_LINE == *[![:space:]]* ]] || return 0
  local suggestion
  if suggestion=$(GAIA_SHELL=bash GAIA_SHELL_INTEGRATION=1 gaia-bash --command="$READLINE_LINE" </dev/null); then
    READLINE_LINE=$suggestion
    READLINE_POINT=${#suggestion}
  fi
}

# Runs first at each prompt, with the last simple command on descriptor 9.
__gaia_bash_after_command() {
  __gaia_bash_status=$? __gaia_bash_stages=("${PIPESTATUS[@]}")
  local number='\#' entry last text='' partial=''
  number=${number@P}
  IFS= read -r -d '' -u 9 last || :
  last=${last%$'\n'}
  entry=$(HISTTIMEFORMAT='' builtin history 1)
  # The history may leave out a repeated line. A repeat is recognised by its number of stages and its last command.
  local ending="${#__gaia_bash_stages[@]} $last" recorded=''
  [[ $entry == "${__gaia_bash_entry-}" ]] || recorded=1
  # Where terminals share a history, a new entry can be another terminal's.
  [[ ${PROMPT_COMMAND[*]} != *'history -'[nr]* || $entry == *"${last%% *}"* ]] || recorded=''

  if [[ -z ${__gaia_bash_number-} ]]; then
    # The rest of the rc file may have put a hook in front.
    __gaia_bash_add_hook
  elif [[ $number != "$__gaia_bash_number" || ($recorded && $__gaia_bash_status == 2) ]]; then
    # The second case is a syntax error, which bash does not count as a command.
    [[ -z $recorded ]] || __gaia_bash_ending=$ending
    if [[ $ending == "${__gaia_bash_ending-}" ]]; then
      text=${entry#*[0-9][ *] }
    else
      text=$last partial=1
    fi
    if __gaia_bash_record "$__gaia_bash_status" "$text"; then __gaia_bash_partial=$partial; fi
  fi
  __gaia_bash_number=$number __gaia_bash_entry=$entry __gaia_bash_row=-1

  # PS0 is expanded just before a command runs. This part prints nothing, and notes where the output will start.
  # shellcheck disable=SC2016
  local mark='${__gaia_bash_tty+${__gaia_bash_tty:0:$((__gaia_bash_row = $(__gaia_bash_cursor_row 2>/dev/null), 0))}}'
  if [[ ${__gaia_bash_tty-} && ${PS0-} != *"$mark"* ]] && shopt -q promptvars; then PS0=${PS0-}$mark; fi
}

# Returns the status of one stage of the user's pipeline, or of the whole pipeline.
__gaia_bash_status_of() {
  if [[ $1 == all ]]; then return "$__gaia_bash_status"; fi
  return "${__gaia_bash_stages[$1]}"
}

# The hook needs no DEBUG trap, which other tools use. It leaves $? and PIPESTATUS as they were for the hooks after it.
# It calls functions through variables, so that a shell which inherits an exported PROMPT_COMMAND finds no unknown name.
# shellcheck disable=SC2016
__gaia_bash_add_hook() {
  __gaia_bash_hook=__gaia_bash_after_command __gaia_bash_as=__gaia_bash_status_of
  local hook=$'{\n${__gaia_bash_hook-}\n} 9<<<"$BASH_COMMAND" 2>/dev/null\ncase ${__gaia_bash_hook+${#__gaia_bash_stages[@]}} in'
  local stage pipeline='$__gaia_bash_as 0'
  for stage in 1 2 3 4; do
    pipeline+="|\$__gaia_bash_as $stage"
    hook+=" $((stage + 1))) $pipeline;;"
  done
  # Before &&, a failure sets off neither an ERR trap nor set -e. An empty case changes no status.
  hook+=' ?*) $__gaia_bash_as all;; esac && case 0 in esac'
  # shellcheck disable=SC2178,SC2128 # Of an array, this is the first element.
  [[ ${PROMPT_COMMAND-} == "$hook"* ]] || PROMPT_COMMAND=$hook${PROMPT_COMMAND:+$'\n'$PROMPT_COMMAND}
}

function gaia-why {
  if [[ -z ${__gaia_bash_hook-} ]]; then
    echo 'gaia-why: This needs an interactive bash, version 4.4 or later.' >&2
    return 1
  fi
  if [[ ${__gaia_bash_partial-} ]]; then
    echo 'gaia-why: The line is not in the history, so only the last simple command that it ran is known.' >&2
  fi
  __gaia_bash_explain bash "$@"
}

if [[ $- == *i* ]] && ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)); then
  if [[ ${TMUX_PANE-} ]]; then __gaia_bash_tty=$(command tty) || :; fi
  __gaia_bash_add_hook
  if [[ -o emacs || -o vi ]]; then
    bind -m emacs -x '"\C-g": __gaia_bash_suggest'
    bind -m vi-insert -x '"\C-g": __gaia_bash_suggest'
    bind -m vi-command -x '"\C-g": __gaia_bash_suggest'
  fi
fi
